"""Measures the time from sending a touch to the publication of the first frame that shows it.

Each tap lands on an empty part of a Life board that stands still, at a random time within a frame.

Usage: touch.py BUILD [--backend cuda|cpu] [--seconds N]
"""

import contextlib
import itertools
import mmap
import multiprocessing
import random
import struct
import time

import numpy as np
from bench import daemons, parse_options
from fingers import Fingers
from rig import processor_seconds

WIDTH, HEIGHT, FPS = 1920, 1080, 60
SPACING, PATCH = 80, 24  # In pixels: between taps, and around a tap where it is looked for.
CONFIG = f"""streams = (
  {{ name = "life"; scene = "life"; width = {WIDTH}; height = {HEIGHT}; fps = {FPS}; touch = true;
    speed = 0; density = 0; reseed = false; palette = "gray"; trail = 0; }},
  {{ name = "flooded"; scene = "ripple"; width = 160; height = 90; touch = true; }}
);"""


class Ring:
    """Reads parts of frames in place, as shimmer-ring.h lays them out."""

    def __init__(self, path):
        with path.open("rb") as file:
            self.memory = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        self.offset, self.slot_bytes = struct.unpack_from("<QQ", self.memory, 32)

    def newest(self):
        return struct.unpack_from("<Q", self.memory, 136)[0]

    def look(self, frame, x, y):
        """Returns whether a frame has cells near a pixel, and its time; None if it has gone."""
        slot = frame % 3
        before = struct.unpack_from("<QQq", self.memory, 256 + 128 * slot)
        pixels = np.ndarray(
            (HEIGHT, WIDTH, 4), np.uint8, self.memory, self.offset + slot * self.slot_bytes
        )
        drawn = pixels[y - PATCH : y + PATCH, x - PATCH : x + PATCH, 0].max() > 128
        after = struct.unpack_from("<QQq", self.memory, 256 + 128 * slot)
        return (
            (drawn, before[2])
            if before == after and before[0] % 2 == 0 and before[1] == frame
            else None
        )


def time_tap(ring, fingers, x, y):
    """Returns a tap's milliseconds. If this process is late for a frame, a later one counts."""
    earlier = ring.look(ring.newest(), x, y)
    assert not (earlier and earlier[0]), "the place is not empty"
    time.sleep(random.random() / FPS)
    frame, sent_ns = ring.newest(), time.monotonic_ns()
    fingers.tap(x / WIDTH, y / HEIGHT)
    for later in range(frame + 1, frame + 5 * FPS):
        while ring.newest() < later:
            time.sleep(0.004)
        if (seen := ring.look(later, x, y)) and seen[0]:
            return (seen[1] - sent_ns) / 1e6
    raise AssertionError("the tap never showed")


def time_taps(daemon, seconds):
    ring, times, end = Ring(daemon.ring("life")), [], time.monotonic() + seconds
    places = list(
        itertools.product(*(range(SPACING, side - PATCH, SPACING) for side in (WIDTH, HEIGHT)))
    )
    with Fingers(daemon, "life") as fingers:
        while time.monotonic() < end:
            if len(times) % len(places) == 0:
                daemon.json(
                    "set", "life", f"seed={random.randrange(2**31)}"
                )  # This clears the board.
            times.append(time_tap(ring, fingers, *places[len(times) % len(places)]))
    return times


def flood(daemon, sent):
    """Moves ten fingers on another stream, as fast as the daemon will take the events."""
    with Fingers(daemon, "flooded") as fingers:
        fingers.socket.setblocking(True)
        while True:
            for event in range(1000):
                fingers.touch(event % 10, event / 1000, 0.5)
            sent.value += 1000


@contextlib.contextmanager
def floods(daemon, count):
    """Yields a list with each flooding client's count of events."""
    context = multiprocessing.get_context("fork")
    counts = [context.RawValue("q") for _ in range(count)]
    clients = [context.Process(target=flood, args=(daemon, each), daemon=True) for each in counts]
    for client in clients:
        client.start()
    try:
        yield counts
    finally:
        for client in clients:
            client.kill()
            client.join()


def measure(daemon, seconds, flooders):
    pid = daemon.process.pid
    with floods(daemon, flooders) as counts:
        missed, used = daemon.stream("life")["missed"], processor_seconds(pid, pid)
        times = time_taps(daemon, seconds)
        missed, used = daemon.stream("life")["missed"] - missed, processor_seconds(pid, pid) - used
        rate = sum(count.value for count in counts) / seconds
    median, slow = np.percentile(times, [50, 99])
    title = f"{flooders} clients flooding, {rate:,.0f} events a second" if flooders else "quiet"
    print(
        f"  {title}: {len(times)} taps, p50 {median:.1f} ms, p99 {slow:.1f} ms (target: under 20),"
        f" longest {max(times):.1f} ms; {missed} frames missed;"
        f" the event loop took {used / seconds:.0%} of a core"
    )


def main():
    options = parse_options(seconds=20)
    setup = (f"from a tap to the frame that shows it, on Life at 1080p and {FPS} fps", CONFIG)
    for daemon in daemons(options, cuda=setup, cpu=setup):
        for flooders in 0, 4:
            measure(daemon, options.seconds, flooders)
        print(f"  a frame took {daemon.stream('life')['frame_ms']:.2f} ms to draw")


if __name__ == "__main__":
    main()
