"""The fractal and pi scenes, playlists, results laid over a stream, and opening hours."""

import subprocess
import time

import numpy as np
import pytest
from checks import assert_refused, snapshot
from PIL import Image
from rig import PATIENCE, eventually

PLAYLIST = """streams = ({ name = "show"; scene = "playlist"; width = 16; height = 8; fade = "1s";
  items = ({ scene = "still"; palette = "red.map"; duration = "%s"; },
           { scene = "still"; palette = "blue.map"; duration = "1h"; },
           { scene = "life"; }); });"""


def start_playlist(idle, first_duration):
    (idle.folder / "red.map").write_text("255 0 0\n" * 2)
    (idle.folder / "blue.map").write_text("0 0 255\n" * 2)
    idle.config.write_text(PLAYLIST % first_duration)
    return idle.start()


def frames(daemon, stream, count, shape):
    command = ["shimmer-cat", stream, "--format", "raw", "--frames", str(count)]
    video = daemon.run(*command, text=False).stdout
    return np.frombuffer(video, np.uint8).reshape(count, *shape, 4).astype(int)


def test_the_zoom_passes_the_limit_of_doubles_and_moves_on(daemon):
    daemon.json("set", "ripple", "scene=fractal", "speed=20", "width=32", "height=18")
    eventually(lambda: daemon.stream("ripple")["step"] > 54)
    daemon.json("pause", "ripple")
    assert len(np.unique(snapshot(daemon, "ripple")[0].reshape(-1, 4), axis=0)) > 50
    daemon.json("resume", "ripple")
    eventually(lambda: daemon.stream("ripple")["step"] > 90)


def test_the_zoom_has_no_jumps(daemon):
    daemon.json("set", "ripple", "scene=fractal", "speed=1", "width=96", "height=54")
    video = frames(daemon, "ripple", 200, (54, 96))
    assert np.abs(video[-1] - video[0]).mean() > 10
    assert np.abs(np.diff(video, axis=0)).mean(axis=(1, 2, 3)).max() < 10


def test_the_zoom_goes_to_the_user_s_places(daemon):
    daemon.json("fractal", "--center", "-0.1,0", "--span", "1e-9", "--size", "8x8", "-o", "in.png")
    daemon.json("set", "ripple", "scene=fractal", "mode=zoom", "speed=10", "locations=in.png")
    eventually(lambda: snapshot(daemon, "ripple")[0][..., :3].max() == 0)
    (daemon.folder / "bad.kfr").write_text("Re: 0\n")
    done = daemon.run("shimmerctl", "set", "ripple", "locations=in.png,bad.kfr")
    assert_refused(done, 2, "file 2", "Im")


def test_the_julia_set_morphs(daemon):
    daemon.json("set", "ripple", "scene=fractal", "mode=julia", "speed=5")
    first, step = snapshot(daemon, "ripple")
    eventually(lambda: daemon.stream("ripple")["step"] > step + 3)
    assert np.abs(snapshot(daemon, "ripple")[0].astype(int) - first).mean() > 1


def test_the_pi_scene_grows_to_its_radius_and_starts_again(daemon):
    daemon.json("set", "ripple", "scene=pi", "radius=5000", "speed=30")
    eventually(lambda: daemon.stream("ripple")["step"] == 5000)
    eventually(lambda: daemon.stream("ripple")["step"] < 10)


def test_pi_is_shown_until_a_picture_replaces_it(daemon):
    assert daemon.json("pi", "--radius", "1e10", "--show")["shown"] == "gallery"
    eventually(lambda: daemon.stream("gallery")["step"] == 1e10)
    assert daemon.stream("gallery")["showing"] == "pi"
    daemon.json("fractal", "--show")
    assert daemon.stream("gallery")["showing"] == "still"


@pytest.mark.parametrize("paused", [False, True])
def test_a_result_lies_over_a_stream_for_a_while(daemon, paused):
    if paused:
        daemon.json("pause", "life")
    before = daemon.stream("life")["step"]
    daemon.json("fractal", "--show=life", "--for", "2s", "-o", "f.png")
    shown = np.asarray(Image.open(daemon.folder / "f.png"))
    assert np.array_equal(snapshot(daemon, "life")[0][..., 2::-1], shown)
    eventually(lambda: daemon.stream("life")["showing"] == "life")
    gone_by = daemon.stream("life")["step"] - before
    assert gone_by == 0 if paused else gone_by > 100


def test_a_playlist_fades_from_item_to_item(idle):
    daemon = start_playlist(idle, "2s")
    blue, _, red, _ = frames(daemon, "show", 220, (8, 16))[:, 4, 8].T
    assert (red[0], blue[-1]) == (255, 255)
    assert np.all(np.abs(red + blue - 255) <= 1)
    assert np.all(np.diff(blue) >= 0)
    assert len(np.unique(blue)) > 15


def test_next_moves_a_playlist_on_and_round(idle):
    daemon = start_playlist(idle, "1h")
    daemon.json("next", "show")
    daemon.json("next", "show")
    eventually(lambda: daemon.stream("show")["showing"] == "life")
    daemon.json("set", "show", "fade=0")
    assert daemon.stream("show")["showing"] == "life"
    daemon.json("next", "show")
    eventually(lambda: snapshot(daemon, "show")[0][0, 0].tolist() == [0, 0, 255, 255])


def test_next_needs_a_scene_with_parts(daemon):
    assert_refused(daemon.run("shimmerctl", "next", "life"), 2, "playlist")


@pytest.mark.parametrize(
    ("item", "part"),
    [
        ('{ scene = "life"; sped = 1; }', "did you mean speed?"),
        ('{ scene = "life"; fps = 1; }', "whole stream"),
        ('{ scene = "playlist"; }', "another"),
        ('{ scene = "pi"; duration = "soon"; }', "duration"),
    ],
)
def test_a_bad_item_is_named(idle, item, part):
    idle.config.write_text(
        f'streams = ({{ name = "a"; scene = "playlist"; items = ({{ scene = "pi"; }}, {item}); }});'
    )
    assert_refused(idle.run(*idle.command(), "--check"), 1, "item 2", part)


def test_a_stream_opens_on_time_and_closes_when_told(idle):
    ahead = (12 * 3600 - 3 - int(time.time())) % 86400
    idle.env["TZ"] = f"SOON-{ahead // 3600}:{ahead // 60 % 60:02}:{ahead % 60:02}"
    idle.config.write_text(
        'streams = ({ name = "a"; scene = "life"; width = 32; hours = "12:00-13:00"; });'
    )
    idle.start()
    eventually(lambda: idle.stream("a")["state"] == "running")
    assert "stream a: opening" in idle.log.read_text()
    idle.await_frames("a")

    closed = idle.json("set", "a", "hours=13:00-11:00")["stream"]
    assert closed["state"] == "closed"
    assert np.all(snapshot(idle, "a")[0] == [0, 0, 0, 255])
    assert_refused(idle.run("shimmerctl", "pi", "--show=a", "--for", "1s"), 2, "opening hours")
    assert idle.json("resume", "a")["stream"] == closed
    assert idle.json("set", "a", "hours=")["stream"]["state"] == "running"


def test_stopping_answers_a_client_whose_result_is_fading_in(daemon, spawn):
    client = spawn("shimmerctl", "pi", "--show=life", "--for", "1h", stdout=subprocess.DEVNULL)
    eventually(lambda: daemon.stream("life")["showing"] == "pi")
    daemon.stop()
    assert client.wait(PATIENCE) == 0
    daemon.start()
