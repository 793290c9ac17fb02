"""Measures what a Life frame costs while it is touched, beside the same frame left alone.

Usage: life_touch.py BUILD [--seconds N] [--backend cuda|cpu]
"""

import math
import time

from bench import daemons, parse_options

# isort: split
from fingers import Fingers
from rig import processor_seconds

STREAM = 'streams = ({{ name = "life"; scene = "life"; width = {}; height = {}; idle = "1h"; }});'
BOARDS = {"default board": ["board=", "cell="], "8192x8192, cell 1": ["board=8192x8192", "cell=1"]}


def leave_alone(_fingers, _phase):
    pass


def scribble(fingers, phase):
    for finger in range(10):
        fingers.touch(finger, 0.5 + 0.4 * math.sin(3 * phase), 0.05 + 0.1 * finger)


def pinch(fingers, phase):
    for finger, side in enumerate((-1, 1)):
        fingers.touch(finger, 0.5 + side * (0.08 - 0.04 * math.cos(phase)), 0.5)


def pan_zoomed_out(fingers, phase):
    fingers.wheel(0.5, 0.5, -1)
    for finger in range(2):
        fingers.touch(finger, 0.45 + 0.1 * finger + 0.3 * math.sin(phase), 0.5)


def measure(daemon, gesture, seconds):
    """Returns the daemon's processor time for each frame, and its own figure for a frame, in ms."""
    daemon.json("set", "life", "touch=false")
    daemon.json("set", "life", "touch=true")
    frames, used = daemon.stream("life")["frames"], processor_seconds(daemon.process.pid)
    with Fingers(daemon, "life") as fingers:
        start = time.monotonic()
        while (passed := time.monotonic() - start) < seconds:
            gesture(fingers, 3 * passed)
            time.sleep(1 / 120)
    status, used = daemon.stream("life"), processor_seconds(daemon.process.pid) - used
    return 1000 * used / (status["frames"] - frames), status["frame_ms"]


def main():
    options = parse_options(seconds=5)
    setups = {
        "cuda": ("3840x2160", STREAM.format(3840, 2160)),
        "cpu": ("1920x1080", STREAM.format(1920, 1080)),
    }
    for daemon in daemons(options, **setups):
        for title, keys in BOARDS.items():
            daemon.json("set", "life", *keys)
            for gesture in (leave_alone, scribble, pinch, pan_zoomed_out):
                processor_ms, frame_ms = measure(daemon, gesture, options.seconds)
                print(
                    f"  {title:18} {gesture.__name__:15} {frame_ms:6.2f} ms a frame,"
                    f" {processor_ms:6.2f} ms of processor time"
                )


if __name__ == "__main__":
    main()
