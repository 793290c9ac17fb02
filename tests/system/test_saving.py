"""The PNG and JPEG files that shimmerctl writes."""

import json
import os
import struct
import zlib

import numpy as np
import pytest
from checks import assert_refused
from PIL import Image, JpegImagePlugin
from rig import file_parameter

VALLEY = ["--center", "-0.7436,0.1318", "--span", "1e-2", "--iterations", "100"]
EXIF_DIRECTORY, COLOUR_SPACE, SRGB = 0x8769, 0xA001, 1


def chunks(path):
    """The type and data of each chunk of a PNG, whose checksums must be right."""
    data, offset = path.read_bytes(), 8
    while offset < len(data):
        (size,) = struct.unpack_from(">I", data, offset)
        body = data[offset + 4 : offset + 8 + size]
        assert (zlib.crc32(body),) == struct.unpack_from(">I", data, offset + 8 + size)
        yield body[:4].decode(), body[4:]
        offset += size + 12


def decoded(path):
    """The pixels of a PNG, which must hold exactly one zlib stream with the right checksum."""
    stream = zlib.decompressobj()
    stream.decompress(b"".join(data for kind, data in chunks(path) if kind == "IDAT"))
    assert stream.eof
    assert not stream.unused_data
    return np.asarray(Image.open(path))


@pytest.fixture
def jpeg_daemon(daemon):
    if ".jpg" not in daemon.run("shimmerctl", "fractal", "--help").stdout:
        pytest.skip("this build writes no JPEG")
    return daemon


@pytest.mark.parametrize(("width", "height"), [(1, 1), (33, 7), (701, 503)])
def test_a_png_holds_the_frame_exactly(idle, width, height):
    idle.add_stream(
        "pool", f'scene = "water"; width = {max(width, 16)}; height = {max(height, 16)};'
    )
    idle.start().await_frames("pool")
    idle.json("pause", "pool")
    idle.json("fractal", *VALLEY, "--size", f"{width}x{height}", "-o", "f.png")
    assert decoded(idle.folder / "f.png").shape == (height, width, 3)
    idle.json("snapshot", "pool", "-o", "a.npy")
    idle.json("snapshot", "pool", "-o", "a.png")
    frame = np.load(idle.folder / "a.npy")
    assert np.array_equal(decoded(idle.folder / "a.png"), frame[..., 2::-1])
    assert "sRGB" in dict(chunks(idle.folder / "a.png"))


@pytest.mark.parametrize(("board", "rule"), [("2051x1500", "B3/S23"), ("4099x4500", "B2/S/C3")])
def test_a_png_of_many_bands_holds_every_cell(daemon, board, rule):
    soup = [
        "life",
        "run",
        "--board",
        board,
        "--rule",
        rule,
        "--density",
        "0.5",
        "--generations",
        "1",
    ]
    daemon.json(*soup, "-o", "a.npy")
    daemon.json(*soup, "-o", "a.png")
    assert np.array_equal(decoded(daemon.folder / "a.png"), np.load(daemon.folder / "a.npy"))


def test_a_png_does_not_depend_on_the_number_of_cores(daemon):
    command = ["shimmerctl", "fractal", *VALLEY, "--size", "800x600", "-o"]
    daemon.run(*command, "all.png", check=True)
    core = str(min(os.sched_getaffinity(0)))
    daemon.run("taskset", "-c", core, *command, "one.png", check=True)
    assert (daemon.folder / "all.png").read_bytes() == (daemon.folder / "one.png").read_bytes()


@pytest.mark.parametrize("name", ["a.jpg", "a.JPEG"])
def test_a_jpeg_is_close_to_the_frame_and_marked_as_srgb(jpeg_daemon, name):
    jpeg_daemon.json("set", "ripple", "palette=ember")
    jpeg_daemon.json("pause", "ripple")
    jpeg_daemon.json("snapshot", "ripple", "-o", "a.png")
    jpeg_daemon.json("snapshot", "ripple", "-o", name)
    jpeg = Image.open(jpeg_daemon.folder / name)
    assert JpegImagePlugin.get_sampling(jpeg) == 0
    assert jpeg.getexif().get_ifd(EXIF_DIRECTORY)[COLOUR_SPACE] == SRGB
    assert np.abs(np.asarray(jpeg).astype(int) - decoded(jpeg_daemon.folder / "a.png")).mean() < 4


def test_a_jpeg_is_a_location(jpeg_daemon):
    folder = jpeg_daemon.folder
    for name in ("a.jpg", "a.png"):
        jpeg_daemon.json("fractal", *VALLEY, "--size", "48x32", "--palette", "ember", "-o", name)
    jpeg_daemon.json("fractal", "--location", "a.jpg", "-o", "b.png")
    assert np.array_equal(decoded(folder / "a.png"), decoded(folder / "b.png"))

    whole = file_parameter((folder / "a.jpg").read_bytes())
    with jpeg_daemon.connect() as connection:
        reply = connection.call("Fractal", location=whole, output="picture")["parameters"]
    assert reply["request"] == json.loads(Image.open(folder / "a.png").text["Shimmer"])


def test_a_jpeg_without_a_whole_record_is_refused(jpeg_daemon):
    folder = jpeg_daemon.folder
    jpeg_daemon.json("fractal", "--size", "48x32", "-o", "a.jpg")
    (folder / "cut.jpg").write_bytes((folder / "a.jpg").read_bytes()[:100])
    Image.new("RGB", (4, 4)).save(folder / "other.jpg", comment="made by another program")
    for name, cause in [("cut.jpg", "damaged"), ("other.jpg", "no location")]:
        done = jpeg_daemon.run("shimmerctl", "fractal", "--location", name, "-o", "f.png")
        assert_refused(done, 1, name, cause)
