"""Draws a contact sheet of palettes: a row for each, and a column for each scene.

The picture in the manual comes from: palette_sheet.py docs/palettes.png --swatches
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

sys.path.insert(0, str(Path(__file__).parent / "system"))
from conftest import BACKEND, BUILD, SMALL_STREAMS
from rig import Daemon
from scene import Scene

SCENES = (
    ("ripple", {}),
    ("water", {}),
    ("water", {"tank": "double-slit"}),
    ("life", {"cell": 3}),
    ("pi", {}),
    ("still", {}),
)
VIEW = ("--center=-0.7453,0.1127", "--span=0.006", "--samples=2")


def scene_view(scene, size, keys):
    with Scene(scene, *size, **keys) as running:
        running.run(8)
        return Image.fromarray([running.frame(0.05) for _ in range(10)][-1])


def scenes_sheet(palettes, size, keys):
    width, height = size
    sheet = Image.new("RGB", (width * (len(SCENES) + 1), height * len(palettes)))
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(BUILD.resolve(), Path(folder), SMALL_STREAMS, BACKEND).start() as daemon,
    ):
        for row, palette in enumerate(palettes):
            flags = (*VIEW, f"--size={width}x{height}", f"--palette={palette}")
            daemon.json("fractal", *flags, "-o", "view.png")
            views = [Image.open(daemon.folder / "view.png")]
            views += [scene_view(s, size, own | keys | {"palette": palette}) for s, own in SCENES]
            for column, view in enumerate(views):
                sheet.paste(view, (column * width, row * height))
            ImageDraw.Draw(sheet).text((4, row * height + 2), palette)
    return sheet


def swatch_sheet(palettes):
    columns, width, height, label, block = 3, 260, 26, 56, 28
    sheet = Image.new("RGB", (columns * width, -(-len(palettes) // columns) * height), "#202020")
    draw = ImageDraw.Draw(sheet)
    for index, palette in enumerate(palettes):
        left, top = index % columns * width, index // columns * height
        draw.text((left + 6, top + 7), palette["name"])
        for stop, colour in enumerate(palette["colours"]):
            x = left + label + stop * block
            draw.rectangle((x, top + 3, x + block - 1, top + height - 4), colour)
    return sheet


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("palettes", nargs="*", help="by default, all that are built in")
    parser.add_argument("--height", type=int, default=144, help="of one view, in pixels")
    parser.add_argument("--keys", type=json.loads, default={}, help="for every scene, as JSON")
    parser.add_argument("--swatches", action="store_true", help="draw only the colours")
    options = parser.parse_args()
    listing = subprocess.check_output([BUILD / "bin/shimmerctl", "palettes", "--json"])
    built_in = json.loads(listing)["palettes"]
    if options.swatches:
        sheet = swatch_sheet(built_in)
    else:
        palettes = options.palettes or [palette["name"] for palette in built_in]
        sheet = scenes_sheet(palettes, (options.height * 16 // 9, options.height), options.keys)
    sheet.save(options.output, optimize=True)


if __name__ == "__main__":
    main()
