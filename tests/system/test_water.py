"""The picture that the water and the lit ripple give, their files, and their answer to a touch."""

import random
import struct
import zlib

import numpy as np
import pytest
from checks import assert_refused, snapshot
from conftest import BACKEND
from fingers import Fingers
from flashes import assert_no_flashing
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo
from rig import eventually
from scene import Scene, png, stroke, tap

TANKS = [
    "pool",
    "open",
    "single-slit",
    "double-slit",
    "grating",
    "lens",
    "mirror",
    "ellipse",
    "refraction",
    "doppler",
]
GOLD = (242, 169, 0)


def frame_of(scene, seconds=0, **keys):
    with Scene(scene, **keys) as running:
        return running.run(seconds).frame().astype(int)


def logo(mode="RGBA", background=(0, 0, 0, 0)):
    image = Image.new("RGBA", (320, 180), background)
    ImageDraw.Draw(image).rectangle((120, 50, 199, 129), GOLD)
    return image.convert(mode)


def test_describe_lists_the_tanks_that_exist(daemon):
    keys = daemon.json("describe", "water")["scenes"][0]["keys"]
    assert next(key for key in keys if key["name"] == "tank")["choices"] == TANKS
    for tank in TANKS:
        daemon.json("set", "gallery", "scene=water", f"tank={tank}", "fps=1")
        assert daemon.json("get", "gallery")["values"]["tank"] == tank


@pytest.mark.parametrize("size", [(1, 1), (3, 517), (33, 7), (700, 7), (8192, 82)])
@pytest.mark.parametrize("scene", ["water", "ripple"])
def test_awkward_sizes_are_drawn_and_touched(scene, size):
    keys = {"floor": png(logo()), "walls": png(logo())} if scene == "water" else {}
    with Scene(scene, *size, touch=True, **keys) as running:
        corners = tap(0, 0), tap(1, 1), stroke((0, 1), (1, 0))
        running.frame(0.02, *corners)
        assert running.frame(0.02).any()


@pytest.mark.parametrize("keys", [{"scene": "water", "rain": 5}, {"scene": "ripple"}])
def test_the_back_ends_agree(keys):
    """On a machine with no GPU, this compares the best instruction set with the plainest."""

    def frame(backend):
        with Scene(**keys, touch=True, backend=backend) as scene:
            scene.frame(0, tap(0.3, 0.4))
            return scene.run(3).frame().astype(int)

    difference = abs(frame(BACKEND) - frame("cpu:sse2" if BACKEND == "cpu" else "cpu"))
    assert difference.max() <= 3
    assert difference.mean() < 0.1


@pytest.mark.parametrize("keys", [{"scene": "water", "rain": 4}, {"scene": "ripple", "scale": 1}])
def test_a_frame_is_close_to_a_supersampled_one(keys):
    """Aliasing would show as pixels that are far from the average of the finer frame's."""
    coarse = frame_of(**keys, seconds=3, width=960, height=540)
    finer = keys | {"scale": 1.999} if "scale" in keys else keys
    fine = frame_of(**finer, seconds=3, width=1920, height=1080)
    difference = abs(coarse - fine.reshape(540, 2, 960, 2, 3).mean((1, 3))).max(axis=2)
    assert np.median(difference) < 3
    assert (difference > 48).mean() < 0.001


def test_the_large_ripple_has_the_rings_of_the_small_one():
    large = frame_of("ripple", 1, width=1280, height=720).reshape(360, 2, 640, 2, 3).mean((1, 3))
    assert abs(large - frame_of("ripple", 1)).mean() < 2


@pytest.mark.parametrize("scene", ["water", "ripple"])
def test_light_blends_from_the_palette_alone_to_the_full_light(scene):
    flat, half, lit = (frame_of(scene, 1, light=light) for light in (0, 0.5, 1))
    assert np.array_equal(lit, frame_of(scene, 1))
    assert abs(lit - flat).mean() > 5
    assert np.all((half >= np.minimum(flat, lit) - 2) & (half <= np.maximum(flat, lit) + 2))
    assert abs(half - flat).mean() > 2 < abs(half - lit).mean()


def test_calm_gray_water_is_mid_gray():
    assert np.all(frame_of("water", 1, tank="open", palette="gray") == 128)


def test_the_floor_is_the_owners_picture_and_waves_bend_it():
    halves = Image.new("RGB", (64, 36), (200, 0, 0))
    halves.paste((0, 0, 200), (32, 0, 64, 36))

    def boundary(breeze):
        frame = frame_of("water", floor=png(halves), rain=0, breeze=breeze)
        return (frame[..., 0] > frame[..., 2]).sum(axis=1)

    assert np.ptp(boundary(0)) <= 1
    assert abs(boundary(0) - 320).max() < 4
    assert np.ptp(boundary(0.5)) > 4


def sixteen_bits(image):
    return Image.fromarray(np.asarray(image.convert("L")).astype(np.int32) * 257)


@pytest.mark.parametrize(
    "image",
    [logo("RGB", "white"), logo("RGB", "black"), logo("P", "navy"), logo("P")],
    ids=["on white", "on black", "indexed", "indexed with transparency"],
)
def test_a_logo_is_the_same_however_its_background_was_saved(image):
    expected = frame_of("water", walls=png(logo()))
    assert tuple(expected[180, 320]) == GOLD
    assert abs(frame_of("water", walls=png(image))[:, :, 0] - expected[:, :, 0]).max() < 16


