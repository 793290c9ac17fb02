"""Measures the water and the lit ripple in the running daemon, beside the unlit ripple.

Usage: water.py BUILD [--seconds N] [--backend cuda|cpu]

A frame's time runs from its start until its pixels are in the ring, and includes the simulation.
"""

import subprocess
import time

from bench import daemons, parse_options
from fingers import Fingers
from rig import processor_seconds

CASES = {
    "ripple, unlit": "scene=ripple light=0",
    "ripple": "scene=ripple light=1",
    "pool": "scene=water",
    "pool, 50 drops a second, ten fingers": "scene=water rain=50",
    "double slit": "scene=water rain=0 tank=double-slit",
    "double slit, wavelength 0.02": "scene=water tank=double-slit wavelength=0.02",
}


def config(width, height, fps):
    keys = f"width = {width}; height = {height}; fps = {fps}; touch = true;"
    return f'streams = ({{ name = "a"; scene = "ripple"; {keys} }});'


def check_picture(daemon):
    """The frame has detail, and the next one differs."""
    command = ["shimmer-cat", "a", "--frames", "2", "--format", "raw"]
    frames = subprocess.run(command, env=daemon.env, capture_output=True, check=True).stdout
    first, second = frames[: len(frames) // 2], frames[len(frames) // 2 :]
    assert len(set(first[::997])) > 50
    assert first != second


def measure(daemon, name, seconds):
    daemon.json("set", "a", *CASES[name].split())
    time.sleep(1)
    before, spent = daemon.stream("a"), processor_seconds(daemon.process.pid)
    start = time.monotonic()
    with Fingers(daemon, "a") as fingers:
        while time.monotonic() < start + seconds:
            strokes = [((i / 10, 0.1), (1 - i / 10, 0.9)) for i in range(10)]
            fingers.drag(*(strokes if "fingers" in name else []), seconds=0.5)
    share = (processor_seconds(daemon.process.pid) - spent) / (time.monotonic() - start)
    after = daemon.stream("a")
    check_picture(daemon)
    frames, missed = (after[key] - before[key] for key in ("frames", "missed"))
    print(
        f"  {name:38} {after['frame_ms']:7.3f} ms a frame, {share:6.1%} of a core,"
        f" {missed} of {frames + missed} missed"
    )


def main():
    options = parse_options(seconds=8)
    setups = {
        "cuda": ("3840x2160 at 60 fps", config(3840, 2160, 60)),
        "cpu": ("1920x1080 at 30 fps", config(1920, 1080, 30)),
    }
    for daemon in daemons(options, **setups):
        for name in CASES:
            measure(daemon, name, options.seconds)


if __name__ == "__main__":
    main()
