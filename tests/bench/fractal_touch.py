"""Measures the fractal scene's frames while it is dragged and pinched, beside its own zoom.

Usage: fractal_touch.py BUILD [--backend cuda|cpu] [--seconds N]
"""

import math
import time
from functools import partial

from bench import daemons, parse_options
from fingers import Fingers
from rig import eventually

CONFIG = """streams = (
  {{ name = "zoom"; scene = "fractal"; mode = "zoom"; width = {}; height = {}; fps = {}; }}
);"""


def circle(fingers, now):
    fingers.touch(0, 0.5 + 0.2 * math.cos(now), 0.5 + 0.3 * math.sin(now))


def pump(fingers, now):
    spread = 0.2 + 0.15 * math.sin(4 * now)
    fingers.touch(0, 0.5 - spread, 0.5)
    fingers.touch(1, 0.5 + spread, 0.5)


def measure(daemon, title, seconds, act=lambda _: None):
    before, start = daemon.stream("zoom"), time.monotonic()
    while (now := time.monotonic() - start) < seconds:
        act(now)
        time.sleep(0.008)
    after = daemon.stream("zoom")
    print(
        f"  {title}: {after['frame_ms']:.2f} ms a frame;"
        f" {after['missed'] - before['missed']} missed of {after['frames'] - before['frames']};"
        f" {daemon.memory_bytes('RssAnon') / 1e6:.0f} MB of private memory"
    )


def main():
    options = parse_options(seconds=10)
    cuda = ("a fractal at 4K and 60 fps", CONFIG.format(3840, 2160, 60))
    cpu = ("a fractal at 1080p and 30 fps", CONFIG.format(1920, 1080, 30))
    for daemon in daemons(options, cuda=cuda, cpu=cpu):
        eventually(lambda daemon=daemon: daemon.stream("zoom")["step"] > 2)
        measure(daemon, "the zoom, with touch off", options.seconds)
        daemon.json("set", "zoom", "touch=true")
        measure(daemon, "the zoom, with touch on", options.seconds)
        for title, gesture in ("a drag in circles", circle), ("a pinch in and out", pump):
            with Fingers(daemon, "zoom") as fingers:
                measure(daemon, title, options.seconds, partial(gesture, fingers))


if __name__ == "__main__":
    main()
