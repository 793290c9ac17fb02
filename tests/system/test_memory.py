"""The memory budget, which covers everything that a client can make the daemon hold."""

import base64
import gzip

import pytest
from checks import assert_refused, load_pattern
from rig import eventually

# The configuration holds a board of 16 MiB and frames of 5 MiB, which are not charged.
STREAMS = """streams = (
  { name = "life"; scene = "life"; width = 64; height = 48; cell = 1; speed = 0; reseed = false; },
  { name = "large-life"; scene = "life"; width = 64; height = 48; cell = 1; speed = 0;
    reseed = false; board = "8192x8192"; density = 0; },
  { name = "gallery"; scene = "still"; width = 64; height = 48; },
  { name = "large-still"; scene = "still"; width = 1280; height = 1024; }
);
"""

# These files are small to send, except for the one that is a long comment.
FILES = {
    "million-runs.rle.gz": lambda: gzip.compress((b"ob" * 512 + b"$\n") * 2048 + b"!", 1),
    "large-board.rle": lambda: b"x = 1, y = 1, rule = B3/S23:T8192,8192\no!",
    "long-comment.rle": lambda: b"#C a comment\n" * 400_000 + b"o!",
    "points.csv": lambda: b"3,0\n" * 400_000,
}

# Each command needs more than a budget of 3 MiB and the 1 MiB by which commands may exceed it.
GREEDY_COMMANDS = [
    "life run million-runs.rle.gz --board 1024x2048 --generations 0",
    "life run long-comment.rle --board 8x8",
    "life load large-life million-runs.rle.gz",
    "life load life large-board.rle",
    "life save large-life -o board.rle",
    "set large-life pattern=million-runs.rle.gz",
    "set life board=8192x8192",
    "set gallery width=1024 height=1024",
    "set large-still scene=fractal",
    "snapshot large-still -o frame.npy",
    "fractal --points points.csv -o counts.npy",
]

SNAPSHOT = ["shimmerctl", "snapshot", "large-still", "-o", "frame.npy"]


def start(idle, budget_mib, key="job_memory_mib"):
    idle.config.write_text(f"{key} = {budget_mib};\n{STREAMS}")
    return idle.start()


def write_files(daemon, words):
    for name in FILES:
        if any(word.endswith(name) for word in words):
            (daemon.folder / name).write_bytes(FILES[name]())


def board_of(mib):
    """The size of a Life board that takes so much memory."""
    return f"4096x{int(1024 * mib)}"


def submit(client, mib, generations=10**15):
    """Submits a Life job that takes so much memory, and waits until the daemon has it."""
    client.send("LifeRun", {"board": board_of(mib), "generations": generations}, more=True)
    assert client.receive()["continues"]


def final_reply(client):
    return eventually(lambda: "continues" not in (reply := client.receive()) and reply)


def run_job(daemon, mib):
    return daemon.run("shimmerctl", "life", "run", "--board", board_of(mib), "--generations", "0")


def stream_shapes(daemon):
    return [(each["scene"], each["width"]) for each in daemon.json("status")["streams"]]


@pytest.mark.parametrize("command", GREEDY_COMMANDS)
def test_a_command_beyond_the_budget_is_refused(idle, command):
    before = stream_shapes(start(idle, 3))
    write_files(idle, command.split())
    assert_refused(idle.run("shimmerctl", *command.split()), 1, "job_memory_mib")
    assert stream_shapes(idle) == before
    assert run_job(idle, 3).returncode == 0, "the refused command still holds memory"


@pytest.mark.parametrize(
    "command",
    [
        "life run --board 8192x8192",
        "set life board=8192x8192",
        "snapshot large-still -o frame.npy",
    ],
)
def test_a_command_beyond_the_budget_of_its_user_is_refused(idle, command):
    start(idle, 3, "user_memory_mib")
    assert_refused(idle.run("shimmerctl", *command.split()), 1, "user_memory_mib")


def test_configured_streams_and_patterns_are_not_charged(idle):
    write_files(idle, ["million-runs.rle.gz"])
    pattern = 'pattern = "million-runs.rle.gz";'
    idle.config.write_text("job_memory_mib = 3;" + STREAMS.replace("density = 0;", pattern))
    idle.start().json("set", "large-life", "palette=ember")
    idle.edit_config("width = 1280", "width = 1300")
    idle.json("reload")
    assert run_job(idle, 2.5).returncode == 0


@pytest.mark.parametrize("release", ["read", "hang up"])
def test_a_result_is_charged_until_it_leaves_the_socket(idle, release):
    with start(idle, 8).connect() as client:
        client.send("Snapshot", {"stream": "large-still"})
        eventually(client.has_reply)
        assert_refused(idle.run(*SNAPSHOT), 1, "job_memory_mib")
        if release == "read":
            assert client.receive()["parameters"]["data"]["bytes"] == 5 << 20
        else:
            client.socket.close()
        eventually(lambda: idle.run(*SNAPSHOT).returncode == 0)


