"""The built-in patterns: each does what it is known for, and its name stands for a file."""

import json
import math
import re

import numpy as np
import pytest
from checks import assert_refused, board, life_cells
from flashes import assert_no_flashing
from rig import ROOT
from scene import Scene

# The period, and how far the pattern has then moved to the right and down.
PERIODIC = {
    "glider": (4, 1, 1),
    "lwss": (4, 2, 0),
    "copperhead": (10, 0, -1),
    "pulsar": (3, 0, 0),
    "pentadecathlon": (15, 0, 0),
}
# The generation at which the pattern settles, and its population then.
METHUSELAHS = {
    "r-pentomino": (1103, 116),
    "diehard": (130, 0),
    "acorn": (5206, 633),
    "rabbits": (17331, 1744),
}
# From some generation on, each period adds so many cells.
LINEAR = {
    "gosper-gun": (30, 30, 5),
    "simkin-gun": (120, 120, 5),
    "space-rake": (100, 20, 5),
    "puffer-train": (5600, 420, 1320),  # The tail repeats after 140, and its pulsars after 3.
    "switch-engine": (1000, 288, 32),
}
OTHERS = ["breeder", "spacefiller", "replicator", "persian-rug", "snowflake", "rule-30"]


def population(daemon, name, generations, *options):
    run = ["life", "run", name, "--generations", str(generations)]
    return daemon.json(*run, *(options or ["--edges", "unbounded"]))["population"]


def cells_at(daemon, name, generations):
    return life_cells(daemon, name, "--board", "65x65", "--generations", generations)


def test_every_pattern_is_described_completed_and_tested(daemon):
    names = sorted([*PERIODIC, *METHUSELAHS, *LINEAR, *OTHERS])
    keys = daemon.json("describe", "life")["scenes"][0]["keys"]
    assert sorted(next(key for key in keys if key["name"] == "pattern")["choices"]) == names
    for words in (["life", "run", ""], ["life", "load", "life", ""], ["set", "life", "pattern="]):
        assert sorted(daemon.run("shimmerctl", "--complete", *words).stdout.split()) == names


def test_spaceships_and_oscillators_have_their_periods(daemon):
    for name, (period, right, down) in PERIODIC.items():
        first = cells_at(daemon, name, 0)
        assert np.array_equal(cells_at(daemon, name, period), np.roll(first, (down, right), (0, 1)))
        assert not np.array_equal(cells_at(daemon, name, 1), first)


@pytest.mark.parametrize("name", METHUSELAHS)
def test_a_methuselah_settles_when_it_should(daemon, name):
    lifespan, final = METHUSELAHS[name]
    assert population(daemon, name, lifespan) == population(daemon, name, lifespan + 600) == final
    assert population(daemon, name, lifespan - 1) != population(daemon, name, lifespan + 599)


@pytest.mark.parametrize("name", LINEAR)
def test_guns_and_puffers_grow_steadily(daemon, name):
    start, period, growth = LINEAR[name]
    counts = [population(daemon, name, start + periods * period) for periods in (0, 1, 10)]
    assert counts == [counts[0], counts[0] + growth, counts[0] + 10 * growth]


def test_the_breeder_grows_quadratically(daemon):
    """Its switch engines repeat after 288 generations, and it makes one every 140."""
    counts = [population(daemon, "breeder", 10080 * i) for i in range(1, 5)]
    assert len(set(np.diff(counts, 2))) == 1
    assert np.diff(counts, 2)[0] > 0


def test_the_spacefiller_follows_its_formula(daemon):
    for t in (4, 100, 400):
        assert population(daemon, "spacefiller", t) == ((t + 19) ** 2 + 419) // 4


def test_the_replicator_makes_two_of_itself(daemon):
    first = cells_at(daemon, "replicator", 0)
    copies = np.roll(first, (2, 2), (0, 1)) | np.roll(first, (-2, -2), (0, 1))
    assert np.array_equal(cells_at(daemon, "replicator", 12), copies)


def test_the_rug_keeps_a_squares_symmetry_as_it_spreads(daemon):
    rug = life_cells(daemon, "persian-rug", "--board", "42x42", "--generations", 20)
    assert rug[0].any()
    assert np.array_equal(rug, rug.T)
    assert np.array_equal(rug, rug[::-1])


def test_the_snowflake_has_the_populations_of_its_sequence(daemon):
    """These are A151723 in the On-Line Encyclopedia of Integer Sequences."""
    counts = [cells_at(daemon, "snowflake", t).sum() for t in range(8)]
    assert counts == [1, 7, 13, 31, 37, 55, 85, 127]


def test_rule_30_has_its_middle_column(daemon):
    assert "".join(map(str, cells_at(daemon, "rule-30", 15)[32:48, 32])) == "1101110011000101"


def test_a_stream_takes_a_name(idle):
    idle.edit_config("speed = 60", 'speed = 0; pattern = "gosper-gun"')
    assert board(idle.start()).cells.sum() == 36
    assert idle.json("get", "life")["values"]["pattern"] == "gosper-gun"
    idle.json("set", "life", "pattern=acorn")
    assert board(idle).cells.sum() == 7
    idle.json("life", "load", "life", "replicator")
    assert board(idle).rule == "B36/S23"


def test_a_file_hides_the_pattern_of_its_name(idle):
    (idle.folder / "acorn").write_text("3o!")
    idle.edit_config("speed = 60", 'speed = 0; pattern = "acorn"')
    assert board(idle.start()).cells.sum() == 3
    assert population(idle, "acorn", 0, "--board", "9x9") == 3


def test_a_mistyped_name_gets_a_hint(daemon):
    done = daemon.run("shimmerctl", "life", "run", "gosper_gun")
    assert_refused(done, 1, "gosper_gun", "did you mean gosper-gun?")


def gallery_items():
    """The keys of each item of the example, without its caption."""
    text = (ROOT / "conf/examples/life-gallery.conf").read_text()
    items = re.findall(r'\{ scene = "life";(.*?)caption =', text, re.S)
    return [
        {key: json.loads(value) for key, value in re.findall(r"(\w+) = (.*?);", item)}
        for item in items
    ]


@pytest.mark.parametrize(
    "keys", gallery_items(), ids=lambda keys: keys.get("pattern", keys.get("rule"))
)
def test_the_gallery_moves_and_does_not_flash(keys):
    """The frame has a quarter of the example's width and height, and so have the cells."""
    small = keys | {"cell": math.ceil(keys.get("cell", 8) / 4)}
    with Scene("life", 480, 270, **small) as scene:
        scene.run(20, fps=5)
        frames = [scene.frame(1 / 30) for _ in range(45)]
    assert (np.ptp([frames[0], frames[-1]], axis=0) > 30).sum() > 100
    assert_no_flashing(frames, fps=30)
