"""Pi, and what all jobs share: progress reports, taking turns and cancelling."""

import re
import subprocess
from fractions import Fraction

import pytest
from checks import assert_refused
from rig import PATIENCE, eventually

PI = Fraction("3.14159265358979323846264338327950288")
ENDLESS = {
    "Pi": {"radius": "1e18"},
    "Fractal": {"center": "0.25,0", "span": "1e-13", "iterations": 2e9, "size": "64x48"},
    "LifeRun": {"generations": 10**15},
}


def jobs(daemon):
    return daemon.json("jobs")["jobs"]


@pytest.mark.parametrize(
    ("radius", "count"), [("1", 5), ("5000", 78539677), ("1e10", 314159265358978759661)]
)
def test_pi_is_counted_exactly_and_its_bounds_are_rounded_outward(daemon, radius, count):
    reply = daemon.json("pi", "--radius", radius)
    r, s = Fraction(radius), Fraction("0.70710678118654752440084436210484903928")
    assert (reply["radius"], reply["count"]) == (str(r), str(count))
    assert abs(Fraction(reply["estimate"]) - count / r**2) <= Fraction(1, 10**6) / r
    assert 0 <= count / (r + s) ** 2 - Fraction(reply["lower"]) < Fraction(1, 10**4) / r
    assert 0 <= Fraction(reply["upper"]) - count / (r - s) ** 2 < Fraction(1, 10**4) / r
    assert Fraction(reply["lower"]) < PI < Fraction(reply["upper"])


def test_the_proven_digits_are_digits_of_pi(daemon):
    assert daemon.json("pi", "--radius", "1e6")["proven"] == "3.1415"
    assert "proven    3.1415926\n" in daemon.run("shimmerctl", "pi").stdout


def test_digits_are_truncated_and_need_no_daemon(idle):
    assert idle.run("shimmerctl", "pi", "--digits", "4").stdout == "3.1415\n"
    digits = idle.json("pi", "--digits", "1e6")["digits"]
    assert (len(digits), digits[763:769], digits[-10:]) == (1000002, "999999", "5779458151")
    assert_refused(idle.run("shimmerctl", "pi", "--digits", "1000001"), 2, "--digits")


@pytest.mark.parametrize("radius", ["0", "-1", "2.5", "1000000000000000001", "1e400", "big"])
def test_a_bad_radius_is_refused(daemon, radius):
    assert_refused(daemon.run("shimmerctl", "pi", "--radius", radius), 2, "--radius:", radius)


@pytest.mark.parametrize("method", ENDLESS)
def test_a_long_job_reports_shares_its_time_and_can_be_cancelled(daemon, method):
    with daemon.connect() as client:
        client.send(method, ENDLESS[method], more=True)
        job = client.receive()["parameters"]["job"]
        eventually(lambda: client.receive()["parameters"]["progress"] > 0)
        assert daemon.json("pi", "--radius", "10")["count"] == "317"
        daemon.await_frames("ripple")
        assert [(each["id"], each["state"]) for each in jobs(daemon)] == [(job, "running")]

        daemon.json("cancel", str(job))
        assert eventually(lambda: client.receive().get("error")) == "io.shimmer.Daemon.Cancelled"
    assert_refused(daemon.run("shimmerctl", "cancel", str(job)), 1, f"no job {job}")


def test_hanging_up_cancels(daemon, spawn):
    client = spawn("shimmerctl", "pi", "--radius", "1e18")
    eventually(lambda: jobs(daemon))
    client.kill()
    eventually(lambda: not jobs(daemon))


def test_a_client_learns_that_the_daemon_died(daemon, spawn):
    client = spawn("shimmerctl", "pi", "--radius", "1e18", stderr=subprocess.PIPE, text=True)
    eventually(lambda: jobs(daemon))
    daemon.kill()
    assert "hung up" in client.communicate(timeout=PATIENCE)[1]
    assert client.returncode == 1
    daemon.start()


def test_a_job_gives_its_stage_its_limit_and_the_time_left(daemon, spawn):
    view = ["multibrot", "--power", "2.5", "--iterations", "30000", "--size", "2000x2000"]
    spawn("shimmerctl", "fractal", *view, "-o", "f.npy")
    [job] = eventually(lambda: [j for j in daemon.json("jobs")["jobs"] if "seconds_left" in j])
    assert (job["stage"], job["iterations"]) == ("pixels", 30000)
    assert job["seconds_left"] >= 0
    line = daemon.run("shimmerctl", "jobs").stdout.splitlines()[1]
    assert re.search(r"\d+ (s|min|h|days)  pixels, limit 30000$", line)
