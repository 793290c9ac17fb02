"""The files that describe a picture: its own PNG, and .map palettes."""

import numpy as np
import pytest
from checks import assert_refused
from PIL import Image


def picture(daemon, options, name="f.png"):
    daemon.json("fractal", *options.split(), "-o", name)
    return np.asarray(Image.open(daemon.folder / name)).astype(int)


@pytest.mark.parametrize(
    "options",
    [
        "julia --c 0.28,0.01 --power 2.1 --palette ember --samples 2",
        "burning-ship --corners -1.8,-0.1,-1.7,0.02 --values counts",
        "burning-ship --rotate 35 --stretch 0.5 --stretch-angle 10 --flip",
        "--center 0,1 --span 3e-400 --palette two.map",
    ],
)
def test_a_picture_can_be_made_again_at_another_size(daemon, options):
    (daemon.folder / "two.map").write_text("0 0 40\n255 200 0\n")
    first = picture(daemon, f"{options} --size 48x32", "first.png")
    larger = picture(daemon, f"{options} --size 96x64")
    (daemon.folder / "two.map").unlink()
    assert np.array_equal(picture(daemon, "--location first.png"), first)
    assert np.array_equal(picture(daemon, "--location first.png --size 96x64"), larger)


def test_another_program_s_picture_is_refused(daemon):
    Image.new("RGB", (4, 4)).save(daemon.folder / "a.png")
    done = daemon.run("shimmerctl", "fractal", "--location", "a.png", "-o", "f.png")
    assert_refused(done, 1, "a.png", "no location")


def test_a_map_file_colours_pictures_and_streams(daemon):
    (daemon.folder / "red.map").write_text("  0   0   0  black\r\n255 0 0 and red\r\n")
    red = picture(daemon, "--palette red.map --light 0 --size 64x36")
    assert red[..., 0].max() > 150
    assert red[..., 1:].max() == 0
    daemon.json("set", "ripple", "light=0", "palette=red.map")
    daemon.json("snapshot", "ripple", "-o", "s.npy")
    assert np.load(daemon.folder / "s.npy")[..., :2].max() == 0

    (daemon.folder / "red.map").write_text("0 0 0\n300 0 0\n")
    done = daemon.run("shimmerctl", "set", "ripple", "palette=red.map")
    assert_refused(done, 1, "red.map", "line 2")
