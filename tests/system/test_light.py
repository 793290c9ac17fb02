"""A fractal's distance estimate, and the colours, relief and dither that come from it."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from checks import assert_refused, snapshot
from known_views import known_views
from PIL import Image
from rig import ROOT, eventually

VIEWS = {
    name: view
    for file in ("deep.tsv", "deep-kinds.tsv", "hard.tsv")
    for name, (view, _) in known_views(file).items()
}
VALLEY = {"center": "-0.74364,0.13182", "span": "6e-5"}


def compute(daemon, view, output, **changes):
    view = {"kind": "mandelbrot", "size": "160x90"} | view | changes
    flags = [
        f"--{key}={value}" for key, value in view.items() if key != "kind" and value is not None
    ]
    daemon.json("fractal", view["kind"], *flags, "-o", output)
    return daemon.folder / output


def numbers(daemon, view, **changes):
    return np.load(compute(daemon, view, "f.npy", **changes))


def picture(daemon, view, **changes):
    return np.asarray(Image.open(compute(daemon, view, "f.png", **changes)), float)


def test_the_distance_from_a_circle_is_in_pixels(daemon):
    got = numbers(daemon, {"kind": "julia", "c": "0,0", "span": 3}, values="distance")
    y, x = np.mgrid[:90, :160] + 0.5
    radius = np.hypot(x - 80, y - 45) / 30
    assert got.dtype == "float64"
    assert got == pytest.approx(np.maximum(30 * radius * np.log(radius), 0), abs=1e-6)


def test_the_distance_from_the_tip_holds_at_any_depth(daemon):
    got = numbers(daemon, {"center": "-2,0", "span": "1e-50", "size": "160x91"}, values="distance")
    assert got[45, :70] == pytest.approx(2 * (79.5 - np.arange(70)), rel=0.01)


@pytest.mark.parametrize("precision", ["deep", "deep-single"])
@pytest.mark.parametrize("name", [name for name in VIEWS if not name.startswith("mini")])
def test_deep_distances_follow_from_the_smooth_count(daemon, name, precision):
    """The gradient is taken over a millionth of a pixel, since creases can be finer than one."""
    view = VIEWS[name] | {"size": "16x12", "precision": "deep"}
    shift = 1e-6

    def smooth(right, up):
        with localcontext(prec=1100):
            step = Decimal(view["span"]) / 12 * Decimal(str(shift))
            re, im = map(Decimal, view["center"].split(","))
            center = f"{re + right * step:f},{im + up * step:f}"
        return numbers(daemon, view, center=center, values="smooth")

    middle = smooth(0, 0)
    gradient = np.hypot(smooth(1, 0) - middle, smooth(0, 1) - middle) / shift
    distance = numbers(daemon, view, values="distance", precision=precision)
    far = distance > 1e-3
    assert np.count_nonzero(far) > 20
    power = 3 if view["kind"] == "multibrot" else 2
    assert np.median((distance * gradient)[far]) * np.log(power) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("name", VIEWS)
def test_no_picture_is_flat_or_confetti(daemon, name):
    """Confetti is as unlike its neighbours as it is unlike the rest of the picture."""
    pixels = picture(daemon, VIEWS[name], size="256x144", iterations=None)
    assert pixels.std(axis=(0, 1)).max() > 12
    assert np.median(abs(np.diff(pixels, axis=1)).max(axis=2)) < 32


def test_colours_stay_where_they_are_as_a_zoom_goes_on(daemon):
    view = VIEWS["misiurewicz-24-1"] | {"light": 0, "iterations": None}
    near = view | {"span": float(view["span"]) / 3}
    wide, close = picture(daemon, view, size="162x90"), picture(daemon, near, size="162x90")
    resolved = numbers(daemon, view, size="162x90", values="distance")[30:60, 54:108] > 1
    assert resolved.mean() > 0.1
    assert abs(wide[30:60, 54:108] - close[1::3, 1::3])[resolved].max() <= 2


def test_relief_is_lit_from_the_top_left(daemon):
    view = {"kind": "julia", "c": "0,0", "span": 3, "size": "90x90", "palette": "gray"}
    flat, lit = picture(daemon, view, light=0)[..., 0], picture(daemon, view)[..., 0]
    assert abs(flat - flat[::-1, ::-1]).max() <= 2
    assert (lit - flat)[:30, :30].mean() > 8 > -8 > (lit - flat)[60:, 60:].mean()


def test_dark_gradients_are_dithered(daemon):
    """Rows of a slow gradient then have averages that lie between whole levels."""
    (daemon.folder / "dark.map").write_text("0 0 0\n8 8 8\n")
    view = {"kind": "julia", "c": "0,0", "center": "0,3", "span": 3.5, "size": "64x256"}
    rows = picture(daemon, view, palette="dark.map", light=0)[:, 24:40, 0].mean(axis=1)
    assert np.ptp(rows) > 1.5
    assert abs(np.diff(np.convolve(rows, np.ones(8) / 8, "valid"))).max() < 0.11


def test_the_owner_places_the_colours(daemon):
    assert tuple(picture(daemon, {}, interior="#f2a900")[45, 90]) == (242, 169, 0)
    usual = picture(daemon, VALLEY)
    assert abs(picture(daemon, VALLEY, offset=2) - usual).max() <= 1
    assert abs(picture(daemon, VALLEY, offset=0.5) - usual).mean() > 20
    slow = picture(daemon, VALLEY, cycle=100, offset=0.5, light=0)
    resolved = numbers(daemon, VALLEY, values="distance") > 1
    assert np.ptp(slow[resolved], axis=0).max() < 10 < np.ptp(usual[resolved], axis=0).max()


def test_a_picture_records_its_style(daemon):
    first = picture(daemon, VALLEY, light=0.4, interior="#123", offset=0.3, cycle=2, samples=2)
    (daemon.folder / "f.png").rename(daemon.folder / "first.png")
    assert np.array_equal(picture(daemon, {}, location="first.png"), first)


def test_a_stream_takes_the_same_style(daemon):
    daemon.json("set", "gallery", "scene=fractal", "mode=zoom", "speed=0", "interior=#f2a900")
    eventually(lambda: (snapshot(daemon, "gallery")[0][..., 2::-1] == (242, 169, 0)).all(2).any())
    assert daemon.json("snapshot", "gallery", "-o", "s.png")["request"]["interior"] == "#f2a900"


def test_an_old_picture_stays_classic_until_light_is_asked_for(daemon):
    old = next((ROOT / "tests/data").glob("release-*/locations/deep.png"))

    def colouring(*flags):
        return daemon.json("fractal", "--location", old, *flags, "-o", "f.png")["request"][
            "colouring"
        ]

    assert colouring() == colouring("--size=32x18") == "classic"
    assert colouring("--light=1") == colouring("--colouring=distance") == "distance"


@pytest.mark.parametrize(
    ("options", "part"),
    [("multibrot --power -2 --values distance", "above 1"), ("--interior gold", "#")],
)
def test_what_cannot_be_drawn_is_refused(daemon, options, part):
    assert_refused(daemon.run("shimmerctl", "fractal", *options.split(), "-o", "f.npy"), 2, part)
