"""An empty Life board that stands still, and so records where a viewer's touches have landed."""

import time

import numpy as np
from checks import board, snapshot
from rig import eventually

WIDTH, HEIGHT = 160, 90
BRUSH_CELLS = 4


class Canvas:
    """The stream "life", with one cell for each of its pixels."""

    def __init__(self, daemon):
        self.daemon, self.marks = daemon, []
        keys = f"width={WIDTH} height={HEIGHT} touch=true idle=1h speed=0 density=0"
        daemon.json("set", "life", *keys.split())

    def await_mark(self, x, y):
        """Waits for a tap on that cell, and asserts that nothing else has been drawn."""
        self.marks.append((x, y))
        eventually(lambda: board(self.daemon).cells[y, x])
        for row, column in np.argwhere(board(self.daemon).cells):
            assert any(max(abs(column - x), abs(row - y)) <= BRUSH_CELLS for x, y in self.marks)

    def await_row(self, y, first_x, last_x):
        self.marks += [(x, y) for x in range(first_x, last_x)]
        eventually(lambda: board(self.daemon).cells[y, first_x:last_x].all())
        self.await_mark(last_x, y)

    def await_fingers(self, count):
        eventually(lambda: self.daemon.stream("life")["fingers"] == count)

    def await_all_lifted(self):
        """The daemon lifts a finger that rests for ten seconds, so only a quicker lift counts."""
        deadline = time.monotonic() + 8
        while self.daemon.stream("life")["fingers"]:
            assert time.monotonic() < deadline, "the viewer has left a finger down"
            time.sleep(0.02)

    def await_zoom_in(self):
        """Waits until the live cells cover more pixels than one each."""
        cells = np.count_nonzero(board(self.daemon).cells)
        eventually(lambda: np.count_nonzero(snapshot(self.daemon, "life")[0][..., 0]) > 2 * cells)
