"""Palettes: lists of colours, other programs' files, and the built-in ones."""

import numpy as np
import pytest
from colours import DICHROMACIES, oklab, rgb
from PIL import Image
from rig import ROOT, file_parameter
from scene import Scene
from terminal import Terminal

FILES = ROOT / "tests/data/palettes"
NAVY, ORANGE, CREAM = (0, 0, 64), (240, 120, 0), (255, 255, 200)
EVENLY = {0: NAVY, 0.5: ORANGE, 1: CREAM}
GGR = "GIMP Gradient\n1\n0 {} 1 {} {} {} {}\n"
BLACK, WHITE, RED, BLUE = "0 0 0 1", "1 1 1 1", "1 0 0 1", "0 0 1 1"


def file(name):
    return file_parameter((FILES / name).read_bytes())


def colour_at(palette, place):
    """The top of a backdrop has the colour that `offset` moves to the palette's start."""
    with Scene("still", 16, 16, palette=palette, offset=place) as scene:
        return scene.frame()[0, 0].astype(int)


def gray(level):
    return (level,) * 3


KNOWN_COLOURS = {
    "gpl": (file("colours.gpl"), EVENLY),
    "ggr": (file("colours.ggr"), EVENLY | {0.25: (120, 60, 32)}),
    "cpt": (file("colours.cpt"), EVENLY | {0.25: (120, 60, 32)}),
    "cpt in columns": (file("plain-columns.cpt"), EVENLY),
    "ugr": (file("colours.ugr"), {0: NAVY, 199 / 400: ORANGE, 399 / 400: CREAM, 1: NAVY}),
    "kfp": (
        file("colours.kfp"),
        {0: NAVY, 1 / 12: (35, 18, 55), 1 / 3: ORANGE, 2 / 3: CREAM, 1: NAVY},
    ),
    "long map": (file("long.map"), {0: (0, 0, 255), 2 / 256: (2, 6, 253)}),
    "map with 256": (file("value-256.map"), {0: gray(0), 0.5: (120, 40, 255), 1: gray(255)}),
    "map with numbered lines": ("9 8 7 0\n1 2 3 1\n", {0: (9, 8, 7), 1: (1, 2, 3)}),
    "map with remarks": ("0 8 7 red/blue\n1 2 3 x\n", {0: (0, 8, 7), 1: (1, 2, 3)}),
    "map with notes": ("1 2 3\n" * 256 + "The end\n", {1: (1, 2, 3)}),
    "ggr midpoint": (GGR.format(0.2, BLACK, WHITE, 0, 0), {0.2: gray(128), 0.6: gray(191)}),
    "ggr curved": (GGR.format(0.25, BLACK, WHITE, 1, 0), {0.64: gray(204)}),
    "ggr sine": (GGR.format(0.5, BLACK, WHITE, 2, 0), {1 / 3: gray(64)}),
    "ggr sphere up": (GGR.format(0.5, BLACK, WHITE, 3, 0), {0.4: gray(204)}),
    "ggr sphere down": (GGR.format(0.5, BLACK, WHITE, 4, 0), {0.6: gray(51)}),
    "ggr step": (GGR.format(0.3, BLACK, WHITE, 5, 0), {0.29: gray(0), 0.31: gray(255)}),
    "ggr hue rising": (GGR.format(0.5, RED, BLUE, 0, 1), {0.5: (0, 255, 0)}),
    "ggr hue falling": (GGR.format(0.5, RED, BLUE, 0, 2), {0.5: (255, 0, 255)}),
    "ggr alpha": (GGR.format(0.5, WHITE, "1 1 1 0", 0, 0), {0.2: gray(204)}),
    "ugr wraps": (
        'a {\ngradient:\n title="index=1 }" index=-100 color=0\n index=100 color=200\n}\nb {\n',
        {0: (100, 0, 0), 0.25: (200, 0, 0), 0.75: gray(0)},
    ),
    "ugr smooth": (
        "a {\ngradient:\n smooth=yes index=0 color=0 index=200 color=128\nopacity:\n index=0\n}\n",
        {0.125: (20, 0, 0), 0.5: (128, 0, 0)},
    ),
    "cpt hsv": ("# COLOR_MODEL = hsv\n0 0-1-1 8 240-1-1\nB 0-0-0\n", {0.5: (0, 255, 0)}),
    "cpt steps": (
        "-5 red 0 red L\n0 #0000ff 15 blue ;land\n",
        {0.24: (255, 0, 0), 0.26: (0, 0, 255)},
    ),
    "cpt grays": ("0 0 1 100\n1 100 2 255\n", {0.5: gray(100)}),
    "cpt cmyk": ("0 100/0/0/0 1 gray20\n", {0: (0, 255, 255), 1: gray(51)}),
    "cpt categories": ("3 1/2/3\n7 9/8/7\n", {0.4: (1, 2, 3), 0.6: (9, 8, 7)}),
    "list in Oklab": ("#F00,#0000ff", {0: (255, 0, 0), 0.5: (140, 83, 162)}),
    "list with spaces": (" #000 #fff ", {0.5: gray(99)}),
    "list with positions": (
        "#f00 20%, #0f0, #00f 0.6",
        {0.1: (255, 0, 0), 0.4: (0, 255, 0), 0.9: (0, 0, 255)},
    ),
    "list with a step": ("#f00 0 50%,#00f 10%,#00f", {0.49: (255, 0, 0), 0.51: (0, 0, 255)}),
    "list of strings": (["#000", "#f00 0.25", "#fff"], {0.25: (255, 0, 0)}),
}


