"""Input: the socket, libshimmer's end of it, shimmerctl touch, playlists and TUIO."""

import contextlib
import grp
import math
import os
import shutil
import socket
import stat
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from checks import assert_refused, board, snapshot
from fingers import LIFT, TOUCH, Fingers, bundle, input_socket, message, osc, tuio_frame
from rig import ROOT, Daemon, eventually

sys.path.insert(0, str(ROOT / "clients/python"))
import shimmer

# The board is empty and stands still, so it holds just what has been drawn.
CANVAS = 'scene = "life"; cell = 1; speed = 0; density = 0; reseed = false; palette = "gray";'
SIZE = "width = 200; height = 200;"
STREAMS = f"""streams = (
  {{ name = "life"; {SIZE} {CANVAS} touch = true; idle = "1h"; }},
  {{ name = "gallery"; scene = "still"; width = 16; height = 16; }}
);
"""

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="it takes root to be another user")


@pytest.fixture(autouse=True)
def _streams(idle, monkeypatch):
    idle.config.write_text(STREAMS)
    monkeypatch.setenv("SHIMMER_LIBRARY", str(idle.build / "lib/libshimmer.so.1"))
    monkeypatch.setenv("SHIMMER_INSTANCE", idle.instance)


@pytest.fixture
def library(idle):
    """An input of libshimmer for the first stream."""
    if idle.is_sanitized():
        pytest.skip("Python cannot load a sanitized libshimmer")
    with shimmer.Input() as made:
        yield made


def await_fingers(daemon, count, stream="life"):
    eventually(lambda: daemon.stream(stream)["fingers"] == count)


def is_drawn(cells, x, y):
    column, row = round(x * 200), round(y * 200)
    return cells[max(row - 5, 0) : row + 5, max(column - 5, 0) : column + 5].any()


def await_drawn(daemon, x, y):
    eventually(lambda: is_drawn(board(daemon).cells, x, y))


def is_hung_up(fingers):
    with contextlib.suppress(ConnectionResetError):
        return fingers.socket.recv(1) == b""
    return True


# shimmerctl touch


def test_a_tap_draws_where_it_lands_and_nowhere_else(daemon):
    assert daemon.json("touch", "life", "0.25,0.75") == {}
    await_drawn(daemon, 0.25, 0.75)
    rows, columns = np.nonzero(board(daemon).cells)
    assert np.hypot(columns - 50, rows - 150).max() < 10
    await_fingers(daemon, 0)


def test_a_drag_goes_through_its_points(daemon):
    daemon.json("touch", "life", "0.1,0.1", "0.9,0.1", "0.9,0.9", "--for", "0.4s")
    for place in (0.1, 0.1), (0.9, 0.9):
        await_drawn(daemon, *place)
    assert board(daemon).cells[:, 95:105].any()
    assert not is_drawn(board(daemon).cells, 0.1, 0.9)


def test_each_failure_has_its_cause_and_cure(idle):
    def touch(*arguments):
        return idle.run("shimmerctl", "touch", *arguments)

    assert_refused(touch("life", "0,0"), 1, "no daemon", "start shimmerd")
    idle.start()
    assert_refused(touch("lief", "0,0"), 1, 'no stream "lief"', "life, gallery")
    assert_refused(touch("gallery", "0,0"), 1, "touch = false", "set gallery touch=true")
    assert_refused(touch("life"), 2, "touch STREAM X,Y [X,Y...]")
    assert_refused(touch("life", "0,0", "--for", "soon"), 2, "--for", "30s")
    for place in "960,540", "nan,0", "0.5", "0,0,0":
        assert_refused(touch("life", "0,0", place), 2, place, "fractions from 0 to 1")
    assert not idle.stream("life")["playing"]
    idle.json("pause", "life")
    assert_refused(touch("life", "0,0"), 0, "no effect", "shimmerctl resume life")


def test_completion_offers_streams_and_the_flag(daemon):
    assert daemon.run("shimmerctl", "--complete", "touch", "").stdout == "life\ngallery\n"
    assert "--for\n" in daemon.run("shimmerctl", "--complete", "touch", "life", "-").stdout


