"""shimmerctl minibrot: known nuclei, a search by brute force, framing, and views with none."""

import csv
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from checks import assert_refused
from rig import eventually

with (Path(__file__).parents[1] / "data/nuclei.tsv").open() as file:
    NUCLEI = list(csv.DictReader(file, delimiter="\t"))

STEPS = {
    "mandelbrot": lambda z: z * z,
    "tricorn": lambda z: np.conj(z * z),
    "burning-ship": lambda z: (abs(z.real) + 1j * abs(z.imag)) ** 2,
    "multibrot": lambda z: z * z * z,
    "multicorn": lambda z: np.conj(z * z * z),
}


def find(daemon, options):
    return daemon.json("minibrot", *options.split())


def center_of(reply):
    return complex(*map(float, reply["center"].split(",")))


def orbit_end(kind, c, period):
    z = 0 * c
    for _ in range(period):
        z = STEPS[kind](z) + c
    return z


def lowest_period(kind, center, span, most):
    """Tries each period in turn, by Newton's method from every point of a grid."""
    side = np.linspace(-0.5, 0.5, 24)
    for period in range(1, most + 1):
        c = center + span * (side[:, None] + 1j * side).ravel()
        with np.errstate(all="ignore"):
            for _ in range(12):
                z = orbit_end(kind, c, period)
                a, b = ((orbit_end(kind, c + h, period) - z) / 1e-9 for h in (1e-9, 1e-9j))
                c -= ((z.conj() * b).imag + 1j * (a.conj() * z).imag) / (a.conj() * b).imag
            inside = np.maximum(abs((c - center).real), abs((c - center).imag)) < span / 2
            if np.any(inside & (abs(orbit_end(kind, c, period)) < 1e-9)):
                return period
    return None


def inside_share(daemon, *options):
    reply = daemon.json("fractal", *options, "--size", "96x96", "-o", "counts.npy")
    inside = np.load(daemon.folder / "counts.npy") == reply["iterations"]
    return inside.mean(), inside


@pytest.mark.parametrize(
    ("options", "period", "nucleus"),
    [
        ("", 1, 0),
        ("--center 3,4 --span 1e6", 1, 0),
        ("--center -1.8,0 --span 0.2", 3, -1.7548776662466927),
        ("--center -0.16,1.035 --span 0.05", 4, -0.15652016683375508 + 1.0322471089228318j),
        ("--center -1.94,0.001 --span 0.02", 4, -1.9407998065294847),
        ("--center -1,0 --span 1e-300", 2, -1),
        ("multibrot --center 0.01,0.98 --span 0.1", 2, 1j),
    ],
)
def test_well_known_nuclei(daemon, options, period, nucleus):
    reply = find(daemon, options)
    assert reply["period"] == period
    assert abs(center_of(reply) - nucleus) < 1e-11


@pytest.mark.parametrize("known", NUCLEI, ids=lambda known: known["period"])
def test_a_deep_nucleus_is_found_from_off_centre(daemon, known):
    re, im = Fraction(known["centre_re"]), Fraction(known["centre_im"])
    span, height = Fraction(known["doubled_height"]), Fraction(known["height"])
    start = ",".join(f"{round(part * 10**99)}e-99" for part in (re + span / 3, im - span / 5))
    reply = find(daemon, f"--center {start} --span {known['doubled_height']}")
    found = [Fraction(part) for part in reply["center"].split(",")]
    assert reply["period"] == int(known["period"])
    assert max(abs(found[0] - re), abs(found[1] - im)) < height / 10**9
    assert 0.5 < Fraction(reply["span"]) / height < 2


