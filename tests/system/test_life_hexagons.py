"""Hexagonal boards in streams: their shape, and fingers on them."""

import numpy as np
import pytest
from checks import snapshot
from fingers import Fingers
from scene import Scene, tap

WIDTH, HEIGHT = 320, 180
EMPTY = {"rule": "B2/S34H", "density": 0, "reseed": False, "speed": 0, "palette": "gray"}


def middle_of_light(pixels):
    """As shares of the frame's width and height."""
    rows, columns = np.nonzero(pixels[..., 0] > 40)
    return np.array([(columns.mean() + 0.5) / WIDTH, (rows.mean() + 0.5) / HEIGHT])


def assert_within(pixels, actual, expected):
    assert np.hypot(*(actual - expected) * (WIDTH, HEIGHT)) <= pixels, (actual, expected)


def test_a_cell_and_its_neighbours_make_a_hexagon():
    keys = {"pattern": "2o$3o$b2o!", "rule": "B/S0123456H", "cell": 40, "palette": "gray"}
    with Scene("life", WIDTH, HEIGHT, **keys, trail=0) as scene:
        lit = scene.frame()[..., 0] > 128
    rows, columns = np.nonzero(lit)
    # A cell is 36 pixels wide inside its border, and 2 / sqrt(3) times as high.
    assert np.ptp(columns) + 1 == pytest.approx(2 * 40 + 36, abs=1)
    assert np.ptp(rows) + 1 == pytest.approx(40 * 3**0.5 + 36 * 2 / 3**0.5, abs=2)
    assert lit.sum() == pytest.approx(7 * 36**2 * 3**0.5 / 2, rel=0.02)


@pytest.mark.parametrize("edges", ["torus", "dead"])
def test_the_usual_board_covers_the_frame(edges):
    with Scene("life", WIDTH, HEIGHT, **EMPTY | {"density": 1}, cell=3, edges=edges) as scene:
        assert scene.frame().min() > 100


@pytest.mark.parametrize(
    "keys",
    [{}, {"edges": "dead"}, {"board": "300x300", "view": "2,297"}, {"zoom": 2, "edges": "klein"}],
    ids=["torus", "dead", "seams", "zoomed"],
)
def test_a_tap_lands_under_the_finger(keys):
    for place in [(0.06, 0.1), (0.94, 0.1), (0.5, 0.5), (0.06, 0.9), (0.94, 0.9)]:
        with Scene("life", WIDTH, HEIGHT, **EMPTY | keys, cell=8, touch=True) as scene:
            scene.frame()
            pixels = scene.frame(0.02, tap(*place))
        assert_within(8 * keys.get("zoom", 1) / 3**0.5 + 0.5, middle_of_light(pixels), place)


def test_cells_follow_two_fingers(daemon):
    keys = [f"width={WIDTH}", f"height={HEIGHT}", "cell=10", "board=100x100", "speed=0"]
    daemon.json("set", "life", *keys, "pattern=snowflake", "touch=true", "idle=1h")

    def light_after(*places):
        for finger, place in enumerate(places):
            fingers.touch(finger, *map(float, place))
        daemon.await_frames("life", 3)
        return middle_of_light(snapshot(daemon, "life")[0])

    with Fingers(daemon, "life") as fingers:
        pair = light_after() + np.array([(-0.005, 0), (0.005, 0)])
        before, move = light_after(*pair), (-0.3, 0.25)
        assert_within(2, light_after(*(pair + move)), before + move)