@pytest.mark.parametrize("case", KNOWN_COLOURS)
def test_a_palette_has_its_known_colours(case):
    palette, expected = KNOWN_COLOURS[case]
    for place, colour in expected.items():
        assert colour_at(palette, place) == pytest.approx(colour, abs=3), place


@pytest.mark.parametrize(
    ("palette", "message"),
    [
        ("#fff", "two colours or more"),
        ("#fff,#12345", '"#12345" is not a colour'),
        ("#fff,red", '"red" is not a colour'),
        ("#000,#fff 30", "from 0% to 100%"),
        ("0b1d51,f2a900", "start each colour with #"),
        ("#123," * 1100, "at most 1024 colours"),
        ("1 2 3\n" * 1100, "at most 1024 colours"),
        ("<svg>\n</svg>\n", "nor the start of a .gpl"),
        ("GIMP Palette\n1 2 3\n4 5\n", "line 3"),
        (GGR.format(0.5, RED, BLUE, 0, 0).replace("\n1\n", "\n2\n"), "ends before segment 2"),
        ("a {\ngradient:\n index=0 color=1\n", "ends before"),
        ("Colors: 1,2,3,4,5,\n", "colour 2"),
        ("0 bisque2 1 red\n", "write that as R/G/B"),
        ("1 red 0 blue\n", "rising order"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_palette_is_refused_with_its_cause(daemon, palette, message):
    with daemon.connect() as client:
        reply = client.call("Set", stream="ripple", values={"palette": palette})
    assert message in str(reply["parameters"])


def test_a_picture_reproduces_its_palette(daemon):
    for palette in ["#000,#f80 0.123,#fff", "gold", *sorted(FILES.iterdir())]:
        daemon.json("fractal", "--size=48x32", f"--palette={palette}", "-o", "first.png")
        daemon.json("fractal", "--location=first.png", "-o", "again.png")
        first, again = (
            np.array(Image.open(daemon.folder / f"{n}.png")) for n in ("first", "again")
        )
        assert len(np.unique(first)) > 10, palette
        assert np.array_equal(first, again), palette


def test_a_list_with_a_point_is_no_file_name(idle):
    idle.add_stream("text", 'scene = "still"; width = 8; height = 8; palette = "#000,#fff 0.3";')
    idle.add_stream(
        "list", 'scene = "still"; width = 8; height = 8; palette = ["#000", "#fff .3"];'
    )
    daemon = idle.start()
    assert daemon.json("get", "text")["values"]["palette"] == "#000,#fff 0.3"
    assert daemon.json("get", "list")["values"]["palette"] == ["#000", "#fff .3"]
    daemon.json("set", "list", "palette=#f00 0.25,#fff")
    assert daemon.json("get", "list")["values"]["palette"] == "#f00 0.25,#fff"
    (daemon.folder / "#1.map").write_text("1 2 3\n4 5 6\n")
    daemon.json("set", "list", "palette=#1.map")
    assert daemon.json("get", "list")["values"]["palette"].startswith("<file")


@pytest.fixture
def built_in(idle):
    """Needs no daemon."""
    return {palette["name"]: palette for palette in idle.json("palettes")["palettes"]}


def test_the_listing_is_plain_text_in_a_pipe(idle, built_in):
    lines = idle.run("shimmerctl", "palettes").stdout.splitlines()
    listed = {line.split()[0]: line.split()[1].split(",") for line in lines}
    assert listed == {name: palette["colours"] for name, palette in built_in.items()}
    assert len(listed) >= 16


def test_a_terminal_gets_swatches(spawn):
    with Terminal(80, 24) as terminal:
        assert terminal.finish(spawn("shimmerctl", "palettes", **terminal.streams)) == 0
    assert terminal.text.startswith(b"ocean    \x1b[48;2;1;4;15m ")


def test_every_built_in_palette_grows_lighter(built_in):
    for name, palette in built_in.items():
        lightness = oklab(rgb(*palette["colours"]))[:, 0]
        assert np.diff(lightness).min() > 0.06, name
        assert np.ptp(lightness) > 0.8, name


def is_colour_blind_safe(colours):
    """For each dichromat, every step is lighter, and keeps most of its size."""
    usual = np.linalg.norm(np.diff(oklab(colours), axis=0), axis=1)
    steps = np.array([np.diff(oklab(colours, kind), axis=0) for kind in DICHROMACIES])
    return steps[..., 0].min() >= 0.07 and (np.linalg.norm(steps, axis=2) / usual).min() >= 0.8


def test_the_palettes_that_are_marked_safe_pass_a_simulation(built_in):
    assert not is_colour_blind_safe(rgb("#000000", "#c02020", "#20a020", "#ffffff"))
    marked = {name for name, palette in built_in.items() if palette["colour_blind_safe"]}
    safe = {name for name in built_in if is_colour_blind_safe(rgb(*built_in[name]["colours"]))}
    assert marked == safe
    assert len(safe) >= 4


def test_gold_has_no_grey_band(built_in):
    stops = oklab(rgb(*built_in["gold"]["colours"]))[1:-1]
    path = np.linspace(stops[:-1], stops[1:], 20)
    assert np.hypot(path[..., 1], path[..., 2]).min() > 0.06