def test_a_client_that_dies_lifts_its_finger(daemon, spawn):
    client = spawn("shimmerctl", "touch", "life", "0.5,0.5", "--for", "10min")
    await_fingers(daemon, 1)
    eventually(lambda: "playing; fingers down: 1" in daemon.run("shimmerctl", "status").stdout)
    client.kill()
    await_fingers(daemon, 0)


# The socket


def test_the_socket_exists_only_while_a_stream_takes_touches(daemon):
    status = input_socket(daemon).stat()
    assert stat.S_IMODE(status.st_mode) == 0o660
    with Fingers(daemon, "life") as fingers:
        fingers.touch(0, 0.5, 0.5)
        await_fingers(daemon, 1)
        assert daemon.json("set", "life", "touch=false")["stream"]["fingers"] == 0
        assert not input_socket(daemon).exists()
        assert is_hung_up(fingers)
    eventually(lambda: not daemon.stream("life")["playing"])
    daemon.json("set", "gallery", "touch=true")
    with Fingers(daemon, "life") as unwanted, Fingers(daemon, "gallery") as wanted:
        unwanted.touch(0, 0.5, 0.5)
        wanted.touch(0, 0.5, 0.5)
        await_fingers(daemon, 1, "gallery")
        assert daemon.stream("life")["fingers"] == 0


@needs_root
def test_those_who_may_watch_may_touch_but_not_command(idle):
    idle.add_setting('ring_group = "video";')
    idle.start()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        program = shutil.copy(idle.build / "bin/shimmerctl", folder)

        def run(groups, *arguments):
            user = {"user": "nobody", "group": "nogroup", "extra_groups": groups}
            return idle.run(program, *arguments, cwd=folder, **user)

        assert_refused(run([], "touch", "life", "0,0"), 1, "may not touch", "usermod -aG video")
        assert run(["video"], "touch", "life", "0.5,0.5").returncode == 0
        assert run(["video"], "pause", "life").returncode == 1
    assert input_socket(idle).stat().st_gid == grp.getgrnam("video").gr_gid
    await_drawn(idle, 0.5, 0.5)


@needs_root
def test_another_users_socket_is_not_sent_to(daemon):
    shutil.chown(input_socket(daemon), "nobody")
    assert_refused(daemon.run("shimmerctl", "touch", "life", "0,0"), 1, "cannot connect")


def test_a_removed_socket_is_put_back(daemon):
    with Fingers(daemon, "life") as earlier:
        earlier.touch(0, 0.1, 0.1)
        await_fingers(daemon, 1)
        input_socket(daemon).unlink()
        eventually(lambda: "input.sock was missing" in daemon.log.read_text())
        with Fingers(daemon, "life") as later:
            later.touch(0, 0.9, 0.9)
            await_fingers(daemon, 2)


def test_a_taken_name_is_reported_and_stops_no_frames(idle):
    input_socket(idle).mkdir()
    try:
        assert "input.sock cannot be replaced" in idle.start().json("status")["problem"]
        idle.await_frames("life")
    finally:
        input_socket(idle).rmdir()
    eventually(lambda: "problem" not in idle.json("status"))
    idle.json("touch", "life", "0,0")


def test_instances_are_separate(daemon, tmp_path_factory):
    with Daemon(daemon.build, tmp_path_factory.mktemp("other"), STREAMS, daemon.backend) as other:
        other.start().json("touch", "life", "0.5,0.5")
        await_drawn(other, 0.5, 0.5)
    assert not daemon.stream("life")["playing"]


def test_ten_fingers_over_all_clients_whose_numbers_are_private(daemon):
    with Fingers(daemon, "life") as first:
        with Fingers(daemon, "life") as second:
            for finger in range(6):
                first.touch(finger, 0.1, 0.1)
            await_fingers(daemon, 6)
            for finger in range(6):
                second.touch(finger, 0.9, 0.9)
            await_fingers(daemon, 10)
        await_fingers(daemon, 6)


