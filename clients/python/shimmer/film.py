"""Takes a film's frames out of the memory that the method Record shares."""

from __future__ import annotations

from collections.abc import Generator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class FilmFrame(NamedTuple):
    """A frame in Y'CbCr of limited range. `cb` and `cr` are half as wide and as high as `y`."""

    number: int
    y: NDArray[np.uint8]
    cb: NDArray[np.uint8]
    cr: NDArray[np.uint8]


class FrameRing:
    """`reply` is the one that describes the ring, with its mapping as the ring's "memory"."""

    def __init__(self, reply: Mapping[str, Any]) -> None:
        ring = reply["ring"]
        self._first, self._width, self._height = reply["first"], reply["width"], reply["height"]
        self._taken = np.frombuffer(ring["memory"], np.uint64, 1)
        slots = np.frombuffer(ring["memory"], np.uint8, offset=ring["offset"])
        self._slots = slots.reshape(ring["slots"], ring["slot_bytes"])[:, : ring["frame_bytes"]]

    def take(self, ready: int) -> Generator[FilmFrame, None, None]:
        """Yields a copy of each frame that is ready and has not been taken yet."""
        luma_bytes = self._width * self._height
        for index in range(int(self._taken[0]), ready):
            y, chroma = np.split(self._slots[index % len(self._slots)].copy(), [luma_bytes])
            self._taken[0] = index + 1
            cb, cr = chroma.reshape(2, (self._height + 1) // 2, -1)
            yield FilmFrame(self._first + index, y.reshape(self._height, -1), cb, cr)