def test_a_setting_is_charged_until_it_is_undone(idle):
    """The job is refused rather than queued, because no job's end would make room for it."""
    start(idle, 12).json("set", "life", f"board={board_of(6)}")
    assert_refused(run_job(idle, 8), 1, "job_memory_mib")
    idle.json("set", "life", "board=")
    eventually(lambda: run_job(idle, 12).returncode == 0)


def test_only_small_commands_work_while_jobs_fill_the_budget(idle):
    with start(idle, 8).connect() as client:
        submit(client, 8)
        eventually(lambda: idle.job_states() == ["running"])
        idle.json("snapshot", "gallery", "-o", "frame.npy")
        idle.json("set", "life", "palette=ember")
        load_pattern(idle, "bo$2bo$3o!")
        assert idle.json("life", "save", "life", "-o", "board.rle")["population"] == 5
        assert_refused(idle.run(*SNAPSHOT), 1, "job_memory_mib")


def test_a_job_waits_for_the_memory_that_another_holds(idle):
    assert_refused(run_job(start(idle, 6), 16), 1, "16 MiB", "job_memory_mib")
    with idle.connect() as first, idle.connect() as second:
        submit(first, 4)
        eventually(lambda: idle.job_states() == ["running"])
        submit(second, 4, generations=1)
        assert idle.json("pi", "--radius", "10")["count"] == "317"
        assert idle.job_states() == ["running", "waiting"]
        first.socket.close()
        assert final_reply(second)["parameters"]["generation"] == 1


def test_later_jobs_pass_a_waiting_job_only_if_they_leave_it_room(idle):
    start(idle, 8)
    with (
        idle.connect() as oldest,
        idle.connect() as large,
        idle.connect() as medium,
        idle.connect() as small,
    ):
        submit(oldest, 4)
        eventually(lambda: idle.job_states() == ["running"])
        submit(large, 7, generations=1)
        submit(medium, 3)
        submit(small, 0.5)
        eventually(lambda: idle.job_states()[-1] == "running")
        assert idle.json("pi", "--radius", "10")["count"] == "317"
        assert idle.job_states() == ["running", "waiting", "waiting", "running"]

        oldest.socket.close()
        assert final_reply(large)["parameters"]["generation"] == 1
        eventually(lambda: idle.job_states() == ["running", "running"])


def submit_pattern(client, rows, generations=10**15):
    """Submits a small Life job whose pattern takes 6 KiB for each row once it is parsed."""
    pattern = base64.b64encode(gzip.compress((b"ob" * 512 + b"$") * rows + b"!")).decode()
    request = {"pattern": f"base64:{pattern}", "board": "1024x1024", "generations": generations}
    client.send("LifeRun", request, more=True)
    assert client.receive()["continues"]


def test_each_job_pays_for_a_pattern_that_it_shares(idle):
    with start(idle, 8).connect() as first, idle.connect() as second:
        submit_pattern(first, 400)
        submit_pattern(second, 400)
        eventually(lambda: idle.job_states() == ["running", "running"])
        first.socket.close()
        eventually(lambda: idle.job_states() == ["running"])
        done = idle.run("shimmerctl", "set", "life", f"board={board_of(7)}")
        assert_refused(done, 1, "job_memory_mib")


def test_a_job_that_streams_leave_no_room_for_is_refused_though_a_small_one_runs(idle):
    start(idle, 12).json("set", "life", f"board={board_of(6)}")
    with idle.connect() as small:
        submit(small, 0.5)
        assert_refused(run_job(idle, 8), 1, "job_memory_mib")


@pytest.mark.parametrize("waits_for", ["parsing", "its message"])
def test_a_pattern_waits_for_room_and_only_until_there_is_some(idle, waits_for):
    with start(idle, 8).connect() as small, idle.connect() as large, idle.connect() as client:
        submit(small, 0.25)
        submit(large, 7.75)
        eventually(lambda: idle.job_states() == ["running", "running"])
        if waits_for == "parsing":
            submit_pattern(client, 400, generations=0)
        else:
            request = {"pattern": "#C\n" * 300_000 + "o!", "generations": 0}
            client.send("LifeRun", request, more=True)
        eventually(lambda: idle.job_states() == ["running", "running", "waiting"])
        large.socket.close()
        assert "population" in final_reply(client)["parameters"]


def test_a_later_job_s_pattern_does_not_get_a_waiting_job_refused(idle):
    with start(idle, 8).connect() as oldest, idle.connect() as large, idle.connect() as later:
        submit(oldest, 2)
        submit(large, 8, generations=0)
        submit_pattern(later, 300, generations=0)
        idle.json("pi", "--radius", "10")  # By now each of the three has had a turn.
        oldest.socket.close()
        assert "population" in final_reply(large)["parameters"]
        assert "population" in final_reply(later)["parameters"]


def test_a_picture_stays_charged_when_its_still_shrinks(idle):
    start(idle, 128).json("fractal", "--show=large-still", "--iterations=10", "--colouring=classic")
    idle.json("set", "large-still", "width=16", "height=16")
    done = idle.run("shimmerctl", "set", "life", "board=32768x16128")  # 126 MiB
    assert_refused(done, 1, "job_memory_mib")