@pytest.mark.parametrize(
    "packet",
    [
        message(TOUCH, "life", 0, math.nan, 0),
        message(TOUCH, "life", 0, 0, math.inf),
        message(9, "life"),
        message(LIFT, "x" * 40),
        message(TOUCH, "life")[:-1],
        message(TOUCH, "life") + b"\0",
        b'{"method": "io.shimmer.Daemon.Pause", "parameters": {"stream": "life"}}\0',
    ],
    ids=["nan", "infinity", "kind", "name", "short", "long", "command"],
)
def test_a_bad_message_ends_its_connection_and_its_fingers(daemon, packet):
    with Fingers(daemon, "life") as fingers:
        fingers.touch(1, 0.5, 0.5)
        fingers.socket.send(packet)
        assert is_hung_up(fingers)
    status = daemon.stream("life")
    assert (status["fingers"], status["state"]) == (0, "running")


def test_idle_connections_make_room_and_one_with_a_finger_down_stays(daemon):
    with contextlib.ExitStack() as stack:
        visitor = stack.enter_context(Fingers(daemon, "life"))
        visitor.touch(0, 0.1, 0.1)
        await_fingers(daemon, 1)
        crowd = [stack.enter_context(Fingers(daemon, "life")) for _ in range(100)]
        crowd[-1].touch(0, 0.9, 0.9)
        await_fingers(daemon, 2)
        assert all(map(is_hung_up, crowd[: 100 - 63]))


def test_a_flood_leaves_the_daemon_answering_and_others_heard(daemon, spawn):
    script = "import sys, socket; s = socket.socket(fileno=0); m = bytes.fromhex(sys.argv[1])\n"
    script += "for _ in range(10**6): s.send(m)"
    daemon.json("set", "gallery", "touch=true")
    with Fingers(daemon, "gallery") as flood:
        flood.socket.setblocking(True)
        spawn(sys.executable, "-c", script, message(TOUCH, "gallery").hex(), stdin=flood.socket)
    await_fingers(daemon, 1, "gallery")
    daemon.json("touch", "life", "0.5,0.5")
    await_drawn(daemon, 0.5, 0.5)


# Streams


def test_playing_ends_after_idle_and_a_scene_at_rest_wakes_for_it(daemon):
    daemon.json("set", "gallery", "touch=true", "idle=0.1s")
    with Fingers(daemon, "gallery") as fingers:
        fingers.touch(0, 0.5, 0.5)
        daemon.await_frames("gallery", 10)
        assert daemon.stream("gallery")["playing"]
    eventually(lambda: not daemon.stream("gallery")["playing"])
    frames = daemon.stream("gallery")["frames"]
    daemon.await_frames("life", 10)
    assert daemon.stream("gallery")["frames"] <= frames + 1


def test_a_gesture_outlasts_a_change_and_a_reload(daemon):
    with Fingers(daemon, "life") as fingers:
        fingers.touch(0, 0.1, 0.5)
        await_drawn(daemon, 0.1, 0.5)
        daemon.json("set", "life", "palette=ember")
        daemon.edit_config('"1h"', '"2h"')
        daemon.json("reload")
        fingers.touch(0, 0.9, 0.5)
        await_drawn(daemon, 0.5, 0.5)
        daemon.edit_config('name = "life"', 'name = "renamed"')
        daemon.json("reload")
        fingers.touch(0, 0.5, 0.5)
        daemon.await_frames("renamed")
        assert daemon.stream("renamed")["fingers"] == 0


@pytest.mark.parametrize(
    ("stop", "go"),
    [("pause life", "resume life"), ("set life hours=@", "set life hours=")],
    ids=["paused", "closed"],
)
def test_touches_on_a_stopped_stream_are_not_saved_up(daemon, stop, go):
    day = (np.datetime64("today").item().weekday() + 3) % 7
    hours = f"{['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'][day]} 10:00-11:00"
    daemon.json(*(word.replace("@", hours) for word in stop.split()))
    with Fingers(daemon, "life") as fingers:
        fingers.tap(0.1, 0.1)
        fingers.touch(1, 0.9, 0.9)
        await_fingers(daemon, 1)
        daemon.json(*go.split())
        await_drawn(daemon, 0.9, 0.9)
    assert not is_drawn(board(daemon).cells, 0.1, 0.1)


