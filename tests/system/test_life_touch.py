"""Touching the Life scene: drawing, panning and zooming, and what keeps them from flashing."""

import itertools
import math
import threading

import numpy as np
import pytest
from checks import board, load_pattern, snapshot
from fingers import Fingers
from flashes import assert_no_flashing
from rig import eventually

WIDTH, HEIGHT = 192, 108
FRAME = [f"width={WIDTH}", f"height={HEIGHT}"]


@pytest.fixture
def fingers(daemon):
    """The stream "life" has an empty board that stands still, and cells of two pixels."""
    keys = ["touch=true", "idle=1h", "speed=0", "density=0", "cell=2"]
    daemon.json("set", "life", *FRAME, *keys)
    with Fingers(daemon, "life") as fingers:
        yield fingers


def settle(daemon):
    """Waits until the touches that were sent before have been drawn."""
    daemon.await_frames("life", 3)


def picture(daemon):
    return snapshot(daemon, "life")[0][..., 0]


def await_picture(daemon, expected):
    eventually(lambda: np.array_equal(picture(daemon), expected))


def magnified(cells, pixels=2):
    return 255 * cells.repeat(pixels, 0).repeat(pixels, 1)


def hold(daemon, fingers, *places):
    for finger, place in enumerate(places):
        fingers.touch(finger, *place)
    settle(daemon)


def pinch(daemon, fingers, start, end):
    hold(daemon, fingers, *start)
    hold(daemon, fingers, *end)


@pytest.mark.parametrize(
    ("keys", "cell"),
    [
        ([], (24, 16)),
        (["cell=1"], (48, 33)),
        (["cell=27", "board=8x4"], (2, 1)),
        (["zoom=3", "view=0,0"], (88, 50)),
        (["zoom=3", "view=0,0", "edges=dead"], (8, 5)),
        (["board=768x432", "cell="], (194, 134)),
        (["board=60x30"], (6, 4)),
        (["rule=Star Wars"], (24, 16)),
    ],
    ids=["plain", "pixels", "large", "wrapped", "dead-edge", "shaded", "margins", "generations"],
)
def test_a_tap_brings_the_cell_under_it_to_life(daemon, fingers, keys, cell):
    daemon.json("set", "life", "trail=0", *keys)
    fingers.tap(48.6 / WIDTH, 33.6 / HEIGHT)
    cells = eventually(lambda: (cells := board(daemon).cells).any() and (cells,))[0]
    assert cells[cell[1], cell[0]] == 1
    lit = np.argwhere(picture(daemon))
    assert picture(daemon)[33, 48] > 0
    assert np.abs(lit - (33, 48)).max() <= (27 if "cell=27" in keys else 10)


def test_a_stroke_has_no_gaps_and_lives_on(daemon, fingers):
    hold(daemon, fingers, (0.1, 0.2))
    hold(daemon, fingers, (0.9, 0.8))
    cells = eventually(lambda: (cells := board(daemon).cells)[43, 86] and (cells,))[0]
    along = np.linspace(0, 1, 200)
    assert cells[np.rint(10 + 33 * along).astype(int), np.rint(9 + 77 * along).astype(int)].all()
    assert cells.mean() < 0.1
    daemon.json("set", "life", "speed=600")
    eventually(lambda: daemon.stream("life")["step"] > 100)
    assert board(daemon).cells.any()


def test_nothing_is_drawn_from_the_margins(daemon, fingers):
    daemon.json("set", "life", "board=40x30")
    fingers.tap(0.05, 0.5)
    fingers.tap(0.5, 0.5)
    cells = eventually(lambda: (cells := board(daemon).cells)[15, 20] and (cells,))[0]
    assert np.abs(np.argwhere(cells) - (15, 20)).max() <= 3


def test_a_stroke_is_whole_although_the_board_is_being_saved(daemon, fingers):
    daemon.json("set", "life", "board=4096x2304", "cell=1", "fps=240")
    drawing = threading.Thread(
        target=fingers.drag, args=[((0, 0.5), (1, 0.5))], kwargs={"seconds": 1}
    )
    drawing.start()
    while drawing.is_alive():
        board(daemon)  # which also checks the cells against their count
    eventually(lambda: board(daemon).cells[1152, 2048 - 96 : 2048 + 96].all())


def test_the_board_is_not_reseeded_until_the_visitor_has_left(daemon, fingers):
    fingers.wheel(0.5, 0.5, -1)
    settle(daemon)
    daemon.json("set", "life", "reseed=true", "speed=1000", "density=0.4")
    load_pattern(daemon, "o!")
    eventually(lambda: daemon.stream("life")["step"] > 2000)
    assert not board(daemon).cells.any()
    daemon.json("set", "life", "idle=0.1s")
    eventually(lambda: board(daemon).cells.any())


@pytest.mark.parametrize("count", [2, 10])
def test_visitors_who_are_far_apart_and_whole_hands_draw(daemon, fingers, count):
    columns = np.linspace(0.05, 0.95, count)
    hold(daemon, fingers, *((x, 0.2) for x in columns))
    hold(daemon, fingers, *((x, 0.8) for x in columns))
    eventually(lambda: board(daemon).cells[11:43, (columns * 96).astype(int)].all())
    await_picture(daemon, magnified(board(daemon).cells))


