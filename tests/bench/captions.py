"""Measures what a caption, a logo and dimming add to a frame, beside the bare frame.

Usage: captions.py BUILD [--backend cuda|cpu]

A frame's time runs from its start until its pixels are in the ring, and is the median of the last
127. The bare frame is measured before and after the rest, and the two are averaged.
"""

import time

import numpy as np
from bench import daemons, parse_options
from checks import snapshot
from PIL import Image
from rig import processor_seconds

LABEL = (
    "Ripples\nEvery drop sends out a ring. Where two rings cross, their heights add up, and each "
    "goes on as if nothing had happened."
)
BARE = {"caption": "", "logo": "", "brightness": 1}
CASES = {
    "a title": {"caption": "Ripples"},
    "a label and a logo": {"caption": LABEL, "logo": "logo.png"},
    "a label of 1000 characters": {"caption": (LABEL.replace("\n", " ") * 8)[:1000]},
    "brightness 0.5": {"brightness": 0.5},
}
LIVE_CASES = {
    "a live label and a logo": {
        "caption": "Life\nGeneration {generation}, with {population} cells alive",
        "logo": "logo.png",
    }
}
TIMED_FRAMES = 127


def config(width, height, fps):
    keys = f"width = {width}; height = {height}; fps = {fps};"
    return f'streams = ({{ name = "a"; scene = "ripple"; {keys} }});'


def measure(daemon, keys):
    """Returns a frame's milliseconds, and the daemon's share of a core."""
    daemon.json("set", "a", *(f"{key}={value}" for key, value in (BARE | keys).items()))
    daemon.json("pause", "a")  # This ends the fade.
    daemon.json("resume", "a")
    start, spent = time.monotonic(), processor_seconds(daemon.process.pid)
    goal = daemon.stream("a")["frames"] + TIMED_FRAMES
    while (stream := daemon.stream("a"))["frames"] < goal:
        time.sleep((goal - stream["frames"]) / stream["fps"])
    share = (processor_seconds(daemon.process.pid) - spent) / (time.monotonic() - start)
    return stream["frame_ms"], share


def changed_share(daemon):
    """The share of the pixels that the present keys change."""
    daemon.json("pause", "a")
    with_keys, _ = snapshot(daemon, "a")
    daemon.json("set", "a", *(f"{key}={value}" for key, value in BARE.items()))
    share = (snapshot(daemon, "a")[0] != with_keys).any(axis=2).mean()
    assert share > 0
    return share


def compare(daemon, scene, cases):
    daemon.json("set", "a", f"scene={scene}")
    before = measure(daemon, {})
    results = {
        name: (*measure(daemon, keys), changed_share(daemon)) for name, keys in cases.items()
    }
    after = measure(daemon, {})
    bare_ms, bare_share = np.mean([before, after], axis=0)
    print(
        f"  {scene + ', bare':30} {bare_ms:7.3f} ms ({before[0]:.3f} and {after[0]:.3f}),"
        f" {bare_share:.1%} of a core"
    )
    for name, (ms, share, area) in results.items():
        print(
            f"    {name:28} {ms:7.3f} ms, {ms / bare_ms - 1:+6.1%}, {share:.1%} of a core;"
            f" it changes {area:.1%} of the pixels"
        )


def main():
    setups = {
        "cuda": ("3840x2160 at 120 fps", config(3840, 2160, 120)),
        "cpu": ("1920x1080 at 120 fps", config(1920, 1080, 120)),
    }
    for daemon in daemons(parse_options(), **setups):
        Image.new("RGBA", (900, 300), (255, 255, 255, 200)).save(daemon.folder / "logo.png")
        compare(daemon, "ripple", CASES)
        compare(daemon, "life", LIVE_CASES)


if __name__ == "__main__":
    main()
