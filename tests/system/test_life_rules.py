"""Life's rule strings and grids, in jobs, streams, saved files and checkpoints."""

import csv
import shutil

import numpy as np
import pytest
from checks import assert_refused, assert_same_board, board, life_cells
from rig import ROOT, eventually

FILES = ROOT / "tests/data/life-rules"
EXPECTED = list(csv.DictReader((FILES / "expected.tsv").read_text().splitlines(), delimiter="\t"))
MAP = "MAPBRYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
RULES = [
    "B3/S2-i34q:K37*,21",
    "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8:K36,22*+1",
    "B24/S35H:T37+5,21",
    "B13/S012V:T37,21-4",
    f"{MAP}:C37,21",
    "MAPEyV3kBZofugWaH7oaIDogA:S33",
    "W30:P37,21",
    "345/2/4:K36*+1,21",
    "2-a34/2-i3/5:C37,21",
    "345/24/3H:S33",
    "MAPXyV3kBZofugWaH7oaIDogA/3:T37,21",
    "MAPWhYXfg/7:T37,21",
]


def test_each_file_has_gollys_populations(daemon):
    for row in EXPECTED:
        run = ["life", "run", FILES / row["file"], "--generations"]
        first, last = daemon.json(*run, "0"), daemon.json(*run, "100")
        got = [last["rule"], str(first["population"]), str(last["population"])]
        assert [row["file"], *got] == list(row.values())


@pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly is not installed")
@pytest.mark.parametrize("rule", RULES, ids=[rule[:24] for rule in RULES])
def test_golly_carries_on_from_a_saved_board_cell_for_cell(daemon, rule):
    soup = ["--rule", rule, "--density", "0.1" if rule[0] == "W" else "0.4"]
    reply = daemon.json("life", "run", *soup, "--generations", "1", "-o", "ours.rle")
    assert f"{reply['rule']}:{reply['topology']}" == rule
    algorithm = "Generations" if reply["states"] > 2 else "HashLife"
    daemon.run("bgolly", "-a", algorithm, "-m", "20", "-o", "golly.mc", "ours.rle")
    expected = life_cells(daemon, *soup, "--generations", 20)
    assert expected.any()
    assert np.array_equal(life_cells(daemon, "golly.mc", "--generations", 0), expected)


@pytest.mark.parametrize(
    ("edges", "topology"),
    [("klein", "K30,30*"), ("cross", "C30,30"), ("sphere", "S30"), ("tube", "T0,30")],
)
def test_the_key_edges_gives_each_grid(daemon, edges, topology):
    reply = daemon.json("life", "run", "--board", "30x30", "--edges", edges)
    assert (reply["edges"], reply["topology"]) == (edges, topology)
    by_suffix = life_cells(daemon, "--board", "30x30", "--rule", f"Life:{topology}")
    assert np.array_equal(life_cells(daemon, "--board", "30x30", "--edges", edges), by_suffix)
    assert not np.array_equal(life_cells(daemon, "--board", "30x30"), by_suffix)


def test_a_sphere_is_square(daemon):
    done = daemon.run("shimmerctl", "life", "run", "--board", "30x20", "--edges", "sphere")
    assert_refused(done, 2, "square", "30x20")
    daemon.json("set", "life", "edges=sphere")
    assert board(daemon).cells.shape == (64, 64)


def test_a_tube_in_a_stream_is_as_long_as_the_frame(daemon):
    daemon.json("set", "life", "rule=B3/S23:T0,12")
    assert board(daemon).cells.shape == (12, 64)


def test_a_stream_keeps_its_rule_and_grid_through_a_restart(idle):
    idle.keep_state()
    idle.start().json("set", "life", f"rule={MAP}/5:K40*+1,30")
    assert idle.json("get", "life")["values"]["rule"] == f"{MAP}/5:K40*+1,30"
    eventually(lambda: idle.stream("life")["step"] > 2)
    idle.json("set", "life", "speed=0")
    before = board(idle)
    run = ["--rule", f"{MAP}/5:K40*+1,30", "--generations"]
    assert np.array_equal(before.cells, life_cells(idle, *run, before.generation))

    idle.edit_config("speed = 60", "speed = 0")
    assert_same_board(board(idle.restart()), before)
    assert idle.json("life", "save", "life", "-o", "saved.rle")["topology"] == "K40*+1,30"
