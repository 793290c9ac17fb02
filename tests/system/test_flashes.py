"""The checker of WCAG 2.3.1 that other tests rely on: it catches flashes, and nothing else."""

import numpy as np
import pytest
from flashes import assert_no_flashing, flashing_shares

BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def blinking(hertz, off=BLACK, on=WHITE, area=np.s_[:], size=(36, 48)):
    """Two seconds at 60 fps."""
    frames = np.full((120, *size, 3), off, np.uint8)
    for index, frame in enumerate(frames):
        if index * 2 * hertz // 60 % 2:
            frame[area] = on
    return frames


def test_three_flashes_a_second_pass_and_four_fail():
    assert_no_flashing(blinking(3), fps=60)
    with pytest.raises(AssertionError, match="field flashes"):
        assert_no_flashing(blinking(4), fps=60)


def test_frames_may_come_with_their_times():
    assert flashing_shares(blinking(2), times=np.arange(120) / 60) == (0, 0)
    assert flashing_shares(blinking(2), times=np.arange(120) / 120) == (1, 0)


def test_a_gradual_flash_is_caught():
    levels = 128 + 60 * np.sin(np.arange(120) / 60 * 5 * 2 * np.pi)
    frames = [np.full((9, 9, 3), level, np.uint8) for level in levels]
    assert flashing_shares(frames, fps=60).general == 1


def test_the_area_is_that_of_the_worst_field_wherever_it_lies():
    assert flashing_shares(blinking(10, area=np.s_[9:15, 13:21]), fps=60).general == 0.25
    assert flashing_shares(blinking(10, area=np.s_[9:15, 13:25]), fps=60).general == 0.375


@pytest.mark.parametrize(
    ("off", "on", "share"), [(0, 88, 0), (0, 90, 1), (233, 255, 0), (230, 255, 1)]
)
def test_a_flash_is_a_tenth_of_white_and_starts_below_eight_tenths(off, on, share):
    assert flashing_shares(blinking(10, off, on), fps=60).general == share


def test_a_red_flash_is_caught_at_constant_luminance():
    frames = blinking(10, off=(127, 127, 127), on=(255, 0, 0))
    assert flashing_shares(frames, fps=60) == (0, 1)
    assert flashing_shares(frames[..., ::-1], fps=60, order="bgr") == (0, 1)


def test_a_fine_balanced_pattern_is_exempt():
    frames = blinking(30, area=np.s_[:, ::2], size=(6, 600))
    frames[::2, :, 1::2] = WHITE
    assert flashing_shares(frames, fps=60).general == 0
    assert flashing_shares(frames[:, :, :100], fps=60).general == 1
