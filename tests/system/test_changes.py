"""Changing a running stream: frames go on meanwhile, and whatever need not change is kept."""

import numpy as np
import pytest
from checks import assert_evolved_from, board, load_pattern, snapshot
from rig import eventually

GLIDER = "bo$2bo$3o!"
BLUE, RED = 0, 2  # Indices in a pixel.

# Every view around this point of the main cardioid is about half inside the Mandelbrot set.
GOLDEN_MEAN = "-0.3905408702184,0.5867879073469"


def patterns_parsed(daemon):
    return (daemon.folder / "parsed").stat().st_size


@pytest.mark.parametrize("source", ["configured", "loaded"])
def test_setting_other_keys_does_not_parse_the_pattern_again(idle, source):
    idle.make_faulty()
    if source == "configured":
        (idle.folder / "glider.rle").write_text(GLIDER)
        idle.edit_config("speed = 60;", 'speed = 60; pattern = "glider.rle";')
    idle.start()
    if source == "loaded":
        load_pattern(idle, GLIDER)

    before = patterns_parsed(idle)
    for change in ("speed=30", "palette=ember", "zoom=2"):
        idle.json("set", "life", change)
        assert patterns_parsed(idle) == before, change


@pytest.mark.parametrize(
    ("method", "parameters"),
    [("LifeLoad", {"pattern": GLIDER}), ("Set", {"values": {"pattern": GLIDER}})],
    ids=["load", "set"],
)
def test_frames_go_on_while_a_pattern_is_parsed(idle, method, parameters):
    idle.make_faulty()
    with idle.start().connect() as client:
        with idle.order("slow-parse"):
            client.send(method, {"stream": "life", **parameters})
            idle.await_held_thread()
            idle.await_frames("life", 10)
            assert not client.has_reply()
        assert "error" not in client.receive()
    assert board(idle).cells.sum() == 5


def test_a_running_board_loses_no_generation_to_changes(daemon):
    daemon.await_frames("life")
    before = eventually(lambda: (now := board(daemon)).generation and now)
    for change in ("palette=ember", "speed=120", "zoom=2", "rule=23/3"):
        daemon.json("set", "life", change)
        daemon.await_frames("life")
        after = board(daemon)
        assert_evolved_from(after, before)
        before = after


@pytest.mark.parametrize(
    "stop", [["pause", "ripple"], ["set", "ripple", "speed=0"]], ids=["paused", "speed=0"]
)
def test_a_new_palette_recolours_a_zoom_at_the_same_place(daemon, stop):
    """With a palette of one colour, the picture is the shape of the set at any resolution."""
    (daemon.folder / "red.map").write_text("255 0 0\n" * 2)
    (daemon.folder / "blue.map").write_text("0 0 255\n" * 2)
    place = ["--center", GOLDEN_MEAN, "--span", "1e-6", "--iterations", "1000"]
    daemon.json("fractal", *place, "--size", "8x8", "-o", "place.png")
    zoom = ["scene=fractal", "mode=zoom", "locations=place.png", "width=48", "height=27"]
    daemon.json("set", "ripple", *zoom, "speed=8", "light=0", "palette=red.map")
    eventually(lambda: daemon.stream("ripple")["step"] > 4)
    daemon.json(*stop)
    before, step = snapshot(daemon, "ripple")
    shape = before[..., RED] / 255
    assert 0.2 < shape.mean() < 0.8

    daemon.json("set", "ripple", "palette=blue.map")
    eventually(lambda: not snapshot(daemon, "ripple")[0][..., RED].any())
    after, step_after = snapshot(daemon, "ripple")
    assert step_after == step
    assert np.abs(after[..., BLUE] / 255 - shape).mean() < 0.08


def test_items_may_be_set_in_the_syntax_of_the_configuration(daemon):
    values = {"scene": "playlist", "items": '({scene="ripple";})'}
    with daemon.connect() as client:
        reply = client.call("Set", stream="gallery", values=values)
    assert "error" not in reply
    stream = daemon.stream("gallery")
    assert (stream["scene"], stream["showing"]) == ("playlist", "ripple")
