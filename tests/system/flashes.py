"""Checks frames against the general and red flash thresholds of WCAG 2.1, criterion 2.3.1.

A flash is a pair of opposite transitions. Frames fail if the pixels that flash more than three
times within one second cover more than a quarter of any 10-degree field of view. The frame is taken
to fill the guideline's screen, on which such a field is a third of the width by a third of the
height. Pixels count even if they flash out of step, which is stricter than the guideline.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

AREA_LIMIT = 0.25
TRANSITIONS_LIMIT = 6  # in one second
FINE_DETAILS = 300  # across the screen: a pattern finer than 0.1 degree counts as its average

LEVELS = np.arange(256, dtype=np.float32) / 255
LINEAR = np.where(LEVELS <= 0.04045, LEVELS / 12.92, ((LEVELS + 0.055) / 1.055) ** 2.4)
LUMINANCE = np.float32([0.2126, 0.7152, 0.0722])


class Shares(NamedTuple):
    """The largest share of any field that flashed too often, for each kind of flash."""

    general: float
    red: float


class Transitions:
    """Counts how often each pixel's value has turned back by `size` within the last second."""

    def __init__(self, size, value, marked):
        self.size = size
        self.low = self.high = value
        self.low_marked = self.high_marked = marked
        self.direction = np.zeros(value.shape, np.int8)
        self.counts = np.zeros(value.shape, np.int16)
        self.recent = deque()

    def add(self, time, value, marked):
        """A transition counts only if the pixel is `marked` at one of its two ends."""
        up = (value - self.low >= self.size) & (self.direction <= 0) & (marked | self.low_marked)
        down = (self.high - value >= self.size) & (self.direction >= 0)
        down &= marked | self.high_marked
        turned = up | down
        self.direction[up], self.direction[down] = 1, -1
        lower, higher = turned | (value < self.low), turned | (value > self.high)
        self.low, self.low_marked = (
            np.where(lower, value, self.low),
            np.where(lower, marked, self.low_marked),
        )
        self.high, self.high_marked = (
            np.where(higher, value, self.high),
            np.where(higher, marked, self.high_marked),
        )

        self.recent.append((time, turned))
        self.counts += turned
        while time - self.recent[0][0] >= 1 - 1e-6:
            self.counts -= self.recent.popleft()[1]
        return self.counts > TRANSITIONS_LIMIT


def linear_light(frame, order):
    light = LINEAR[np.asarray(frame)[..., [order.index(channel) for channel in "rgb"]]]
    block = max(light.shape[1] // FINE_DETAILS, 1)
    rows, columns = light.shape[0] // block, light.shape[1] // block
    light = light[: rows * block, : columns * block]
    return light.reshape(rows, block, columns, block, 3).mean((1, 3))


def measures(light):
    """For each kind of flash: each pixel's value, and whether a transition from it counts."""
    luminance, red, total = light @ LUMINANCE, light[..., 0], light.sum(-1)
    redness = np.maximum(2 * red - total, 0) * 320
    return (luminance, luminance < 0.8), (redness, (red >= 0.8 * total) & (red > 0))


def fullest_field(mask):
    if not mask.any():
        return 0.0
    rows, columns = (max(side // 3, 1) for side in mask.shape)
    sums = np.pad(mask.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    bands = sums[rows:] - sums[:-rows]
    return float((bands[:, columns:] - bands[:, :-columns]).max() / (rows * columns))


def flashing_shares(frames, fps=None, times=None, order="rgb"):
    """`frames` yields arrays of sRGB bytes, rows by columns by channels. The channels are in
    `order`, which is "bgr" for the ring's own pixels. Give either `fps`, or each frame's time in
    seconds."""
    assert (fps is None) != (times is None), "give either fps or times"
    counters, worst, count = None, [0.0, 0.0], 0
    for count, frame in enumerate(frames, 1):
        time = count / fps if times is None else times[count - 1]
        general, red = measures(linear_light(frame, order))
        counters = counters or (Transitions(0.1, *general), Transitions(20, *red))
        for kind, measure in enumerate((general, red)):
            worst[kind] = max(worst[kind], fullest_field(counters[kind].add(time, *measure)))
    assert count > TRANSITIONS_LIMIT + 1, f"{count} frames are too few to show any flashing"
    return Shares(*worst)


def assert_no_flashing(frames, fps=None, times=None, order="rgb"):
    shares = flashing_shares(frames, fps, times, order)
    assert max(shares) <= AREA_LIMIT, f"too much of a 10-degree field flashes: {shares}"
