"""The Life scene: its board, its view, loading and saving, reseeding and flicker."""

import numpy as np
import pytest
from checks import assert_refused, board, life_cells, load_pattern, snapshot
from flashes import flashing_shares
from rig import eventually

GLIDER = "bo$2bo$3o!"


def test_the_stream_shows_its_generation(daemon):
    daemon.await_frames("life", 10)
    pixels, step = snapshot(daemon, "life")
    cells = life_cells(daemon, "--board", "64x48", "--generations", step)
    assert step > 0
    assert np.array_equal(pixels[..., 0], 255 * cells)


def test_a_change_of_palette_rule_speed_or_view_keeps_the_board(daemon):
    daemon.await_frames("life")
    daemon.json("pause", "life")
    generation, _, cells = board(daemon)
    plain, _ = snapshot(daemon, "life")
    keys = ["palette=ember", "rule=Star Wars", "speed=5", "zoom=2", "view=3,3"]
    assert daemon.json("set", "life", *keys)["stream"]["step"] == generation > 0
    assert np.array_equal(board(daemon).cells, cells)
    assert not np.array_equal(snapshot(daemon, "life")[0], plain)

    daemon.json("resume", "life")
    eventually(lambda: board(daemon).cells.max() == 3)
    daemon.json("pause", "life")
    assert daemon.json("set", "life", "seed=2")["stream"]["step"] == 0


def test_a_loaded_pattern_runs_and_loads_again(daemon):
    for _ in range(2):
        daemon.json("pause", "life")
        assert load_pattern(daemon, GLIDER, "--at", "5,7")["step"] == 0
        daemon.json("resume", "life")
        daemon.await_frames("life", 5)
        generation, _, cells = board(daemon)
        run = ["pattern", "--board", "64x48", "--at", "5,7", "--generations", generation]
        assert generation > 0
        assert np.array_equal(cells, life_cells(daemon, *run))


def test_removing_a_loaded_pattern_drops_its_position(daemon):
    daemon.json("pause", "life")
    load_pattern(daemon, GLIDER, "--at", "5,7")
    daemon.json("set", "life", "pattern=")
    soup = life_cells(daemon, "--board", "64x48", "--generations", 0)
    assert np.array_equal(board(daemon).cells, soup)


def test_a_pattern_that_does_not_fit_at_the_old_position_says_what_to_do(daemon):
    daemon.json("pause", "life")
    load_pattern(daemon, GLIDER, "--at", "5,7")
    (daemon.folder / "bar.rle").write_text("60o$60o!")
    done = daemon.run("shimmerctl", "set", "life", "pattern=bar.rle")
    assert_refused(done, 1, "at 5,7", "change or clear at")
    daemon.json("set", "life", "pattern=bar.rle", "at=")
    assert np.argwhere(board(daemon).cells)[0].tolist() == [23, 2]


def test_a_saved_stream_loads_as_it_was(daemon):
    daemon.json("set", "life", "rule=/2/3", "board=50x31", "edges=dead")
    daemon.await_frames("life", 5)
    daemon.json("pause", "life")
    cells = board(daemon).cells
    daemon.json("life", "save", "life", "-o", "saved.rle")
    daemon.json("set", "life", "rule=Seeds", "board=20x20", "edges=torus")
    daemon.json("life", "load", "life", "saved.rle")
    assert np.array_equal(board(daemon).cells, cells)
    reply = daemon.json("life", "save", "life", "-o", "again.rle")
    assert (reply["rule"], reply["edges"]) == ("/2/3", "dead")


@pytest.mark.parametrize(
    ("stream", "text", "status", "part"),
    [
        ("life", "70o!", 1, "at least 70x1"),
        ("life", "", 1, "no pattern"),
        ("ripple", GLIDER, 2, "no board"),
    ],
)
def test_a_refused_load_changes_nothing(daemon, stream, text, status, part):
    daemon.json("pause", "life")
    before = board(daemon).cells
    done = daemon.run("shimmerctl", "life", "load", stream, "-", input=text)
    assert_refused(done, status, part)
    assert np.array_equal(board(daemon).cells, before)


def test_the_view_moves_and_zooms(daemon):
    daemon.json("pause", "life")
    cells = board(daemon).cells
    daemon.json("set", "life", "zoom=4", "view=0,0")
    seen = np.roll(cells, (6, 8), (0, 1))[:12, :16].repeat(4, 0).repeat(4, 1)
    assert np.array_equal(snapshot(daemon, "life")[0][..., 0], 255 * seen)
    assert_refused(daemon.run("shimmerctl", "set", "life", "view=64,0"), 2, "not on the board")


def test_a_board_larger_than_the_frame_is_shaded(daemon):
    daemon.json("set", "life", "speed=0", "board=192x144", "cell=")
    density = board(daemon).cells.reshape(48, 3, 64, 3).mean((1, 3))
    assert np.abs(snapshot(daemon, "life")[0][..., 0] - 255 * density).max() <= 1.5


@pytest.mark.parametrize("pattern", ["o!", "2o$2o!", GLIDER, "2bo4bo$2ob4ob2o$2bo4bo!"])
def test_a_dead_or_settled_board_is_reseeded_gradually(daemon, pattern):
    daemon.json("set", "life", "reseed=true", "speed=60")
    load_pattern(daemon, pattern)
    first = eventually(lambda: (cells := board(daemon).cells).sum() > 40 and (cells,))[0]
    assert first.sum() < 0.15 * first.size


def test_a_loaded_pattern_is_not_reseeded_by_default(daemon):
    daemon.json("set", "life", "reseed=", "speed=1000")
    load_pattern(daemon, "o!")
    eventually(lambda: daemon.stream("life")["step"] > 3000)
    assert not board(daemon).cells.any()


def strobing_share(daemon):
    raw = daemon.run("shimmer-cat", "life", "--format", "raw", "--frames", "150", text=False).stdout
    frames = np.frombuffer(raw, np.uint8).reshape(150, 96, 128, 4)
    return max(flashing_shares(frames, fps=60, order="bgr"))


@pytest.mark.parametrize("pattern", [None, ("3ob" * 8 + "4$") * 6 + "!"], ids=["soup", "blinkers"])
def test_the_default_settings_do_not_strobe(daemon, pattern):
    keys = ["width=128", "height=96", "cell=4", "speed=", "palette=", "trail="]
    daemon.json("set", "life", *keys)
    if pattern:
        load_pattern(daemon, pattern)
    # The guideline's limit is a quarter of any small field of view.
    limit = 0.05
    assert strobing_share(daemon) < limit

    daemon.json("set", "life", "trail=0", "seed=2")
    assert strobing_share(daemon) > limit
