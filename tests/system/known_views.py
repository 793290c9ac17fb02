"""The deep views of tests/data, with their exact counts at 16x12."""

import csv

import numpy as np
from rig import ROOT


def known_views(file):
    """Maps each view's name to its request, and its counts. A count of -1 is chaotic."""
    with (ROOT / "tests/data" / file).open() as table:
        return {
            row.get("name") or f"{row['kind']}-{row['height']}": (
                {
                    "kind": row.get("kind", "mandelbrot"),
                    "center": f"{row['centre_re']},{row['centre_im']}",
                    "span": row["height"],
                    "iterations": row["max_iter"],
                },
                np.array(row["counts"].split(","), int).reshape(12, 16),
            )
            for row in csv.DictReader(table, delimiter="\t")
        }


def is_smooth(counts):
    """Marks the pixels whose eight neighbours differ from them by at most 1."""
    height, width = counts.shape
    padded = np.pad(counts, 1, "edge")
    around = [padded[y : y + height, x : x + width] for y in range(3) for x in range(3)]
    return np.all([abs(each - counts) <= 1 for each in around], axis=0)
