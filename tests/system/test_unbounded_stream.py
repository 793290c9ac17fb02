"""The Life scene with no board: its picture, its camera, touch, and its checkpoints."""

import numpy as np
import pytest
from checks import assert_refused, load_pattern, snapshot
from fingers import Fingers
from flashes import assert_no_flashing
from rig import ROOT, eventually
from scene import Scene
from test_unbounded_run import ACORN, GLIDER, GUN, blocks, cropped

PLAIN = {"palette": "gray", "trail": 0, "width": 160, "height": 90}


def lit(pixels):
    """The left, top, right and bottom of what is not black."""
    rows, columns = np.nonzero(pixels[..., 0])
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def save(daemon, name="now.mc"):
    return daemon.json("life", "save", "life", "-o", name)


def assert_descends_from(daemon, pattern, saved, *options):
    arguments = ["-", "--edges", "unbounded", "--generations", str(saved["generation"]), *options]
    wanted = daemon.json("life", "run", *arguments, input=pattern)
    assert (saved["population"], saved["bounds"]) == (wanted["population"], wanted["bounds"])


@pytest.mark.parametrize("look", [{"palette": "gray", "trail": 0}, {}], ids=["plain", "glowing"])
def test_it_looks_as_a_board_does(look):
    keys = {"pattern": GUN.replace("!", "9$34b2o$34b2o!"), "cell": 4, "speed": 30, **look}
    frames = []
    for edges in ("dead", "unbounded"):
        with Scene("life", 320, 180, edges=edges, **keys) as scene:
            scene.frame()
            frames.append([scene.frame(1 / 30) for _ in range(20)][-1].astype(int))
    assert frames[0].max() > 200
    assert np.abs(frames[0] - frames[1]).max() <= 2


def test_hexagons_are_where_a_board_has_them():
    keys = {"pattern": "4o$ob2o$2obo$o2bo!", "rule": "B2/S34H", "cell": 12, "speed": 3, **PLAIN}
    frames = []
    for place in ({"edges": "dead", "board": "60x60"}, {"edges": "unbounded"}):
        with Scene("life", **keys, **place) as scene:
            frames.append(scene.run(1).frame().astype(int))
    assert frames[0].max() == 255
    assert np.abs(frames[0] - frames[1]).mean() < 0.1 * frames[0].mean()


@pytest.mark.parametrize("speed", [40, 1e4, 1e15])
def test_the_camera_follows_a_glider(speed):
    with Scene("life", edges="unbounded", pattern=GLIDER, speed=speed, **PLAIN) as scene:
        for _ in range(5):
            left, top, right, bottom = lit(scene.run(9).frame(0.1))
            assert 0 < left < right < 160
            assert 0 < top < bottom < 90


def test_without_follow_it_flies_out_of_view():
    keys = {"edges": "unbounded", "pattern": GLIDER, "speed": 40, "follow": False}
    with Scene("life", **keys, **PLAIN) as scene:
        assert scene.frame().any()
        assert not scene.run(9).frame(0.1).any()


def test_the_camera_glides_out_as_a_pattern_grows():
    with Scene("life", edges="unbounded", pattern=GUN, speed=300, fps=10, **PLAIN) as scene:
        boxes = np.array([lit(scene.frame(0.1)) for _ in range(200)])
    assert (boxes[15:, :2] > 0).all()
    assert (boxes[15:, 2:] < (160, 90)).all()
    assert (boxes[30:, 3] - boxes[30:, 1] > 45).all()
    assert np.abs(np.diff(boxes[30:], axis=0)).max() <= 4


def test_from_a_view_it_zooms_out_to_the_whole_pattern():
    keys = {"pattern": blocks(20), "speed": 0, "cell": 4, "view": "9,9", "follow": True}
    with Scene("life", **keys, **PLAIN) as scene:
        first = scene.frame()[..., 0]
        assert (first[44:46, 80:82] == 255).all()
        assert lit(first[..., None])[:2] == (42, 7)
        left, top, right, bottom = lit(scene.run(45).frame(0.1))
        assert 70 <= right - left <= 75
        assert 70 <= bottom - top <= 75


def test_a_following_camera_does_not_flash():
    with Scene("life", 320, 180, edges="unbounded", pattern=ACORN, speed=200, fps=30) as scene:
        assert_no_flashing([scene.frame(1 / 30) for _ in range(120)], fps=30)


def test_a_live_stream_runs_far_faster_than_a_board(daemon):
    daemon.json("set", "life", "edges=unbounded", "cell=", "speed=1e18")
    load_pattern(daemon, GUN)
    eventually(lambda: daemon.stream("life")["step"] > 2**56)
    assert_descends_from(daemon, GUN, save(daemon))
    eventually(lambda: snapshot(daemon, "life")[0][..., 0].any())


