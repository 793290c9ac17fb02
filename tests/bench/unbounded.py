"""Shows unbounded universes in a 1080p stream, and counts the frames that it misses.

Usage: unbounded.py BUILD [--backend cuda|cpu] [--seconds N]
"""

import time
from pathlib import Path

from bench import daemons, parse_options
from rig import processor_seconds

GOLLY = Path("/usr/share/golly/Patterns/HashLife")
CASES = [
    ("breeder", 1e3),
    ("gosper-gun", 1e18),
    ("", 1e6),  # A soup that fills the frame, far faster than it can run.
    (GOLLY / "metapixel-galaxy.mc.gz", 35328),
    (GOLLY / "metapixel-p216-gun.mc.gz", 1e6),
    (GOLLY / "unlimited-novelty.mc", 1e9),
]
CONFIG = 'streams = ({{ name = "life"; scene = "life"; edges = "unbounded"; fps = {}; }});'


def measure(daemon, pattern, speed, seconds):
    soup = ["cell="] if pattern else ["cell=1", "follow=true"]
    daemon.json("set", "life", f"pattern={pattern}", f"speed={speed}", *soup)
    first, before = daemon.stream("life"), processor_seconds(daemon.process.pid)
    time.sleep(seconds)
    last, used = daemon.stream("life"), processor_seconds(daemon.process.pid) - before
    print(
        f"  {Path(pattern).name or 'soup':28} {speed:9.3g}"
        f" {(last['step'] - first['step']) / seconds:9.3g}"
        f" {last['missed'] - first['missed']:6} {last['frame_ms']:8.2f} {used / seconds:6.0%}"
        f" {daemon.memory_bytes('VmRSS') >> 20:5}"
    )


def main():
    options = parse_options(seconds=10)
    setups = {"cuda": ("60 fps", CONFIG.format(60)), "cpu": ("30 fps", CONFIG.format(30))}
    for daemon in daemons(options, **setups):
        print(f"  {'pattern':28}     speed   reached missed frame ms    CPU   MiB")
        for pattern, speed in CASES:
            if isinstance(pattern, str) or pattern.exists():
                measure(daemon, pattern, speed, options.seconds)


if __name__ == "__main__":
    main()
