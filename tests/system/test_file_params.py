"""Fields that carry a file: their size limit, their messages, and what is taken from a PNG."""

import json
import struct
import zlib

import pytest
from checks import assert_refused
from rig import file_parameter

LIMIT = 16 << 20
FIELDS = ["pattern", "points", "location", "locations", "palette"]
SIGNATURE = b"\x89PNG\r\n\x1a\n"
RECORD = json.dumps({"size": "7x5", "iterations": 77}).encode()


def send(daemon, field, value):
    """Returns the parameters of the reply to a call that has this field."""
    with daemon.connect() as client:
        if field == "locations":
            values = {"scene": "fractal", "locations": [value]}
            return client.call("Set", stream="gallery", values=values)["parameters"]
        method = "LifeRun" if field == "pattern" else "Fractal"
        return client.call(method, **{field: value})["parameters"]


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


IHDR = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
IDAT = chunk(b"IDAT", zlib.compress(b"\0\0"))
IEND = chunk(b"IEND", b"")
BOMB = zlib.compress(b" " * (1 << 20))
TEXTS = {
    "tEXt": chunk(b"tEXt", b"Shimmer\0" + RECORD),
    "zTXt": chunk(b"zTXt", b"Shimmer\0\0" + zlib.compress(RECORD)),
    "iTXt": chunk(b"iTXt", b"Shimmer\0\0\0en\0\0" + RECORD),
    "compressed iTXt": chunk(b"iTXt", b"Shimmer\0\1\0\0\0" + zlib.compress(RECORD)),
}


def run_with_location(daemon):
    return daemon.run("shimmerctl", "--json", "fractal", "--location", "a.png", "-o", "f.npy")


@pytest.mark.parametrize("encode", [bytes.decode, file_parameter], ids=["text", "base64"])
def test_a_file_has_at_most_16_mib(daemon, encode):
    largest = b"2o$2o!\n".ljust(LIMIT)
    assert send(daemon, "pattern", encode(largest))["population"] == 4
    too_large = encode(largest + b" ")
    for field in FIELDS:
        reply = send(daemon, field, too_large)
        assert reply["field"] == field
        assert "limit of 16 MiB" in reply["message"]


@pytest.mark.parametrize("field", FIELDS)
def test_a_name_in_place_of_content_is_explained(daemon, field):
    for name in ["glider.rle", "/srv/shows/first", "My Files/a.kfr"]:
        reply = send(daemon, field, name)
        assert reply["field"] == field
        assert f'"{name}" looks like a file\'s name' in reply["message"]
        assert "base64:" in reply["message"]
    for content in [
        "bo$2bo",
        "x = 3, y = 3, rule = B3/S23",
        "0.5,1.e",
        file_parameter(b"glider.rle"),
    ]:
        assert "file's name" not in send(daemon, field, content)["message"]


@pytest.mark.parametrize("kind", TEXTS)
def test_the_record_is_found_wherever_it_is(daemon, kind):
    text = TEXTS[kind]
    others = chunk(b"zTXt", b"Shimmer2\0\0" + BOMB) * 2000 + chunk(b"tEXt", b"a\0" + b"b" * 300_000)
    for chunks in [IHDR + text + IDAT + IEND, IHDR + IDAT + others + text + IEND, text]:
        assert send(daemon, "location", file_parameter(SIGNATURE + chunks))["iterations"] == 77
        (daemon.folder / "a.png").write_bytes(SIGNATURE + chunks)
        assert json.loads(run_with_location(daemon).stdout)["iterations"] == 77


def test_the_image_of_a_png_is_never_read(daemon):
    with (daemon.folder / "a.png").open("wb") as file:
        file.write(SIGNATURE + IHDR + struct.pack(">I", 1 << 30) + b"IDAT")
        file.seek((1 << 30) + 4, 1)
        file.write(TEXTS["tEXt"] + IEND)
    assert json.loads(run_with_location(daemon).stdout)["iterations"] == 77


@pytest.mark.parametrize(
    ("chunks", "part"),
    [
        (b"", "no location"),
        (TEXTS["tEXt"][:-9], "no location"),
        (b"\xff\xff\xff\xfftEXt", "no location"),
        (chunk(b"tEXt", b"Shimmer\0[]"), "damaged"),
        (chunk(b"zTXt", b"Shimmer\0\0nonsense"), "damaged"),
        (chunk(b"zTXt", b"Shimmer\0\0" + BOMB) + TEXTS["tEXt"], "damaged"),
    ],
    ids=["empty", "cut", "overlong", "not an object", "not zlib", "bomb"],
)
def test_a_bad_png_is_refused(daemon, chunks, part):
    assert part in send(daemon, "location", file_parameter(SIGNATURE + chunks))["message"]
    (daemon.folder / "a.png").write_bytes(SIGNATURE + chunks)
    assert_refused(run_with_location(daemon), 1, "a.png", part)
