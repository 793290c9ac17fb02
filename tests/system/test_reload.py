import signal

import numpy as np
import pytest
from checks import assert_refused, snapshot
from rig import eventually


def edit(daemon, old, new):
    assert old in daemon.config.read_text()
    daemon.config.write_text(daemon.config.read_text().replace(old, new))


def add_stream(daemon, keys):
    edit(daemon, "\n);", f', {{ name = "extra"; {keys} }}\n);')


def standing(daemon):
    streams = daemon.json("status")["streams"]
    return [(s["name"], s["width"], daemon.ring(s["name"]).stat().st_ino) for s in streams]


def test_streams_come_go_and_change_while_the_rest_carry_on(daemon):
    daemon.json("set", "life", "speed=0")
    daemon.json("fractal", "--show")
    board, life = snapshot(daemon, "life"), standing(daemon)[1]
    edit(daemon, 'name = "ripple"', 'name = "pond"')
    edit(daemon, "width = 160", "width = 80")
    daemon.json("reload")

    assert [row[:2] for row in standing(daemon)] == [("pond", 161), ("life", 64), ("gallery", 80)]
    assert not daemon.ring("ripple").exists()
    assert standing(daemon)[1] == life
    assert np.array_equal(snapshot(daemon, "life")[0], board[0])
    assert snapshot(daemon, "life")[1] == board[1]
    assert daemon.stream("gallery")["step"] == 1
    assert daemon.run("shimmer-cat", "--frames", "1", text=False).stdout.startswith(
        b"YUV4MPEG2 W161"
    )


def test_a_new_look_keeps_the_board(daemon):
    daemon.await_frames("life", 10)
    generation = daemon.json("pause", "life")["stream"]["step"]
    edit(daemon, 'palette = "gray"; trail', 'palette = "ember"; trail')
    daemon.process.send_signal(signal.SIGHUP)
    eventually(lambda: "reloaded" in daemon.log.read_text())
    pixels, step = snapshot(daemon, "life")
    assert step == generation
    assert np.any(pixels[..., 0] != pixels[..., 2])


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("height = 90", "hieght = 90", "shimmer.conf:5: hieght"),
        ("\n);", "", "ends too soon"),
        ("streams", '@include "/"\nstreams', "@include"),
        ("streams", 'ring_group = "nogroup"; streams', "restart"),
    ],
)
def test_a_bad_file_changes_nothing(daemon, old, new, part):
    before = standing(daemon)
    edit(daemon, "width = 161", "width = 99")
    edit(daemon, old, new)
    assert_refused(daemon.run("shimmerctl", "reload"), 1, part)
    assert standing(daemon) == before
    assert part in daemon.log.read_text()


def test_a_stream_that_cannot_start_undoes_the_others(daemon):
    before, objects = standing(daemon), daemon.objects()
    edit(daemon, "width = 161", "width = 99")
    add_stream(daemon, 'scene = "still"; width = 8; height = 8;')
    obstacle = daemon.ring("extra.new")
    obstacle.touch()
    assert_refused(daemon.run("shimmerctl", "reload"), 1, "stream extra", "exists")
    obstacle.unlink()
    assert (standing(daemon), daemon.objects()) == (before, objects)
    daemon.json("reload")
    assert [row[1] for row in standing(daemon)] == [99, 64, 160, 8]


def test_reloads_and_commands_may_cross(daemon):
    clients = [daemon.connect() for _ in range(12)]
    for i, client in enumerate(clients):
        edit(daemon, f"width = {161 + i}", f"width = {162 + i}")
        client.send("Set", {"stream": "ripple", "values": {"height": 50 + i}})
        client.send("Reload")
    for client in clients:
        with client:
            assert "error" not in client.receive()
            client.receive()
    daemon.json("reload")
    assert daemon.stream("ripple")["width"] == 173


def test_a_result_for_a_stream_that_has_gone_is_an_error(daemon):
    edit(daemon, "streams", "job_memory_mib = 5;\nstreams")
    daemon.json("reload")
    with daemon.connect() as hog, daemon.connect() as client:
        hog.send("LifeRun", {"board": "4096x5120", "generations": 10**15})
        eventually(lambda: daemon.json("jobs")["jobs"])
        client.send("Fractal", {"show": "gallery"})
        eventually(lambda: len(daemon.json("jobs")["jobs"]) == 2)
        edit(daemon, '"gallery"', '"attic"')
        daemon.json("reload")
        hog.socket.close()
        assert client.receive()["error"].endswith("NoSuchStream")
