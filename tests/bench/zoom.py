"""Measures whether a zoom holds its speed and its sharpness, down to a minibrot at 9e-319.

Usage: zoom.py BUILD [--backend cuda|cpu] [--seconds N] [--only depths|whole]

At the default speed the whole way takes 35 minutes. So short zooms start at several depths at that
speed, and one goes the whole way at the highest speed. Each starts with no reference orbit.
"""

import csv
import math
import time
from decimal import Decimal
from pathlib import Path

from bench import daemons, option_parser

CONFIG = 'streams = ({{ name = "zoom"; scene = "still"; width = {}; height = {}; fps = {}; }});'
PLACE = "mini-132246"
DEPTHS = (100, 238, 300)  # The second is just above the doubled pattern.
DEFAULT_SPEED, HIGHEST_SPEED = 0.5, 20
RUN_UP_SECONDS = 3  # A zoom eases up to its speed.
PATIENCE_SECONDS = 90


def write_place(folder):
    """Returns the depth of the place."""
    with (Path(__file__).parents[1] / "data/hard.tsv").open() as file:
        place = next(row for row in csv.DictReader(file, delimiter="\t") if row["name"] == PLACE)
    height = Decimal(place["height"])
    (folder / "place.kfr").write_text(
        f"Re: {place['centre_re']}\nIm: {place['centre_im']}\nZoom: {4 / height:.6E}\n"
        f"Iterations: {place['max_iter']}\n"
    )
    return -float(height.log10())


def follow(client, seconds, last_depth):
    """Returns the time and the stream's status, a hundred times a second from the first key frame
    on, for so many seconds or down to that depth."""
    samples, deadline = [], time.monotonic() + PATIENCE_SECONDS
    while (now := time.monotonic()) < deadline:
        stream = client.call("Status")["parameters"]["streams"][0]
        zoom = stream.get("zoom")
        if zoom and not zoom["interlude"]:
            if not samples:
                deadline = now + seconds
            samples.append((now, stream))
            if zoom["depth"] >= last_depth:
                break
        time.sleep(0.01)
    return samples


def measure(daemon, title, start_depth, speed, seconds, last_depth):
    start_span = "" if start_depth is None else f"{Decimal(10) ** Decimal(-start_depth):.6e}"
    keys = ["mode=zoom", "locations=place.kfr", f"start_span={start_span}", f"speed={speed}"]
    daemon.json("set", "zoom", "scene=still")
    before = daemon.json("set", "zoom", "scene=fractal", *keys)["stream"]
    start = time.monotonic()
    with daemon.connect() as client:
        samples = follow(client, seconds, last_depth)
    steady = [(now, stream) for now, stream in samples if now > samples[0][0] + RUN_UP_SECONDS]
    if len(steady) < 2:
        print(f"  {title}: too few key frames came to measure")
        return
    (first_time, first), (last_time, last) = steady[0], steady[-1]
    print(
        f"  {title}: in view after {samples[0][0] - start:.1f} s,"
        f" depth {samples[0][1]['zoom']['depth']:.1f} to {last['zoom']['depth']:.1f};"
        f" {last['missed'] - before['missed']} missed of {last['frames'] - before['frames']};"
        f" speed {(last['step'] - first['step']) / (last_time - first_time):.3f} of {speed}"
        f" (least {min(stream['zoom']['speed'] for _, stream in steady):.3f});"
        f" least sharpness {min(stream['zoom']['sharpness'] for _, stream in samples):.2f}"
    )


def main():
    parser = option_parser(seconds=7)
    parser.add_argument("--only", choices=("depths", "whole"))
    options = parser.parse_args()
    cuda = ("a zoom at 4K and 60 fps", CONFIG.format(3840, 2160, 60))
    cpu = ("a zoom at 1080p and 30 fps", CONFIG.format(1920, 1080, 30))
    for daemon in daemons(options, cuda=cuda, cpu=cpu):
        end = write_place(daemon.folder)
        if options.only != "whole":
            starts = {"from the whole set": None} | {f"from 1e-{depth}": depth for depth in DEPTHS}
            for title, depth in starts.items():
                measure(daemon, title, depth, DEFAULT_SPEED, options.seconds, end)
            arrival = end - 2 * options.seconds * DEFAULT_SPEED * math.log10(2)
            measure(daemon, "onto the minibrot", arrival, DEFAULT_SPEED, 3 * options.seconds, end)
        if options.only != "depths":
            measure(daemon, "the whole way", None, HIGHEST_SPEED, PATIENCE_SECONDS, end)


if __name__ == "__main__":
    main()
