import io
import json
import os
import re
import signal
import subprocess
from urllib.parse import quote

import numpy as np
import pytest
from checks import assert_refused, snapshot
from PIL import Image
from rig import eventually
from web import Web, next_part


def shows(jpeg, pixels):
    picture = np.asarray(Image.open(io.BytesIO(jpeg)), int)
    expected = pixels[..., 2::-1]
    return picture.shape == expected.shape and np.abs(picture - expected).mean() < 3


def test_a_snapshot_is_the_newest_frame_and_is_encoded_once(daemon, web):
    for palette in ("ember", "ocean"):
        daemon.json("set", "gallery", "fps=5", f"palette={palette}")  # too slow to fade
        pixels = snapshot(daemon, "gallery")[0]
        eventually(lambda pixels=pixels: shows(web.get("/snapshot/gallery.jpg")[1], pixels))
    for _ in range(5):
        assert shows(web.get("/snapshot/gallery.jpg")[1], pixels)
    assert web.metric("web_frames_encoded_total") == 2


@pytest.mark.parametrize("frame", [(1280, 720), (300, 1200), (160, 90)])
def test_a_snapshot_can_be_shrunk(daemon, web, frame):
    daemon.json("set", "gallery", "fps=5", f"width={frame[0]}", f"height={frame[1]}")
    whole = Image.fromarray(snapshot(daemon, "gallery")[0][..., :3].copy())
    for size, side in ("small", 480), ("medium", 960), ("other", max(frame)):
        expected = whole.copy()
        expected.thumbnail((side, side))
        path, pixels = f"/snapshot/gallery.jpg?size={size}", np.asarray(expected)
        eventually(lambda path=path, pixels=pixels: shows(web.get(path)[1], pixels))


def test_a_snapshot_is_sent_again_only_if_it_has_changed(daemon, web):
    """One connection carries every request, so a stray body after a 304 would be noticed."""
    connection = web.connect()

    def ask(tag):
        connection.request("GET", "/snapshot/gallery.jpg", headers={"If-None-Match": tag})
        with connection.getresponse() as response:
            response.read()
            return response.status, response.headers["ETag"], response.headers["X-Frame"]

    status, tag, frame = ask('"other"')
    assert status == 200
    assert ask(tag) == ask(f'"other", W/{tag}') == (304, tag, frame)
    assert web.metric("web_frames_sent_total") == 1
    daemon.restart()
    eventually(lambda: ask(tag)[::2] == (200, frame))
    connection.close()


@pytest.mark.parametrize("fps", ["1", "30"])
def test_a_segment_of_mjpeg_ends_and_repeats_no_frame(daemon, web, fps):
    def tags(stream, after=""):
        status, body = paced.get(f"/stream/{stream}.mjpg?after={quote(after)}")
        assert status == 200
        return re.findall(rb"\r\nETag: (.*)\r\n\r\n", body)

    with Web(daemon, "--fps", fps) as paced:
        (still,) = tags("gallery")
        assert tags("gallery", still) == []
        assert tags("gallery", "x" * 500) == [still]
        seen = tags("ripple")
        seen += eventually(lambda: tags("ripple", seen[-1]))
        assert len(set(seen)) == len(seen)
    with web.request("/stream/gallery.mjpg") as endless:
        assert b"ETag" not in endless.read(100)


def test_a_view_of_an_unknown_stream_is_not_found(idle, web):
    assert web.get("/view/lfie")[0] == 200  # Without a daemon, the name may be right.
    idle.start()
    page = web.get("/view/life")[1]
    assert (web.get("/view/life/"), web.get("/view/lfie")) == ((200, page), (404, page))


def test_watchers_share_each_frame_and_none_is_encoded_for_nobody(daemon, web):
    watchers = [web.request("/stream/ripple.mjpg") for _ in range(8)]
    for _ in range(20):
        for watcher in watchers:
            next_part(watcher)
    assert web.metric("web_watchers") == 8
    assert web.metric("web_frames_encoded_total") < web.metric("web_frames_sent_total") / 3
    for watcher in watchers:
        watcher.close()
    eventually(lambda: web.metric("web_watchers") == 0)
    encoded = web.metric("web_frames_encoded_total")
    daemon.await_frames("ripple", 20)
    assert web.metric("web_frames_encoded_total") == encoded


def test_a_slow_client_skips_frames_and_holds_nobody_up(daemon, web):
    daemon.json("set", "life", "width=640", "height=480")
    with web.request("/stream/life.mjpg") as slow, web.request("/stream/life.mjpg") as quick:
        latest = [next_part(quick)[0] for _ in range(60)][-1]
        assert any(next_part(slow)[0] >= latest for _ in range(20))


