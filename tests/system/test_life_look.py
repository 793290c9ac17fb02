"""How Life looks: hours in, at any cell size, and in the owner's colours."""

import numpy as np
import pytest
from colours import share_near
from flashes import LINEAR, LUMINANCE, assert_no_flashing
from scene import Scene

NAVY, RED, YELLOW = "#0b1d51", "#d7261e", "#ffd400"
BRAND = f"{NAVY},{RED},{YELLOW}"
PLAIN = {"cell": 1, "palette": "gray", "trail": 0}


def film(scene, seconds, fps=12):
    return [scene.frame(1 / fps) for _ in range(round(seconds * fps))]


def luminance(frame):
    return LINEAR[frame] @ LUMINANCE


def ninths(values):
    rows, columns = (side // 3 for side in values.shape)
    return values[: 3 * rows, : 3 * columns].reshape(3, rows, 3, columns).mean((1, 3))


def test_the_whole_board_is_busy_for_hours():
    with Scene("life", 240, 135, **PLAIN) as scene:
        for _ in range(6):
            before = scene.run(1200, fps=1).frame()
            changed = (scene.frame(1) != before)[..., 0]
            assert changed.mean() > 0.08
            assert ninths(changed).min() > 0.02


@pytest.mark.parametrize("cell", [0.5, 1, 4, 18])
def test_the_picture_is_bright_and_moving_at_any_cell_size(cell):
    with Scene("life", 480, 270, cell=cell) as scene:
        frames = [luminance(frame) for frame in film(scene.run(600, fps=1), 6)[-25::12]]
    assert np.mean(frames) > 0.04
    assert np.mean(np.abs(frames[0] - frames[-1]) > 0.02) > 0.15
    assert np.percentile(frames, 99) > 20 * np.percentile(frames, 5)


def test_reseeding_depends_on_the_generation_and_not_on_the_frame_rate():
    boards = []
    for fps, reseed in ((1, True), (7, True), (60, True), (7, False)):
        with Scene("life", 120, 70, reseed=reseed, **PLAIN) as scene:
            boards.append(scene.run(200, fps).frame())
    assert [np.array_equal(board, boards[0]) for board in boards] == [True, True, True, False]


def test_reseeding_keeps_to_the_region():
    keys = {"rule": "B/S012345678", "region": "20,10,30x25", **PLAIN}
    with Scene("life", 90, 50, **keys) as scene:
        first, last = scene.frame()[..., 0], scene.run(60).frame()[..., 0].copy()
    assert not np.array_equal(first, last)
    last[10:35, 20:50] = 0
    assert not last.any()


def test_a_pattern_runs_its_course_before_it_is_reseeded():
    boards = []
    for reseed in (False, True):
        with Scene("life", 120, 120, pattern="b2o$2o$bo!", reseed=reseed, **PLAIN) as scene:
            boards.append([scene.run(seconds, fps=1).frame() for seconds in (60, 900)])
    assert np.array_equal(boards[0][0], boards[1][0])
    assert boards[1][1].sum() > 2 * boards[0][1].sum()


def test_navy_red_and_yellow_all_show_on_a_ground_that_is_not_purple():
    with Scene("life", 640, 360, cell=8, palette=BRAND) as scene:
        frame = film(scene.run(300, fps=1), 5)[-1].astype(int)
    assert min(share_near(frame, colour) for colour in (NAVY, RED, YELLOW)) > 0.01
    red, green, blue = frame.transpose(2, 0, 1)
    assert np.mean(blue > 2 * red) > 0.5
    assert np.mean((red > 2 * green) & (blue > 0.6 * red) & (red > 0.6 * blue)) < 0.05


@pytest.mark.parametrize("glow", [0, 1])
@pytest.mark.parametrize("background", [(0x20, 0x10, 0x00), (0xFF, 0xFF, 0xFF)])
def test_cells_stand_out_on_the_given_background(glow, background):
    keys = {"pattern": "2o$2o!", "cell": 10, "background": "#" + bytes(background).hex()}
    with Scene("life", 200, 200, glow=glow, **keys) as scene:
        frame = scene.frame().astype(int)
    assert (frame[:40] == background).all()
    assert np.abs(frame[94, 94] - background).max() > 100


@pytest.mark.parametrize(
    "keys",
    [
        {"cell": 2},
        {"cell": 2, "palette": BRAND},
        {"cell": 8, "speed": 60},
        {"cell": 8, "palette": BRAND},
        {"cell": 30},
        {"cell": 0.5},
        {"cell": 4, "background": "#fff"},
    ],
    ids=str,
)
def test_the_glow_does_not_flash(keys):
    with Scene("life", 288, 162, **keys) as scene:
        assert_no_flashing(film(scene, 2, fps=60), fps=60)
        assert_no_flashing(film(scene.run(100, fps=1), 3, fps=60), fps=60)
