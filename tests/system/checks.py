"""What several test files expect, worked out from the definitions."""

import numpy as np


def assert_refused(done, status, *parts):
    assert done.returncode == status, done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    for part in parts:
        assert part in done.stderr, done.stderr


def snapshot(daemon, stream):
    """Returns the pixels, and their step."""
    reply = daemon.json("snapshot", stream, "-o", "snapshot.npy")
    return np.load(daemon.folder / "snapshot.npy"), reply["step"]


def life_cells(daemon, *arguments):
    daemon.json("life", "run", *map(str, arguments), "-o", "cells.npy")
    return np.load(daemon.folder / "cells.npy")


def life_step(cells, birth=(3,), survival=(2, 3), torus=True):
    height, width = cells.shape
    padded = np.pad(cells, 1, "wrap" if torus else "constant")
    around = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells
    return np.where(cells, np.isin(around, survival), np.isin(around, birth)).astype(np.uint8)