def test_a_change_of_keys_keeps_the_cells(daemon):
    daemon.json("set", "life", "edges=unbounded", "speed=500")
    load_pattern(daemon, ACORN)
    earlier = eventually(lambda: save(daemon)["generation"])
    for key in ("palette=ember", "width=100", "follow=true", "touch=true", "zoom=0.1", "speed=0"):
        daemon.json("set", "life", key)
    daemon.await_frames("life")
    saved = save(daemon, "before.rle")
    assert saved["generation"] >= earlier
    assert_descends_from(daemon, ACORN, saved)

    daemon.json("set", "life", "rule=B36/S125", "speed=500")
    later = eventually(lambda: (now := save(daemon))["generation"] > saved["generation"] and now)
    later["generation"] -= saved["generation"]
    before = (daemon.folder / "before.rle").read_text()
    assert_descends_from(daemon, before, later, "--rule", "B36/S125")


def test_a_paused_stream_shows_the_cells_that_it_saves(daemon):
    daemon.json("set", "life", "edges=unbounded")
    daemon.json("pause", "life")
    load_pattern(daemon, GUN)
    save(daemon, "cells.npy")
    shown = cropped(snapshot(daemon, "life")[0][..., 0]) // 255
    assert np.array_equal(shown, np.load(daemon.folder / "cells.npy"))


def test_a_pattern_too_large_for_a_board_opens_unbounded(daemon):
    daemon.json("set", "life", "cell=", "speed=0")
    daemon.json("life", "load", "life", ROOT / "tests/data/life-rules/sparse-wide.rle")
    values = daemon.json("get", "life")["values"]
    assert (values["edges"], values["follow"], values["board"]) == ("unbounded", True, None)
    assert np.count_nonzero(snapshot(daemon, "life")[0][..., 0]) >= 2
    assert_refused(daemon.run("shimmerctl", "set", "life", "edges=torus"), 2, "needs a board")
    load_pattern(daemon, GLIDER)
    assert save(daemon, "small.rle")["edges"] == "torus"


@pytest.mark.parametrize(
    "keys", ["follow=true", "speed=1e8", "edges=unbounded reseed=true", "edges=unbounded rule=/2/3"]
)
def test_keys_that_do_not_go_together_are_refused(daemon, keys):
    assert_refused(daemon.run("shimmerctl", "set", "life", *keys.split()), 2, "choose")


def test_a_checkpoint_carries_on(idle):
    (idle.folder / "gun.rle").write_text(GUN)
    idle.edit_config("speed = 60;", 'speed = 1e17; edges = "unbounded"; pattern = "gun.rle";')
    idle.keep_state()
    eventually(lambda: (idle.process or idle.start()) and idle.stream("life")["step"] > 2**54)
    idle.json("pause", "life")
    before = save(idle)
    idle.edit_config("speed = 1e17;", "speed = 0;")
    after = save(idle.restart())
    assert after == before
    assert_descends_from(idle, GUN, after)


def test_a_playlist_holds_universes_beside_boards(idle):
    (idle.folder / "gun.rle").write_text(GUN)
    item = '{ scene = "life"; pattern = "gun.rle"; speed = 1e6; edges = "unbounded"; }'
    items = f'{item}, {{ scene = "life"; }}, {item}'
    idle.add_stream("show", f'scene = "playlist"; width = 64; height = 48; items = ({items});')
    idle.keep_state()
    idle.start()
    eventually(lambda: idle.stream("show")["step"] > 1e5)
    idle.json("pause", "show")
    step = idle.stream("show")["step"]
    idle.stop()
    idle.edit_config("speed = 1e6", "speed = 0")
    assert idle.start().stream("show")["step"] >= step


def test_fingers_draw_near_by_and_pan_from_afar(daemon):
    keys = ["edges=unbounded", "width=192", "height=108", "cell=2", "touch=true", "idle=1h"]
    daemon.json("set", "life", *keys, "speed=0")
    load_pattern(daemon, "2o9996b2o$2o9996b2o!")
    daemon.json("set", "life", "view=0,0")
    with Fingers(daemon, "life") as fingers:
        fingers.tap(0.25, 0.25)
        drawn = eventually(lambda: (now := save(daemon))["population"] > 8 and now)
        assert -27 <= drawn["bounds"]["x"] <= -24
        assert -16 <= drawn["bounds"]["y"] <= -13
        eventually(lambda: snapshot(daemon, "life")[0][27, 48, 0])

        def zoom_out():
            fingers.wheel(0.5, 0.5, -10)
            pixels = snapshot(daemon, "life")[0]
            return pixels[..., 0].any() and lit(pixels)[0] > 93 and 125 < lit(pixels)[2] < 138

        eventually(zoom_out)
        fingers.drag(((0.5, 0.5), (0.25, 0.5)))
        eventually(lambda: lit(snapshot(daemon, "life")[0])[0] < 55)
    assert save(daemon)["population"] == drawn["population"]


def test_a_film_is_the_same_each_time(daemon):
    daemon.json("set", "life", "edges=unbounded", "cell=", "trail=", "speed=3000")
    load_pattern(daemon, ACORN)
    films = []
    for name in ("a.y4m", "b.y4m"):
        daemon.json("record", "life", "--duration", "1s", "--fps", "20", "-o", name)
        films.append((daemon.folder / name).read_bytes())
    assert films[0] == films[1]
    assert len(set(films[0].split(b"FRAME")[1:])) == 20
