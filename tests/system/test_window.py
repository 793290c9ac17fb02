import shutil
import subprocess

import numpy as np
import pytest
from checks import assert_refused, snapshot
from rig import PATIENCE, eventually

WIDTH, HEIGHT = 320, 180


@pytest.fixture(autouse=True)
def _no_other_display(idle):
    if not (idle.build / "bin/shimmer-view").exists():
        pytest.skip("this build has no shimmer-view")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        idle.env.pop(name, None)
    # The graphics libraries leak what they load.
    idle.env["ASAN_OPTIONS"] = "detect_leaks=0"


@pytest.fixture
def screen(idle, spawn):
    """Starts an X server, and gives a function that returns its pixels."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    options = f"-displayfd 1 -nolisten tcp -nocursor -fbdir . -screen 0 {WIDTH}x{HEIGHT}x24"
    server = spawn("Xvfb", *options.split(), stdout=subprocess.PIPE)
    idle.env["DISPLAY"] = f":{int(server.stdout.readline())}"

    def grab():
        dump = (idle.folder / "Xvfb_screen0").read_bytes()[-WIDTH * HEIGHT * 4 :]
        return np.frombuffer(dump, np.uint8).reshape(HEIGHT, WIDTH, 4)[..., :3]

    yield grab
    server.terminate()
    server.wait()


def test_a_window_shows_the_stream_pixel_for_pixel(daemon, spawn, screen):
    daemon.json("fractal", "--show")
    viewer = spawn("shimmer-view", "gallery")
    picture = snapshot(daemon, "gallery")[0][..., :3]
    eventually(lambda: np.array_equal(screen()[45:135, 80:240], picture))
    viewer.terminate()
    assert viewer.wait(PATIENCE) == 0


def test_full_screen_follows_a_resize_and_holds_through_a_stop(daemon, spawn, screen):
    viewer = spawn("shimmer-view", "gallery", "--fullscreen")
    eventually(lambda: screen().any(axis=2).all())
    daemon.json("set", "gallery", "width=180", "height=180")
    barred = np.pad(snapshot(daemon, "gallery")[0][..., :3], ((0, 0), (70, 70), (0, 0)))
    eventually(lambda: np.array_equal(screen(), barred))

    daemon.stop()
    with open(f"/proc/{viewer.pid}/maps") as maps:
        eventually(lambda: maps.seek(0) == 0 and daemon.instance not in maps.read())
    assert np.array_equal(screen(), barred)
    daemon.start()
    eventually(lambda: screen().any(axis=2).all())


def test_with_no_display_the_remedy_is_given(idle):
    assert_refused(idle.run("shimmer-view"), 1, "DISPLAY", "shimmer-term")
