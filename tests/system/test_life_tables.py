"""Golly's .rule files, Larger than Life and LifeHistory's boundaries."""

import itertools
import random
import shutil
import struct
import zlib

import numpy as np
import pytest
from checks import assert_refused, assert_same_board, board, life_cells, life_step, snapshot
from rig import ROOT, eventually, file_parameter

FILES = ROOT / "tests/data/rule_files"
CYCLIC_COLOURS = [(10, 20, 30), (0, 0, 200), (0, 100, 100), (255, 128, 0)]
needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly is not installed")

N, NE, E, SE, S, SW, W, NW = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
RINGS = {
    "Moore": [N, NE, E, SE, S, SW, W, NW],
    "vonNeumann": [N, E, S, W],
    "hexagonal": [N, E, SE, S, W, NW],
    "oneDimensional": [W, E],
}
SYMMETRIES = {
    "Moore": "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    "vonNeumann": "rotate4 rotate4reflect reflect_horizontal",
    "hexagonal": "rotate2 rotate3 rotate6 rotate6reflect",
    "oneDimensional": "reflect",
}


def write_pattern(daemon, cells, rule, name="pattern.rle"):
    def letters(state):
        high, low = divmod(int(state) - 1, 24)
        return ("", *"pqrstuvwxy")[high] + chr(ord("A") + low) if state else "."

    height, width = cells.shape
    body = "$\n".join("".join(map(letters, row)) for row in cells)
    header = f"x = {width}, y = {height}, rule = {rule}:T{width},{height}"
    (daemon.folder / name).write_text(
        f"#CXRLE Pos={-(width // 2)},{-(height // 2)}\n{header}\n{body}!\n"
    )
    return name


def random_cells(states, shape=(20, 37)):
    return np.random.default_rng(1).integers(states, size=shape)


def neighbours(cells, offsets):
    return [np.roll(cells, (-y, -x), (0, 1)) for x, y in offsets]


def cyclic_step(cells):
    following = (cells + 1) % 4
    eaten = np.any([each == following for each in neighbours(cells, RINGS["vonNeumann"])], axis=0)
    return np.where(eaten, following, cells)


@pytest.fixture
def cyclic(idle):
    """A pattern in a folder of its own, beside the .rule file that it names."""
    (idle.folder / "own").mkdir()
    shutil.copy(FILES / "Cyclic.rule", idle.folder / "own")
    return write_pattern(idle, random_cells(4, (48, 64)), "Cyclic", "own/cyclic.rle")


# Tables