def test_two_fingers_pan_round_a_torus_and_hardly_draw(daemon, fingers):
    pinch(daemon, fingers, [(0.25, 0.5), (0.375, 0.5)], [(0.875, 0.5), (1, 0.5)])
    fingers.lift(1)
    settle(daemon)
    hold(daemon, fingers, (0.5, 0.1))
    daemon.json("set", "life", "density=0.4")
    moved = np.roll(board(daemon).cells, 60, 1)
    await_picture(daemon, magnified(moved))


def test_a_pinch_draws_no_more_than_a_tap(daemon, fingers):
    hold(daemon, fingers, (0.45, 0.5))
    tap = board(daemon).cells
    pinch(daemon, fingers, [(0.45, 0.5), (0.55, 0.5)], [(0.2, 0.2), (0.8, 0.7)])
    fingers.lift(0)
    settle(daemon)
    fingers.touch(1, 0.1, 0.9)
    settle(daemon)
    assert tap.any()
    assert np.array_equal(board(daemon).cells, tap)


def test_a_pinch_zooms_outlasts_a_change_of_keys_and_glides_home(daemon, fingers):
    pinch(daemon, fingers, [(0.4375, 0.5), (0.5625, 0.5)], [(0.375, 0.5), (0.625, 0.5)])
    daemon.json("set", "life", "density=0.4", "view=10,10")
    cells = board(daemon).cells
    await_picture(daemon, magnified(cells[13:41, 24:72], 4)[2:-2])

    fingers.lift(0)
    fingers.lift(1)
    daemon.json("set", "life", "idle=0.1s")
    await_picture(daemon, magnified(np.roll(cells, (17, 38), (0, 1))))


def test_a_visitor_draws_where_another_has_moved_the_camera(daemon, fingers):
    pinch(daemon, fingers, [(0.125, 0.5), (0.25, 0.5)], [(0.0625, 0.5), (0.3125, 0.5)])
    fingers.touch(2, 0.9, 0.1)
    eventually(lambda: board(daemon).cells[16, 52])
    assert picture(daemon)[10, 172] > 0


@pytest.mark.parametrize("edges", ["torus", "dead"])
def test_the_wheel_zooms_about_the_pointer_and_within_limits(daemon, fingers, edges):
    daemon.json("set", "life", f"edges={edges}")
    load_pattern(daemon, "o!", "--at", "24,13")

    def await_cell_of(pixels):
        eventually(lambda: abs(np.square(picture(daemon) / 255).sum() - pixels**2) < 0.3)

    fingers.wheel(0.25, 0.25, 10)
    await_cell_of(7)  # 12 rows of 9 pixels, less the gap
    assert picture(daemon)[26, 52] > 0
    fingers.wheel(0.9, 0.9, -10)
    await_cell_of(2)


def shake(fingers, beat):
    for finger in range(2):
        fingers.touch(finger, 0.45 + 0.1 * finger + 0.04 * (beat // 3 % 2), 0.5)


def pump(fingers, beat):
    for finger, side in enumerate((-1, 1)):
        fingers.touch(finger, 0.5 + side * (0.12 - 0.09 * math.cos(beat / 2)), 0.5)


def nudge(fingers, beat):
    """Moves in bursts, so that the colours come back in between."""
    shake(fingers, 3 * beat if beat % 72 < 12 else 0)


def spin(fingers, beat):
    fingers.wheel(0.3, 0.3, 3 if beat // 5 % 2 else -3)


def magnify(fingers, beat):
    if beat == 0:
        fingers.wheel(0.5, 0.5, 10)


def scribble(fingers, beat):
    """Each stroke is a new one, and the fingers are close enough to cover what they cross."""
    for finger in range(10):
        if beat % 8 < 2:
            fingers.touch(finger, 0.2 + 0.6 * (beat % 8), 0.3 + 0.035 * finger)
        else:
            fingers.lift(finger)


def film(daemon, fingers, gesture, frames=130):
    """Returns frames during which `gesture` is called about 60 times a second."""
    done = threading.Event()

    def play():
        for beat in itertools.takewhile(lambda _: not done.wait(1 / 60), itertools.count()):
            gesture(fingers, beat)

    player = threading.Timer(0.1, play)
    player.start()
    try:
        raw = daemon.run(
            "shimmer-cat", "life", "--format", "raw", "--frames", str(frames), text=False
        )
    finally:
        done.set()
        player.join()
    return np.frombuffer(raw.stdout, np.uint8).reshape(frames, HEIGHT, WIDTH, 4)


STILL_SOUP = ["density=0.5", "cell=4"]
DEFAULTS = ["density=", "speed=", "trail=", "palette="]


@pytest.mark.parametrize(
    ("gesture", "keys"),
    [
        (shake, STILL_SOUP),
        (shake, [*STILL_SOUP, "palette=ember", "trail=1.5"]),
        (shake, [*STILL_SOUP, "palette=255 0 0\n0 0 0\n255 255 255\n"]),
        (nudge, STILL_SOUP),
        (pump, STILL_SOUP),
        (pump, DEFAULTS),
        (spin, STILL_SOUP),
        (magnify, [*DEFAULTS, "palette=ember", "cell=1"]),
        (scribble, ["speed=6", "rule=B/S"]),
        (scribble, ["speed=60"]),
        (scribble, DEFAULTS),
    ],
)
def test_no_gesture_makes_the_picture_flash(daemon, fingers, gesture, keys):
    daemon.json("set", "life", *keys)
    frames = film(daemon, fingers, gesture)
    assert_no_flashing(frames, fps=60, order="bgr")
    assert np.ptp(frames, axis=0).any(-1).mean() > 0.1
