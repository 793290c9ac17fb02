"""The owner's own pictures, on a still and in a playlist."""

import io
import json
import struct
import zlib

import numpy as np
import pytest
from checks import assert_refused, snapshot
from PIL import Image, ImageOps
from rig import eventually

ORIENTATION = 0x112
CORNERS = [[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]]


def quarters(width, height):
    return Image.fromarray(np.uint8(CORNERS)).resize((width, height), Image.NEAREST)


def encoded(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def send(daemon, content, *keys):
    (daemon.folder / "picture").write_bytes(content)
    done = daemon.run("shimmerctl", "set", "gallery", "picture=picture", *keys)
    if "without libturbojpeg" in done.stderr:
        pytest.skip("this build reads no JPEG")
    return done


def frame_of(daemon):
    return snapshot(daemon, "gallery")[0][..., 2::-1].astype(int)


def show(daemon, content, *keys):
    """Returns the RGB frame of the gallery, which is 160x90."""
    done = send(daemon, content, *keys)
    assert done.returncode == 0, done.stderr
    return frame_of(daemon)


def assert_like(pixels, image, error=4):
    expected = image.convert("RGB").resize(pixels.shape[1::-1], Image.BICUBIC)
    assert np.abs(pixels - np.asarray(expected)).mean() < error


def test_a_picture_of_the_frames_size_is_shown_exactly(daemon):
    noise = np.random.default_rng(1).integers(0, 256, (90, 160, 3), np.uint8)
    assert np.array_equal(show(daemon, encoded(Image.fromarray(noise), "PNG")), noise)


@pytest.mark.parametrize("size", [(16, 9), (400, 225), (1600, 900)])
def test_a_picture_is_scaled_smoothly(daemon, size):
    noise = Image.fromarray(np.random.default_rng(2).integers(64, 192, (*size[::-1], 3), np.uint8))
    assert_like(show(daemon, encoded(noise, "PNG")), noise, error=0.6)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_every_exif_orientation_is_put_upright(daemon, kind):
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[ORIENTATION] = orientation
        exif.endian = "<>"[orientation % 2]
        content = encoded(quarters(1200, 900), kind, exif=exif.tobytes())
        upright = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
        frame = show(daemon, content, "background=#000")
        left, width = (20, 120) if orientation < 5 else (46, 68)
        assert_like(frame[:, left : left + width], upright)
        assert frame[:, :left].max() == frame[:, left + width :].max() == 0


def test_jpegs_as_cameras_and_editors_save_them(daemon):
    image = quarters(640, 360)
    plain = encoded(image)
    scan = plain.index(b"\xff\xda")
    thumbnail = b"Exif\0\0MM\0*\0\0\0\x08\0\0" + encoded(quarters(9, 16))
    for content in [
        encoded(image, progressive=True),
        encoded(image.convert("CMYK")),
        encoded(image, icc_profile=bytes(200_000)),
        plain + b"a motion photo's video",
        plain[:scan] + b"stray" + plain[scan:],
        plain[:2] + b"\xff\xe1" + struct.pack(">H", len(thumbnail) + 2) + thumbnail + plain[2:],
    ]:
        assert_like(show(daemon, content), image)
    assert_like(show(daemon, encoded(image.convert("L"))), image.convert("L"))


def test_a_narrow_picture_stands_on_a_dim_blur_or_fills_the_frame(daemon):
    content = encoded(quarters(90, 180), "PNG")
    frame = show(daemon, content)
    assert_like(frame[:, 57:102], quarters(90, 180))
    red, green, blue = frame[0, 0]
    assert 60 < red < 110
    assert max(green, blue) < 20
    assert np.abs(np.diff(frame[:, :57], axis=0)).max() < 8
    assert_like(show(daemon, content, "fit=cover"), quarters(160, 90))


def test_the_background_shows_through_a_transparent_picture(daemon):
    content = encoded(Image.new("RGBA", (9, 9), (255, 0, 0, 51)), "PNG")
    frame = show(daemon, content, "background=#0000ff")
    assert (frame[45, 80].tolist(), frame[45, 0].tolist()) == ([51, 0, 204], [0, 0, 255])


def claiming_size(kind, width, height):
    content = encoded(quarters(8, 8), kind)
    if kind == "JPEG":
        at = content.index(b"\xff\xc0") + 5
        return content[:at] + struct.pack(">HH", height, width) + content[at + 4 :]
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


def test_a_bad_file_is_refused_with_its_cause_and_the_picture_stays(daemon):
    before = show(daemon, encoded(quarters(160, 90), "PNG"))
    for content, part in [
        (claiming_size("PNG", 30000, 30000), "30000x30000"),
        (encoded(quarters(640, 360), "PNG")[:-200], "damaged"),
        (b"\0\0\0\x18ftypheic" + bytes(20), "HEIC"),
        (b"", "empty"),
        (claiming_size("JPEG", 30000, 20000), "30000x20000"),
        (encoded(quarters(640, 360))[:-500], "damaged"),
        (encoded(quarters(640, 360))[:100], "cut short"),
    ]:
        assert_refused(send(daemon, content), 1, "picture: ", part)
    assert np.array_equal(frame_of(daemon), before)


def test_check_finds_a_damaged_picture(idle):
    (idle.folder / "cut.png").write_bytes(encoded(quarters(640, 360), "PNG")[:-200])
    idle.edit_config('"still";', '"playlist"; items = ({ scene = "still"; picture = "cut.png"; });')
    assert_refused(idle.run(*idle.command(), "--check"), 1, "item 1: picture", "damaged")


def test_a_result_covers_the_picture_until_there_is_another(daemon):
    first = show(daemon, encoded(quarters(160, 90), "PNG"))
    daemon.json("fractal", "--iterations", "20", "--show")
    result = frame_of(daemon)
    assert not np.array_equal(result, first)
    daemon.json("set", "gallery", "fps=30")
    assert np.array_equal(frame_of(daemon), result)
    assert np.all(show(daemon, encoded(Image.new("RGB", (16, 9), "blue"), "PNG")) == [0, 0, 255])


def test_pictures_keep_their_items_when_a_playlist_is_edited(daemon):
    def shown_by(item):
        daemon.json("jump", "gallery", str(item))
        return frame_of(daemon)[9, 9].tolist()

    daemon.json("set", "gallery", "scene=playlist", 'items=({ scene = "pi"; })')
    for item, colour in enumerate(["red", "lime", "blue"], 1):
        Image.new("RGB", (16, 9), colour).save(daemon.folder / "p.png")
        daemon.json("set", "gallery", "--item", str(item), "scene=still", "picture=p.png")
    eventually(lambda: frame_of(daemon)[9, 9].tolist() == [255, 0, 0])
    daemon.json("pause", "gallery")

    red, _, blue = daemon.json("get", "gallery")["values"]["items"]
    items = json.dumps([blue | {"duration": 9}, red, red])
    for keys in (f"items={items}", "width=320"):
        daemon.json("set", "gallery", keys)
        expected = [[0, 0, 255], [255, 0, 0], [255, 0, 0]]
        assert [np.sign(shown_by(item)).tolist() for item in (1, 2, 3)] == np.sign(
            expected
        ).tolist()
