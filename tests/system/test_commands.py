"""Command lines, and the files that shimmerctl writes."""

import signal
import socket
import time

import pytest
from checks import assert_refused


@pytest.mark.parametrize("program", ["shimmerd", "shimmerctl", "shimmer-cat", "shimmer-term"])
def test_every_program_has_the_common_flags(idle, program):
    assert idle.run(program, "--help").stdout.startswith(f"Usage: {program}")
    assert idle.run(program, "--version").stdout.startswith(f"{program} 0.")
    assert_refused(idle.run(program, "--instanse", "a"), 2, "did you mean --instance?")
    assert_refused(idle.run(program, "--instance", "a/b"), 2, "letters")


@pytest.mark.parametrize(
    ("command", "part"),
    [
        ("shimmerctl", "no command"),
        ("shimmerctl staus", "did you mean status?"),
        ("shimmerctl life", "life run"),
        ("shimmerctl status now", "unexpected"),
        ("shimmerctl status --verbose", "unknown option --verbose; see --help"),
        ("shimmerctl pause", "pause STREAM"),
        ("shimmerctl snapshot life", "-o FILE"),
        ("shimmerctl snapshot life -o a.gif", "end the name in .png or"),
        ("shimmerctl set life", "set STREAM KEY=VALUE..."),
        ("shimmerctl set life speed", "not KEY=VALUE"),
        ("shimmerctl pi --inline", "unknown option"),
        ("shimmerctl pi --size 3x3", "pi takes no --size"),
        ("shimmerctl pi -o a.png", "pi takes no -o"),
        ("shimmerctl pi --radius", "needs a value"),
        ("shimmerctl pi --radius \udcff", "UTF-8"),
        ("shimmerd --backend gpu", "auto, cuda, cpu"),
        ("shimmer-cat life --format avi", "y4m or raw"),
        ("shimmer-cat life --frames 0", "--frames"),
        ("shimmer-cat ../life", "cannot name a stream"),
    ],
    ids=ascii,
)
def test_bad_usage_is_explained(idle, command, part):
    assert_refused(idle.run(*command.split()), 2, part)


def test_with_no_daemon_the_remedy_is_given(idle):
    assert_refused(idle.run("shimmerctl", "status"), 1, str(idle.socket), "start shimmerd")


def test_a_stopped_daemon_is_not_called_absent(daemon):
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        done = daemon.run("shimmerctl", "status", "--timeout", "1")
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    assert_refused(done, 1, "is running, but has not answered for 1 s")


def test_a_full_backlog_is_not_called_absent(idle):
    with socket.socket(socket.AF_UNIX) as server, socket.socket(socket.AF_UNIX) as waiting:
        server.bind(str(idle.socket))
        server.listen(0)
        waiting.connect(str(idle.socket))
        done = idle.run("shimmerctl", "status", "--timeout", "1")
    assert_refused(done, 1, "is running, but has not answered for 1 s")


@pytest.mark.parametrize("command", ["resume", "pause", "next"])
def test_a_closed_stream_is_pointed_out(daemon, command):
    daemon.json("set", "gallery", "scene=playlist", 'items=({scene="ripple";})')
    assert daemon.run("shimmerctl", command, "gallery").stderr == ""
    later = time.strftime("%a", time.localtime(time.time() + 3 * 86400))
    daemon.json("set", "gallery", f"hours={later} 9-10")
    done = daemon.run("shimmerctl", "--json", command, "gallery")
    assert_refused(done, 0, "closed by its opening hours", "shimmerctl set gallery hours=")
    assert '"state": "closed"' in done.stdout


def test_results_for_people(daemon):
    assert "161x91" in daemon.run("shimmerctl", "status").stdout
    assert daemon.run("shimmerctl", "jobs").stdout == "no jobs\n"
    done = daemon.run("shimmerctl", "pi", "--radius", "5000")
    assert "3.14158708" in done.stdout
    assert done.stderr == ""


def test_an_unwritable_output_is_refused_before_the_work(daemon):
    endless = ["life", "run", "--generations", "1e15"]
    assert_refused(daemon.run("shimmerctl", *endless, "-o", "lost/a.png"), 1, "lost", "No such")
    (daemon.folder / "a.png").mkdir()
    assert_refused(daemon.run("shimmerctl", *endless, "-o", "a.png"), 1, "not a regular file")


@pytest.mark.parametrize("name", ["a.png", "a.npy", "a.rle"])
def test_a_failed_write_keeps_the_old_file(daemon, name):
    (daemon.folder / name).write_text("precious")
    before = sorted(daemon.folder.iterdir())
    done = daemon.run("prlimit", "--fsize=5000", "shimmerctl", "life", "run", "-o", name)
    assert_refused(done, 1, name, "too large")
    assert (daemon.folder / name).read_text() == "precious"
    assert sorted(daemon.folder.iterdir()) == before


def test_replacing_a_file_keeps_its_link_and_mode(daemon):
    real = daemon.folder / "real.png"
    real.touch(0o600)
    (daemon.folder / "link.png").symlink_to(real)
    daemon.json("snapshot", "life", "-o", "link.png")
    assert real.read_bytes().startswith(b"\x89PNG")
    assert real.stat().st_mode & 0o777 == 0o600
