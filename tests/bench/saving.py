"""Measures whole commands that save a picture, beside libpng on one thread with the same pixels.

Usage: saving.py BUILD [--backend cuda|cpu]
"""

import statistics
import time

import numpy as np
from bench import daemons, parse_options
from PIL import Image

WATER = 'streams = ({ name = "water"; scene = "water"; width = %d; height = %d; fps = 10; });'
VALLEY = ["--center", "-0.7436,0.1318", "--span", "1e-3"]


def timed(daemon, runs, *arguments):
    """The median time of a command in milliseconds, and its last reply."""
    times = []
    for _ in range(runs):
        start = time.monotonic()
        reply = daemon.json(*arguments)
        times.append(1000 * (time.monotonic() - start))
    return statistics.median(times), reply


def report(daemon, title, runs, *command):
    png_ms, reply = timed(daemon, runs, *command, "-o", "a.png")
    jpeg_ms, _ = timed(daemon, runs, *command, "-o", "a.jpg")
    ours, jpeg, theirs = (daemon.folder / name for name in ("a.png", "a.jpg", "libpng.png"))

    # The baseline decodes our file with libpng, so this compares two decoders as well.
    baseline = daemon.run(daemon.build / "tests/bench-libpng", ours, theirs, check=True)
    pixels = np.asarray(Image.open(ours))
    assert np.array_equal(pixels, np.asarray(Image.open(theirs)))
    if command[0] == "snapshot":
        daemon.json(*command, "-o", "a.npy")
        assert np.array_equal(pixels, np.load(daemon.folder / "a.npy")[..., 2::-1])
    assert np.abs(pixels[::7].astype(np.int16) - np.asarray(Image.open(jpeg))[::7]).mean() < 8

    size = ours.stat().st_size
    print(
        f"  {title:<22}{1000 * reply.get('seconds', 0):8.0f}{png_ms:8.0f}{size / 1e6:8.2f}"
        f"{float(baseline.stdout):11.0f}{size / theirs.stat().st_size:12.3f}"
        f"{jpeg_ms:9.0f}{jpeg.stat().st_size / 1e6:9.2f}"
    )


def main():
    options = parse_options()
    Image.MAX_IMAGE_PIXELS = None
    setups = {"cuda": ("4K", WATER % (3840, 2160)), "cpu": ("1080p", WATER % (1920, 1080))}
    for daemon in daemons(options, **setups):
        on_gpu = daemon.backend == "cuda"
        size, runs = (["--size", "3840x2160"], 7) if on_gpu else (["--size", "1920x1080"], 3)
        daemon.await_frames("water", 20)
        daemon.json("pause", "water")
        print(f"  {'':<22}  job ms  PNG ms      MB  libpng ms  size ratio  JPEG ms       MB")
        report(daemon, "the whole set", runs, "fractal", *size)
        report(daemon, "a valley", runs, "fractal", *VALLEY, *size)
        report(daemon, "a snapshot of water", runs, "snapshot", "water")
        if on_gpu:
            report(daemon, "a valley, 12000x6750", 1, "fractal", *VALLEY, "--size", "12000x6750")


if __name__ == "__main__":
    main()
