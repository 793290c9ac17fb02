import numpy as np
import pytest
from checks import assert_refused, life_cells, snapshot
from rig import eventually

GLIDER = "bo$2bo$3o!"


def board(daemon):
    """Returns the cells, and their generation."""
    reply = daemon.json("life", "save", "life", "-o", "board.npy")
    cells = np.load(daemon.folder / "board.npy")
    assert reply["population"] == np.count_nonzero(cells)
    return cells, reply["generation"]


def load(daemon, text, *options):
    (daemon.folder / "pattern").write_text(text)
    return daemon.json("life", "load", "life", "pattern", *options)["stream"]


def test_the_stream_shows_its_generation(daemon):
    daemon.await_frames("life", 10)
    pixels, step = snapshot(daemon, "life")
    cells = life_cells(daemon, "--board", "64x48", "--generations", step)
    assert step > 0
    assert np.array_equal(pixels[..., 0], 255 * cells)


def test_a_change_of_look_rule_or_speed_keeps_the_board(daemon):
    daemon.await_frames("life")
    daemon.json("pause", "life")
    cells, generation = board(daemon)
    plain, _ = snapshot(daemon, "life")
    keys = ["palette=ember", "rule=Star Wars", "speed=5", "zoom=2", "view=3,3"]
    assert daemon.json("set", "life", *keys)["stream"]["step"] == generation > 0
    assert np.array_equal(board(daemon)[0], cells)
    assert not np.array_equal(snapshot(daemon, "life")[0], plain)

    daemon.json("resume", "life")
    eventually(lambda: board(daemon)[0].max() == 3)
    assert daemon.json("set", "life", "seed=2")["stream"]["step"] == 0


def test_a_loaded_pattern_runs_and_loads_again(daemon):
    for _ in range(2):
        assert load(daemon, GLIDER, "--at", "5,7")["step"] == 0
        daemon.await_frames("life", 5)
        cells, generation = board(daemon)
        run = ["pattern", "--board", "64x48", "--at", "5,7", "--generations", generation]
        assert generation > 0
        assert np.array_equal(cells, life_cells(daemon, *run))


def test_a_saved_stream_loads_as_it_was(daemon):
    daemon.json("set", "life", "rule=/2/3", "board=50x31", "edges=dead")
    daemon.await_frames("life", 5)
    daemon.json("pause", "life")
    cells, _ = board(daemon)
    daemon.json("life", "save", "life", "-o", "saved.rle")
    daemon.json("set", "life", "rule=Seeds", "board=20x20", "edges=torus")
    daemon.json("life", "load", "life", "saved.rle")
    assert np.array_equal(board(daemon)[0], cells)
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
    before, _ = board(daemon)
    done = daemon.run("shimmerctl", "life", "load", stream, "-", input=text)
    assert_refused(done, status, part)
    assert np.array_equal(board(daemon)[0], before)


def test_the_view_moves_and_zooms(daemon):
    daemon.json("pause", "life")
    cells, _ = board(daemon)
    daemon.json("set", "life", "zoom=4", "view=0,0")
    seen = np.roll(cells, (6, 8), (0, 1))[:12, :16].repeat(4, 0).repeat(4, 1)
    assert np.array_equal(snapshot(daemon, "life")[0][..., 0], 255 * seen)
    assert_refused(daemon.run("shimmerctl", "set", "life", "view=64,0"), 2, "not on the board")


def test_a_board_larger_than_the_frame_is_shaded(daemon):
    daemon.json("set", "life", "speed=0", "board=192x144", "cell=")
    density = board(daemon)[0].reshape(48, 3, 64, 3).mean((1, 3))
    assert np.abs(snapshot(daemon, "life")[0][..., 0] - 255 * density).max() <= 1.5


@pytest.mark.parametrize("pattern", ["o!", "2o$2o!", GLIDER, "2bo4bo$2ob4ob2o$2bo4bo!"])
def test_a_dead_or_settled_board_is_sown_again_gently(daemon, pattern):
    daemon.json("set", "life", "reseed=true", "speed=60")
    load(daemon, pattern)
    first = eventually(lambda: (cells := board(daemon)[0]).sum() > 40 and (cells,))[0]
    assert first.sum() < 0.15 * first.size


def test_a_loaded_pattern_is_left_alone(daemon):
    daemon.json("set", "life", "reseed=", "speed=1000")
    load(daemon, "o!")
    eventually(lambda: daemon.stream("life")["step"] > 3000)
    assert not board(daemon)[0].any()


def flashes(luminance):
    """For each pixel, the frames at which it has swung a tenth of full white the other way."""
    swings = np.zeros(luminance.shape, bool)
    low = high = luminance[0]
    rising = np.zeros(low.shape, int)
    for frame, level in enumerate(luminance):
        up = (level - low >= 0.1) & (rising <= 0)
        down = (high - level >= 0.1) & (rising >= 0)
        swings[frame] = up | down
        rising = np.where(up, 1, np.where(down, -1, rising))
        low = np.where(swings[frame], level, np.minimum(low, level))
        high = np.where(swings[frame], level, np.maximum(high, level))
    return swings


def strobing_share(daemon):
    """The share of the picture that flashes more than three times in some second (WCAG 2.3.1)."""
    raw = daemon.run("shimmer-cat", "life", "--format", "raw", "--frames", "150", text=False).stdout
    levels = np.frombuffer(raw, np.uint8).reshape(150, 96, 128, 4)[..., :3] / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    swings = flashes(linear @ [0.0722, 0.7152, 0.2126]).cumsum(axis=0)
    return ((swings[60:] - swings[:-60]).max(axis=0) > 2 * 3).mean()


@pytest.mark.parametrize("pattern", [None, ("3ob" * 8 + "4$") * 6 + "!"], ids=["soup", "blinkers"])
def test_the_default_look_does_not_strobe(daemon, pattern):
    keys = ["width=128", "height=96", "cell=4", "speed=", "palette=", "trail="]
    daemon.json("set", "life", *keys)
    if pattern:
        load(daemon, pattern)
    # The guideline's limit is a quarter of any small field of view.
    assert strobing_share(daemon) < 0.02

    daemon.json("set", "life", "trail=0", "seed=2")
    assert strobing_share(daemon) > 0.05
