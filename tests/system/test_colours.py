"""Where each scene puts its colours, and the fade from one palette to the next."""

import time

import numpy as np
import pytest
from colours import rgb, share_near
from flashes import assert_no_flashing
from PIL import Image
from rig import eventually
from scene import Scene

NAVY, RED, YELLOW, GREEN = "#001f5b", "#d00000", "#ffd700", "#00602a"
BRAND = f"{NAVY},{RED},{YELLOW}"
SCENES = {
    "lit ripple": {"scene": "ripple"},
    "unlit ripple": {"scene": "ripple", "light": 0},
    "three ripples": {"scene": "ripple", "sources": [[0.2, 0.3], [0.7, 0.4], [0.5, 0.9]]},
    "pool": {"scene": "water"},
    "tank": {"scene": "water", "tank": "double-slit"},
    "still": {"scene": "still"},
}


def picture(scene, seconds=8, **keys):
    with Scene(scene, 320, 180, **keys) as running:
        return running.run(seconds).frame(0.1)


@pytest.mark.parametrize("case", SCENES)
def test_a_scene_shows_each_colour_that_it_was_given(case):
    frame = picture(**SCENES[case], palette=BRAND)
    least = 0.02 if case == "tank" else 0.05  # its waves have crossed only half of it
    assert min(share_near(frame, colour) for colour in (NAVY, RED, YELLOW)) > least


@pytest.mark.parametrize("palette", [BRAND, "ember"])
@pytest.mark.parametrize("case", SCENES)
def test_a_scene_shows_its_background(case, palette):
    assert share_near(picture(**SCENES[case], palette=palette), GREEN) < 0.005
    frame = picture(**SCENES[case], palette=palette, background=GREEN)
    assert share_near(frame, GREEN) > (0.01 if case == "pool" else 0.25)  # the pool's is its grout


def test_a_backdrop_starts_at_exactly_the_first_colour():
    assert (picture("still", 0, palette=BRAND)[:20] == rgb(NAVY)).all()


@pytest.mark.parametrize(
    ("placed", "plain"),
    [
        ({"palette": "#000,#f80", "offset": 1}, "#f80,#000"),
        ({"palette": "#000,#f80", "cycle": 0.5}, "#000,#f80,#000"),
        ({"palette": "#000,#f80,#fff", "cycle": 2}, "#000,#f80"),
        ({"palette": "#000,#f80,#08f,#000", "offset": 1 / 3}, "#f80,#08f,#000,#f80"),
    ],
)
@pytest.mark.parametrize("scene", ["ripple", "water", "still"])
def test_offset_and_cycle_move_and_stretch_the_palette(scene, placed, plain):
    difference = picture(scene, 0, **placed).astype(int) - picture(scene, 0, palette=plain)
    assert np.abs(difference).max() <= 2


@pytest.mark.parametrize("keys", [{"scene": "still"}, {"scene": "ripple", "light": 0, "scale": 4}])
def test_a_dark_gradient_is_dithered(keys):
    """Without dither, nearly every block of four pixels would lie within one band."""
    blue = picture(**keys, seconds=0, palette="#000,#000004")[..., 2]
    means = blue.reshape(90, 2, 160, 2).mean((1, 3))
    assert (means[(means > 0) & (means < 4)] % 1 != 0).mean() > 0.5


@pytest.mark.parametrize("case", ["lit ripple", "pool", "tank"])
@pytest.mark.parametrize("palette", [BRAND, "#0b1d51,#f2a900,#fff"])
def test_strong_colours_do_not_flash(case, palette):
    with Scene(**SCENES[case], width=320, height=180, palette=palette) as running:
        running.run(8)
        assert_no_flashing((running.frame(1 / 30) for _ in range(45)), fps=30)


# The fade

BLUES, REDS = "#00f,#00f", "#f00,#f00"


@pytest.fixture
def wall(idle):
    """A daemon whose stream "wall" is plain blue."""
    idle.add_stream("wall", f'scene = "still"; width = 16; height = 16; palette = "{BLUES}";')
    return idle.start()


def on_screen(daemon):
    """The mean red of the newest frame in the ring."""
    command = ("shimmer-cat", "wall", "--frames=1", "--format=raw")
    pixels = daemon.run(*command, text=False).stdout
    return np.frombuffer(pixels, np.uint8)[2::4].mean()


def watch_fade(daemon, change):
    """Returns the red that is on the screen from a change until it is complete."""
    start = time.monotonic()
    change()
    reds = []
    eventually(lambda: reds.append(on_screen(daemon)) or reds[-1] == 255)
    assert time.monotonic() - start > 0.9
    return reds


def test_set_fades(wall):
    reds = watch_fade(wall, lambda: wall.json("set", "wall", f"palette={REDS}"))
    assert reds == sorted(reds)
    assert wall.stream("wall")["frames"] > 4  # a still would otherwise draw once for the change


def test_a_reload_fades(wall):
    wall.edit_config(BLUES, REDS)
    reds = watch_fade(wall, lambda: wall.json("reload"))
    assert reds == sorted(reds)


def test_a_snapshot_has_the_new_colours_at_once_and_leaves_the_fade_alone(wall):
    def change():
        wall.json("set", "wall", f"palette={REDS}")
        wall.json("snapshot", "wall", "-o", "now.png")

    watch_fade(wall, change)
    assert (np.array(Image.open(wall.folder / "now.png")) == (255, 0, 0)).all()


@pytest.mark.parametrize("order", [1, -1])
def test_a_paused_stream_has_the_new_colours_at_once(wall, order):
    for command in [("pause", "wall"), ("set", "wall", f"palette={REDS}")][::order]:
        wall.json(*command)
    assert on_screen(wall) == 255


def test_gray_is_exact_at_once(wall):
    wall.json("set", "wall", f"palette={REDS}")
    wall.json("set", "wall", "palette=gray")
    first = on_screen(wall)
    time.sleep(1.1)
    assert on_screen(wall) == first