def test_a_view_beyond_the_range_of_doubles(daemon):
    """Beside -2, the nucleus of period n is 6 pi^2 / 4^(n + 1) away, and that squared in size."""
    reply = find(daemon, "--center -2,0 --span 1e-400")
    distance = Fraction(reply["center"].split(",")[0]) + 2
    assert Fraction("1e-400") / 8 < distance < Fraction("1e-400") / 2
    assert float(distance * 4 ** (reply["period"] + 1)) == pytest.approx(6 * np.pi**2)
    assert Decimal("1e-804") < Decimal(reply["span"]) < Decimal("1e-800")


@pytest.mark.parametrize("kind", STEPS)
def test_no_nucleus_in_the_view_has_a_lower_period(daemon, kind):
    rng = np.random.default_rng(1)
    compared = 0
    while compared < 6:
        center, span = complex(*rng.uniform(-1.5, 1, 2).round(3)), round(rng.uniform(0.05, 0.4), 2)
        expected = lowest_period(kind, center, span, 7)
        if expected is None:
            continue
        compared += 1
        reply = find(daemon, f"{kind} --center {center.real},{center.imag} --span {span}")
        offset = center_of(reply) - center
        assert reply["period"] == expected, (center, span)
        assert max(abs(offset.real), abs(offset.imag)) <= span / 2 + 1e-9
        assert abs(orbit_end(kind, center_of(reply), expected)) < 1e-8


@pytest.mark.parametrize(
    "options",
    [
        "--center 0,1 --span 1e-20",
        "multibrot --power 4 --center -1.2599,0 --span 1e-3",
        "tricorn --center -1.25,0.09 --span 1e-2",
        "burning-ship --center -1.765,-0.035 --span 1e-2",
    ],
)
def test_the_request_frames_the_minibrot(daemon, options):
    request = find(daemon, options)["request"]
    flags = [
        f"--{key.replace('_', '-')}={value}" for key, value in request.items() if key != "kind"
    ]
    share, inside = inside_share(daemon, request["kind"], *flags)
    assert 0.03 < share < 0.2
    assert inside[48, 48]
    assert inside[[0, -1]].mean() + inside[:, [0, -1]].mean() < 0.03


def test_a_location_is_searched_and_its_minibrot_is_found_again(daemon):
    first = find(daemon, "--center 0,1 --span 1e-50 -o mini.kfr")
    again = find(daemon, "--location mini.kfr")
    assert (again["period"], again["center"]) == (first["period"], first["center"])
    assert (
        f"period   {first['period']}\n"
        in daemon.run("shimmerctl", "minibrot", "--location", "mini.kfr").stdout
    )


@pytest.mark.parametrize(
    ("options", "status", "part"),
    [
        ("--center 1,1 --span 0.1", 1, "outside the set"),
        ("--center -0.75,0.01 --span 1e-10000", 1, "outside the set"),
        ("--center -0.2,0.1 --span 0.1", 1, "inside the set"),
        ("--center -1.755,0.001 --span 1e-500", 1, "inside the set"),
        ("--center 0,1 --span 1e-30 --max-period 20", 1, "period up to 20"),
        ("julia", 2, "julia has no minibrots"),
        ("multibrot --power 2.5", 2, "whole power"),
        ("multibrot --power -2", 2, "whole power"),
        ("--max-period 0", 2, "--max-period"),
    ],
)
def test_a_view_with_no_answer_says_why(daemon, options, status, part):
    done = daemon.run("shimmerctl", "minibrot", *options.split(), "-o", "mini.kfr")
    assert_refused(done, status, part)
    assert not (daemon.folder / "mini.kfr").exists()


def test_a_long_search_shares_its_time_and_can_be_cancelled(daemon):
    with daemon.connect() as client:
        client.send("Minibrot", {"center": "0.25,0", "span": "1e-9000"}, more=True)
        job = client.receive()["parameters"]["job"]
        eventually(lambda: daemon.job_states() == ["running"])
        assert find(daemon, "--center -1.8,0 --span 0.2")["period"] == 3
        daemon.json("cancel", str(job))
        eventually(lambda: client.receive().get("error", "").endswith("Cancelled"))
