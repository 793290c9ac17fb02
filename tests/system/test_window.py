import io
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from canvas import Canvas
from checks import assert_refused, snapshot
from PIL import Image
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


def test_full_screen_follows_a_resize_a_restart_and_a_removed_ring(daemon, spawn, screen):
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

    daemon.ring("gallery").unlink()
    daemon.json("set", "gallery", "width=180", "height=180")
    eventually(lambda: np.array_equal(screen(), barred))


@pytest.mark.parametrize(
    ("options", "size", "expect"),
    [
        ("--rotate 90", (HEIGHT, WIDTH), lambda frame: np.rot90(frame, -1)),
        ("--rotate 180", (WIDTH, HEIGHT), lambda frame: np.rot90(frame, 2)),
        ("--scale fill", (WIDTH, 400), lambda frame: frame[110:290]),
        ("--crop 7,9,320x180", (400, 300), lambda frame: frame[9:189, 7:327]),
        ("--wall 2x2,10 --tile 3 --rotate 270", (370, 650), lambda f: np.rot90(f[330:, :180])),
    ],
)
def test_the_picture_is_placed_as_asked(daemon, spawn, screen, options, size, expect):
    daemon.json("set", "gallery", f"width={size[0]}", f"height={size[1]}")
    daemon.json("fractal", "burning-ship", "--show")
    spawn("shimmer-view", "gallery", "--fullscreen", *options.split())
    expected = expect(snapshot(daemon, "gallery")[0][..., :3])
    eventually(lambda: np.array_equal(screen(), expected))


def start_on_canvas(daemon, spawn, screen, options=""):
    """Returns a canvas, and a function that runs xdotool, once a viewer shows that canvas."""
    if not shutil.which("xdotool"):
        pytest.skip("this needs xdotool")
    canvas = Canvas(daemon)
    daemon.json("set", "life", "palette=ocean")  # whose dead cells are not black
    spawn("shimmer-view", "life", *options.split())
    eventually(lambda: screen().any())
    return canvas, lambda words: daemon.run("xdotool", *words.split()).check_returncode()


@pytest.mark.parametrize(
    ("options", "pixel", "cell"),
    [
        ("", (120, 65), (40, 20)),
        ("--fullscreen", (81, 41), (40, 20)),
        ("--fullscreen --rotate 90", (187, 45), (40, 20)),
        ("--fullscreen --crop 30,10,80x45 --rotate 180", (278, 138), (40, 20)),
        ("--fullscreen --wall 2x2 --tile 4", (82, 62), (100, 60)),
    ],
)
def test_a_click_lands_on_the_cell_under_it(daemon, spawn, screen, options, pixel, cell):
    canvas, xdotool = start_on_canvas(daemon, spawn, screen, options)
    xdotool(f"mousemove 170 100 click 3 mousemove {pixel[0]} {pixel[1]} click 1")
    canvas.await_mark(*cell)
    eventually(lambda: screen()[pixel[1], pixel[0]].max() > 128)


def test_a_drag_is_one_finger_and_the_wheel_zooms(daemon, spawn, screen):
    canvas, xdotool = start_on_canvas(daemon, spawn, screen, "--fullscreen")
    xdotool("mousemove 140 90 mousedown 1 mousemove 160 90")
    canvas.await_row(45, 70, 80)
    assert daemon.stream("life")["fingers"] == 1
    xdotool("mouseup 1")
    canvas.await_all_lifted()
    xdotool("click --repeat 8 --delay 1 4")
    canvas.await_zoom_in()


@pytest.mark.parametrize("words", ["key Tab", "search --maxdepth 0 --name .* windowfocus"])
def test_another_stream_or_a_loss_of_focus_lifts_the_finger(daemon, spawn, screen, words):
    canvas, xdotool = start_on_canvas(daemon, spawn, screen)
    xdotool("search --sync --name Shimmer windowfocus --sync mousemove 160 90 mousedown 1")
    canvas.await_fingers(1)
    xdotool(words)
    canvas.await_all_lifted()


@pytest.fixture
def wayland(idle, spawn):
    """Starts cage, which refuses to run as root, and gives a function that returns its pixels."""
    if not shutil.which("cage") or not shutil.which("grim"):
        pytest.skip("this needs cage and grim")
    user = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, "nobody")
        idle.env |= {"XDG_RUNTIME_DIR": folder, "SDL_VIDEO_WAYLAND_ALLOW_LIBDECOR": "0"}
        headless = {
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_LIBINPUT_NO_DEVICES": "1",
            "WLR_SCENE_DISABLE_DIRECT_SCANOUT": "1",
        }
        options = {"env": idle.env | headless, "cwd": "/", "stdin": subprocess.PIPE}
        # A screenshot misses a buffer shown directly, which an old cage does unless it is turned.
        turn = ["-r"] if " -r" in idle.run("cage", "-h").stdout else []
        cage = spawn("cage", *turn, "cat", **options, **user)
        eventually((Path(folder) / "wayland-0").exists)
        idle.env["WAYLAND_DISPLAY"] = "wayland-0"
        yield lambda: Image.open(io.BytesIO(idle.run("grim", "-t", "ppm", "-", text=False).stdout))
        cage.communicate(timeout=PATIENCE)


@pytest.mark.parametrize("options", [[], ["--fullscreen"]])
def test_a_still_picture_fills_a_wayland_kiosk(daemon, wayland, spawn, options):
    width, height = wayland().size
    daemon.json("set", "gallery", f"width={width}", f"height={height}")
    daemon.json("fractal", "julia", "--show")
    spawn("shimmer-view", "gallery", *options)
    picture = snapshot(daemon, "gallery")[0][..., 2::-1]
    eventually(
        lambda: np.any(np.asarray(wayland()) != picture, axis=2).sum() < 32 * 32
    )  # a pointer
    wayland().save(daemon.folder / "cage.png")


def test_with_no_display_the_remedy_is_given(idle):
    assert_refused(idle.run("shimmer-view"), 1, "DISPLAY", "shimmer-term")
