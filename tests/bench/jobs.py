"""Times requests to the running daemon, alone and beside a long job, and watches the zoom scene.

Usage: jobs.py BUILD [--seconds N] [--backend cuda|cpu]
"""

import csv
import signal
import subprocess
import time
from statistics import median

from bench import TWO_4K, daemons, parse_options
from rig import ROOT, eventually

GALLERY = 'streams = ({ name = "gallery"; scene = "still"; });'
ZOOM = 'streams = ({{ name = "zoom"; scene = "fractal"; width = {}; height = {}; }});'
LONG_JOBS = {
    "a fractal": "fractal --center 0.25,0 --span 1e-9 --iterations 2e9 --size 3840x2160",
    "a deep fractal": "fractal --center -0.75,0 --span 1e-6 --iterations 1e7 --samples 16"
    " --precision deep",
    "pi": "pi --radius 1e18",
}


def views():
    yield "A", {"center": "-0.5,0", "span": "2.5", "iterations": 1000}
    yield "B", {"center": "-0.743643887037151,0.131825904205330", "span": "1e-6", "iterations": 1e4}
    with (ROOT / "tests/data/deep.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            center = f"{row['centre_re']},{row['centre_im']}"
            yield (
                row["name"],
                {"center": center, "span": row["height"], "iterations": row["max_iter"]},
            )


def request(daemon, method, parameters):
    """Returns the job's own milliseconds, and those at the client."""
    start = time.monotonic()
    with daemon.connect() as client:
        seconds = client.call(method, **parameters)["parameters"]["seconds"]
        return 1e3 * seconds, 1e3 * (time.monotonic() - start)


def time_requests(daemon):
    on_gpu = daemon.backend == "cuda"
    grid = {"size": "3840x2160" if on_gpu else "384x216", "output": "numbers"}
    work = [(f"view {name}, {grid['size']}", "Fractal", view | grid) for name, view in views()]
    work += [(f"pi at {r}", "Pi", {"radius": r}) for r in ("1e12", "1e15" if on_gpu else "1e9")]
    for title, method, parameters in work:
        own, whole = zip(*(request(daemon, method, parameters) for _ in range(5)), strict=True)
        print(f"  {title}: {median(own):.1f} ms, {median(whole):.1f} ms at the client")


def frames_since(daemon, before):
    pairs = list(zip(daemon.json("status")["streams"], before, strict=True))
    missed, frames = (sum(a[key] - b[key] for a, b in pairs) for key in ("missed", "frames"))
    return f"{missed} of {missed + frames} frames missed"


def beside_a_long_job(daemon, title, seconds):
    command = ["shimmerctl", "--json", *LONG_JOBS[title].split()]
    before, waits = daemon.json("status")["streams"], []
    with subprocess.Popen(command, env=daemon.env) as job:
        eventually(lambda: daemon.json("jobs")["jobs"])
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            waits.append(request(daemon, "Fractal", {"size": "320x240"})[1])
            time.sleep(0.1)
        frames, start = frames_since(daemon, before), time.monotonic()
        assert job.poll() is None, "the long job has ended"
        job.send_signal(signal.SIGINT)
        with daemon.connect() as client:
            while client.call("Jobs")["parameters"]["jobs"]:
                time.sleep(0.001)
    print(
        f"  beside {title}: {frames}; a small request took {median(waits):.1f} ms,"
        f" at most {max(waits):.1f}; Ctrl-C took {1e3 * (time.monotonic() - start):.1f} ms"
    )


def watch_zoom(daemon, seconds):
    before = daemon.json("status")["streams"]
    daemon.json("set", "zoom", f"speed={min(120 / seconds, 20)}")
    time.sleep(seconds)
    zoom = daemon.stream("zoom")
    frames = frames_since(daemon, before)
    print(f"  {frames} in {zoom['step']:.0f} doublings, {zoom['frame_ms']} ms a frame")


def main():
    options = parse_options(seconds=30)
    for daemon in daemons(options, cuda=("alone", GALLERY), cpu=("alone", GALLERY)):
        time_requests(daemon)
    for daemon in daemons(options, cuda=("two 4K streams", TWO_4K), cpu=("the defaults", "")):
        for title in LONG_JOBS:
            beside_a_long_job(daemon, title, options.seconds / 3)
    zooms = {
        "cuda": ("a 4K zoom", ZOOM.format(3840, 2160)),
        "cpu": ("a 1080p zoom", ZOOM.format(1920, 1080)),
    }
    for daemon in daemons(options, **zooms):
        watch_zoom(daemon, options.seconds)


if __name__ == "__main__":
    main()
