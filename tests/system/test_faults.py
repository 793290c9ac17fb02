"""A GPU that faults, hangs, appears late or is suspended, and what the daemon tells systemd."""

import json
import socket
import struct
import subprocess

import pytest
from checks import assert_same_board, board, load_pattern
from rig import PATIENCE, eventually


@pytest.fixture
def auto(idle):
    """A faulty daemon, not yet started, that chooses its own back end and has a state folder."""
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


def cause_fault(daemon):
    (daemon.folder / "fault").touch()
    assert daemon.process.wait(PATIENCE) == 1
    assert "illegal memory access" in daemon.log.read_text()


def backend(daemon):
    """The name of the back end in use, or False while the daemon does not answer."""
    done = daemon.run("shimmerctl", "--json", "status")
    return done.returncode == 0 and json.loads(done.stdout)["backend"]


def test_three_faults_keep_the_daemon_on_the_cpu_for_an_hour(auto):
    for _ in range(3):
        assert backend(auto.start()) == "cuda"
        cause_fault(auto)
        assert auto.ring("ripple").exists()
    status = auto.start().json("status")
    assert status["backend"] == "cpu"
    assert "failed 3 times" in status["fallback"]
    assert "illegal memory access" in status["fallback"]
    auto.await_frames("ripple")

    # Make the recorded faults an hour older.
    record = auto.state / f"{auto.instance}.faults"
    times = struct.unpack_from("3q", record.read_bytes())
    record.write_bytes(struct.pack("3q200x", *(time - 3601 for time in times)))
    eventually(lambda: backend(auto) == "cuda")


def test_a_hung_gpu_ends_the_daemon(auto):
    with auto.start().order("hang"):
        assert auto.process.wait(PATIENCE) == 1
    assert "the GPU hung in stream" in auto.log.read_text()
    auto.start()  # It removes the rings that were left behind.


def test_slow_work_on_the_host_is_not_taken_for_a_hung_gpu(auto):
    with auto.start().connect() as client:
        with auto.order("slow-parse"):
            client.send("LifeLoad", {"stream": "life", "pattern": "o!"})
            auto.await_held_thread()
            # A GPU counts as hung after 10 s, and the watchdog takes up to 2 s more to act.
            with pytest.raises(subprocess.TimeoutExpired):
                auto.process.wait(12.5)
        assert "error" not in client.receive()


def test_a_late_gpu_is_used_and_life_carries_on(auto):
    with auto.order("absent"):
        assert backend(auto.start()) == "cpu"
        auto.await_frames("life", 30)
        generation = auto.stream("life")["step"]
    eventually(lambda: backend(auto) == "cuda")
    assert auto.process.poll() is None
    assert auto.stream("life")["step"] >= generation


@pytest.mark.parametrize(
    ("keep_state", "config"), [(True, "intact"), (False, "piped"), (False, "broken")]
)
def test_the_move_to_a_late_gpu_keeps_what_commands_have_changed(auto, keep_state, config):
    if not keep_state:
        auto.options = []
    auto.pipe_config = config == "piped"
    with auto.order("absent"):
        assert backend(auto.start()) == "cpu"
        auto.json("set", "ripple", "width=99", "fps=30")
        load_pattern(auto, "bo$2bo$3o!")
        eventually(lambda: auto.stream("life")["step"] > 0)
        auto.json("pause", "life")
        before = board(auto)
        if config == "broken":
            auto.config.write_text("nonsense")

    eventually(lambda: auto.process.poll() is not None or backend(auto) == "cuda")
    assert auto.process.poll() is None, auto.log.read_text()
    streams = auto.json("status")["streams"]
    assert [(each["width"], each["fps"], each["state"]) for each in streams] == [
        (99, 30, "running"),
        (64, 60, "paused"),
        (160, 60, "running"),
    ]
    assert_same_board(board(auto), before)


def suspend(daemon):
    """Has the machine sleep for a minute, as the daemon's clocks see it."""
    with (daemon.folder / "suspended").open("ab") as seconds:
        seconds.write(bytes(60))


def faults_are_recorded(daemon):
    return (daemon.state / f"{daemon.instance}.faults").exists()


def await_starts(daemon, count):
    eventually(lambda: daemon.log.read_text().count("ready: ") == count)


def paused_glider(daemon):
    """Leaves a paused glider on the board, and returns the board."""
    load_pattern(daemon, "bo$2bo$3o!")
    daemon.json("pause", "life")
    return board(daemon)


def test_faults_count_again_only_two_minutes_after_a_suspend(auto):
    auto.make_faulty("preserved")
    for attempt in range(4):
        assert backend(auto.start()) == "cuda"
        if attempt == 0:
            suspend(auto)
        cause_fault(auto)
        assert "not counted as a fault" in auto.log.read_text()
    assert not faults_are_recorded(auto)

    record = auto.state / f"{auto.instance}.woke"
    suspended_ns, woke_ns = struct.unpack("2q", record.read_bytes())
    record.write_bytes(struct.pack("2q", suspended_ns, woke_ns - 121 * 10**9))
    cause_fault(auto.start())
    assert faults_are_recorded(auto)
    auto.start()  # It removes the rings that were left behind.


