"""Other programs' location files, the orientation of a view, and the view that shows a whole set.

Each format's expected points are worked out here as that program does it, not through Shimmer's
fields.
"""

import math

import numpy as np
import pytest
from checks import assert_refused
from rig import ROOT

SAMPLES = ROOT / "tests/data/locations"
WIDTH, HEIGHT = 24, 18
VALLEY = "--center -0.7453,0.1127 --span 0.01 --iterations 2000"
KFR = "Re: -0.6\r\nIm: -0.5\r\nZoom: 2\r\nIterations: 30\r\n"
TOML = 'location.real = "-0.6"\nlocation.imag = "-0.5"\nlocation.zoom = "2"\n'
XPF = "(initstate)\n(view -0.6 -0.5 2 2)\n"
FLIP = np.diag([1, -1])


def counts(daemon, options, size=f"{WIDTH}x{HEIGHT}"):
    daemon.json("fractal", *options.split(), "--size", size, "-o", "f.npy")
    return np.load(daemon.folder / "f.npy")


def counts_of_file(daemon, text, options=""):
    (daemon.folder / "place").write_text(text)
    return counts(daemon, f"--location place {options}")


def turn(degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def skew(amount, degrees):
    return turn(degrees) @ np.diag([2**amount, 2**-amount]) @ turn(-degrees)


def assert_shows(found, matrix):
    """`matrix` maps offsets from -0.6-0.5i, with y upwards and the picture's height as 2."""
    x, y = np.meshgrid(np.arange(WIDTH) + 0.5 - WIDTH / 2, HEIGHT / 2 - 0.5 - np.arange(HEIGHT))
    re, im = np.tensordot(matrix, np.array([x, y]) * 2 / HEIGHT, 1)
    z = point = re - 0.6 + 1j * (im - 0.5)
    expected = np.zeros(z.shape, int)
    for _ in range(30):
        inside = abs(z) <= 2
        expected += inside
        z = np.where(inside, z * z + point, z)
    assert len(np.unique(expected)) > 8
    assert (found == expected).mean() > 0.99


@pytest.mark.parametrize(
    ("options", "matrix"),
    [
        ("--flip", FLIP),
        ("--flip=no --rotate 90", turn(-90)),
        ("--rotate -200 --flip", FLIP @ turn(200)),
        ("--rotate 35 --stretch 0.7 --stretch-angle 20", skew(0.7, -20) @ turn(-35)),
    ],
)
def test_a_view_is_flipped_stretched_and_turned(daemon, options, matrix):
    assert_shows(counts(daemon, f"--center -0.6,-0.5 --span 2 --iterations 30 {options}"), matrix)


def test_a_deep_view_is_turned(daemon):
    view = "--center 0,1 --span 1e-40 --iterations 500"
    upright, turned = counts(daemon, view, "16x16"), counts(daemon, f"{view} --rotate 90", "16x16")
    assert not np.array_equal(upright, turned)
    assert np.array_equal(np.rot90(upright), turned)


def test_a_stretch_counts_in_the_choice_of_precision(daemon):
    view = ["fractal", "--center", "0,1", "--span", "1e-8", "--size", "8x8", "-o", "f.npy"]
    assert daemon.json(*view)["precision"] == "double"
    assert daemon.json(*view, "--stretch", "20")["precision"] == "deep"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("rotated.kfr", f"{VALLEY} --rotate 35 --flip"),
        ("old-ratio.kfr", VALLEY),
        (
            "other-formula.kfr",
            "burning-ship --center -1.755,-0.03 --span 0.1 --iterations 2000 --flip",
        ),
        ("many-iterations.kfr", "--center 0,1 --span 4e-40 --iterations 1000"),
        (
            "deep-power.kfr",
            "multibrot --center 0,1.41421356237309504880168872420969807857 --span 4e-25"
            " --iterations 2000",
        ),
        ("place.f3.toml", VALLEY),
        ("place.par", VALLEY),
        ("place.xpf", f"{VALLEY} --flip"),
    ],
)
def test_a_sample_gives_its_view(daemon, name, options):
    found = counts_of_file(daemon, (SAMPLES / name).read_text())
    assert np.array_equal(found, counts(daemon, options))


@pytest.mark.parametrize("up", [False, True])
def test_kalles_fraktaler_s_orientation(daemon, up):
    text = KFR + f"RotateAngle: 35\nStretchAngle: 20\nStretchAmount: 0.7\nImagPointsUp: {up:d}\n"
    matrix = skew(0.7, 20) @ turn(35) @ FLIP
    assert_shows(counts_of_file(daemon, text), FLIP @ matrix if up else matrix)


