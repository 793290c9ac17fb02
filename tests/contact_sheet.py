"""Draws a contact sheet of explored places: a row for each seed, and deeper views to the right.

The picture in the manual comes from: contact_sheet.py build docs/explore.jpg
"""

import argparse
import json
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parent / "system"))
from rig import Daemon

# How far each column is from the whole set to the minibrot, on a logarithmic scale.
SHARES = (0.04, 0.15, 0.3, 0.45, 0.6, 0.75, 0.875, 0.95, 1)
PALETTES = ("gold", "ocean", "ember", "aurora", "dusk")
GALLERY = 'streams = ({ name = "gallery"; scene = "still"; width = 64; height = 36; });'
GAP = 2


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--kind", default="mandelbrot")
    parser.add_argument("--seeds", nargs=2, default=("1", "20"), metavar=("FIRST", "LAST"))
    parser.add_argument("--shares", nargs="+", type=float, default=SHARES)
    parser.add_argument("--height", type=int, default=54, help="of one view, in pixels")
    parser.add_argument("--samples", type=int, default=3)
    parser.add_argument("--backend", default="cpu")
    return parser.parse_args()


def draw(daemon, request, share, palette, size, samples):
    fields = request | {
        "span": f"{Decimal(request['span']) ** Decimal(share):.3e}",
        "size": "{}x{}".format(*size),
        "samples": samples,
        "palette": palette,
    }
    kind = fields.pop("kind")
    flags = [f"--{key.replace('_', '-')}={str(value).lower()}" for key, value in fields.items()]
    daemon.json("fractal", kind, *flags, "-o", "view.png")
    return Image.open(daemon.folder / "view.png")


def main():
    options = parse_options()
    command = [options.build / "tests/explore-places", options.kind, *options.seeds]
    places = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    size = (options.height * 16 // 9, options.height)
    across, down = size[0] + GAP, size[1] + GAP
    sheet = Image.new("RGB", (across * len(options.shares) - GAP, down * len(places) - GAP))
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(options.build, Path(folder), GALLERY, options.backend).start() as daemon,
    ):
        for row, place in enumerate(places):
            request, palette = place["request"], PALETTES[row % len(PALETTES)]
            print(request["span"], request["iterations"], f"found in {place['seconds']:.2f} s")
            for column, share in enumerate(options.shares):
                view = draw(daemon, request, share, palette, size, options.samples)
                sheet.paste(view, (column * across, row * down))
    sheet.save(options.output, quality=44, optimize=True)


if __name__ == "__main__":
    main()
