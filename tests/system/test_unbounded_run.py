"""`life run` with no board, and the warning for a pattern that outgrows a default one."""

import shutil
import sys

import numpy as np
import pytest
from checks import assert_refused, life_cells
from rig import ROOT, eventually

sys.path.insert(0, str(ROOT / "clients/python"))
import shimmer

ACORN = "bo$3bo$2o2b3o!"
GLIDER = "bo$2bo$3o!"
GUN = (
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
    "11bo3bo$12b2o!"
)
UNBOUNDED = ["--edges", "unbounded"]


def run(daemon, pattern, generations, *options):
    arguments = ["-", "--generations", str(generations), *options]
    return daemon.json("life", "run", *arguments, input=pattern)


def attempt(daemon, pattern, *options):
    return daemon.run("shimmerctl", "life", "run", "-", *options, input=pattern)


def blocks(levels):
    """A macrocell file with a block in every 8 x 8 cells."""
    lines = [f"{level} {f'{level - 3} ' * 4}".strip() for level in range(4, levels + 1)]
    return "\n".join(["[M2]", "**$**$", *lines, ""])


def cropped(cells):
    rows, columns = np.nonzero(cells)
    return cells[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def test_the_acorn_ends_with_633_cells(daemon):
    reply = run(daemon, ACORN, 5206, *UNBOUNDED)
    assert (reply["generation"], reply["population"], reply["edges"]) == (5206, 633, "unbounded")
    assert (reply["bounds"]["width"], reply["bounds"]["height"]) == (2325, 2497)


@pytest.mark.parametrize(
    ("written", "generation"),
    [("2^60", 2**60), (str(2**70 + 4), 2**70 + 4), ("1e30", 10**30), ("2^1000", 2**1000)],
    ids=["2^60", "digits", "1e30", "2^1000"],
)
def test_a_glider_goes_exactly_as_far_as_it_should(daemon, written, generation):
    reply = run(daemon, GLIDER, written, *UNBOUNDED, "--at", "7,9")
    assert (reply["generation"], reply["population"]) == (str(generation), 5)
    x, y = str(7 + generation // 4), str(9 + generation // 4)
    assert reply["bounds"] == {"x": x, "y": y, "width": 3, "height": 3}


def test_populations_are_exact_past_64_bits(daemon):
    periods = 2**80 + 12345
    assert run(daemon, GUN, 30 * periods, *UNBOUNDED)["population"] == str(36 + 5 * periods)
    assert run(daemon, blocks(90), 1000)["population"] == str(4**88)


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B36/S125", "B3/S2-i34q", "B2/S34H", "B13/S012V", "W110"]
)
def test_a_soup_runs_as_on_a_large_board(daemon, rule):
    soup = ["--board", "330x310", "--region", "130,120,70x60", "--rule", rule, "--generations", 107]
    wanted = cropped(life_cells(daemon, *soup, "--edges", "dead"))
    assert np.array_equal(life_cells(daemon, *soup, *UNBOUNDED), wanted)


@pytest.mark.parametrize("name", ["half.mc", "half.rle"])
def test_a_saved_universe_carries_on_in_its_place(daemon, name):
    run(daemon, ACORN, 1500, *UNBOUNDED, "--rule", "B38/S23", "-o", name)
    wanted = run(daemon, ACORN, 2000, *UNBOUNDED, "--rule", "B38/S23", "-o", "wanted.npy")
    got = daemon.json("life", "run", name, *UNBOUNDED, "--generations", "500", "-o", "got.npy")
    assert (got["rule"], got["bounds"]) == (wanted["rule"], wanted["bounds"])
    assert np.array_equal(np.load(daemon.folder / "got.npy"), np.load(daemon.folder / "wanted.npy"))
    on_a_board = life_cells(daemon, name, "--generations", 0)
    assert np.array_equal(
        cropped(on_a_board), life_cells(daemon, name, *UNBOUNDED, "--generations", 0)
    )


@pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly is not installed")
@pytest.mark.parametrize("name", ["half.mc", "half.rle"])
def test_golly_carries_on_from_a_saved_universe(daemon, name):
    run(daemon, ACORN, 1500, *UNBOUNDED, "-o", name)
    done = daemon.run("bgolly", "-a", "HashLife", "-m", "5206", "-i", "3706", "-o", "end.mc", name)
    assert done.stdout.splitlines()[-1] == "5,206: 633"
    got = daemon.json("life", "run", "end.mc", *UNBOUNDED, "--generations", "0")
    assert got["bounds"] == run(daemon, ACORN, 5206, *UNBOUNDED)["bounds"]


@pytest.mark.parametrize("name", ["none.mc", "none.rle"])
def test_a_universe_that_has_died_can_be_saved(daemon, name):
    assert run(daemon, "o!", 9, *UNBOUNDED, "-o", name)["bounds"] is None
    assert daemon.json("life", "run", name, *UNBOUNDED, "-o", "none.png")["population"] == 0


def test_a_pattern_too_large_for_a_board_needs_none(daemon):
    sparse = ROOT / "tests/data/life-rules/sparse-wide.rle"
    assert daemon.json("life", "run", sparse, "--generations", "0")["population"] == 10
    reply = daemon.json("life", "run", sparse)
    assert (reply["population"], reply["edges"]) == (126, "unbounded")
    wide = run(daemon, "2o999999996b2o$2o999999996b2o!", 100, "-o", "wide.rle")
    assert (wide["population"], wide["bounds"]["width"]) == (8, 10**9)
    assert (daemon.folder / "wide.rle").read_text().endswith("\n2o999999996b2o$2o999999996b2o!\n")
    assert_refused(attempt(daemon, blocks(30), "--edges", "torus"), 1, "needs a board of at least")


@pytest.mark.parametrize(
    ("pattern", "options", "cause"),
    [
        (GLIDER, [*UNBOUNDED, "--rule", "B03/S23"], "has B0"),
        (GLIDER, [*UNBOUNDED, "--rule", "345/2/4"], "more than two states"),
        (GLIDER, [*UNBOUNDED, "--rule", "R2,C0,M0,S2..3,B3..3,NM"], "needs a board"),
        (GLIDER, [*UNBOUNDED, "--board", "50x50"], "has none"),
        (GLIDER, ["--generations", "2^60"], "choose unbounded edges"),
        (GLIDER, ["-o", "a.mc"], "choose unbounded edges"),
        *[
            (GLIDER, [*UNBOUNDED, "--generations", count], "from 0 to 2^1000")
            for count in ["2^1001", "2^-1", "1.5", "-4", "2^", "9^99999999999", "1e400", "0x10"]
        ],
        (blocks(40), ["-o", "a.rle"], "limit for RLE is 1073741824 a side"),
        (blocks(20), ["-o", "a.rle"], "limit for RLE is 67108864"),
        (blocks(20), ["-o", "a.png"], "32768 a side; save it as a macrocell file"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_what_cannot_be_done_is_refused_with_a_cure(daemon, pattern, options, cause):
    done = attempt(daemon, pattern, *options)
    assert done.returncode in (1, 2)
    assert_refused(done, done.returncode, cause)
    assert not list(daemon.folder.glob("a.*"))


def test_garbage_is_collected_to_stay_in_a_small_budget(idle):
    soup = ["life", "run", *UNBOUNDED, "--board", "300x300", "--generations", "2000"]
    wanted = idle.start().json(*soup)
    idle.add_setting("job_memory_mib = 8;")
    before = idle.restart().memory_bytes("VmHWM")
    got = idle.json(*soup)
    assert (got["population"], got["bounds"]) == (wanted["population"], wanted["bounds"])
    assert idle.is_sanitized() or idle.memory_bytes("VmHWM") - before < 12 << 20
    done = idle.run("shimmerctl", "life", "run", *UNBOUNDED, "--board", "9000x9000")
    assert_refused(done, 1, "outgrown the memory", "job_memory_mib")


def test_an_endless_run_takes_turns_and_can_be_cancelled(daemon):
    with daemon.connect() as client:
        endless = {"edges": "unbounded", "rule": "B34/S34", "generations": "2^60"}
        client.send("LifeRun", endless, more=True)
        job = client.receive()["parameters"]["job"]
        eventually(lambda: daemon.job_states() == ["running"])
        assert run(daemon, GLIDER, 4)["population"] == 5
        daemon.json("cancel", str(job))
        while "error" not in (reply := client.receive()):
            pass
        assert reply["error"].endswith("Cancelled")


def test_python_gets_integers_and_files(daemon):
    client = shimmer.Client(socket=daemon.socket)
    fields = {"edges": "unbounded", "output": "cells", "format": "macrocell"}
    far = client.life_run(pattern=GLIDER.encode(), generations=2**62, **fields)
    assert (far["generation"], far["bounds"]["x"]) == (2**62, 2**60)
    assert client.life_run(pattern=bytes(far["data"]), generations=4)["bounds"]["y"] == 2**60 + 1


def test_reaching_the_edge_of_a_default_board_is_warned_of(daemon):
    done = attempt(daemon, ACORN, "--generations", "5206")
    assert "population 620" in done.stdout
    assert "edge of the 1024x1024 board" in done.stderr
    assert "--edges unbounded" in done.stderr
    assert not attempt(daemon, ACORN, "--generations", "1000").stderr
    assert not attempt(daemon, ACORN, "--generations", "5206", "--board", "1024x1024").stderr


@pytest.mark.parametrize(
    ("ship", "lap"),
    [(GLIDER, 4096), ("bo2bo$o$o3bo$4o!", 2048), ("b3o$o2bo$3bo$3bo$obo!", 2048)],
    ids=["south-east", "west", "north"],
)
def test_a_ship_that_has_gone_all_the_way_round_is_noticed(daemon, ship, lap):
    assert 0.47 * lap < run(daemon, ship, lap)["reached_edge"] < 0.5 * lap
    assert "reached_edge" not in run(daemon, ship, int(0.47 * lap))


def test_so_is_one_at_the_speed_of_light(daemon):
    assert 490 < run(daemon, "bo$o$o$bo!", 1024, "--rule", "B2/S")["reached_edge"] <= 512