def start_playlist(idle, keys, *items):
    groups = ", ".join(f"{{ {item} }}" for item in items)
    idle.add_stream("show", f'scene = "playlist"; {SIZE} touch = true; {keys} items = ({groups});')
    return idle.start()


def shown_cells(daemon):
    return snapshot(daemon, "show")[0][..., 0] > 128


def test_a_playlist_waits_for_a_visitor(idle):
    start_playlist(idle, 'duration = 0.1; fade = 0; idle = "1h";', CANVAS, 'scene = "ripple";')
    idle.json("touch", "show", "0.5,0.5")
    eventually(lambda: idle.stream("show")["playing"])
    idle.await_frames("show")
    start = idle.stream("show")
    while (now := idle.stream("show"))["frames"] < start["frames"] + 30:
        assert now["showing"] == start["showing"]
    idle.json("next", "show")
    eventually(lambda: idle.stream("show")["showing"] != start["showing"])
    idle.json("set", "show", "idle=0.1")
    eventually(lambda: idle.stream("show")["showing"] == start["showing"])


def test_only_a_playlists_current_item_is_touched(idle):
    start_playlist(idle, 'duration = "1h"; fade = 0;', CANVAS, CANVAS)
    idle.json("touch", "show", "0.5,0.5")
    eventually(lambda: is_drawn(shown_cells(idle), 0.5, 0.5))
    idle.json("next", "show")
    eventually(lambda: not shown_cells(idle).any())


def test_a_touch_early_in_a_fade_keeps_the_item_that_was_leaving(idle):
    start_playlist(
        idle, "fade = 600;", f"{CANVAS} duration = 0.1;", 'scene = "still"; duration = "1h";'
    )
    idle.await_frames("show", 20)
    idle.json("touch", "show", "0.5,0.5")
    eventually(lambda: is_drawn(shown_cells(idle), 0.5, 0.5))


# libshimmer, by way of the Python module


def test_the_library_tells_failures_apart_and_follows_a_restart(idle, library):
    with pytest.raises(shimmer.NoDaemon):
        library.touch(0.5, 0.5)
    idle.start()
    library.touch(0.5, 0.5)
    await_fingers(idle, 1)
    idle.kill()
    with pytest.raises(shimmer.NoDaemon):
        library.touch(0.5, 0.5)
    idle.start()
    library.touch(0.5, 0.5)
    idle.restart()
    library.touch(7, -7)
    await_drawn(idle, 1, 0)
    library.lift()
    await_fingers(idle, 0)

    with pytest.raises(shimmer.NoSuchStream):
        shimmer.Input("lief").tap(0, 0)
    with pytest.raises(shimmer.Failed, match="touch = false"):
        shimmer.Input("gallery").wheel(0, 0, 1)
    with pytest.raises(shimmer.BadRequest, match="finite"):
        library.touch(math.nan, 0)
    with pytest.raises(shimmer.BadRequest, match="not valid"):
        shimmer.Input("life\0")
    library.touch(0.5, 0.5)
    await_fingers(idle, 1)
    library.close()
    await_fingers(idle, 0)
    with pytest.raises(shimmer.BadRequest, match="closed"):
        library.lift()


def test_a_wheel_alone_counts_as_playing(daemon, library):
    library.wheel(0.5, 0.5, 1)
    eventually(lambda: daemon.stream("life")["playing"])


def test_a_full_socket_neither_blocks_nor_loses_a_lift(daemon, library):
    library.touch(0.1, 0.1)
    await_fingers(daemon, 1)
    with daemon.suspended():
        with pytest.raises(shimmer.Timeout):
            any(library.touch(0.9, 0.9) for _ in range(10**6))
        library.lift()
    await_drawn(daemon, 0.9, 0.9)
    with Fingers(daemon, "life") as other:  # It would be second, if the first were still down.
        other.touch(0, 0.5, 0.1)
        await_drawn(daemon, 0.5, 0.1)
        assert daemon.stream("life")["fingers"] == 1


