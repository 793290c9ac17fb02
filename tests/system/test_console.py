"""shimmer-console over HTTP: its guards, and what it passes on."""

import base64
import contextlib
import http.server
import io
import re
import select
import socket
import ssl
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from checks import assert_refused
from console import PASSWORD, Console, password_options
from PIL import Image
from rig import PATIENCE, ROOT, eventually, file_parameter
from web import Web

MIB = 1 << 20
PAUSE = "/api/call/Pause", {"stream": "life"}
PRIVATE_PATHS = ["/api/state", "/api/peers", "/api/palettes", "/api/snapshot/life.jpg"]


@pytest.fixture
def console(daemon):
    with Console(daemon) as console:
        yield console


@pytest.fixture
def locked(daemon):
    with Console(daemon, *password_options(daemon)) as console:
        yield console


@pytest.fixture
def run(idle):
    if not (idle.build / "bin/shimmer-console").exists():
        pytest.skip("this build has no shimmer-console")
    return lambda *options, **more: idle.run("shimmer-console", "--listen", "0", *options, **more)


def is_paused(daemon):
    return daemon.stream("life")["state"] == "paused"


@pytest.mark.parametrize(
    "options",
    [("--listen", "0.0.0.0:0"), ("--listen", "[::]:0"), ("--origin", "https://kiosk.example.org")],
)
def test_other_machines_are_let_in_only_with_a_password(run, options):
    assert_refused(run(*options), 2, "--set-password")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "at least 8"),
        (b"\nsecond line of eight\n", "at least 8"),
        ("éééé".encode(), "at least 8"),
        (PASSWORD.encode("utf-16"), "UTF-8"),
        (PASSWORD.encode("latin-1"), "UTF-8"),
        (b"x" * 257, "at most 256"),
        (b"$argon2id$v=19$m=65536,t=2", "damaged"),
    ],
)
def test_a_bad_password_file_stops_it(idle, run, content, reason):
    (idle.folder / "password").write_bytes(content)
    assert_refused(run("--password-file", "password"), 1, reason, "--set-password")


def test_set_password_stores_only_a_hash(idle, run):
    path = idle.folder / "password"
    assert run("--set-password", path, input=f"\ufeff{PASSWORD}\r\n").returncode == 0
    assert_refused(run("--set-password", path, input="short\n"), 1, "at least 8")
    assert re.fullmatch(r"\$argon2id\$\S+\n", path.read_text())
    assert not path.stat().st_mode & stat.S_IRWXO
    with Console(idle, "--password-file", path) as console:
        assert console.sign_in(path.read_text().strip()).status == 401
        assert console.sign_in().status == 200


def test_nothing_but_the_page_is_given_before_signing_in(daemon, locked):
    assert locked.ask("/").status == 200
    for cookie in (
        None,
        f"shimmer-console-{locked.port}=",
        f"shimmer-console-{locked.port}={'0' * 64}",
    ):
        locked.cookie = cookie
        assert {locked.ask(path).status for path in PRIVATE_PATHS} == {401}
        assert locked.ask(*PAUSE).status == 401
    assert not is_paused(daemon)

    attributes = locked.sign_in().headers["Set-Cookie"].split("; ")[1:]
    assert attributes == ["Path=/", "HttpOnly", "SameSite=Strict"]
    assert {locked.ask(path).status for path in PRIVATE_PATHS} == {200}
    assert locked.ask(*PAUSE).status == 200
    assert is_paused(daemon)
    assert locked.ask("/api/sign-out", {}).status == 200
    assert locked.ask("/api/state").status == 401


def test_guessing_is_slowed_for_that_address_alone(locked):
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(locked.sign_in, [f"guess {n}" for n in range(12)]))
    refused = [reply for reply in replies if reply.status == 429]
    assert {reply.status for reply in replies} == {401, 429}
    assert all(int(reply.headers["Retry-After"]) >= 1 for reply in refused)
    assert locked.journal() == ["127.0.0.1: wrong password"] * (12 - len(refused))
    assert locked.sign_in(source="127.0.0.2").status == 200
    eventually(lambda: locked.sign_in().status == 200)


def test_other_sites_are_refused(daemon, console):
    own = f"127.0.0.1:{console.port}"
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": f"https://{own}"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost.other.example"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert console.ask(*PAUSE, headers).status == 403, headers
        assert console.ask("/api/snapshot/life.jpg", None, headers).status == 403, headers
    assert console.ask(*PAUSE, {"Content-Type": "text/plain"}).status == 415
    assert console.ask(*PAUSE, method="OPTIONS").status == 405
    assert console.ask(*PAUSE, method="GET").status == 404
    assert not is_paused(daemon)
    assert console.ask("/", None, {"Sec-Fetch-Site": "cross-site"}).status == 200
    headers = {"Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"}
    assert console.ask(*PAUSE, headers).status == 200


