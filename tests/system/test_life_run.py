import csv
import gzip
import shutil
import zlib

import numpy as np
import pytest
from checks import assert_refused, life_cells, life_step
from PIL import Image
from rig import ROOT

PATTERNS = ROOT / "tests/data/patterns"
EXPECTED = list(csv.reader((PATTERNS / "expected.tsv").read_text().splitlines(), delimiter="\t"))
KNOWN = list(
    csv.DictReader((ROOT / "tests/data/life.tsv").read_text().splitlines(), delimiter="\t")
)


@pytest.mark.parametrize("row", KNOWN, ids=[row["name"] for row in KNOWN])
def test_known_boards_end_as_in_golly(daemon, row):
    rule = "{rule}:{topology}{width},{height}".format(**row)
    (daemon.folder / "start.rle").write_text(f"x = 0, y = 0, rule = {rule}\n{row['rle']}")
    at = "{x0},{y0}".format(**row)
    cells = life_cells(daemon, "start.rle", "--at", at, "--generations", row["generations"])
    assert zlib.crc32(cells.tobytes()) == int(row["crc32"], 16)


@pytest.mark.parametrize(("name", "rule", "cells"), EXPECTED[1:], ids=[e[0] for e in EXPECTED[1:]])
def test_real_files_give_their_cells(daemon, name, rule, cells):
    live = np.argwhere(life_cells(daemon, PATTERNS / name, "--board", "40x30", "--generations", 0))
    assert {f"{x},{y}" for y, x in live - live.min(axis=0)} == set(cells.split())
    assert daemon.json("life", "run", PATTERNS / name)["rule"] == rule


@pytest.mark.parametrize("edges", ["torus", "dead"])
def test_a_soup_follows_its_rule(daemon, edges):
    soup = ["--board", "45x23", "--density", 0.4, "--seed", 9, "--rule", "B36/S125"]
    cells = life_cells(daemon, *soup, "--generations", 0)
    for _ in range(21):
        cells = life_step(cells, (3, 6), (1, 2, 5), edges == "torus")
    assert cells.any()
    assert np.array_equal(life_cells(daemon, *soup, "--edges", edges, "--generations", 21), cells)


def test_a_pattern_may_come_on_standard_input_and_be_placed(daemon):
    options = ["--board", "9x9", "--at", "5,1", "--generations", "1", "-o", "out.npy"]
    done = daemon.run("shimmerctl", "life", "run", "-", *options, input="3o!")
    assert "generation 1, population 3" in done.stdout
    assert np.argwhere(np.load(daemon.folder / "out.npy")).tolist() == [[0, 6], [1, 6], [2, 6]]


def test_joined_gzip_files_may_come_on_standard_input(daemon):
    packed = gzip.compress(b"#Life 1.06\n0 0\n") + gzip.compress(b"0 1\n1 0\n")
    done = daemon.run("shimmerctl", "life", "run", "-", input=packed, text=False)
    assert b"population 4 " in done.stdout


def test_a_file_places_its_cells_on_its_own_board(daemon):
    (daemon.folder / "a.rle").write_text("#CXRLE Pos=-4,1\nx = 1, y = 1, rule = B3/S23:P9,6\no!")
    assert np.argwhere(life_cells(daemon, "a.rle", "--generations", 0)).tolist() == [[4, 0]]
    moved = life_cells(daemon, "a.rle", "--generations", 0, "--board", "21x21")
    assert np.argwhere(moved).tolist() == [[10, 10]]


@pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly is not installed")
@pytest.mark.parametrize(
    ("rule", "algorithm", "ending"),
    [
        ("B3/S23:P61,40", "HashLife", "mc.gz"),
        ("B36/S23:P60,41", "HashLife", "mc"),
        ("345/2/40:T61,40", "Generations", "rle.gz"),
        ("345/2/4:P60,41", "Generations", "mc"),
    ],
)
def test_golly_carries_on_from_a_saved_board_and_back(daemon, rule, algorithm, ending):
    soup = ["--rule", rule, "--region", "0,3,30x20"]
    daemon.json("life", "run", *soup, "--generations", "9", "-o", "ours.rle")
    daemon.run("bgolly", "-a", algorithm, "-m", "40", "-o", f"golly.{ending}", "ours.rle")
    expected = life_cells(daemon, *soup, "--generations", 40)
    theirs = life_cells(daemon, f"golly.{ending}", "--generations", 0)
    assert expected.any()
    assert np.array_equal(theirs, expected)


@pytest.mark.parametrize("rule", ["B36/S23", "B0124/S05", "345/2/4", "1345/23/200"])
def test_a_saved_board_carries_on_where_it_ended(daemon, rule):
    soup = ["--board", "203x61", "--edges", "dead", "--rule", rule, "--region", "9,20,150x30"]
    daemon.json("life", "run", *soup, "--generations", "57", "-o", "saved.rle")
    resumed = life_cells(daemon, "saved.rle", "--generations", 30)
    assert np.array_equal(resumed, life_cells(daemon, *soup, "--generations", 87))
    assert max(map(len, (daemon.folder / "saved.rle").read_text().splitlines())) <= 70


@pytest.mark.parametrize("rule", ["Life", "Star Wars"])
def test_a_png_has_a_pixel_for_each_cell(daemon, rule):
    soup = ["--board", "35x11", "--generations", "2", "--rule", rule]
    reply = daemon.json("life", "run", *soup, "-o", "b.png")
    cells = life_cells(daemon, *soup)
    assert np.array_equal(Image.open(daemon.folder / "b.png"), cells)
    assert (reply["generation"], reply["population"]) == (2, np.count_nonzero(cells))


@pytest.mark.parametrize(
    ("content", "part"),
    [
        (b"x = 3, y = 3\nbo$2bo$3", "cut short"),
        (b"x = 3, y = 1, rule = NoSuchWorld\n3o!", "NoSuchWorld"),
        (b"x = 3, y = 1, rule = R5,C0,M1,S34..58,B34..45,NX\n3o!", "B34..45,NX"),
        (b"x = 0, y = 0, rule = /2/3\nA1000000.1000000.A!", "limit is 1048576"),
        (b"50o!", "at least 50x1"),
        (b"x = 2, y = 1, rule = Life\nAC!", "state 3"),
        pytest.param(gzip.compress(b" " * (65 << 20), 1), "64 MiB", id="bomb"),
        ("3o!".encode("utf-16"), "UTF-16"),
        (b"", "no pattern"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(daemon, content, part):
    (daemon.folder / "bad.rle").write_bytes(content)
    done = daemon.run("shimmerctl", "life", "run", "bad.rle", "--board", "20x20")
    assert_refused(done, 1, "bad.rle: ", part)


def test_an_endless_file_is_refused(daemon):
    assert_refused(daemon.run("shimmerctl", "life", "run", "/dev/zero"), 1, "16 MiB")
