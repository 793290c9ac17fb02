"""Get, Describe and Subscribe, and all else that is made from the parameter rows."""

import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from checks import assert_refused, snapshot
from rig import ROOT, eventually

INTERFACE = (ROOT / "include/io.shimmer.Daemon.varlink").read_text()
GLIDER = "x = 3, y = 3, rule = B36/S23:P40,30\nbo$2bo$3o!\n"
EDGES = ["torus", "dead", "unbounded", "klein", "cross", "sphere", "tube"]
LIFE_MANUAL = (ROOT / "docs/life.md").read_text()
FILE = re.compile(r"<file: (\d+) bytes, checksum [0-9a-f]{8}>")


def by_name(items):
    return {item["name"]: item for item in items}


def values(daemon, stream):
    return daemon.json("get", stream)["values"]


def words(text):
    return set(re.findall(r"[\w-]+", text))


# The files that describe the rows


def declared_inputs():
    """Maps each method of the .varlink file to {field: (type, the comment above it)}."""
    field = re.compile(r"((?:\s*#.*\n)*)\s*(\w+): (\??(?:(?:\[\])?\w+|\([\w, ]+\)))")
    return {
        method: {name: (kind, comment) for comment, name, kind in field.findall(inputs)}
        for method, inputs in re.findall(r"^method (\w+)\((.*?)\) ->", INTERFACE, re.M | re.S)
    }


def varlink_types(field):
    """The types that the .varlink file may give a field."""
    choices = field.get("choices", [])
    if field["type"] == "choice" and field["name"] not in ("scene", "kind"):
        return [f"({', '.join(choices).replace('-', '_')})"]
    if field["type"] == "list":
        return ["[]string"]
    if field["type"] == "integer":
        return ["int", "string"] if field["range"]["max"] > 2**53 else ["int"]
    return [{"number": "float", "boolean": "bool", "object": "object"}.get(field["type"], "string")]


def test_the_interface_file_matches_the_rows(daemon):
    declared = declared_inputs()
    methods = by_name(daemon.json("describe")["methods"])
    assert declared.keys() == methods.keys()
    for method, inputs in declared.items():
        fields = by_name(methods[method]["fields"])
        assert inputs.keys() == fields.keys(), method
        for name, (kind, comment) in inputs.items():
            field = fields[name]
            assert kind.startswith("?") != field.get("required", False), (method, name)
            assert kind.lstrip("?") in varlink_types(field), (method, name)
            if "(" not in kind and name not in ("scene", "pattern"):
                assert set(field.get("choices", [])) <= words(comment), (method, name)


def test_each_method_takes_the_fields_that_are_described(daemon):
    with daemon.connect() as client:
        for method in daemon.json("describe")["methods"]:
            # The first unknown key is refused, so reaching the last shows the others are known.
            fields = dict.fromkeys([*by_name(method["fields"]), "no-such-field-at-all"])
            reply = client.call(method["name"], **fields)["parameters"]
            assert reply["field"] == "no-such-field-at-all", method["name"]
            if method["fields"]:
                known = reply["message"].partition("choose from ")[2].split(", ")
                assert set(known) == by_name(method["fields"]).keys()


def documented_keys(heading):
    """Maps each key in a section's table to its (default, meaning) cells."""
    page = (ROOT / "docs/configuration.md").read_text()
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", page, re.M | re.S | re.I)[1]
    rows = re.findall(r"^\| (`.*?) \| (.*?) \| (.*) \|$", section, re.M)
    return {key: cells for keys, *cells in rows for key in re.findall(r"`(\w+)`", keys)}


def test_the_manual_matches_the_keys(daemon):
    for scene in daemon.json("describe")["scenes"]:
        documented = documented_keys("Every stream") | documented_keys(scene["name"])
        keys = by_name(scene["keys"])
        assert documented.keys() - {"palette"} == keys.keys() - {"palette"}, scene["name"]
        for name, key in keys.items():
            default, meaning = documented[name]
            quoted = set(re.findall(r'`"([a-z-]+)"`', default + meaning))
            if name == "pattern":
                quoted = set(re.findall(r"^\| `([\w-]+)` \|", LIFE_MANUAL, re.M)) & set(
                    key["choices"]
                )
            assert quoted == set(key.get("choices", quoted)), (scene["name"], name)
            if key["type"] in ("integer", "number") and key["default"] is not None:
                assert key["default"] in map(float, re.findall(r"\d[\d.e]*", default)), name


