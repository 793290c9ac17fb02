"""The socket's limits, and clients that misbehave."""

import contextlib
import os
import socket
from pathlib import Path

import pytest
from checks import assert_refused
from rig import eventually


@pytest.fixture
def connect(daemon):
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(daemon.connect())


def refusal(client):
    return client.receive()["parameters"]["message"]


def descriptors(daemon):
    return len(list(Path(f"/proc/{daemon.process.pid}/fd").iterdir()))


@pytest.mark.parametrize(
    ("value", "part"),
    [("[" * 15 + "]" * 15, "16 deep"), ("[" + "0," * 5000 + "0]", "4096")],
    ids=["deep", "wide"],
)
def test_an_elaborate_message_is_refused(connect, value, part):
    client = connect()
    client.socket.sendall(b'{"method": "x", "parameters": {"a": %s}}\0' % value.encode())
    assert part in refusal(client)
    assert "pattern" in client.call("LifeRun", pattern='\\"' + value)["parameters"]["message"]


def test_a_user_has_so_many_connections(daemon, connect):
    clients = [connect() for _ in range(256)]
    assert "256 connections" in refusal(connect())
    assert "error" not in clients[0].call("Status")
    clients[1].socket.close()
    eventually(lambda: daemon.run("shimmerctl", "status").returncode == 0)


def test_a_user_has_so_many_jobs(daemon, connect):
    for _ in range(128):
        client = connect()
        client.send("LifeRun", {"board": "8x8", "generations": 10**15}, more=True)
        client.receive()
    assert_refused(daemon.run("shimmerctl", "pi"), 1, "128 jobs")


def test_a_user_s_jobs_have_so_much_memory(idle):
    idle.config.write_text("user_memory_mib = 6;\n" + idle.config.read_text())
    done = idle.start().run("shimmerctl", "life", "run", "--board", "8192x8192")
    assert_refused(done, 1, "16 MiB", "user_memory_mib is 6")


def test_a_user_s_messages_have_so_much_memory(daemon, connect):
    for _ in range(11):
        connect().socket.sendall(b" " * (23 << 20))
    last = connect()
    with contextlib.suppress(OSError):
        last.socket.sendall(b" " * (23 << 20))
    assert "256 MiB" in refusal(last)
    daemon.json("status")


def test_half_a_message_is_given_up_and_an_idle_client_is_not(connect):
    idle, halting = connect(), connect()
    halting.socket.sendall(b'{"method": ')
    assert "within 10 s" in refusal(halting)
    assert halting.receive() is None
    assert "error" not in idle.call("Status")


def test_a_client_that_does_not_read_holds_one_result(daemon, connect):
    client = connect()
    for _ in range(20):
        client.send("Snapshot", {"stream": "ripple"})
    daemon.await_frames("ripple", 10)
    assert client.socket.recv(1 << 16, socket.MSG_PEEK).count(b"\0") == 1
    assert all("data" in client.receive()["parameters"] for _ in range(20))


def test_stray_descriptors_are_closed(daemon, connect):
    client = connect()
    client.call("Status")
    before = descriptors(daemon)
    with open(os.devnull) as stray:
        call = b'{"method": "io.shimmer.Daemon.Jobs"}\0'
        socket.send_fds(client.socket, [call], [stray.fileno()] * 100)
    assert client.receive() == {"parameters": {"jobs": []}}
    assert descriptors(daemon) <= before