def test_an_old_kfr_s_rotation_is_in_radians(daemon):
    assert_shows(counts_of_file(daemon, KFR + "Rotate: 0.5\n"), turn(-math.degrees(0.5)) @ FLIP)


@pytest.mark.parametrize("more", ["", "RotateAngle: 0\r\nImagPointsUp: 0\r\nColors: 1,2,3,\r\n"])
def test_a_plain_kfr_keeps_the_imaginary_axis_up(daemon, more):
    assert_shows(counts_of_file(daemon, KFR + more), np.eye(2))


@pytest.mark.parametrize("reflect", [False, True])
@pytest.mark.parametrize("flip", [False, True])
def test_fraktaler_3_s_orientation(daemon, reflect, flip):
    text = (
        f"{TOML}bailout.iterations = 3_0 # few\n[transform]\nrotate = 35.0\nstretch_angle = 20\n"
        f"stretch_amount = 70\nreflect = {reflect}\nvertical_flip = {flip}\n"
    ).lower()
    matrix = turn(-35) @ skew(0.7, 20) @ FLIP if reflect else turn(35) @ skew(0.7, 20)
    assert_shows(counts_of_file(daemon, text), matrix @ FLIP if flip else matrix)


@pytest.mark.parametrize("x_factor", [1, 1.5, -0.8])
@pytest.mark.parametrize(("rotation", "shear"), [(0, 0), (35, 0), (-140, 25)])
def test_fractint_s_orientation(daemon, x_factor, rotation, shear):
    matrix = turn(-rotation) @ [[1 / x_factor, math.tan(math.radians(shear))], [0, 1]]
    (left, top), (right, bottom), third = (
        matrix @ corner + [-0.6, -0.5] for corner in ([-4 / 3, 1], [4 / 3, -1], [-4 / 3, -1])
    )
    for view in (
        f"center-mag=-0.6/-0.5/1/{x_factor}/{rotation}/{shear}",
        "corners=" + "/".join(f"{x:.12f}" for x in (left, right, bottom, top, *third)),
    ):
        assert_shows(counts_of_file(daemon, f"a {{ type=mandel {view} maxiter=30 }}"), matrix)


def test_xaos_s_orientation(daemon):
    assert_shows(counts_of_file(daemon, XPF + "(maxiter 30)(angle 35)"), turn(-35) @ FLIP)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (KFR + "FractalType: 4\nPower: 3", {"kind": "multicorn", "power": 3, "flip": True}),
        (KFR + "FractalType: 4", {"kind": "tricorn"}),
        (KFR + "Power: 5", {"kind": "multibrot", "power": 5}),
        (KFR.replace("30", "100000000000").replace("-0.6", "9"), {"iterations": 4_000_000_000}),
        ('program = "fraktaler-3"', {"center": "0,0", "span": "4", "iterations": 1024}),
        (
            'location.real = """\\\r\n-0.12345678901234\\\r\n  567890123\\\r\n"""\r\n'
            "colour.shader = '''\nlocation.imag = 5\n'''\n",
            {"center": "-0.12345678901234567890123,0"},
        ),
        (TOML + "[[formula]]\nabs_x = true\nabs_y = true", {"kind": "burning-ship"}),
        (TOML + "[[formula]]\nneg_y = true\n" * 2, {"kind": "tricorn"}),
        (
            TOML + '[[formula]]\nopcodes = "negy store sqr sqr mul add"',
            {"kind": "multicorn", "power": 5},
        ),
        (
            "comment { a=b }\nA { ; type=newton\n type=julia params=-0.8/0.1\\\n  56 bailout=16\n}"
            "\nB { type=mandel }",
            {"kind": "julia", "c": "-0.8,0.156", "radius": 4, "span": "3", "iterations": 150},
        ),
        ("A { type=manzpower params=0/0/2.5/0 }", {"kind": "multibrot", "power": 2.5}),
        (
            f"A {{ corners=-4e-30/4e-30/0.{'9' * 29}7/1.{'0' * 29}3 }}",
            {"center": "0,1", "span": "6e-30"},
        ),
        (XPF + "(formula 'mbar)", {"kind": "tricorn", "iterations": 170}),
        (
            '; (plane 1)\n(formula \'mandel3)(text "(plane 2)")(julia #t)(juliaseed 0.5 -0.1)',
            {"kind": "julia", "power": 3, "c": "0.5,-0.1"},
        ),
    ],
)
def test_a_file_s_fields(daemon, text, expected):
    (daemon.folder / "place").write_text(text)
    request = daemon.json("fractal", "--location", "place", "--size", "2x2")["request"]
    assert {key: request.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ((SAMPLES / "hybrid.kfr").read_text(), "a hybrid formula"),
        ((SAMPLES / "very-deep.kfr").read_text(), "1e-10000"),
        (KFR + "FractalType: 2", "FractalType: 2"),
        (KFR + "FractalType: 1\nPower: 3", "Power: 3"),
        (KFR + "SeedR: 0.1", "SeedR"),
        (KFR + "StretchAmount: 99", "stretch"),
        (KFR.replace("Zoom", "Room"), "Zoom"),
        (KFR.replace("0.5", "0,5"), "Im"),
        (TOML + "[[formula]]\npower = 2\n[[formula]]\npower = 3", "a hybrid formula"),
        (TOML + "[[formula]]\nabs_x = true", "a formula other"),
        (TOML + '[[formula]]\nopcodes = "sqr absx add"', "sqr absx add"),
        (TOML + 'formula.name = "Burning Ship"', "formula.name"),
        (TOML + "transform.exponential_map = true", "exponential map"),
        (TOML + "transform = { rotate = 3 }", "inline tables"),
        ('location.real = "0.1', "closing quote"),
        ("A { type=newton }", "newton"),
        ("A { type=mandel params=0/0.2 }", "a start other than zero"),
        ("A { type=julzpower params=0/0/2/1 }", "a complex power"),
        ("A { invert=1/0/0 }", "inversion"),
        ("A { bailoutest=real }", "bailoutest"),
        ("A { corners=1/1/1/1 }", "no area"),
        ("A { type=mandel", "no entry"),
        (XPF + "(formula 'newton)", "newton"),
        (XPF + "(plane 1)", "plane"),
        (XPF + "(perturbation 0 0.1)", "a start other than zero"),
        (XPF + "(morphview 0 0 1 1)", "animation"),
        (XPF + "(maxiter 3", "maxiter"),
        ("Dear all,\n", "no location"),
    ],
)
def test_what_cannot_be_drawn_is_named(daemon, text, part):
    (daemon.folder / "a.txt").write_text(text)
    done = daemon.run("shimmerctl", "fractal", "--location", "a.txt", "-o", "f.png")
    assert_refused(done, 1, "a.txt", part)