def test_the_manual_matches_the_flags(idle):
    def flags(text):
        return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))

    names = ("commands", "settings", "films", "fractals", "life", "rule-files")
    pages = [ROOT / f"docs/{name}.md" for name in names]
    helps = [idle.run(program, "--help").stdout for program in ("shimmerctl", "shimmerd")]
    of_others = {"--array", "--gpus", "--bf", "--return"}  # of Slurm and GNU parallel
    assert flags("".join(page.read_text() for page in pages)) - of_others == flags("".join(helps))


def test_help_needs_no_daemon_and_shows_the_rows(idle):
    text = idle.run("shimmerctl", "--help").stdout
    assert max(map(len, text.splitlines())) <= 100
    assert re.search(r"--samples N +the samples .*, 1 to 16\s+\(default: 3 for", text)
    assert re.search(r"--generations N .*, 0 to 2\^1000\s", text)
    assert "--show[=STREAM]" in text
    assert "--inline" not in text


# Describe


def test_describe_gives_types_defaults_and_limits(daemon):
    (scene,) = daemon.json("describe", "life")["scenes"]
    keys = by_name(scene["keys"])
    assert keys["fps"].items() >= {"type": "number", "default": 60}.items()
    assert keys["fps"]["range"] == {"min": 0.01, "max": 1000}
    assert keys["edges"]["choices"] == EDGES
    assert keys["pattern"].items() >= {"default": None, "file": "always"}.items()
    assert "ember" in keys["palette"]["choices"]
    assert keys["scene"]["choices"] == list(by_name(daemon.json("describe")["scenes"]))
    assert_refused(daemon.run("shimmerctl", "describe", "lief"), 2, "did you mean life?")
    table = daemon.run("shimmerctl", "describe").stdout
    assert re.search(r"\n  fade +duration +2 ", table)
    assert "\nMethod Fractal\n" in table


def test_the_default_of_a_number_is_a_number_whatever_its_range(daemon):
    for method in daemon.json("describe")["methods"]:
        for field in method["fields"]:
            if field["type"] in ("integer", "number"):
                assert not isinstance(field["default"], str), (method["name"], field["name"])


# Get


def test_get_gives_every_key_of_every_scene(daemon):
    for scene in daemon.json("describe")["scenes"]:
        daemon.json("set", "gallery", f"scene={scene['name'].upper()}")
        got = values(daemon, "gallery")
        assert got.keys() == by_name(scene["keys"]).keys()
        assert got["scene"] == scene["name"]
        for key in scene["keys"]:
            if key["default"] is not None and key["name"] not in ("width", "height"):
                assert got[key["name"]] == key["default"], key["name"]


def test_get_gives_typed_values_and_derived_defaults(daemon):
    daemon.json("set", "ripple", "scale=", "height=108", "fps=3e1", "sources=([0.25, 1])")
    got = values(daemon, "ripple")
    assert (got["scale"], got["sources"], got["hours"]) == (0.25, [[0.25, 1]], None)
    assert "fps=30\n" in daemon.run("shimmerctl", "get", "ripple").stdout

    daemon.json("set", "life", "cell=", "reseed=", "seed=9007199254740993")
    expected = {"cell": 2, "board": "32x24", "reseed": True, "at": None, "seed": "9007199254740993"}
    assert values(daemon, "life").items() >= expected.items()

    (daemon.folder / "glider.rle").write_text(GLIDER)
    daemon.json("life", "load", "life", "glider.rle")
    got = values(daemon, "life")
    expected = {"rule": "B36/S23", "edges": "dead", "board": "40x30", "at": "18,13"}
    assert got.items() >= (expected | {"reseed": False}).items()
    assert int(FILE.fullmatch(got["pattern"])[1]) == len(GLIDER)
    assert_refused(daemon.run("shimmerctl", "get", "lief"), 1, "did you mean life?")


