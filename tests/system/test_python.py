"""The Python module."""

import concurrent.futures
import contextlib
import ctypes
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import typing
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from checks import life_cells, life_step, snapshot
from manual import examples
from rig import PATIENCE, ROOT, eventually

SOURCE = ROOT / "clients/python"
sys.path.insert(0, str(SOURCE))
import shimmer  # noqa: E402

INTERFACE = re.sub("#.*", "", (ROOT / "include/io.shimmer.Daemon.varlink").read_text())
GLIDER = b"x = 3, y = 3\nbo$2bo$3o!"


@pytest.fixture(autouse=True)
def _environment(idle, monkeypatch):
    library = str(idle.build / "lib/libshimmer.so.1")
    idle.env |= {"PYTHONPATH": str(SOURCE), "SHIMMER_LIBRARY": library}
    for name in ("SHIMMER_INSTANCE", "SHIMMER_SOCKET", "SHIMMER_LIBRARY"):
        monkeypatch.setenv(name, idle.env[name])
    monkeypatch.chdir(idle.folder)


@pytest.fixture
def loadable_library(idle):
    if idle.is_sanitized():
        pytest.skip("Python cannot load a sanitized libshimmer")


reads_frames = pytest.mark.usefixtures("loadable_library")


@pytest.fixture
def client(daemon):
    return shimmer.Client(timeout=PATIENCE)


def python(code):
    return [sys.executable, "-B", "-W", "error", "-c", code]


def field_names(text):
    """The names in a Varlink list of fields, without those of nested types."""
    return set(re.findall(r"(\w+):", re.sub(r"\([^()]*\)", "", text)))


def test_every_method_error_and_reply_of_the_interface_is_there():
    parts = r"\(((?:[^()]|\([^()]*\))*)\)"
    methods = dict(re.findall(rf"method (\w+)\(.*?\) -> {parts}", INTERFACE, re.DOTALL))
    calls = {re.sub("(?<=.)([A-Z])", r"_\1", name).lower() for name in methods}
    public = {name.removesuffix("_") for name in vars(shimmer.Client) if not name.startswith("_")}
    assert calls == public - {"sources"}

    errors = re.findall(r"error (\w+)", INTERFACE)
    assert {f"io.shimmer.Daemon.{name}": getattr(shimmer, name) for name in errors} == (
        shimmer.errors.DAEMON_ERRORS
    )

    types = dict(re.findall(rf"type (\w+) {parts}", INTERFACE))
    data_types = set(re.findall(r"\w+", types.pop("DataType")))
    assert data_types == set(shimmer.arrays.DTYPES)
    del types["Data"], types["Source"]
    declared = {name: field_names(text) for name, text in (types | methods).items()}
    assert {name: fields for name, fields in declared.items() if len(fields) > 1} == {
        name: set(typing.get_type_hints(reply))
        for name, reply in vars(shimmer.replies).items()
        if typing.is_typeddict(reply)
    }


def test_the_declarations_for_ctypes_match_the_header(idle):
    frame = shimmer.libshimmer.Frame
    facts = [f"sizeof(struct shimmer_frame) == {ctypes.sizeof(frame)}"]
    facts += [f"SHIMMER_CAUSE_{cause.name} == {cause.value}" for cause in shimmer.libshimmer.Cause]
    for name, _ in frame._fields_:
        facts.append(f"offsetof(struct shimmer_frame, {name}) == {getattr(frame, name).offset}")
    code = "".join(f'_Static_assert({fact}, "");\n' for fact in facts)
    header = ROOT / "include/shimmer.h"
    done = idle.run("cc", "-fsyntax-only", "-include", header, "-xc", "-", input=code)
    assert done.returncode == 0, done.stderr


@reads_frames
@pytest.mark.parametrize(
    "code", examples("python.md", "python"), ids=["frames", "calls", "touch", "errors"]
)
def test_the_manuals_examples_run(daemon, code):
    done = daemon.run(*python(code))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


@reads_frames
def test_a_checkout_uses_its_own_build(daemon):
    del daemon.env["SHIMMER_LIBRARY"]
    daemon.env["PYTHONPATH"] = str(shutil.copytree(SOURCE, daemon.folder / "clients/python"))
    command = python("import shimmer; print(shimmer.frame().scene)")
    assert "run make in a checkout" in daemon.run(*command).stderr
    (daemon.folder / "build").symlink_to(daemon.build)
    assert daemon.run(*command).stdout == "ripple\n"


