"""A GPU that faults, hangs or comes late, and what systemd is told."""

import socket
import struct

import pytest
from rig import PATIENCE, eventually


@pytest.fixture
def auto(idle):
    idle.make_faulty()
    idle.keep_state()
    idle.backend = "auto"
    return idle


@pytest.fixture
def systemd(idle):
    """The socket on which systemd would listen."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(str(idle.folder / "notify"))
        listener.settimeout(PATIENCE)
        idle.env |= {"NOTIFY_SOCKET": str(idle.folder / "notify"), "WATCHDOG_USEC": "3000000"}
        yield listener


def fault(daemon):
    (daemon.folder / "fault").touch()
    assert daemon.process.wait(PATIENCE) == 1
    assert "illegal memory access" in daemon.log.read_text()


def backend(daemon):
    done = daemon.run("shimmerctl", "status")
    return done.returncode == 0 and done.stdout.split(" on ")[1].split()[0]


def test_faults_end_in_a_restart_and_then_on_the_cpu(auto):
    for _ in range(3):
        assert backend(auto.start()) == "cuda"
        fault(auto)
        assert auto.ring("ripple").exists()
    status = auto.start().json("status")
    assert status["backend"] == "cpu"
    assert "failed 3 times" in status["fallback"]
    assert "illegal memory access" in status["fallback"]
    auto.await_frames("ripple")

    record = auto.state / f"{auto.instance}.faults"
    times = struct.unpack_from("3q", record.read_bytes())
    record.write_bytes(struct.pack("3q200x", *(time - 3601 for time in times)))
    eventually(lambda: backend(auto) == "cuda")


def test_a_hung_gpu_ends_the_daemon(auto):
    auto.start()
    (auto.folder / "hang").touch()
    assert auto.process.wait(PATIENCE) == 1
    assert "the GPU hung in stream" in auto.log.read_text()
    (auto.folder / "hang").unlink()
    auto.start()


def test_a_late_gpu_is_taken_up_and_life_carries_on(auto):
    (auto.folder / "absent").touch()
    assert backend(auto.start()) == "cpu"
    auto.await_frames("life", 30)
    generation = auto.stream("life")["step"]
    (auto.folder / "absent").unlink()
    eventually(lambda: backend(auto) == "cuda")
    assert auto.process.poll() is None
    assert auto.stream("life")["step"] >= generation


def test_a_real_driver_that_comes_late_is_taken_up(idle):
    if idle.backend != "cuda":
        pytest.skip("this needs a GPU")
    useless = idle.folder / "libcuda.so.1"
    useless.symlink_to(idle.build / "lib/libshimmer.so.1")
    idle.env["LD_LIBRARY_PATH"] = f"{idle.folder}:{idle.env.get('LD_LIBRARY_PATH', '/lib')}"
    idle.backend = "auto"
    assert backend(idle.start()) == "cpu"
    useless.unlink()
    eventually(lambda: backend(idle) == "cuda")


def test_the_watchdog_is_fed_only_while_every_stream_moves(idle, systemd):
    idle.make_faulty()
    idle.start()
    assert systemd.recv(1024).startswith(b"READY=1\nSTATUS=3 streams on ")
    assert systemd.recv(1024) == b"WATCHDOG=1"

    (idle.folder / "hang").touch()
    systemd.settimeout(2)
    with pytest.raises(TimeoutError):
        eventually(lambda: not systemd.recv(1024))
    (idle.folder / "hang").unlink()
    systemd.settimeout(PATIENCE)
    eventually(lambda: systemd.recv(1024) == b"WATCHDOG=1")

    idle.config.write_text("nonsense")
    idle.run("shimmerctl", "reload")
    eventually(lambda: b"the last reload was refused" in systemd.recv(1024))
    systemd.close()