@pytest.mark.parametrize(
    "changes",
    [
        "scene=ripple sources=0.2,0.3",
        "scene=life",
        "scene=life board=480x270 rule=StarWars view=7,9 hours=0-24",
        "scene=life density=0.12345678901234568 board=1120x630 rule=LifeHistory",
        "scene=life pattern=glider.rle",
        'scene=playlist items=({scene="life";duration="1h";})',
    ],
)
def test_setting_what_get_gave_changes_nothing(daemon, changes):
    (daemon.folder / "glider.rle").write_text(GLIDER)
    daemon.json("set", "gallery", *changes.split())
    eventually(lambda: daemon.stream("gallery")["step"] > 0)
    daemon.json("pause", "gallery")
    before, (pixels, step) = values(daemon, "gallery"), snapshot(daemon, "gallery")

    same = {key: value for key, value in before.items() if not FILE.match(str(value))}
    with daemon.connect() as client:
        assert "error" not in client.call("Set", stream="gallery", values=same)
    lines = daemon.run("shimmerctl", "get", "gallery").stdout.splitlines()
    daemon.json("set", "gallery", *(line for line in lines if line.partition("=")[0] in same))

    assert values(daemon, "gallery") == before
    pixels_after, step_after = snapshot(daemon, "gallery")
    assert step_after == step
    assert np.array_equal(pixels_after, pixels)


# Lists and files in set


@pytest.mark.parametrize(
    "items",
    [
        '({scene="life"; pattern="glider.rle"; palette="fire.map"; density=0.5;},'
        ' {scene="fractal"; locations=["tip.kfr"]; palette="gray";})',
        '[{"scene": "life", "pattern": "glider.rle", "palette": "fire.map", "density": 0.5},'
        ' {"scene": "fractal", "locations": ["tip.kfr"], "palette": "gray"}]',
    ],
    ids=["configuration", "json"],
)
def test_set_takes_lists_and_attaches_their_files(daemon, items):
    (daemon.folder / "glider.rle").write_text(GLIDER)
    shutil.copy(ROOT / "tests/data/palettes/fire.map", daemon.folder)
    shutil.copy(ROOT / "tests/data/locations/tip.kfr", daemon.folder)
    daemon.json("set", "gallery", "scene=playlist", f"items={items}")
    life, fractal = values(daemon, "gallery")["items"]
    sizes = [
        FILE.fullmatch(f)[1] for f in (life["pattern"], life["palette"], *fractal["locations"])
    ]
    names = ["glider.rle", "fire.map", "tip.kfr"]
    assert list(map(int, sizes)) == [(daemon.folder / name).stat().st_size for name in names]
    assert (life["density"], fractal["palette"]) == (0.5, "gray")

    (daemon.folder / "tip.kfr").unlink()
    assert_refused(daemon.run("shimmerctl", "set", "gallery", f"items={items}"), 1, "tip.kfr")


def test_a_pattern_may_be_written_out_in_an_item(daemon):
    items = [{"scene": "life", "pattern": text} for text in (GLIDER, "3o!", "base64:M28h")]
    daemon.json("set", "gallery", "scene=playlist", f"items={json.dumps(items)}")
    sizes = [FILE.fullmatch(item["pattern"])[1] for item in values(daemon, "gallery")["items"]]
    assert sizes == [str(len(GLIDER)), "3", "3"]


# Subscribe


def await_state(client, condition):
    while not condition(state := client.receive()["parameters"]):
        pass
    return state


def test_subscribe_sends_the_state_and_then_only_changes(daemon, spawn):
    with daemon.connect() as client:
        assert "more" in client.call("Subscribe")["parameters"]["message"]
        client.send("Subscribe", more=True)
        first = client.receive()
        assert first["continues"]
        state = first["parameters"]
        assert state["jobs"] == []
        life = {"name": "life", "scene": "life", "showing": "life", "state": "running"}
        assert state["streams"][1] == life | daemon.json("get", "life")

        daemon.await_frames("life", 20)
        daemon.json("pause", "life")
        state["streams"][1]["state"] = "paused"
        assert client.receive()["parameters"] == state

        spawn("shimmerctl", "life", "run", "--generations", "1e15")
        running = [{"id": 1, "kind": "life", "state": "running"}]
        await_state(client, lambda state: state["jobs"] == running)
        daemon.json("cancel", "1")
        assert client.receive()["parameters"] == state