def test_a_suspend_before_the_last_boot_excuses_no_fault(auto):
    suspend(auto.start())
    await_starts(auto, 2)
    auto.stop()
    (auto.folder / "suspended").unlink()
    cause_fault(auto.start())
    assert faults_are_recorded(auto)
    auto.start()


def test_a_gpu_that_hangs_after_a_suspend_is_no_fault(auto):
    with auto.start().order("hang"):
        auto.await_held_thread()
        suspend(auto)
        assert auto.process.wait(PATIENCE) == 1
    assert "the GPU hung; that is not counted as a fault" in auto.log.read_text()
    assert not faults_are_recorded(auto)
    assert backend(auto.start()) == "cuda"


def test_a_board_that_a_suspend_has_spoilt_gives_way_to_its_checkpoint(auto):
    auto.add_setting("checkpoint_interval = 1;")
    auto.start().json("set", "ripple", "width=99")
    before = paused_glider(auto)
    checkpoint = auto.state / f"{auto.instance}.life.life"
    generation = b'"generation":%d}' % auto.stream("life")["step"]
    eventually(lambda: checkpoint.exists() and generation in checkpoint.read_bytes())

    suspend(auto)
    await_starts(auto, 2)
    assert "memory was not preserved" in auto.log.read_text()
    assert backend(auto) == "cuda"
    assert auto.stream("ripple")["width"] == 99
    assert_same_board(board(auto), before)
    assert not faults_are_recorded(auto)


def test_a_spoilt_board_is_not_stored_when_the_daemon_stops(auto):
    auto.start().await_frames("life", 3)
    auto.stop()
    checkpoint = auto.state / f"{auto.instance}.life.life"
    stored = checkpoint.read_bytes()
    auto.start().await_frames("life", 3)
    with auto.suspended():
        suspend(auto)
        auto.process.terminate()
    auto.process.wait(PATIENCE)
    assert checkpoint.read_bytes() == stored


def test_a_job_that_spans_a_suspend_gives_no_result(auto):
    with auto.start().connect() as client:
        with auto.order("slow-parse"):
            client.send("LifeRun", {"pattern": "3o!", "board": "8x8", "generations": 1})
            auto.await_held_thread()
            suspend(auto)
        assert "memory was not preserved" in json.dumps(client.receive())
    await_starts(auto, 2)


def test_a_gpu_that_preserves_its_memory_carries_on_after_a_suspend(auto):
    auto.make_faulty("preserved")
    before = paused_glider(auto.start())
    suspend(auto)
    eventually(lambda: "has just been suspended" in auto.log.read_text())
    assert_same_board(board(auto), before)
    assert "starting again" not in auto.log.read_text()


def test_a_gpu_that_wakes_late_is_used_promptly(auto):
    with auto.order("absent"):
        auto.start()
    await_starts(auto, 2)  # Having restarted once, it would not otherwise probe for ten minutes.
    with auto.order("absent"):
        suspend(auto)
        await_starts(auto, 3)
        assert backend(auto) == "cpu"
    eventually(lambda: backend(auto) == "cuda")
    assert not faults_are_recorded(auto)


def test_a_real_driver_that_appears_late_is_used(idle):
    if idle.backend != "cuda":
        pytest.skip("this needs a GPU")
    false_driver = idle.folder / "libcuda.so.1"
    false_driver.symlink_to(idle.build / "lib/libshimmer.so.1")
    idle.env["LD_LIBRARY_PATH"] = f"{idle.folder}:{idle.env.get('LD_LIBRARY_PATH', '/lib')}"
    idle.backend = "auto"
    assert backend(idle.start()) == "cpu"
    false_driver.unlink()
    eventually(lambda: backend(idle) == "cuda")


def test_the_watchdog_is_notified_only_while_every_stream_makes_progress(idle, systemd):
    idle.make_faulty()
    idle.start()
    assert systemd.recv(1024).startswith(b"READY=1\nSTATUS=3 streams on ")
    assert systemd.recv(1024) == b"WATCHDOG=1"

    systemd.settimeout(2)
    with idle.order("hang"), pytest.raises(TimeoutError):
        eventually(lambda: not systemd.recv(1024))
    systemd.settimeout(PATIENCE)
    eventually(lambda: systemd.recv(1024) == b"WATCHDOG=1")

    idle.config.write_text("nonsense")
    assert idle.run("shimmerctl", "reload").returncode == 1
    eventually(lambda: b"the last reload was refused" in systemd.recv(1024))
    systemd.close()
