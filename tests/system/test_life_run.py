import csv
import gzip

import numpy as np
import pytest
from checks import assert_refused, life_cells, life_step
from PIL import Image
from rig import ROOT

PATTERNS = ROOT / "tests/data/patterns"
EXPECTED = list(csv.reader((PATTERNS / "expected.tsv").read_text().splitlines(), delimiter="\t"))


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


def test_a_saved_board_carries_on_where_it_ended(daemon):
    soup = ["--board", "203x61", "--edges", "dead", "--rule", "B36/S23", "--region", "9,20,150x30"]
    daemon.json("life", "run", *soup, "--generations", "7", "-o", "saved.rle")
    resumed = life_cells(daemon, "saved.rle", "--generations", 80)
    assert np.array_equal(resumed, life_cells(daemon, *soup, "--generations", 87))
    assert max(map(len, (daemon.folder / "saved.rle").read_text().splitlines())) <= 70


def test_a_png_has_a_pixel_for_each_cell(daemon):
    reply = daemon.json("life", "run", "--board", "35x11", "--generations", "2", "-o", "b.png")
    cells = life_cells(daemon, "--board", "35x11", "--generations", 2)
    assert np.array_equal(Image.open(daemon.folder / "b.png"), cells)
    assert (reply["generation"], reply["population"]) == (2, cells.sum())


@pytest.mark.parametrize(
    ("content", "part"),
    [
        (b"x = 3, y = 3\nbo$2bo$3", "cut short"),
        (b"x = 3, y = 1, rule = WireWorld\n3o!", "WireWorld"),
        (b"50o!", "at least 50x1"),
        (gzip.compress(b"3o!", mtime=0), "gzipped"),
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
