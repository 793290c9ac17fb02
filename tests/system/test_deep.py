"""Deep views: their counts in both precisions, their iteration limits, and their memory."""

import numpy as np
import pytest
from checks import assert_refused
from known_views import is_smooth, known_views

EASY = known_views("deep.tsv") | known_views("deep-kinds.tsv")
HARD = known_views("hard.tsv")


def flags(request):
    return [f"--{key}={value}" for key, value in request.items() if key != "kind" and value]


def counts(daemon, request, **changes):
    """Returns the counts and the reply. A change to None leaves a field out."""
    request = {"size": "16x12"} | request | changes
    reply = daemon.json(
        "fractal", request.get("kind", "mandelbrot"), *flags(request), "-o", "f.npy"
    )
    return np.load(daemon.folder / "f.npy").astype(np.int64), reply


@pytest.mark.parametrize("name", EASY)
def test_known_views_of_every_formula_are_exact(daemon, name):
    request, expected = EASY[name]
    got, reply = counts(daemon, request)
    assert reply["precision"] == "deep"
    assert np.array_equal(got[expected >= 0], expected[expected >= 0])


@pytest.mark.parametrize("name", HARD)
def test_hard_views_differ_only_where_orbits_are_chaotic(daemon, name):
    """The known counts come from long doubles, so a few of those are chaotic too."""
    request, expected = HARD[name]
    assert np.count_nonzero(counts(daemon, request)[0] != expected) <= 4


@pytest.mark.parametrize("name", EASY | HARD)
def test_single_precision_keeps_its_promise(daemon, name):
    request = (EASY | HARD)[name][0] | {"size": "96x54"}
    exact, reply = counts(daemon, request)
    single = counts(daemon, request, precision="deep-single")[0]
    assert np.mean((exact == reply["iterations"]) != (single == reply["iterations"])) <= 0.001
    assert np.all(abs(single - exact)[is_smooth(exact)] <= 1)
    assert np.mean(single == exact) > 0.6


def test_a_picture_needs_no_doubles_on_a_gpu(daemon):
    def precision(*options):
        return daemon.json("fractal", *options, "--size=8x8", "-o", "f.png")["precision"]

    on_cpu = daemon.backend == "cpu"
    assert precision() == ("double" if on_cpu else "single")
    assert precision("--center=0,1", "--span=1e-7") == ("double" if on_cpu else "deep-single")
    for kind in ("mandelbrot", "tricorn", "burning-ship", "multibrot", "multicorn", "julia"):
        assert precision(kind, "--center=0,1", "--span=1e-30") == "deep-single"


@pytest.mark.parametrize("name", ["mini-4123", "mini-132246"])
def test_the_automatic_limit_leaves_little_falsely_inside(daemon, name):
    request = HARD[name][0] | {"size": "128x72", "precision": "deep-single"}
    chosen, reply = counts(daemon, request, iterations=None)
    most = counts(daemon, request, iterations=4_000_000_000)[0]
    assert np.mean(most == 4_000_000_000) > 0.03
    assert np.mean((chosen == reply["iterations"]) & (most < 4_000_000_000)) < 0.001


@pytest.mark.parametrize("center", ["0,0", "-0.1,0.1", "-0.123,0.745"])
def test_a_view_of_the_inside_needs_no_high_limit(daemon, center):
    got, reply = counts(daemon, {"center": center, "span": "1e-30"})
    assert reply["iterations"] == 1000
    assert np.all(got == 1000)


def test_corners_go_deep_too(daemon):
    above, below = "1." + "0" * 39 + "1", "0." + "9" * 40
    by_corners = counts(daemon, {"corners": f"-2e-40,{below},2e-40,{above}"}, size="24x12")[0]
    by_center = counts(daemon, {"center": "0,1", "span": "2e-40"}, size="24x12")[0]
    assert np.array_equal(by_center, by_corners)
    assert len(np.unique(by_corners)) > 3


def test_a_kept_orbit_changes_no_count(daemon):
    """The orbit of the deeper view is longer than the other needs, and has as many bits."""
    request = HARD["morph-4123"][0] | {"precision": "deep-single", "size": "48x27"}
    first = counts(daemon, request, span="1e-19")[0]
    counts(daemon, request, span="1e-35")
    assert np.array_equal(counts(daemon, request, span="1e-19")[0], first)
    tricorn = counts(daemon, request, span="1e-19", kind="tricorn")[0]
    assert not np.array_equal(tricorn, first)


def test_an_orbit_is_charged_for_its_length_and_not_for_the_limit(idle):
    idle.add_setting("job_memory_mib = 8;")
    daemon = idle.start()
    counts(daemon, HARD["mini-4123"][0], iterations=4_000_000_000)
    done = daemon.run("shimmerctl", "fractal", *flags(HARD["mini-132246"][0]), "--size=16x12")
    assert_refused(done, 1, "job_memory_mib")
