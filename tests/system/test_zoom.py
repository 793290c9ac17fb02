"""The fractal scene's zoom: where it is, how sharp it is, and printing its frames."""

import csv
import json
import math
from pathlib import Path

import numpy as np
import pytest
from fingers import Fingers
from PIL import Image
from rig import eventually, file_parameter
from scene import Scene, tap

SIZE = ["width=160", "height=90"]
BRANCH = ["--center", "0,1"]  # It has detail at every depth, and few iterations.
SHIP = ["burning-ship", "--center", "-1.762,-0.028", "--span", "0.01", "--flip"]
TURNED = ["--rotate", "30", "--flip", "--stretch", "6", "--stretch-angle", "20"]


def zoom_of(daemon):
    return daemon.stream("ripple")["zoom"]


def save_place(daemon, *place):
    daemon.json("fractal", *place, "--size", "8x8", "--iterations", "1000", "-o", "place.png")


def start_zoom(daemon, place, *keys):
    save_place(daemon, *place)
    daemon.json("set", "ripple", "scene=fractal", "mode=zoom", "locations=place.png", *SIZE, *keys)


def stop_in_zoom(daemon):
    """Stops the zoom soon after its first key frame has faded in."""
    eventually(lambda: daemon.stream("ripple")["step"] > 0.5)
    daemon.json("set", "ripple", "speed=0")


def blocks(daemon, name):
    """A picture in 18 rows of blocks or 18 columns, so that pictures of any size compare."""
    image = Image.open(daemon.folder / name).convert("RGB")
    size = (32, 18) if image.width > image.height else (18, 32)
    return np.asarray(image.resize(size, Image.Resampling.BOX), float)


def print_error(daemon):
    """Takes a snapshot and prints it thrice as large. Returns the mean difference in levels."""
    reply = daemon.json("snapshot", "ripple", "-o", "frame.png")
    recorded = json.loads(Image.open(daemon.folder / "frame.png").text["Shimmer"])
    assert recorded == pytest.approx(reply["request"])
    size = f"{3 * reply['width']}x{3 * reply['height']}"
    daemon.json("fractal", "--location", "frame.png", "--size", size, "-o", "print.png")
    frame, printed = blocks(daemon, "frame.png"), blocks(daemon, "print.png")
    assert np.abs(frame - frame.mean((0, 1))).mean() > 10, "the frame is too plain to compare"
    return np.abs(frame - printed).mean()


@pytest.mark.parametrize(
    ("place", "start"),
    [
        ([*BRANCH, "--span", "1e-60"], "1e-50"),
        ([*BRANCH, "--span", "1e-330"], "1e-320"),
        ([*BRANCH, "--span", "1e-24", *TURNED], "1e-20"),
        (SHIP, "4"),
    ],
    ids=["deep", "beyond doubles", "turned", "ship"],
)
def test_a_snapshot_prints_its_frame(daemon, place, start):
    start_zoom(daemon, place, f"start_span={start}", "palette=ember")
    stop_in_zoom(daemon)
    assert print_error(daemon) < 10


def test_a_snapshot_prints_a_visitors_view(daemon):
    place = [*BRANCH, "--span", "1e-24", *TURNED]
    start_zoom(daemon, place, "start_span=1e-20", "touch=true", "idle=1h")
    stop_in_zoom(daemon)
    depth = zoom_of(daemon)["depth"]
    with Fingers(daemon, "ripple") as fingers:
        fingers.wheel(0.4, 0.4, 5)
        eventually(lambda: zoom_of(daemon)["depth"] == pytest.approx(depth + 5 * math.log10(1.25)))
        eventually(lambda: zoom_of(daemon)["sharpness"] == 1)
        eventually(lambda: print_error(daemon) < 3)


def test_a_snapshot_of_a_playlist_records_the_item_in_view(daemon):
    items = [{"scene": "fractal", "mode": "zoom", "palette": "dusk"}, {"scene": "still"}]
    keys = ["scene=playlist", f"items={json.dumps(items)}", "duration=1h", "fade=0s"]
    daemon.json("set", "ripple", *keys, *SIZE)
    eventually(lambda: daemon.stream("ripple")["step"] > 0.5)
    assert print_error(daemon) < 3
    daemon.json("next", "ripple")
    eventually(lambda: daemon.stream("ripple")["showing"] == "still")
    assert "zoom" not in daemon.stream("ripple")
    assert "request" not in daemon.json("snapshot", "ripple", "-o", "frame.png")


