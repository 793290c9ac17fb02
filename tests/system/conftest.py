"""The fixtures that the system tests share."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from browser import Browser
from fake_kms import Machine
from rig import ROOT, Daemon
from web import Web

pytest.register_assert_rewrite("checks")

BUILD = Path(os.environ.get("SHIMMER_TEST_BUILD", ROOT / "build"))
BACKEND = os.environ.get("SHIMMER_TEST_BACKEND", "cpu")

SMALL_STREAMS = """streams = (
  { name = "ripple"; scene = "ripple"; width = 161; height = 91; palette = "gray"; scale = 1; },
  { name = "life"; scene = "life"; width = 64; height = 48; cell = 1; speed = 60;
    palette = "gray"; trail = 0; reseed = false; },
  { name = "gallery"; scene = "still"; width = 160; height = 90; }
);
"""


@pytest.fixture
def idle(tmp_path):
    """A daemon that is configured but not started. It must leave nothing in /dev/shm."""
    with Daemon(BUILD, tmp_path, SMALL_STREAMS, BACKEND) as daemon:
        yield daemon
    leftovers = daemon.objects()
    for path in leftovers:
        path.unlink()
    assert not leftovers


@pytest.fixture
def daemon(idle):
    """A running daemon, which must still be running when the test ends."""
    yield idle.start()
    assert idle.process.poll() is None, idle.log.read_text()


@pytest.fixture
def spawn(idle):
    """A function that starts a program in the background. The program is killed after the test."""
    processes = []

    def start(*command, **options):
        options = {"env": idle.env, "cwd": idle.folder} | options
        processes.append(subprocess.Popen(command, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def web(idle):
    """A running shimmer-web."""
    if not (idle.build / "bin/shimmer-web").exists():
        pytest.skip("this build has no shimmer-web")
    with Web(idle) as web:
        yield web


@pytest.fixture
def machine(daemon, spawn):
    """Fake graphics cards and input devices, and the shimmer-kms that drives them."""
    if not (daemon.build / "tests/shimmer-kms-fake").exists():
        pytest.skip("this build has no shimmer-kms")
    machine = Machine(daemon, spawn)
    yield machine
    machine.stop()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    """One Chromium for all the tests of a file."""
    if not shutil.which("chromium"):
        pytest.skip("this needs chromium")
    with Browser(tmp_path_factory.mktemp("profile")) as chromium:
        yield chromium
