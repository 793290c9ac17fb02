"""The touch socket of shimmer-web, from a client that is not a browser."""

import contextlib
import socket
import struct

import pytest
from canvas import Canvas
from checks import assert_refused
from rig import PATIENCE, eventually
from web import Web

TEXT, CLOSE, PING, PONG, FINAL = 1, 8, 9, 10, 0x80
SOCKETS_MAX = 32


def frame(payload, first=FINAL | TEXT):
    mask = b"\x37\xfa\x21\x3d"
    masked = bytes(byte ^ mask[i % 4] for i, byte in enumerate(payload.encode()))
    return bytes([first, 0x80 | len(payload)]) + mask + masked


def closing(status):
    return struct.pack(">BBH", FINAL | CLOSE, 2, status)


class Client(contextlib.ExitStack):
    def __init__(self, web, **headers):
        super().__init__()
        self.socket = self.enter_context(
            socket.create_connection(("127.0.0.1", web.port), PATIENCE)
        )
        self.replies = self.enter_context(self.socket.makefile("rb"))
        headers = {
            "Host": f"127.0.0.1:{web.port}",
            "Upgrade": "websocket",
            "Connection": "Upgrade",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
        } | headers
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.socket.sendall(f"GET /touch/life HTTP/1.1\r\n{lines}\r\n".encode())
        self.head = b"".join(iter(self.replies.readline, b"\r\n")).decode()
        self.status = int(self.head.split()[1])

    def send(self, *messages):
        self.socket.sendall(b"".join(map(frame, messages)))


def status_for(web, **headers):
    with Client(web, **headers) as client:
        return client.status


@pytest.fixture(autouse=True)
def _built(idle):
    if not (idle.build / "bin/shimmer-web").exists():
        pytest.skip("this build has no shimmer-web")


@pytest.fixture
def canvas(daemon):
    return Canvas(daemon)


@pytest.fixture
def web(idle):
    with Web(idle, "--touch", "--origin", "https://kiosk.example") as web:
        yield web


def test_touch_is_off_unless_asked_for(daemon):
    with Web(daemon) as web:
        assert status_for(web) == 403
        assert b"--touch" in web.get("/touch/life")[1]
        assert b"WebSocket" not in web.get("/view/life")[1]


def test_the_handshake_and_pings_follow_the_standard(web):
    assert web.get("/touch/life")[0] == 400
    with Client(web) as client:
        assert "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n" in client.head
        client.socket.sendall(frame("Hello", FINAL | PING) + frame("", FINAL | CLOSE))
        assert client.replies.read() == bytes([FINAL | PONG, 5]) + b"Hello" + closing(1000)


def test_only_the_servers_own_pages_may_touch(web):
    for host in "127.0.0.1:80", "[::1]:8080", "localhost", socket.gethostname():
        assert status_for(web, Host=host, Origin=f"http://{host}") == 101
    assert status_for(web, Origin="https://kiosk.example") == 101
    for origin in "http://other.example", "null", "http://127.0.0.1:1", "http://kiosk.example", "":
        assert status_for(web, Origin=origin) == 403
    for host in "other.example", "127.0.0.1.other.example", "localhost.other.example:80":
        assert status_for(web, Host=host, Origin=f"http://{host}") == 403
    assert "--origin" in web.process.stderr.readline()


@pytest.mark.parametrize("origin", ["kiosk.example", "https://kiosk.example/"])
def test_an_origin_that_no_browser_sends_is_refused(idle, origin):
    assert_refused(idle.run("shimmer-web", "--touch", "--origin", origin), 2, "--origin", "slash")


def test_a_message_may_come_in_fragments_and_single_bytes(web, canvas):
    with Client(web) as client:
        for byte in frame("touch 7 0.2", TEXT) + frame("", FINAL | PONG) + frame("53 0.505", FINAL):
            client.socket.send(bytes([byte]))
        canvas.await_mark(40, 45)


@pytest.mark.parametrize(
    ("data", "reply"),
    [
        (b"\x81\xff", closing(1009)),
        (frame("x" * 100, TEXT) + frame("x" * 100, FINAL), closing(1009)),
        (b"\x81\x04", closing(1002)),
        (frame("hold", FINAL | 2), closing(1002)),
        (frame("touch 1 nan 0.5"), b""),
        (frame('{"method": "io.shimmer.Daemon.Quit"}'), b""),
    ],
    ids=["long", "long in parts", "unmasked", "binary", "not a number", "not a touch"],
)
def test_a_bad_message_ends_the_socket_and_lifts_its_fingers(web, canvas, data, reply):
    with Client(web) as client:
        client.send("touch 1 0.253 0.505")
        canvas.await_mark(40, 45)
        client.socket.sendall(data)
        assert client.replies.read() == reply
        canvas.await_all_lifted()


def test_the_fingers_of_a_silent_page_are_lifted(web, canvas):
    with Client(web) as client:
        client.send("touch 1 0.253 0.505")
        canvas.await_mark(40, 45)
        canvas.await_all_lifted()
        client.send("touch 1 0.503 0.505")
        canvas.await_mark(80, 45)


def test_sockets_are_limited_and_their_places_come_back(web, canvas):
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(Client(web)) for _ in range(SOCKETS_MAX + 1)]
        assert [client.status for client in clients] == [101] * SOCKETS_MAX + [503]
        assert web.get("/healthz")[0] == 200
        clients[0].close()
        eventually(lambda: status_for(web) == 101)


def test_the_server_ends_cleanly_in_the_middle_of_a_gesture(daemon, canvas):
    with contextlib.ExitStack() as stack:
        with Web(daemon, "--touch") as web:
            stack.enter_context(Client(web)).send("touch 1 0.253 0.505")
            canvas.await_mark(40, 45)
        canvas.await_all_lifted()