def test_mjpeg_holds_through_a_restart_and_follows_a_resize(daemon, web):
    with web.request("/stream/gallery.mjpg") as watcher:
        held = next_part(watcher)[1]
        daemon.stop()
        assert next_part(watcher)[1] == held
        daemon.start().json("set", "gallery", "width=64")
        pixels = snapshot(daemon, "gallery")[0]
        eventually(lambda: shows(next_part(watcher)[1], pixels))


def test_health_follows_the_daemon(idle, web):
    status, text = web.get("/healthz")
    assert (status, b"no daemon" in text, web.metric("up")) == (503, True, 0)
    assert web.get("/snapshot/life.jpg")[0] == 503
    idle.start().json("pause", "life")
    assert web.get("/healthz") == (200, b"ok\n")
    streams = json.loads(web.get("/streams.json")[1])["streams"]
    assert [(each["showing"], each["state"]) for each in streams][1] == ("life", "paused")
    assert web.metric('stream_frames_total{stream="life"}') == idle.stream("life")["frames"]

    idle.process.send_signal(signal.SIGSTOP)
    try:
        eventually(lambda: web.get("/healthz")[0] == 503)
        eventually(lambda: web.metric('stream_up{stream="ripple"}') == 0)
    finally:
        idle.process.send_signal(signal.SIGCONT)
    eventually(lambda: web.get("/healthz")[0] == 200)


@pytest.mark.skipif(not os.path.exists("/proc/locks"), reason="this needs /proc/locks")
def test_a_stalled_daemon_is_told_from_a_dead_one(idle, web, spawn):
    def viewer_says():
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        return spawn("shimmer-cat", "life", **pipes).stderr.readline()

    idle.start().process.send_signal(signal.SIGSTOP)
    try:
        eventually(lambda: web.get("/streams.json")[1].count(b'"stalled"') == 3)
        for text in (web.get("/healthz")[1], web.get("/snapshot/life.jpg")[1], viewer_says()):
            assert b"has stalled; if it was suspended" in text
    finally:
        idle.kill()
    for text in (web.get("/healthz")[1], viewer_says()):
        assert b"no daemon is running" in text
    idle.start()  # which clears away what the killed daemon left


@pytest.mark.parametrize("stream", ["ripple", "gallery"])
def test_health_is_bad_while_a_ring_is_missing(daemon, web, stream):
    """The daemon is suspended for a moment, so that it cannot put the ring back too soon."""
    assert web.get("/healthz")[0] == 200
    with web.request(f"/stream/{stream}.mjpg") as watcher:
        next_part(watcher)
        daemon.process.send_signal(signal.SIGSTOP)
        try:
            daemon.ring(stream).unlink()
            status, text = web.get("/healthz")
            assert (status, web.metric("up")) == (503, 0)
            assert b"1 of the 3 streams are missing" in text or b"stalled" in text
            assert web.get(f"/snapshot/{stream}.jpg")[0] == 503
        finally:
            daemon.process.send_signal(signal.SIGCONT)
        daemon.json("set", stream, "width=64")
        eventually(lambda: web.get("/healthz")[0] == 200)
        eventually(lambda: Image.open(io.BytesIO(next_part(watcher)[1])).width == 64)


def test_a_stream_that_a_reload_drops_is_not_missing(daemon, web):
    assert web.get("/healthz")[0] == 200
    daemon.config.write_text('streams = ({ name = "ripple"; scene = "ripple"; width = 16; });')
    daemon.json("reload")
    eventually(lambda: web.get("/healthz")[0] == 200)
    assert web.get("/snapshot/gallery.jpg")[0] == 404


def test_it_only_shows(daemon, web):
    assert web.get("/", "POST")[0] == 405
    assert web.get("/snapshot/life.jpg", "HEAD") == (200, b"")
    for path in ("/snapshot/attic.jpg", "/view/%3Cb%3E", "/stream/../life.mjpg", "/etc/passwd"):
        status, text = web.get(path)
        assert (status, b"<b>" in text) == (404, False)
    for page in ("/", "/view/life"):
        assert b"://" not in web.get(page)[1]


def test_a_port_in_use_is_explained(idle, web):
    assert_refused(idle.run("shimmer-web", "--listen", str(web.port)), 1, "in use", "--listen")
    assert_refused(idle.run("shimmer-web", "--listen", "127.0.0.1:http"), 2, "port")