def test_a_picture_of_sixteen_bits_keeps_its_levels():
    image = logo("RGB", "white")
    deep, usual = (
        frame_of("water", floor=png(each)) for each in (sixteen_bits(image), image.convert("L"))
    )
    assert abs(deep - usual).max() <= 2


def test_pictures_travel_whole_from_the_configuration_and_from_set(idle):
    """A PNG that names a location is sent without its pixels. These keys need them."""
    request = PngInfo()
    request.add_text("Shimmer", "{}")
    logo().save(idle.folder / "logo.png", pnginfo=request)
    keys = 'scene = "water"; width = 160; height = 90; fps = 5; walls = "logo.png";'
    idle.add_stream("pool", keys)
    idle.start()
    assert tuple(snapshot(idle, "pool")[0][45, 80, 2::-1]) == GOLD
    idle.json("set", "pool", "walls=", "floor=logo.png", "palette=gray", "light=1")
    red, _, blue = snapshot(idle, "pool")[0][45, 80, 2::-1].astype(int)
    assert red > blue + 40
    items = 'items=({scene="water"; walls="logo.png";})'
    idle.json("set", "pool", "scene=playlist", items)
    assert tuple(snapshot(idle, "pool")[0][45, 80, 2::-1]) == GOLD


def with_size(content, width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


def test_bad_pictures_and_values_are_refused_with_the_cause(daemon):
    logo().save(daemon.folder / "logo.png")
    logo("RGB").save(daemon.folder / "photo.jpg")
    content = (daemon.folder / "logo.png").read_bytes()
    (daemon.folder / "cut.png").write_bytes(content[: len(content) // 2])
    (daemon.folder / "huge.png").write_bytes(with_size(content, 100000, 100000))
    for values, *parts in [
        ("walls=photo.jpg", "not a PNG"),
        ("floor=cut.png", "damaged"),
        ("walls=huge.png", "100000x100000", "25 million"),
        ("floor=tile", "did you mean tiles?"),
        ("tank=lense", "did you mean lens?"),
        ("width=8000 height=8", "100 times as wide"),
        ("width=1000 height=100 wavelength=0.01", "lengthen it"),
    ]:
        done = daemon.run("shimmerctl", "set", "gallery", "scene=water", *values.split())
        assert_refused(done, 1 if values.endswith((".png", ".jpg")) else 2, *parts)
    assert daemon.stream("gallery")["scene"] == "still"


@pytest.mark.parametrize(
    "keys", [{"scene": "water", "tank": "open"}, {"scene": "ripple", "speed": 0}]
)
def test_a_tap_shows_in_its_own_frame_and_then_dies_away(keys):
    with Scene(**keys, touch=True, palette="gray") as scene:
        before = scene.heights()
        change = abs(scene.heights(1 / 60, tap(0.25, 0.75)) - before)
        assert np.unravel_index(change.argmax(), change.shape) == pytest.approx((270, 160), abs=2)
        assert change.max() > 0.3
        assert abs(scene.run(22).heights() - before).max() < 0.012


def test_waves_from_the_socket_outlast_a_change_of_keys(daemon):
    keys = "scene=water tank=open palette=gray touch=true speed=0 fps=10"
    daemon.json("set", "gallery", *keys.split())
    with Fingers(daemon, "gallery") as fingers:
        fingers.tap(0.5, 0.5)
        eventually(lambda: snapshot(daemon, "gallery")[0][45, 80, 0] < 64)
    daemon.json("set", "gallery", "edges=reflect", "width=320", "height=180")
    assert snapshot(daemon, "gallery")[0][90, 160, 0] < 64
    daemon.json("set", "gallery", "tank=doppler")
    assert snapshot(daemon, "gallery")[0][90, 160, 0] == 128


def scribbling(frame):
    def place(finger, i):
        turns = i * (0.21 + 0.03 * finger) + finger, i * (0.17 + 0.02 * finger) + 2 * finger
        return 0.5 + 0.45 * np.sin(turns)

    return [stroke(place(finger, frame), place(finger, frame + 1)) for finger in range(10)]


def tapping(frame):
    places = random.Random(frame)
    return [tap(places.random(), places.random()) for _ in range(10)] * (frame % 3 == 0)


def drumming(frame):
    return [tap(0.3 + 0.045 * finger, 0.5) for finger in range(10)] * (frame % 7 == 0)


def knocking(frame):
    return [tap(0.5, 0.5)] * (frame % 12 == 0)


@pytest.mark.parametrize("gesture", [scribbling, tapping, drumming, knocking])
@pytest.mark.parametrize(
    "keys",
    [
        {"scene": "water"},
        {"scene": "water", "tank": "open", "palette": "gray", "edges": "reflect"},
        {"scene": "ripple"},
    ],
    ids=["pool", "gray", "ripple"],
)
def test_no_gesture_makes_the_water_flash(keys, gesture):
    with Scene(**keys, width=600, height=338, touch=True) as scene:
        scene.run(5)
        assert_no_flashing((scene.frame(1 / 30, *gesture(i)) for i in range(75)), 30)