def orientations(inputs, symmetry):
    count = len(inputs)
    if symmetry == "permute":
        return set(itertools.permutations(inputs))
    if symmetry == "reflect":
        return [inputs, inputs[::-1]]
    turns = int(symmetry[6]) if symmetry.startswith("rotate") else 1
    turned = [inputs[at:] + inputs[:at] for at in range(0, count, count // turns)]
    return turned + [each[:1] + each[:0:-1] for each in turned if "reflect" in symmetry]


def table_step(cells, ring, symmetry, variables, transitions):
    """Tries each transition in turn on every cell, for each binding and each orientation."""
    around, result, settled = neighbours(cells, ring), cells.copy(), np.zeros(cells.shape, bool)
    for entries in transitions:
        bound = sorted((name for name in variables if entries.count(name) > 1), reverse=True)
        for values in itertools.product(*(variables[name] for name in bound)):
            known = variables | {name: (value,) for name, value in zip(bound, values, strict=True)}
            centre, *inputs, output = (known.get(entry, (entry,)) for entry in entries)
            fits = {each: [np.isin(one, each) for one in around] for each in set(inputs)}
            unsettled, matches = np.isin(cells, centre) & ~settled, np.zeros_like(settled)
            for order in orientations(inputs, symmetry):
                matches |= np.all([fits[each][at] for at, each in enumerate(order)], axis=0)
            result[matches & unsettled] = output[0]
            settled |= matches & unsettled
    return result


def random_table(chance, states, inputs, symmetry):
    variables = {name: tuple(range(states)) for name in "abcdefghi"}
    for name in "xyz":
        variables[name] = tuple(chance.sample(range(states), chance.randint(2, states)))
    transitions = []
    for _ in range(12):
        entries = list("abcdefghi"[:inputs])
        for at in chance.sample(range(inputs), min(inputs, 5 if symmetry == "permute" else 3)):
            entries[at] = chance.choice([*"xyz", *range(states)])
        outputs = [*range(states), *(entry for entry in entries if entry in ("x", "y", "z"))]
        transitions.append([*entries, chance.choice(outputs)])
    return variables, transitions


@pytest.mark.parametrize("neighbourhood", RINGS)
def test_random_tables_do_what_their_transitions_say(daemon, neighbourhood):
    chance, ring = random.Random(neighbourhood), RINGS[neighbourhood]
    for symmetry in ["none", "permute", *SYMMETRIES[neighbourhood].split()]:
        states = chance.randint(3, 6)
        variables, transitions = random_table(chance, states, 1 + len(ring), symmetry)
        lines = ["@RULE Random", "@TABLE", f"n_states:{states}", f"neighborhood:{neighbourhood}"]
        lines.append(f"symmetries:{symmetry}")
        lines += [f"var {name}={{{str(each)[1:-1]}}}" for name, each in variables.items()]
        lines += [",".join(map(str, entries)) for entries in transitions]
        (daemon.folder / "Random.rule").write_text("\n".join(lines))
        cells = random_cells(states)
        expected = table_step(cells, ring, symmetry, variables, transitions)
        assert not np.array_equal(expected, cells)
        got = life_cells(daemon, write_pattern(daemon, cells, "Random"), "--generations", 1)
        assert np.array_equal(got, expected), symmetry


def test_a_tree_runs_and_a_saved_board_carries_on(daemon):
    shutil.copy(FILES / "Parity.rule", daemon.folder)
    cells = random_cells(2)
    daemon.json(
        "life", "run", write_pattern(daemon, cells, "Parity"), "--generations=2", "-o", "2.rle"
    )
    for _ in range(5):
        cells = (cells + sum(neighbours(cells, RINGS["vonNeumann"]))) % 2
    assert np.array_equal(life_cells(daemon, "2.rle", "--generations", 3), cells)


def test_wireworld_is_built_in(daemon):
    cells = random_cells(4)
    heads = sum(each == 1 for each in neighbours(cells, RINGS["Moore"]))
    expected = np.choose(cells, [0, 2, 3, np.where((heads == 1) | (heads == 2), 1, 3)])
    with daemon.connect() as client:
        assert client.call("LifeRun", rule="wireworld")["parameters"]["rule"] == "WireWorld"
    got = life_cells(daemon, write_pattern(daemon, cells, "WireWorld"), "--generations", 1)
    assert np.array_equal(got, expected)


@needs_golly
@pytest.mark.parametrize(
    ("rule", "algorithm", "states"),
    [
        ("JvN29", "JvN", 29),
        ("Nobili32", "JvN", 32),
        ("Hutton32", "JvN", 32),
        ("R3,C5,M0,S4..12,B6..9,NC", "Larger than Life", 5),
        ("R6,C0,M1,S30..50,B38..44,NN", "Larger than Life", 2),
        ("2,9,12,8,15", "Larger than Life", 2),
    ],
)
def test_golly_agrees_on_random_cells(daemon, rule, algorithm, states):
    pattern = write_pattern(daemon, random_cells(states, (256, 256)), rule)
    done = daemon.run("bgolly", "-a", algorithm, "-m", "3", "-o", "golly.rle", pattern)
    assert done.returncode == 0, done.stderr
    ours = life_cells(daemon, pattern, "--generations", 3)
    # With live cells at every edge, the file that Golly saves needs no position.
    assert all(edge.any() for edge in (ours[0], ours[-1], ours[:, 0], ours[:, -1]))
    assert np.array_equal(life_cells(daemon, "golly.rle", "--generations", 0), ours)


HEAD = "@RULE Bad\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
TREE = "@RULE Bad\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n"


def test_a_mistake_is_named_with_its_line(daemon):
    for content, *parts in [
        ("x = 1, y = 1\no!", "line 1", "@RULE"),
        ("@RULE a/b\n", "line 1", "letters"),
        ("@RULE Bad\n@COLORS\n1 2 3 4", "no @TABLE or @TREE"),
        ("@RULE Bad\n@TABLE\nn_states:257", "line 3", "2 to 256"),
        ("@RULE Bad\n@TABLE\nneighborhood:Margolus", "line 3", "vonNeumann"),
        ("@RULE Bad\n@TABLE\n\n0,0,0,0,0,1", "line 4", "must come first"),
        (HEAD.replace("none", "rotate8"), "line 5", "rotate4"),
        (HEAD + "0,0,0,0,1", "line 6", "6 entries"),
        (HEAD + "# Note\r\n000031", "line 7", "0 to 2"),
        (HEAD + "0,0,0,0,q,1", "line 6", '"q"'),
        (HEAD + "var a={1,2}\n0,0,0,0,0,a", "line 7", "no input binds"),
        (HEAD + "000001\nn_states:2", "line 7", "before"),
        (TREE + "2 0 0", "2 nodes", "cut short"),
        (TREE + "3 0 0", "line 7", "depth 2"),
        (TREE + "2 0 1", "line 7", "node 1"),
        (TREE + "1 0 2", "line 7", "0 to 1"),
        (TREE + "2 0 0 0", "line 7", "2 more numbers"),
    ]:
        (daemon.folder / "Bad.rule").write_text(content)
        done = daemon.run("shimmerctl", "life", "run", "--rule", "Bad.rule")
        assert_refused(done, 1, "Bad.rule: ", *parts)


def test_an_explosive_table_is_refused_within_the_budget(idle):
    every = ",".join(map(str, range(256)))
    variables = "".join(f"var {name}={{{every}}}\n" for name in "abcd")
    head = "@RULE Big\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:rotate8\n"
    (idle.folder / "Big.rule").write_text(f"{head}{variables}0,a,b,c,d,a,b,c,d,1\n")
    run = ["shimmerctl", "life", "run", "--rule", "Big.rule"]
    assert_refused(idle.start().run(*run), 1, "line 10", "too complex")
    idle.add_setting("job_memory_mib = 8;")
    idle.json("reload")
    assert_refused(idle.run(*run), 1, "job_memory_mib")


# Finding the file


def test_a_rule_is_found_beside_the_pattern_or_in_gollys_folder(daemon, cyclic):
    expected = cyclic_step(random_cells(4, (48, 64)))
    assert np.array_equal(life_cells(daemon, cyclic, "--generations", 1), expected)
    daemon.env["HOME"] = str(daemon.folder)
    shutil.move(daemon.folder / cyclic, daemon.folder)
    assert_refused(
        daemon.run("shimmerctl", "life", "run", "cyclic.rle"), 1, '"Cyclic:', ".rule file"
    )
    for flag in ("--rule", "--rule-file"):
        got = life_cells(daemon, "cyclic.rle", flag, "own/Cyclic.rule", "--generations", 1)
        assert np.array_equal(got, expected)
    shutil.copytree(daemon.folder / "own", daemon.folder / ".golly/Rules")
    assert np.array_equal(life_cells(daemon, "cyclic.rle", "--generations", 1), expected)
    assert daemon.json("life", "run", "--rule", "Cyclic:K9*,7")["topology"] == "K9*,7"


def test_a_name_is_never_a_path(daemon, cyclic):
    for name in ("own/Cyclic", "own/Cyclic.rule", f"{daemon.folder}/own/Cyclic"):
        pattern = write_pattern(daemon, random_cells(2), name)
        assert_refused(daemon.run("shimmerctl", "life", "run", pattern), 1, "not supported")
    with daemon.connect() as client:
        path = str(daemon.folder / "own/Cyclic.rule")
        for fields in ({"rule": path}, {"rule": "Cyclic", "rule_file": path}):
            assert "file's content" in client.call("LifeRun", **fields)["parameters"]["message"]
        content = file_parameter((FILES / "Parity.rule").read_bytes())
        refusal = client.call("LifeRun", rule="Cyclic", rule_file=content)
        assert "is for Parity" in refusal["parameters"]["message"]


def test_the_configuration_finds_rules_for_streams_and_items(idle, cyclic):
    idle.edit_config("speed = 60;", f'speed = 0; pattern = "{cyclic}";')
    item = f'{{ scene = "life"; pattern = "{cyclic}"; }}'
    idle.add_stream("list", f'scene = "playlist"; width = 64; height = 48; items = ({item});')
    assert board(idle.start()).rule == "Cyclic"


def test_related_rules_share_colours(daemon):
    table = (FILES / "Parity.rule").read_text()
    (daemon.folder / "Odd-1.rule").write_text(table.replace("Parity", "Odd-1"))
    assert daemon.json("life", "run", "--rule", "Odd-1")["colours"] == ["#000000", "#ff0000"]
    (daemon.folder / "Odd-shared.rule").write_text("@RULE Odd-shared\n@COLORS\n1 1 2 3\n")
    assert daemon.json("life", "run", "--rule", "Odd-1")["colours"] == ["#000000", "#010203"]


# Streams and pictures


def test_a_stream_shows_the_rules_colours_unless_it_has_a_palette(daemon, cyclic):
    daemon.json("set", "life", "speed=0")
    daemon.json("life", "load", "life", cyclic)
    daemon.await_frames("life")
    pixels = snapshot(daemon, "life")[0]
    assert np.array_equal(pixels[..., 0], pixels[..., 1])
    daemon.json("set", "life", "palette=", "trail=")
    daemon.await_frames("life")
    expected = np.array(CYCLIC_COLOURS)[board(daemon).cells]
    assert np.array_equal(snapshot(daemon, "life")[0][..., 2::-1], expected)

    (daemon.folder / "glider.rle").write_text("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!")
    daemon.json("life", "load", "life", "glider.rle")
    assert board(daemon).rule == "B3/S23"


@pytest.mark.parametrize(
    ("rule", "colours"), [("Cyclic", CYCLIC_COLOURS), ("Parity", [(0, 0, 0), (255, 0, 0)])]
)
def test_a_png_has_the_rules_colours(daemon, rule, colours):
    daemon.json("life", "run", "--rule", FILES / f"{rule}.rule", "--board", "9x9", "-o", "out.png")
    palette = b"PLTE" + bytes(level for colour in colours for level in colour)
    png = (daemon.folder / "out.png").read_bytes()
    assert palette + struct.pack(">I", zlib.crc32(palette)) in png
    assert png[25] == 3  # The header's colour type says that the palette is used.


@pytest.mark.parametrize("rule", ["Cyclic", "R2,C4,M1,S3..9,B4..6,NC"])
def test_a_stream_runs_as_a_job_does_and_survives_a_restart(idle, cyclic, rule):
    pattern = write_pattern(idle, random_cells(4, (48, 64)), rule, cyclic)
    idle.keep_state()
    idle.start().json("life", "load", "life", pattern)
    eventually(lambda: idle.stream("life")["step"] > 3)
    idle.json("set", "life", "speed=0")
    before = board(idle)
    assert before.generation > 3
    assert before.cells.max() > 1
    assert np.array_equal(
        before.cells, life_cells(idle, pattern, "--generations", before.generation)
    )

    shutil.rmtree(idle.folder / "own")
    idle.edit_config("speed = 60", "speed = 0")
    assert_same_board(board(idle.restart()), before)


def test_a_stream_keeps_its_cells_when_the_range_changes(daemon):
    daemon.json("set", "life", "speed=0")
    before = board(daemon)
    daemon.json("set", "life", "rule=1,3,3,3,4")
    assert np.array_equal(board(daemon).cells, before.cells)
    daemon.json("set", "life", "speed=60")
    eventually(lambda: daemon.stream("life")["step"] > before.generation + 2)
    after, cells = board(daemon), before.cells
    for _ in range(after.generation - before.generation):
        cells = life_step(cells)
    assert after.rule == "R1,C0,M1,S3..4,B3..3,NM"
    assert np.array_equal(after.cells, cells)


# Larger than Life and LifeHistory


def test_impossible_larger_rules_are_refused(daemon):
    for part, *options in [
        ("1 to 500", "R501,C0,M1,S1..2,B1..2,NM"),
        ("256 states", "R5,C257,M1,S1..2,B1..2,NM"),
        ("13 cells", "R2,C0,M1,S1..14,B1..2,NN"),
        ("B3..2", "R2,C0,M1,S1..2,B3..2,NN"),
        ("NM, NN or NC", "R2,C2,S6-9,B7-8"),
        ("plain torus", "5,34,45,34,58", "--edges", "klein"),
        ("33554 cells wide", "500,1,1,1,1", "--board", "40000x1"),
    ]:
        assert_refused(daemon.run("shimmerctl", "life", "run", "--rule", *options), 2, part)


@pytest.mark.parametrize(("rule", "birth"), [("LifeHistory", (3,)), ("B36/S23History", (3, 6))])
def test_boundary_cells_kill_their_live_neighbours(daemon, rule, birth):
    start = random_cells(6)
    start[5, 3:20] = start[14, 36] = 6
    pattern = write_pattern(daemon, start, rule)
    walls, alive = start == 6, start % 2
    beside = np.any(neighbours(walls, RINGS["Moore"]), axis=0)
    for _ in range(4):
        alive = life_step(alive, birth) * ~walls * ~(beside & (alive == 1))
    reply = daemon.json("life", "run", pattern, "--generations", "1", "-o", "1.rle")
    assert reply["rule"] == rule
    assert np.array_equal(life_cells(daemon, "1.rle", "--generations", 3), alive + 6 * walls)
    assert daemon.json("life", "run", pattern, "--generations", "4")["population"] == alive.sum()
    assert daemon.json("life", "run", pattern, "--rule", "Life")["states"] == 2
