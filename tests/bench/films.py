"""Times films that go to /dev/null, beside the cost of drawing each frame of a zoom afresh.

Usage: films.py BUILD [--backend cuda|cpu] [--seconds N]

The zoom goes into mini-16514, 302 doublings down, in a film of N seconds. It is timed whole, and
then in tenths, each of which includes the reference orbit. "Afresh" is the time that the Fractal
method takes over one frame from the middle of each tenth, times the number of frames.
"""

import time

from bench import daemons, parse_options
from known_views import known_views

SCENES = ("ripple", "water", "life", "pi", "fractal")
STREAMS = ", ".join(
    f'{{ name = "{scene}"; scene = "{scene}"; width = 16; height = 9; fps = 1; }}'
    for scene in SCENES
)
FORMATS = {"cuda": ("3840x2160", 60), "cpu": ("64x36", 60)}
DOUBLINGS, PARTS = 302, 10


def record(daemon, *arguments):
    """Returns how many frames the film has, and the seconds that the whole command takes."""
    size, fps = FORMATS[daemon.backend]
    start = time.monotonic()
    arguments = "record", *arguments, f"--size={size}", f"--fps={fps}", "-o", "/dev/null"
    return daemon.json(*arguments, timeout=None)["frames"], time.monotonic() - start


def still_seconds(daemon, place, doublings_left):
    span = float(place["span"]) * 2**doublings_left
    with daemon.connect() as client:
        fields = {"center": place["center"], "span": f"{span:g}", "samples": 1}
        reply = client.call("Fractal", size=FORMATS[daemon.backend][0], **fields)
    return reply["parameters"]["seconds"]


def measure_zoom(daemon, seconds):
    place, _ = known_views("hard.tsv")["mini-16514"]
    zoom = f"--center={place['center']}", f"--span={place['span']}", f"--duration={seconds}"
    frames, whole = record(daemon, *zoom)
    print(f"  zoom     {frames:5} frames {whole:7.2f} s {frames / whole:7.1f} frames/s")
    for part in range(PARTS):
        first, end = part * frames // PARTS, (part + 1) * frames // PARTS
        _, taken = record(daemon, *zoom, f"--frames={first}-{end - 1}")
        afresh = (end - first) * still_seconds(
            daemon, place, DOUBLINGS * (1 - (part + 0.5) / PARTS)
        )
        print(f"    frames {first:5}-{end - 1:<5} {taken:7.2f} s; afresh {afresh:7.1f} s")


def main():
    options = parse_options()
    setups = {
        backend: (f"{size} at {fps} fps", f"streams = ({STREAMS});")
        for backend, (size, fps) in FORMATS.items()
    }
    for daemon in daemons(options, **setups):
        for scene in SCENES:
            daemon.json("pause", scene)
        measure_zoom(daemon, options.seconds)
        for scene in SCENES:
            frames, taken = record(daemon, scene, "--duration=10s")
            print(f"  {scene:8} {frames:5} frames {taken:7.2f} s {frames / taken:7.1f} frames/s")


if __name__ == "__main__":
    main()