@pytest.mark.parametrize(
    "options",
    [
        "--center -0.5-2e-1i --span 0.7 --flip --radius 9",
        "--center 1i --span 3.3333333333333335e-400",
        "burning-ship --rotate 0.1 --stretch -0.3 --stretch-angle 77.7",
        "multicorn --power 5 --flip",
        "tricorn --corners -2,-1,1,2",
    ],
)
def test_a_view_survives_a_kfr_file(daemon, options):
    def save(*arguments):
        reply = daemon.json("fractal", *arguments, "--size", f"{WIDTH}x{HEIGHT}", "-o", "a.kfr")
        return reply["request"]["span"], (daemon.folder / "a.kfr").read_text()

    assert save(*options.split()) == save("--location", "a.kfr")
    assert np.array_equal(counts(daemon, "--location a.kfr"), counts(daemon, options))


@pytest.mark.parametrize("options", ["julia", "multibrot --power 2.5", "--c-scale 1,-1"])
def test_what_a_kfr_cannot_hold_is_refused(daemon, options):
    done = daemon.run("shimmerctl", "fractal", *options.split(), "-o", "a.kfr")
    assert_refused(done, 1, "cannot hold")
    assert not (daemon.folder / "a.kfr").exists()


@pytest.mark.parametrize(
    "formula",
    [
        "mandelbrot",
        "mandelbrot --c-scale 0.7,1",
        "tricorn",
        "burning-ship",
        "multibrot --power 2.2",
        "multibrot --power 9",
        "multicorn --power 2",
        "julia",
        "julia --c 0,1",
    ],
)
def test_the_whole_set_fits_any_shape(daemon, formula):
    for size, turned in [("90x160", ""), ("160x90", "--rotate 60"), ("99x99", "--stretch 1")]:
        rows, columns = np.nonzero(counts(daemon, f"{formula} {turned}", size) >= 12)
        width, height = map(int, size.split("x"))
        margins = [rows.min() / height, 1 - (rows.max() + 1) / height]
        margins += [columns.min() / width, 1 - (columns.max() + 1) / width]
        assert 0 < min(margins) < 0.2, (size, turned)


@pytest.mark.parametrize("size", ["16x9", "4x3"])
def test_a_landscape_view_has_the_usual_span(daemon, size):
    usual = {"mandelbrot": 2.5, "tricorn": 3.6, "burning-ship": 2.8, "multibrot": 3, "julia": 2.4}
    for kind, span in usual.items():
        assert float(daemon.json("fractal", kind, "--size", size)["request"]["span"]) == span