def test_a_proxys_origin_can_be_named(idle):
    origin = "https://kiosk.example.org"
    with Console(idle, *password_options(idle), "--origin", origin) as console:
        reply = console.sign_in(headers={"Host": "kiosk.example.org", "Origin": origin})
        assert reply.headers["Set-Cookie"].endswith("; Secure")
        assert console.sign_in(headers={"Origin": f"{origin}.other.example"}).status == 403


def test_the_page_is_whole_and_runs_nothing_from_elsewhere(idle):
    with Console(idle) as console:
        for path in (ROOT / "clients/console/page").iterdir():
            reply = console.ask(f"/{path.name}")
            assert reply.body == path.read_bytes()
            policy = reply.headers["Content-Security-Policy"]
            assert set(re.findall(r" (\S+?)(?:;|$)", policy)) == {"'none'", "'self'", "'script'"}
            assert "frame-ancestors 'none'" in policy
            assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert console.ask("/../main.c").status == 404


def announce(console, path, size):
    """Sends the headers of an upload, but none of its body."""
    return console.start(path, None, {"Content-Length": str(size)}, "POST")


def test_uploads_are_bounded_before_they_are_read(locked):
    assert announce(locked, "/api/call/Set", MIB).getresponse().status == 401
    assert announce(locked, "/api/sign-in", MIB).getresponse().status == 413
    locked.sign_in()
    assert announce(locked, "/api/call/Set", 24 * MIB + 1).getresponse().status == 413
    chunked = locked.start("/api/call/Set", None, {"Transfer-Encoding": "chunked"}, "POST")
    assert chunked.getresponse().status == 411

    waiting = [announce(locked, "/api/call/Set", 24 * MIB) for _ in range(3)]
    assert select.select([connection.sock for connection in waiting], [], [], PATIENCE)[0]
    padded = "/api/call/Pause", b'{"stream": "life"}' + b" " * 5000
    assert locked.ask(*padded).status == 503
    assert locked.ask(*PAUSE).status == 200
    for connection in waiting:
        connection.close()
    eventually(lambda: locked.ask(*padded).status == 200)


@pytest.mark.parametrize(
    "body",
    [b"", b"[]", b"{", b'{"a":"\xff"}', b"{}\0{}", b"[" * 99, b'{"a":[0' + b",0" * 5000 + b"]}"],
    ids=range(7),
)
def test_a_body_must_be_a_small_json_object(idle, body):
    with Console(idle) as console:
        assert console.ask("/api/call/Pause", body).status == 400


def test_tls_is_served_from_the_given_certificate(idle, run):
    for name in "ab":
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=kiosk"
            f" -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.crt"
        )
        made = idle.run(*command.split())
        assert made.returncode == 0, made.stderr
    assert_refused(run("--tls-cert", "a.crt", "--tls-key", "b.key"), 1, "belong together")
    assert_refused(run("--tls-cert", "absent.crt"), 1, "absent.crt")
    assert_refused(run("--tls-key", "a.key"), 2, "--tls-cert")

    files = "--tls-cert", idle.folder / "a.crt", "--tls-key", idle.folder / "a.key"
    trust = ssl.create_default_context(cafile=files[1])
    with Console(idle, *files, *password_options(idle), tls=trust) as console:
        assert console.url == f"https://127.0.0.1:{console.port}/"
        assert console.sign_in().headers["Set-Cookie"].endswith("; Secure")
        for scheme, status in ("https", 200), ("http", 403):
            headers = {"Origin": f"{scheme}://127.0.0.1:{console.port}"}
            assert console.ask("/api/state", None, headers).status == status


def test_each_change_is_one_line_of_the_journal(console):
    pattern = file_parameter(b"x = 3, y = 1\n3o!\n")
    assert (
        console.call("Set", stream="life", values={"speed": 0.1, "pattern": pattern}).status == 200
    )
    assert console.call("Set", stream="life", values={"caption": "a\nb" + "é" * 300}).status == 200
    refused = console.call("Set", stream="life", values={"speed": -1})
    assert (refused.status, refused.json["field"]) == (400, "speed")
    assert console.call("Describe").status == 200
    assert console.call("Pi", radius=10).json["count"] == "317"
    assert console.call("Pi", radius=10, show="gallery").status == 200
    assert console.call("Record", stream="life").status == 404
    assert [line.removeprefix("127.0.0.1: ") for line in console.journal()] == [
        'Set {"stream": "life", "values": {"speed": 0.1, "pattern": "<file: 17 bytes>"}}',
        f'Set {{"stream": "life", "values": {{"caption": "a\\nb{"é" * 38}... <603 bytes>"}}}}',
        'Pi {"radius": 10, "show": "gallery"}',
    ]