@reads_frames
def test_a_frame_is_the_newest_and_outlives_its_ring(daemon, client):
    client.set("ripple", palette="ocean")
    client.pause("ripple")
    frame, reply = shimmer.frame(), client.snapshot("ripple")
    pixels, step = snapshot(daemon, "ripple")
    daemon.restart()
    assert np.array_equal(frame.pixels, pixels)
    assert np.array_equal(reply["data"], pixels)
    assert np.array_equal(frame.rgb, pixels[..., [2, 1, 0]])
    assert (frame.scene, frame.step, frame.number) == ("ripple", step, reply["frame"])


@reads_frames
def test_frames_follow_a_resize_and_a_restart(daemon, client):
    with contextlib.closing(shimmer.frames("life", timeout=PATIENCE)) as frames:
        first, second = next(frames), next(frames)
        assert second.number > first.number
        client.set("life", width=33, height=7)
        resized = next(frame for frame in frames if frame.ring_id != first.ring_id)
        daemon.restart()
        restarted = next(frame for frame in frames if frame.ring_id != resized.ring_id)
    assert (resized.pixels.shape, restarted.pixels.shape) == ((7, 33, 4), (48, 64, 4))
    assert daemon.instance not in Path("/proc/self/maps").read_text()


@reads_frames
def test_a_frame_that_is_drawn_over_while_it_is_copied_is_dropped(daemon, monkeypatch):
    copy, numbers = shimmer.reader._copy, []

    def slow_at_first(raw):
        if not numbers:
            daemon.await_frames("ripple", 4)
        numbers.append(raw.number)
        return copy(raw)

    monkeypatch.setattr(shimmer.reader, "_copy", slow_at_first)
    assert shimmer.frame(timeout=PATIENCE).number >= numbers[0] + 4


@reads_frames
def test_a_lack_of_frames_is_explained(idle, monkeypatch):
    monkeypatch.setattr(shimmer.reader, "FIRST_FRAME_SECONDS", 0.05)
    with pytest.raises(shimmer.NoDaemon, match="start shimmerd"):
        shimmer.frame()
    idle.start().json("pause", "life")
    with pytest.raises(shimmer.NoSuchStream, match="choose from ripple, life, gallery"):
        shimmer.frame("lfie")
    with pytest.raises(shimmer.Timeout, match="is paused"):
        list(shimmer.frames("life", timeout=0.05))
    for name in ("a/b", "life\0", ""):
        with pytest.raises(shimmer.BadRequest, match="1 to 32 letters"):
            shimmer.frame(name)


@reads_frames
def test_ctrl_c_ends_a_wait_for_frames(daemon, spawn):
    code = "import shimmer\nfor _ in shimmer.frames('gallery'): print(flush=True)"
    process = spawn("env", "--default-signal", *python(code), stdout=subprocess.PIPE)
    with process.stdout as output:
        output.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT


def test_streams_are_read_and_changed(daemon, client):
    assert [each["name"] for each in client.status()["streams"]] == ["ripple", "life", "gallery"]
    assert [scene["name"] for scene in client.describe("life")["scenes"]] == ["life"]
    client.set("ripple", speed=np.float32(0.5), sources=np.array([[0.25, 0.75]]), scale=None)
    values = client.get("ripple")
    assert values == daemon.json("get", "ripple")["values"]
    assert (values["speed"], values["sources"]) == (0.5, [[0.25, 0.75]])
    assert client.pause("life")["state"] == "paused"
    assert client.resume("life")["state"] == "running"

    Path("glider.rle").write_bytes(GLIDER)
    items = [{"scene": "ripple"}, {"scene": "life", "pattern": "glider.rle", "board": (40, 30)}]
    client.set("gallery", scene="playlist", items=items)
    client.next("gallery")
    eventually(lambda: daemon.stream("gallery")["showing"] == "life")

    daemon.edit_config("width = 64", "width = 80")
    client.reload()
    assert daemon.stream("life")["width"] == 80


@pytest.mark.parametrize(
    ("fields", "dtype"),
    [
        ({"output": "picture"}, np.uint8),
        ({"output": "numbers"}, np.uint16),
        ({"output": "numbers", "iterations": 70000}, np.uint32),
        ({"output": "numbers", "values": "smooth"}, np.float64),
    ],
)
@pytest.mark.parametrize("inline", [False, True])
def test_each_type_of_result_becomes_an_array(daemon, client, fields, dtype, inline):
    data = client.fractal(size=(33, 7), inline=inline, **fields)["data"]
    assert (data.dtype, data.shape[:2]) == (dtype, (7, 33))
    flags = [f"--{name}={value}" for name, value in fields.items() if name != "output"]
    if fields["output"] == "numbers":
        daemon.json("fractal", "--size=33x7", *flags, "-o", "expected.npy")
        assert np.array_equal(data, np.load("expected.npy"))
    else:
        assert data.shape[2] == 4
        assert np.all(data[..., 3] == 255)


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S/C3"])
def test_cells_are_unpacked(daemon, client, rule):
    fields = {"board": (77, 9), "region": (1, 2, 70, 5), "generations": 2, "seed": 2**60 + 1}
    cells = client.life_run(output="cells", rule=rule, **fields)["data"]
    flags = ["--board=77x9", "--region=1,2,70x5", "--generations=2", f"--seed={2**60 + 1}"]
    assert np.array_equal(cells, life_cells(daemon, *flags, "--rule", rule))
    assert cells.any()


