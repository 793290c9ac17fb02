"""The places that the fractal scene finds for itself, and the modes that show them."""

import functools
import json
import re
import subprocess
from decimal import Decimal

import numpy as np
import pytest
from checks import assert_refused, snapshot
from conftest import BUILD
from rig import eventually

SCENE = ["scene=fractal", "width=64", "height=36", "speed=4"]
SEED = 2
CONTRAST_MIN = 0.07


@functools.cache
def first_place(kind="mandelbrot", seed=SEED):
    command = [BUILD / "tests/explore-places", kind, str(seed), str(seed)]
    return json.loads(subprocess.check_output(command))["request"]


def flags(request, *keys):
    return [f"--{key.replace('_', '-')}={request[key]}" for key in keys if key in request]


def counts_at(daemon, place, share):
    """The view that is `share` of the way down, on a logarithmic scale."""
    span = f"--span={Decimal(place['span']) ** Decimal(share):.3e}"
    view = flags(place, "center", "iterations", "stretch", "stretch_angle")
    daemon.json("fractal", place["kind"], *view, span, "--size=48x28", "-o", "counts.npy")
    return np.load(daemon.folder / "counts.npy").astype(float)


def tone(counts):
    """In cycles of the palette."""
    return 0.075 * np.sqrt(counts - counts.min())


def contrast_within_rings(counts):
    """Flat pictures and concentric rings both give nearly 0."""
    y, x = np.indices(counts.shape)
    radius = np.hypot(x - x.mean(), y - y.mean()).round()
    quartiles = [np.percentile(tone(counts)[radius == r], [25, 75]) for r in range(5, 24)]
    return np.diff(quartiles).mean()


def center_in_view(daemon):
    """Returns None while the Julia set plays."""
    request = daemon.json("snapshot", "ripple", "-o", "frame.png").get("request", {})
    if request.get("kind", "julia") == "julia" or "center" not in request:
        return None
    return complex(*map(float, request["center"].split(",")))


def shows(daemon, place):
    center = center_in_view(daemon)
    return center and abs(center - complex(*map(float, place["center"].split(",")))) < 1e-4


def test_a_seed_gives_the_same_place_on_every_machine():
    place = first_place()
    assert (place["center"][:24], place["span"]) == ("-0.746915056188149501356", "7.79e-105")


@pytest.mark.parametrize("kind", ["mandelbrot", "tricorn"])
def test_a_place_is_a_deep_minibrot_of_a_low_period(daemon, kind):
    place = first_place(kind)
    found = daemon.json("minibrot", kind, *flags(place, "center", "span"))
    assert Decimal(place["span"]) <= Decimal("1e-100")
    assert (found["center"], found["span"]) == (place["center"], place["span"])
    assert found["period"] <= 8000
    assert 0.02 < np.mean(counts_at(daemon, place, 1) == place["iterations"]) < 0.2


@pytest.mark.parametrize("kind", ["mandelbrot", "tricorn"])
def test_no_view_on_the_way_is_flat_or_noisy(daemon, kind):
    place = first_place(kind)
    for share in np.linspace(0.04, 0.94, 19):
        counts = counts_at(daemon, place, share)
        assert contrast_within_rings(counts) > CONTRAST_MIN, share
        assert np.mean(np.abs(np.diff(tone(counts))) > 0.5) < 0.3, share
        assert np.mean(counts == place["iterations"]) < 0.05, share


def test_a_plain_place_would_fail_that_measure(daemon):
    hair = daemon.json("minibrot", "--center=-1.9,0", "--span=1e-50")["request"]
    assert contrast_within_rings(counts_at(daemon, hair, 0.3)) < CONTRAST_MIN


def test_doubled_patterns_come_and_go_before_the_last_approach(daemon):
    views = (counts_at(daemon, first_place(), share) for share in np.linspace(0.05, 0.5, 46))
    doubled = "".join("d" if np.mean(abs(v - v[::-1, ::-1]) <= 1) > 0.6 else "-" for v in views)
    assert doubled.count("d-") >= 2, doubled


def test_explore_plays_at_once_and_then_goes_from_place_to_place(daemon):
    daemon.json("set", "ripple", *SCENE, "mode=explore", f"seed={SEED}")
    daemon.await_frames("ripple")
    assert snapshot(daemon, "ripple")[0][..., :3].std() > 10
    eventually(lambda: shows(daemon, first_place()))
    daemon.json("set", "ripple", "width=80", "palette=ocean")
    eventually(lambda: shows(daemon, first_place()))
    daemon.json("next", "ripple")
    eventually(lambda: center_in_view(daemon) is None)
    eventually(lambda: center_in_view(daemon) and not shows(daemon, first_place()))


def test_the_tour_has_an_explored_place_after_a_built_in_one(daemon):
    daemon.json("set", "ripple", *SCENE, f"seed={SEED}")
    eventually(lambda: shows(daemon, {"center": "0.287365,0.014636"}))
    daemon.json("next", "ripple")
    eventually(lambda: shows(daemon, first_place()))


def test_the_zoom_has_the_whole_stretch_before_its_end(daemon):
    place, views = first_place("tricorn"), []

    def has_ended():
        request = daemon.json("snapshot", "ripple", "-o", "frame.png").get("request", {})
        if request.get("kind") == "tricorn":
            views.append(request)
        return views and request.get("kind") != "tricorn"

    keys = ["mode=explore", "kind=tricorn", f"seed={SEED}", "start_span=1e-98"]
    daemon.json("set", "ripple", *SCENE, *keys)
    eventually(has_ended)
    assert place["stretch"] > 0.5
    assert all(view["stretch"] == pytest.approx(place["stretch"]) for view in views)


def test_each_start_logs_a_new_seed_and_a_change_of_speed_keeps_it(daemon):
    def seeds():
        return re.findall(r"explores with seed (\d+)", daemon.log.read_text())

    def restart_journey():
        daemon.json("set", "ripple", *SCENE, "mode=julia")
        daemon.json("set", "ripple", "mode=explore")
        return len(set(seeds())) > 1

    eventually(restart_journey)
    before = seeds()
    daemon.json("set", "ripple", "speed=1")
    assert seeds() == before


def test_a_julia_set_cannot_be_explored(daemon):
    done = daemon.run("shimmerctl", "set", "ripple", *SCENE, "mode=explore", "kind=julia")
    assert_refused(done, 2, "kind", "no minibrots")