def test_the_state_says_when_the_daemon_is_away(idle):
    with Console(idle) as console:
        assert "start shimmerd" in console.ask("/api/state").json["away"]
        assert console.ask(*PAUSE).status == 503
        idle.start().json("set", "life", "speed=7")
        state = console.ask("/api/state").json
        assert "away" not in state
        assert state["streams"][1]["values"]["speed"] == 7
        assert console.ask("/api/snapshot/absent.jpg").status == 404


def test_a_fractal_comes_as_a_jpeg_and_a_location(console):
    view = {"center": "-0.75,0.1", "span": "0.01", "rotate": 30}
    reply = console.call("Fractal", size="48x27", **view).json
    assert Image.open(io.BytesIO(base64.b64decode(reply["jpeg"]))).size == (48, 27)
    again = console.call("Fractal", location=reply["location"]).json
    assert again["request"] == reply["request"]


def test_hanging_up_cancels_a_job_unless_it_is_for_a_screen(daemon):
    with Console(daemon) as console:
        shown = console.start("/api/call/Pi", {"radius": "1e18", "show": "gallery"})
        job = eventually(lambda: daemon.json("jobs")["jobs"])[0]["id"]
        shown.close()
        private = console.start("/api/call/Pi", {"radius": "1e18"})
        eventually(lambda: len(daemon.job_states()) == 2)
        private.close()
        eventually(lambda: [each["id"] for each in daemon.json("jobs")["jobs"]] == [job])
    eventually(lambda: not daemon.job_states())


class OddPeer(http.server.BaseHTTPRequestHandler):
    """Misbehaves as the first part of the path says."""

    def do_GET(self):
        kind = self.path.split("/")[1]
        self.server.kinds.append(kind)
        self.send_response(302 if kind == "redirect" else 200)
        self.send_header("Location", "/elsewhere/")
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(b"<html>")
            while kind == "endless":
                self.wfile.write(b" " * 65536)

    def log_message(self, *_):
        pass


@pytest.fixture
def odd_peer():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), OddPeer) as server:
        server.kinds = []
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield server
        server.shutdown()


def test_peers_are_fetched_within_bounds_and_only_from_the_list(daemon, odd_peer):
    odd = f"127.0.0.1:{odd_peer.server_port}"
    daemon.env["http_proxy"] = f"http://{odd}"
    with Web(daemon) as web, socket.socket() as closed, socket.socket() as silent:
        closed.bind(("127.0.0.1", 0))
        silent.bind(("127.0.0.1", 0))
        silent.listen()
        lines = [
            "\ufeff# The ground floor",
            f"  {web.url}\tCafé <b>",
            "",
            *(f"127.0.0.1:{each.getsockname()[1]}" for each in (closed, silent)),
            *(f"{odd}/{kind}/  # {kind}" for kind in ("html", "endless", "redirect")),
        ]
        (daemon.folder / "peers").write_text("\r\n".join(lines))
        with Console(daemon, "--peers", daemon.folder / "peers") as console:
            good, *bad = console.ask("/api/peers").json["peers"]
            pictures = [
                console.ask(f"/api/snapshot/life.jpg?peer={n}") for n in (0, 3, 4, 6, -1, odd)
            ]
    assert (good["name"], good["url"]) == ("Café <b>", f"{web.url}/")
    assert [stream["name"] for stream in good["health"]["streams"]] == ["ripple", "life", "gallery"]
    reasons = ["takes no connection", "not answered", "not shimmer-web", "too long", "status 302"]
    for peer, reason in zip(bad, reasons, strict=True):
        assert peer.keys() == {"url", "away"}
        assert reason in peer["away"]
    assert [picture.status for picture in pictures] == [200, 502, 502, 404, 404, 404]
    assert Image.open(io.BytesIO(pictures[0].body)).size == (64, 48)
    assert set(odd_peer.kinds) == {"html", "endless", "redirect"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("# kiosks\nftp://localhost/\n", "line 2"),
        ("localhost:80800", "is no address"),
        ("localhost:8080,Shop", "a space before any name"),
        ("http://user@localhost/", "is no address"),
        ("localhost\n" * 65, "at most 64"),
    ],
    ids=range(5),
)
def test_a_mistake_in_the_list_of_peers_is_named(idle, run, text, reason):
    (idle.folder / "peers").write_text(text)
    assert_refused(run("--peers", "peers"), 1, "peers: line", reason)


def test_what_is_exported_can_be_imported(idle):
    idle.keep_state()
    with Console(idle.start()) as console:
        idle.json("set", "life", "caption=Grüße")
        settings = console.call("Export").body
        idle.json("remove", "life")
        assert console.call("Import", settings=file_parameter(settings)).status == 200
    assert idle.json("get", "life")["values"]["caption"] == "Grüße"