def test_a_large_result_is_mapped_without_a_descriptor_until_its_last_view_goes(client):
    def mapped_bytes():
        lines = Path("/proc/self/maps").read_text()
        spans = re.findall(r"^(\w+)-(\w+) .* /memfd:", lines, re.MULTILINE)
        return sum(int(end, 16) - int(start, 16) for start, end in spans)

    descriptors, before = os.listdir("/proc/self/fd"), mapped_bytes()
    corner = client.fractal(size="1024x1024", iterations=5)["data"][-1, -1]
    assert os.listdir("/proc/self/fd") == descriptors
    assert mapped_bytes() - before == 4 << 20
    corner[0] = 7
    assert corner[[0, 3]].tolist() == [7, 255]
    del corner
    assert mapped_bytes() == before


@pytest.mark.parametrize("pattern", ["glider.rle", Path("glider.rle"), GLIDER, GLIDER.decode()])
def test_a_file_is_a_path_or_its_content(client, pattern):
    Path("glider.rle").write_bytes(GLIDER)
    client.pause("life")
    client.life_load("life", pattern, at=(5, 2))
    cells = client.life_save("life")["data"]
    assert np.argwhere(cells).tolist() == [[2, 6], [3, 7], [4, 5], [4, 6], [4, 7]]
    fields = {"board": "64x48", "at": "5,2", "generations": 1, "output": "cells"}
    assert np.array_equal(client.life_run(pattern=pattern, **fields)["data"], life_step(cells))


def test_python_values_are_sent_exactly(client):
    points = np.array([0, 1j, 0.5 + 0.5j, 3])
    assert client.fractal(points=points, iterations=50)["data"].tolist() == [50, 50, 4, 0]
    digits = "0." + "123456789" * 4
    palette = ROOT / "tests/data/palettes/fire.map"
    fields = {"span": Decimal("1e-30"), "size": (8, 8), "palette": str(palette)}
    reply = client.fractal(center=(Decimal(digits), 1), **fields)
    assert reply["request"]["center"].startswith(digits[:32])
    assert np.array_equal(client.fractal(**reply["request"])["data"], reply["data"])
    for colours in ("#000,#fff 0.3", ["#000", "#fff 0.3"]):
        reply = client.fractal(size=(8, 8), palette=colours)
        assert reply["request"]["palette"] == "#000000 0%,#ffffff 30%"
    reply = client.pi(radius=5000, show="ripple", for_=1)
    assert (reply["count"], reply["shown"]) == ("78539677", "ripple")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"iterations": 0}, "whole number"),
        ({"iterations": 10**30}, "whole number"),
        ({"power": float("nan")}, "nan"),
        ({"iteratons": 5}, "iterations"),
        ({"size": (1, 2, 3)}, "give 2 numbers"),
        ({"span": object()}, "cannot send"),
        ({"points": [[1, 2]]}, "flat list"),
        ({"location": "absent.kfr"}, "No such file"),
        ({"location": "/dev/zero"}, "16 MiB"),
    ],
)
def test_a_bad_value_names_its_field(client, fields, message):
    with pytest.raises(shimmer.BadRequest, match=message) as caught:
        client.fractal(**fields)
    assert [caught.value.field] == list(fields)
    assert caught.value.message == str(caught.value)


def test_an_unknown_stream_or_job_has_an_exception_of_its_own(client):
    with pytest.raises(shimmer.NoSuchStream, match="life"):
        client.pause("lfie")
    with pytest.raises(shimmer.NoSuchJob):
        client.cancel(99)


def test_a_job_reports_progress_and_can_be_cancelled(daemon, client):
    reports = []
    with concurrent.futures.ThreadPoolExecutor() as pool:
        job = pool.submit(client.pi, radius=10**18, progress=reports.append)
        eventually(lambda: (reports and reports[-1].seconds_left) or job.done())
        client.cancel(client.jobs()[0]["id"])
        assert isinstance(job.exception(PATIENCE), shimmer.Cancelled)
    assert 0 <= reports[0] <= reports[-1] < 1