def test_a_slow_reader_skips_to_the_newest_state(daemon):
    """Each state is larger than the socket's buffer, so the first is still being sent."""
    with daemon.connect() as slow, daemon.connect() as quick, daemon.connect() as setter:
        items = [{"scene": "still", "duration": "1" + " " * 900_000}]
        reply = setter.call("Set", stream="gallery", values={"scene": "playlist", "items": items})
        assert "error" not in reply
        for client in (slow, quick):
            client.send("Subscribe", more=True)
            eventually(client.has_reply)
        for speed in (2, 3, 4):
            setter.call("Set", stream="ripple", values={"speed": speed})
            await_state(quick, lambda state, s=speed: state["streams"][0]["values"]["speed"] == s)
        speeds = [slow.receive()["parameters"]["streams"][0]["values"]["speed"] for _ in range(2)]
        assert speeds == [1, 4]


def test_subscribers_that_hang_up_are_forgotten(daemon):
    def sockets():
        links = Path(f"/proc/{daemon.process.pid}/fd").iterdir()
        return sum(link.is_socket() for link in links)

    before = sockets()
    for flags in 10 * [{"more": True}, {"more": True, "oneway": True}]:
        with daemon.connect() as client:
            client.send("Subscribe", **flags)
    daemon.json("status")
    eventually(lambda: sockets() == before)


def start_watch(spawn, *options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return spawn("shimmerctl", "watch", *options, **pipes)


def test_watch_prints_each_change_and_why_it_ends(idle, spawn):
    daemon = idle.start()
    watch = start_watch(spawn, "--timeout", "1")
    lines = [watch.stdout.readline() for _ in range(3)]
    assert lines[0] == "stream ripple: running, scene ripple\n"
    daemon.await_frames("ripple", 80)  # longer than the timeout
    daemon.json("set", "ripple", "speed=2")
    assert watch.stdout.readline() == "stream ripple: speed=2\n"
    daemon.json("pause", "life")
    assert watch.stdout.readline() == "stream life: paused\n"
    daemon.config.write_text(daemon.config.read_text().replace('"gallery"', '"wall"'))
    daemon.json("reload")
    assert "stream gallery: removed\n" in iter(watch.stdout.readline, "")
    daemon.stop()
    assert "the daemon is stopping" in watch.communicate()[1]
    assert watch.returncode == 1


def test_watch_prints_json_and_notices_a_crash(idle, spawn):
    idle.start()
    watch = start_watch(spawn, "--json")
    assert len(json.loads(watch.stdout.readline())["streams"]) == 3
    idle.process.send_signal(signal.SIGKILL)
    assert "gone without warning" in watch.communicate()[1]
    idle.process.wait()
    idle.start()  # so that its exit removes the rings


# Completion


def completions(daemon, line):
    """Completes the last word of a line, which is split at '=' as bash splits it."""
    script = (
        'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
        ' _shimmer "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"'
    )
    typed = re.findall(r"=|[^= ]+", line) + ([""] if line.endswith(" ") else [])
    done = daemon.run("bash", "-c", script, ROOT / "scripts/completion.bash", "shimmerctl", *typed)
    return done.stdout.strip()


def test_completion_without_a_daemon(idle):
    for line, expected in {
        "--json de": "describe",
        "life ": "load run save",
        "fractal multi": "multibrot multicorn",
        "fractal --size 3x3 j": "julia",
        "fractal --c-": "--c-scale",
        "fractal --flip=": "false true",
        "fractal --palette g": "glacier gold gray",
        "life run --edges=": " ".join(sorted(EDGES)),
        "pi --si": "",
        "set life ": "",
    }.items():
        assert completions(idle, line) == expected, line


def test_completion_asks_the_daemon(daemon):
    for line, expected in {
        "get ": "gallery life ripple",
        "pi --show=g": "gallery",
        "describe p": "pi playlist",
        "set life re": "region= reseed=",
        "set life speed=2 edges=": " ".join(sorted(EDGES)),
        "reset life speed re": "region reseed",
        "set life reseed=t": "true",
        "set life scene=fractal mo": "mode=",
        "--socket lost.sock get ": "",
    }.items():
        assert completions(daemon, line) == expected, line
