"""Draws the pictures of docs/gallery.md from the commands on that page.

Usage: gallery.py BUILD [--backend cuda|cpu]
"""

import re
import shlex
import sys
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parent / "bench"))
from bench import daemons, parse_options

DOCS = Path(__file__).parents[1] / "docs"
STILL = ("the gallery", 'streams = ({ name = "gallery"; scene = "still"; });')


def main():
    page = (DOCS / "gallery.md").read_text().replace("\\\n", "")
    for daemon in daemons(parse_options(), cuda=STILL, cpu=STILL):
        for path, command in re.findall(r"\((gallery/.*)\)\n\n +shimmerctl (.*)", page):
            daemon.json(*shlex.split(command), "--size=3840x2160", "--samples=3", "-o", "a.png")
            picture = Image.open(daemon.folder / "a.png").resize((1280, 720), Image.LANCZOS)
            (DOCS / path).parent.mkdir(exist_ok=True)
            picture.save(DOCS / path, quality=72, optimize=True)
        break


if __name__ == "__main__":
    main()