def test_a_stretch_grows_evenly_from_the_whole_set(daemon):
    start_zoom(daemon, [*BRANCH, "--span", str(2.5 * 2**-20), "--stretch", "6"], "speed=5")
    stretches = {}

    def is_deep():
        request = daemon.json("snapshot", "ripple", "-o", "frame.npy")["request"]
        doublings = math.log2(2.5 / float(request["span"]))
        if request["kind"] == "mandelbrot":
            stretches[doublings] = request.get("stretch", 0)
        return doublings > 5

    eventually(is_deep)
    assert list(stretches.values()) == pytest.approx([6 * d / 20 for d in stretches], abs=1e-6)


def test_a_touch_does_not_move_a_picture_that_is_stretching(daemon):
    """The frames are so short that a sharper picture has no time to fade in."""
    save_place(daemon, *BRANCH, "--span", "1e-4", *TURNED)
    place = file_parameter((daemon.folder / "place.png").read_bytes())
    keys = {"mode": "zoom", "locations": [place], "start_span": "0.01", "touch": True}
    with Scene("fractal", 160, 90, **keys) as scene:
        for _ in range(50):  # Five seconds of zooming, however long its key frames take.
            held = scene.frame()
            eventually(lambda held=held: (scene.frame(0.1) != held).any())
        pictures = [scene.frame(), *(scene.frame(0.001, tap(0.5, 0.5)) for _ in range(10))]
    assert np.abs(np.diff(np.array(pictures, int), axis=0)).mean((1, 2, 3)).max() < 1


def test_a_zoom_is_fully_sharp_from_its_first_key_frame(daemon):
    """So small and slow a zoom leaves a thousand times the time that it needs."""
    save_place(daemon, *BRANCH, "--span", "1e-3")
    keys = ["mode=zoom", "locations=place.png", "width=16", "height=9", "speed=0.2"]
    daemon.json("set", "ripple", "scene=fractal", *keys)
    seen = []

    def is_past_first_key():
        stream = daemon.stream("ripple")
        if not stream["zoom"]["interlude"]:
            seen.append(stream["zoom"])
        return stream["step"] > 0.75

    eventually(is_past_first_key)
    assert all(1 <= zoom["sharpness"] <= 2 for zoom in seen)
    assert 0 < seen[-1]["speed"] <= 0.2 + 1e-9
    assert "sharpness" in daemon.run("shimmerctl", "status").stdout
    assert daemon.json("pause", "ripple")["stream"]["zoom"]["speed"] == 0


def test_a_minibrot_gets_the_iterations_that_it_needs(daemon):
    """Nothing in this view escapes within 20,000 iterations, and its location names 1000."""
    with (Path(__file__).parents[1] / "data/hard.tsv").open() as file:
        row = next(r for r in csv.DictReader(file, delimiter="\t") if r["name"] == "mini-4123")
    place = ["--center", f"{row['centre_re']},{row['centre_im']}", "--span", row["height"]]
    save_place(daemon, *place)
    keys = ["mode=zoom", "locations=place.png", f"start_span={row['height']}", "speed=0.2"]
    daemon.json("set", "ripple", "scene=fractal", *keys, "width=32", "height=18")
    eventually(lambda: not zoom_of(daemon)["interlude"])
    daemon.json("pause", "ripple")
    assert daemon.json("snapshot", "ripple", "-o", "frame.npy")["request"]["iterations"] > 200_000


def test_any_formula_goes_deep_in_the_tour_and_under_touch(daemon):
    place = ["burning-ship", "--center", "-2,0", "--span", "1e-50", "--flip"]
    start_zoom(daemon, place, "start_span=1e-40", "touch=true", "idle=1h", "palette=gray")
    stop_in_zoom(daemon)
    with Fingers(daemon, "ripple") as fingers:
        fingers.wheel(0.5, 0.5, 100)
        eventually(lambda: zoom_of(daemon)["depth"] > 49.5 and zoom_of(daemon)["sharpness"] == 1)
        eventually(lambda: print_error(daemon) < 3)


def test_a_zoom_starts_at_its_start_span(daemon):
    start_zoom(daemon, [*BRANCH, "--span", str(2**-100)], f"start_span={2**-90}")
    stop_in_zoom(daemon)
    stream = daemon.stream("ripple")
    # The first key frame fades in during the half doubling before.
    assert stream["zoom"]["depth"] == pytest.approx((89.5 + stream["step"]) * math.log10(2))