def test_ctrl_c_cancels_a_job_though_the_program_goes_on(daemon, spawn):
    code = "import shimmer\ntry: shimmer.Client().pi(radius=1e18)\nexcept BaseException: input()"
    process = spawn("env", "--default-signal", *python(code), stdin=subprocess.PIPE)
    eventually(daemon.job_states)
    process.send_signal(signal.SIGINT)
    eventually(lambda: not daemon.job_states())
    process.communicate(b"\n", PATIENCE)
    assert process.returncode == 0


def test_a_subscription_follows_changes_until_the_daemon_stops(idle):
    idle.start()
    states = shimmer.Client().subscribe()
    assert next(states)["streams"][1]["state"] == "running"
    idle.json("pause", "life")
    assert next(states)["streams"][1]["state"] == "paused"
    idle.stop()
    with pytest.raises(shimmer.Failed):
        list(states)


def test_the_socket_is_found_as_shimmerctl_finds_it(idle, monkeypatch, tmp_path_factory):
    runtime = tmp_path_factory.mktemp("run")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(runtime))
    monkeypatch.setenv("SHIMMER_SOCKET", "")
    idle.env |= {"XDG_RUNTIME_DIR": str(runtime), "SHIMMER_SOCKET": ""}
    with pytest.raises(shimmer.NoDaemon) as caught:
        shimmer.Client().status()
    assert caught.value.message.partition(";")[0] in idle.run("shimmerctl", "status").stderr

    idle.start()
    assert shimmer.Client().status()["instance"] == idle.instance
    monkeypatch.delenv("SHIMMER_INSTANCE")
    assert shimmer.Client(idle.instance).status()["instance"] == idle.instance
    path = runtime / f"shimmer/{idle.instance}.sock"
    assert shimmer.Client(socket=path).status()["instance"] == idle.instance
    with pytest.raises(shimmer.BadRequest, match="1 to 32 letters"):
        shimmer.Client("../other")
    with pytest.raises(shimmer.BadRequest, match="107 bytes"):
        shimmer.Client(socket="s" * 108)


def test_a_silent_daemon_is_reported(daemon):
    with daemon.suspended(), pytest.raises(shimmer.Timeout, match="has not answered"):
        shimmer.Client(timeout=0.05).status()


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (b"", shimmer.NoDaemon),
        (b"[1]\0", shimmer.ProtocolError),
        (b'{"error": "org.varlink.service.MethodNotFound"}\0', shimmer.ProtocolError),
        (
            b'{"parameters": {"data": {"type": "bgra", "width": 1, "height": 1, "fd": 0}}}\0',
            shimmer.ProtocolError,
        ),
    ],
)
def test_a_wrong_answer_is_reported(idle, answer, error):
    with socket.socket(socket.AF_UNIX) as server, concurrent.futures.ThreadPoolExecutor() as pool:
        server.bind(str(idle.socket))
        server.listen()
        call = pool.submit(shimmer.Client().snapshot, "life")
        with server.accept()[0] as connection:
            connection.sendall(answer)
        assert type(call.exception(PATIENCE)) is error


def test_settings_are_kept_exported_and_imported(idle):
    idle.keep_state()
    idle.start()
    client = shimmer.Client()
    client.life_load("life", GLIDER, keep=True)
    client.set("life", speed=3, keep=True)
    client.set("life", fps=30, idle=5, pattern=client.get("life")["pattern"])
    client.keep("life", "fps")
    client.reset("life", "speed")
    expected = {"pattern": "kept", "speed": "file", "fps": "kept", "idle": "set"}
    assert client.sources("life").items() >= expected.items()
    client.undo("life")
    assert client.get("life")["speed"] == 3
    idle.edit_config("speed = 60;", "speed = 50;")
    assert client.reload() == ["life.speed"]

    exported = client.export()
    assert client.add_stream("hall", scene="pi", width=64, height=48)["width"] == 64
    client.remove_stream("life")
    streams = client.import_(exported)["streams"]
    assert [stream["name"] for stream in streams] == ["ripple", "life", "gallery"]
    assert client.sources("life")["idle"] == "kept"


def test_a_rule_file_is_found_beside_the_pattern(client, daemon):
    folder = daemon.folder / "own"
    shutil.copytree(ROOT / "tests/data/rule_files", folder)
    (folder / "dot.rle").write_text("x = 1, y = 1, rule = Parity\no!")
    assert client.life_run(pattern="own/dot.rle", generations=1)["population"] == 5
    assert client.life_run(rule="own/Cyclic.rule")["colours"][3] == "#ff8000"
    client.life_load("life", folder / "dot.rle")
    assert client.life_save("life")["rule"] == "Parity"
    with pytest.raises(shimmer.BadRequest, match="Cyclic"):
        client.set("life", rule="Cyclic")
    shutil.copy(folder / "Cyclic.rule", daemon.folder)
    client.set("life", rule="Cyclic")
    assert client.life_save("life")["rule"] == "Cyclic"