# TUIO


@pytest.fixture
def port(idle):
    """A bound UDP socket on loopback, whose port is free once it is closed."""
    if b"lacks liblo" in (idle.build / "bin/shimmerd").read_bytes():
        pytest.skip("shimmerd was built without liblo")
    with socket.socket(type=socket.SOCK_DGRAM) as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound


@pytest.fixture
def tracker(port):
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.connect(port.getsockname())
        yield sender


def start_with_tuio(idle, port, settings=""):
    idle.add_setting(f"tuio_port = {port.getsockname()[1]}; {settings}")
    port.close()
    return idle.start()


def test_tuio_cursors_are_fingers(idle, port, tracker):
    start_with_tuio(idle, port)
    tracker.send(tuio_frame(10, {4: (0.25, 0.75)}))
    await_drawn(idle, 0.25, 0.75)
    tracker.send(tuio_frame(12, {}))
    await_fingers(idle, 0)
    whole = tuio_frame(13, {6: (0.9, 0.1)})
    for ignored in (
        tuio_frame(11, {4: (0.9, 0.1)}),
        whole[:-4],
        whole.replace(b"2Dcur", b"2Dobj"),
        tuio_frame(13, {6: (math.nan, 0.1)}),
        bundle(osc("set", 8, 0.9, 0.1)),
        b"",
    ):
        tracker.send(ignored)
    tracker.send(osc("alive", 9))
    tracker.send(osc("set", 9, 0.5, 0.5, 0.0, 0.0, 0.0))
    await_drawn(idle, 0.5, 0.5)
    assert not is_drawn(board(idle).cells, 0.9, 0.1)
    await_fingers(idle, 0)  # The tracker has gone silent.


def test_tuio_listens_on_loopback_and_touches_the_named_stream(idle, port, tracker):
    number = port.getsockname()[1]
    start_with_tuio(idle, port, 'tuio_stream = "gallery";')
    assert f" 0100007F:{number:04X} 00000000:0000" in Path("/proc/net/udp").read_text()
    tracker.send(tuio_frame(1, {1: (0.5, 0.5)}))
    eventually(lambda: "TUIO is being ignored" in idle.log.read_text())
    idle.json("set", "gallery", "touch=true")
    tracker.send(tuio_frame(2, {1: (0.5, 0.5)}))
    eventually(lambda: idle.stream("gallery")["playing"])
    idle.edit_config('tuio_stream = "gallery"', 'tuio_stream = "life"')
    assert_refused(idle.run("shimmerctl", "reload"), 1, "tuio_stream", "restart")


def test_a_taken_port_is_reported_and_tried_again(idle, port):
    idle.add_setting(f"tuio_port = {port.getsockname()[1]};")
    assert "cannot listen on UDP port" in idle.start().json("status")["problem"]
    port.close()
    eventually(lambda: "problem" not in idle.json("status"))


def test_systemd_may_pass_the_tuio_socket(idle, port, tracker, spawn):
    with socket.socket(socket.AF_UNIX) as control:
        control.bind(str(idle.socket))
        control.listen()
        activate = 'LISTEN_PID=$$ LISTEN_FDS=2 exec "$@" 3<&0 4<&1 </dev/null >/dev/null'
        idle.process = spawn(
            "sh", "-c", activate, "sh", *idle.command(), stdin=port, stdout=control
        )
        tracker.send(tuio_frame(1, {1: (0.5, 0.5)}))
        await_drawn(idle, 0.5, 0.5)
        idle.stop()


@pytest.mark.parametrize(
    ("setting", "cure"),
    [
        ('tuio_stream = "lief";', "life"),
        ('tuio_address = "localhost";', "127.0.0.1"),
        ("tuio_port = 0;", "1 to 65535"),
    ],
)
def test_mistakes_in_the_tuio_keys(idle, setting, cure):
    idle.add_setting(setting)
    assert_refused(idle.run(*idle.command(), "--check"), 1, f":1: {setting.split()[0]}", cure)
