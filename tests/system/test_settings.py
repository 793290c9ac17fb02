"""Settings that last: keeping, resetting and undoing keys, and adding and removing streams."""

import base64
import json
import os
import zlib

import pytest
from checks import assert_evolved_from, assert_refused, board
from rig import ROOT, eventually

GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"
BLINKER = "x = 3, y = 1\n3o!\n"


@pytest.fixture
def kiosk(idle):
    """A running daemon with a state folder, and two patterns in its working folder."""
    idle.keep_state()
    idle.settings = idle.state / f"{idle.instance}.settings"
    (idle.folder / "glider.rle").write_text(GLIDER)
    (idle.folder / "blinker.rle").write_text(BLINKER)
    return idle.start()


def ctl(daemon, line):
    return daemon.json(*line.split())


def refused(daemon, line, status, *parts):
    assert_refused(daemon.run("shimmerctl", *line.split()), status, *parts)


def get(daemon, stream, key):
    reply = daemon.json("get", stream)
    return reply["values"][key], reply["sources"][key]


def names(daemon):
    return [stream["name"] for stream in daemon.json("status")["streams"]]


def all_values(daemon):
    return [daemon.json("get", name)["values"] for name in names(daemon)]


def problem(daemon):
    return daemon.json("status").get("problem")


def cut_power(daemon):
    daemon.kill()
    daemon.start()


def stored(streams, version=1):
    body = json.dumps({"streams": streams}).encode()
    return b"shimmer-settings %d %08x\n%s" % (version, zlib.crc32(body), body)


# Keeping


def test_only_what_is_kept_outlives_the_daemon(kiosk):
    config = kiosk.config.read_bytes()
    ctl(kiosk, "set ripple fps=30")
    ctl(kiosk, "set ripple speed=2 palette= --keep")
    expected = {"speed": (2, "kept"), "width": (161, "file"), "idle": (30, "default")}
    palette = get(kiosk, "ripple", "palette")
    assert palette[0] != "gray"
    assert palette[1] == "kept"
    for step, fps in [(lambda _: None, 30), (lambda d: ctl(d, "reload"), 30), (cut_power, 60)]:
        step(kiosk)
        assert {key: get(kiosk, "ripple", key) for key in expected} == expected
        assert get(kiosk, "ripple", "palette") == palette
        assert get(kiosk, "ripple", "fps") == (fps, "set" if fps == 30 else "default")
    assert kiosk.config.read_bytes() == config
    lines = kiosk.run("shimmerctl", "get", "ripple", "--sources").stdout.splitlines()
    assert ["speed=2", "#", "kept"] in [line.split() for line in lines]


def test_keep_stores_what_has_been_set(kiosk):
    ctl(kiosk, "set ripple speed=2 fps=30 idle=5")
    ctl(kiosk, "set gallery scene=life speed=3 trail=2")
    ctl(kiosk, "keep ripple")
    ctl(kiosk, "keep gallery speed")
    cut_power(kiosk)
    assert [get(kiosk, "ripple", key)[0] for key in ("speed", "fps", "idle")] == [2, 30, 5]
    assert get(kiosk, "gallery", "scene") == ("life", "kept")
    assert get(kiosk, "gallery", "speed") == (3, "kept")
    assert get(kiosk, "gallery", "trail")[1] == "default"
    refused(kiosk, "keep ripple sped", 2, "did you mean speed?")


def test_a_key_that_depends_on_one_that_is_not_kept_is_refused(kiosk):
    ctl(kiosk, "set life board=200x200")
    refused(kiosk, "set life view=150,150 --keep", 2, "view:", "keep that too")
    assert get(kiosk, "life", "view")[1] == "default"


def test_reset_drops_what_was_set_and_kept(kiosk):
    before = all_values(kiosk)
    ctl(kiosk, "set ripple speed=2 palette=ember --keep")
    ctl(kiosk, "set ripple palette=dusk fps=30")
    ctl(kiosk, "reset ripple palette")
    assert get(kiosk, "ripple", "palette") == ("gray", "file")
    assert (get(kiosk, "ripple", "speed"), get(kiosk, "ripple", "fps")) == (
        (2, "kept"),
        (30, "set"),
    )
    ctl(kiosk, "set life scene=pi fps=20 --keep")
    ctl(kiosk, "reset life scene")
    assert (get(kiosk, "life", "speed"), get(kiosk, "life", "fps")) == ((60, "file"), (20, "kept"))
    ctl(kiosk, "reset ripple")
    ctl(kiosk, "reset life")
    assert all_values(kiosk) == before
    cut_power(kiosk)
    assert all_values(kiosk) == before


def test_a_kept_value_overrides_a_later_change_of_the_file(kiosk):
    ctl(kiosk, "set life speed=60 --keep")
    kiosk.edit_config("speed = 60;", "speed = 7; fps = 25;")
    done = kiosk.run("shimmerctl", "reload")
    assert_refused(done, 0, "life.speed", "shimmerctl reset life")
    assert (get(kiosk, "life", "speed"), get(kiosk, "life", "fps")) == ((60, "kept"), (25, "file"))
    cut_power(kiosk)
    assert "stream life: using what was kept for speed" in kiosk.log.read_text()
    ctl(kiosk, "reset life speed")
    assert get(kiosk, "life", "speed") == (7, "file")


def test_keys_of_a_scene_wait_while_the_file_gives_another(kiosk):
    ctl(kiosk, "set ripple speed=2 fps=30 --keep")
    ripple, life = (
        '"ripple"; width = 161; height = 91; palette = "gray"; scale = 1;',
        '"life"; width = 32; height = 32;',
    )
    kiosk.edit_config(ripple, life)
    ctl(kiosk, "reload")
    assert (get(kiosk, "ripple", "speed")[1], get(kiosk, "ripple", "fps")) == (
        "default",
        (30, "kept"),
    )
    assert "not using what was kept for speed" in kiosk.log.read_text()
    kiosk.edit_config(life, ripple)
    ctl(kiosk, "reload")
    assert get(kiosk, "ripple", "speed") == (2, "kept")


@pytest.mark.parametrize(
    "lines",
    [
        ["set life pattern=glider.rle at=3,3 --keep"],
        ["life load life glider.rle --keep"],
        ["life load life glider.rle", "keep life"],
    ],
)
def test_a_kept_pattern_carries_on_from_its_checkpoint(kiosk, lines):
    for line in lines:
        ctl(kiosk, line)
    pattern = get(kiosk, "life", "pattern")
    assert pattern[1] == "kept"
    (kiosk.folder / "glider.rle").unlink()
    cut_power(kiosk)
    assert "resuming Life" in kiosk.log.read_text()
    eventually(lambda: board(kiosk).generation > 5)
    earlier = board(kiosk)
    kiosk.restart()
    assert_evolved_from(board(kiosk), earlier)

    kiosk.stop()
    kiosk.checkpoint_of("life").unlink()
    kiosk.start()
    assert get(kiosk, "life", "pattern") == pattern
    assert board(kiosk).cells.sum() == 5
    ctl(kiosk, "reset life pattern")
    cut_power(kiosk)
    assert get(kiosk, "life", "pattern") == (None, "default")
    assert not list(kiosk.state.glob("*.unused*"))


def test_a_playlist_is_kept_with_its_files_after_it_is_edited(kiosk):
    kiosk.json("set", "gallery", "scene=playlist", 'items=({scene="life";pattern="glider.rle";})')
    (item,) = get(kiosk, "gallery", "items")[0]
    items = [{"scene": "pi"}, item | {"speed": 3}]
    kiosk.json("set", "gallery", f"items={json.dumps(items)}", "--keep")
    ctl(kiosk, "set gallery --item 1 duration=7 --keep")
    items[0]["duration"] = "7"
    cut_power(kiosk)
    assert get(kiosk, "gallery", "items") == (items, "kept")
    done = kiosk.run("shimmerctl", "set", "life", f"pattern={item['pattern']}")
    assert_refused(done, 2, "pattern:", "send the file again")


# Failures


KEEPING = ["set ripple speed=3 --keep", "keep ripple", "add new scene=pi width=64", "remove life"]


def test_without_a_state_folder_nothing_is_kept_or_changed(daemon):
    ctl(daemon, "set ripple fps=30")
    before = all_values(daemon)
    for line in KEEPING:
        refused(daemon, line, 1, "nothing has changed", "--state-dir")
    assert all_values(daemon) == before
    assert daemon.json("status")["can_keep"] is False
    ctl(daemon, "reset ripple")
    assert get(daemon, "ripple", "fps") == (60, "default")


def test_a_full_disk_loses_nothing(kiosk):
    ctl(kiosk, "set ripple speed=2 --keep")
    ctl(kiosk, "set ripple fps=30")
    before, content, rings = all_values(kiosk), kiosk.settings.read_bytes(), kiosk.objects()
    for line in [*KEEPING, "reset ripple"]:
        kiosk.settings.with_suffix(".settings.new").symlink_to("/dev/full")
        refused(kiosk, line, 1, "nothing has changed", "No space left")
    assert (all_values(kiosk), kiosk.objects()) == (before, rings)
    assert kiosk.settings.read_bytes() == content


FAST = {"ripple": {"scene": "ripple", "keys": {"speed": 2}}}


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [
        (b"", "damaged", "do not start as"),
        (stored(FAST)[:-9], "damaged", "checksum"),
        (stored(FAST).replace(b'"speed": 2', b'"speed": 3'), "damaged", "checksum"),
        (stored({"ripple": []}), "damaged", "form"),
        (stored(FAST, version=2), "unused", "version 2"),
        (stored({"ripple": {"scene": "ripple", "keys": {"sped": 2}}}), "unused", "sped"),
        (
            stored(
                dict.fromkeys(["ripple", "life", "gallery"], FAST["ripple"] | {"removed": True})
            ),
            "unused",
            "0 streams",
        ),
    ],
)
def test_settings_that_cannot_be_used_are_set_aside(idle, content, suffix, cause):
    idle.keep_state()
    idle.state.mkdir()
    (idle.state / f"{idle.instance}.settings").write_bytes(content)
    idle.start().await_frames("ripple")
    aside = idle.state / f"{idle.instance}.settings.{suffix}"
    assert cause in problem(idle)
    assert str(aside) in problem(idle)
    assert get(idle, "ripple", "speed")[1] == "default"
    ctl(idle, "set ripple speed=4 --keep")
    assert problem(idle) is None
    assert aside.read_bytes() == content


def test_one_stream_whose_kept_keys_no_longer_fit_costs_the_others_nothing(kiosk):
    ctl(kiosk, "set life view=60,40 --keep")
    ctl(kiosk, "set ripple speed=2 --keep")
    content = kiosk.settings.read_bytes()
    kiosk.edit_config("width = 64;", "width = 32;")
    refused(kiosk, "reload", 1, "stream life, with its kept settings: view:", "reset")
    kiosk.restart()
    assert "view:" in problem(kiosk)
    assert kiosk.settings.with_suffix(".settings.unused").read_bytes() == content
    kiosk.restart()
    assert problem(kiosk) is None
    assert (get(kiosk, "life", "view")[1], get(kiosk, "ripple", "speed")) == (
        "default",
        (2, "kept"),
    )


def test_settings_that_cannot_be_read_now_stay_for_the_next_start(kiosk):
    kiosk.stop()
    kiosk.settings.mkdir()
    kiosk.start()
    assert "not in force" in problem(kiosk)
    assert kiosk.settings.is_dir()
    ctl(kiosk, "set ripple speed=2 --keep")
    assert kiosk.settings.with_suffix(".settings.unused").is_dir()
    cut_power(kiosk)
    assert get(kiosk, "ripple", "speed") == (2, "kept")


def test_settings_that_lack_memory_stay_for_the_next_start(kiosk):
    ctl(kiosk, "set gallery width=1024 height=1024 --keep")
    kiosk.stop()
    kiosk.start(["prlimit", "--fsize=1000000"])  # The larger ring is over this limit.
    assert "not in force: stream gallery" in problem(kiosk)
    assert get(kiosk, "gallery", "width") == (160, "file")
    assert get(kiosk.restart(), "gallery", "width") == (1024, "kept")


def test_what_is_kept_counts_in_the_budget_after_a_restart_too(idle):
    idle.keep_state()
    idle.add_setting("job_memory_mib = 8;")
    idle.start()
    large = "scene=life width=64 height=48 cell=1 speed=0 density=0 reseed=false board=4096x6144"
    refused(idle, "add huge scene=still width=2048 height=2048", 1, "job_memory_mib")
    ctl(idle, f"add first {large}")
    for _ in range(2):
        refused(idle, f"add second {large}", 1, "job_memory_mib")
        refused(idle, f"set gallery {large} --keep", 1, "job_memory_mib")
        idle.restart()
    ctl(idle, "remove first")
    ctl(idle, f"set gallery {large} --keep")


# Undo


def test_undo_takes_back_files_and_what_was_kept(kiosk):
    def state():
        reply = ctl(kiosk, "get life")
        return reply["values"], reply["sources"]

    lines = ["life load life glider.rle", "set life pattern=blinker.rle --keep", "reset life"]
    lines += ["set life scene=pi", "keep life"]
    states = []
    for line in lines:
        states.append(state())
        ctl(kiosk, line)
    ctl(kiosk, "set life scene=pi")  # This changes nothing, so it is no step.
    while states:
        assert ctl(kiosk, "get life")["undo_steps"] == len(states)
        ctl(kiosk, "undo life")
        assert state() == states.pop()
    refused(kiosk, "undo life", 1, "no change to undo")

    ctl(kiosk, "set ripple speed=2 --keep")
    ctl(kiosk, "reset ripple")
    ctl(kiosk, "undo ripple")
    cut_power(kiosk)
    assert get(kiosk, "ripple", "speed") == (2, "kept")
    assert get(kiosk, "life", "scene") == ("life", "file")


def test_a_drag_is_one_step_and_old_steps_are_forgotten(daemon):
    with daemon.connect() as client:
        for fps in range(100, 125):
            client.call("Set", stream="ripple", values={"fps": fps})
        for fps in range(200, 205):
            client.call("Set", stream="ripple", values={"fps": fps}, merge=fps > 200)
        assert client.call("Get", stream="ripple")["parameters"]["undo_steps"] == 20
        assert client.call("Undo", stream="ripple")["parameters"]["stream"]["fps"] == 124
    daemon.edit_config("width = 161;", "width = 160;")
    ctl(daemon, "reload")
    assert ctl(daemon, "get ripple")["undo_steps"] == 0


def test_replaced_files_take_only_a_part_of_the_budget(idle):
    idle.add_setting("job_memory_mib = 8;")
    idle.start()
    for number in range(6):
        (idle.folder / "large.rle").write_text(f"#C {number}\n" * 60_000 + GLIDER)
        ctl(idle, "set life pattern=large.rle")
    assert ctl(idle, "get life")["undo_steps"] == 2  # Each file is 400 kB in base64.


# Adding and removing


def test_streams_are_added_and_removed_for_good(kiosk):
    ctl(kiosk, "add hall scene=life width=64 height=48 pattern=glider.rle")
    ctl(kiosk, "set ripple speed=2 --keep")
    ctl(kiosk, "remove ripple")
    assert not kiosk.ring("ripple").exists()
    for step in (lambda daemon: ctl(daemon, "reload"), cut_power):
        step(kiosk)
        assert names(kiosk) == ["life", "gallery", "hall"]
        assert ctl(kiosk, "status")["removed"] == ["ripple"]
        assert get(kiosk, "hall", "pattern")[1] == "kept"
    kiosk.await_frames("hall")

    ctl(kiosk, "add ripple")
    ctl(kiosk, "remove hall")
    cut_power(kiosk)
    assert (names(kiosk), ctl(kiosk, "status")["removed"]) == (["ripple", "life", "gallery"], [])
    assert get(kiosk, "ripple", "speed") == (2, "kept")


def test_adding_and_removing_refuse_what_cannot_be(kiosk):
    ctl(kiosk, "set life speed=5")
    refused(kiosk, "add life scene=pi", 2, "already is a stream")
    refused(kiosk, "add hall", 2, "scene:")
    refused(kiosk, "add hall scene=pi widht=3", 2, "did you mean width?")
    refused(kiosk, "add hall scene=pi name=other", 2, "name:")
    refused(kiosk, "remove lief", 1, "did you mean life?")
    ctl(kiosk, "remove ripple")
    ctl(kiosk, "remove gallery")
    refused(kiosk, "remove life", 2, "only stream")
    with kiosk.connect() as client:
        values = {"scene": "still", "width": 8, "height": 8, "fps": 1}
        replies = [client.call("AddStream", stream=f"s{i}", values=values) for i in range(64)]
    assert ["error" in reply for reply in replies] == [False] * 63 + [True]
    assert "1 to 64" in replies[-1]["parameters"]["message"]
    assert get(kiosk, "life", "speed") == (5, "set")


# Export and import


def make_changes(daemon):
    """Sets values of every form that JSON has, and that a configuration would misread."""
    item = {"scene": "life", "pattern": GLIDER, "duration": 1e-1}
    changes = {
        "ripple": {"sources": [[0.25, 1]], "palette": '0 0 0\r\n255 9 9 "a\\b"\tc\n', "scale": ""},
        "life": {"seed": 2**40, "density": 0.12345678901234568, "touch": True},
        "gallery": {"scene": "playlist", "items": [item, {"scene": "life", "pattern": "3o!"}]},
    }
    changes["life"]["caption"] = 'مرحبا "a\\b"; )\n@include /* #'
    with daemon.connect() as client:
        for stream, values in changes.items():
            assert "error" not in client.call("Set", stream=stream, values=values)


def test_an_export_loads_as_a_configuration_with_the_same_values(kiosk):
    make_changes(kiosk)
    (kiosk.folder / "large.rle").write_text("#C a comment\n" * 100_000 + GLIDER)
    ctl(kiosk, "add hall scene=life width=64 height=48 pattern=large.rle")
    before = all_values(kiosk)
    one = kiosk.run("shimmerctl", "get", "gallery", "--as-config").stdout
    ctl(kiosk, "export -o all.conf")
    kiosk.options = []
    kiosk.config.write_bytes((kiosk.folder / "all.conf").read_bytes())
    assert all_values(kiosk.restart()) == before
    kiosk.config.write_text(one)
    assert all_values(kiosk.restart()) == [before[2]]


def test_every_kind_of_file_is_kept_and_exported(kiosk):
    ctl(kiosk, "snapshot gallery -o a.png")
    data = ROOT / "tests/data"
    places = f"{data}/locations/rotated.kfr,{data}/locations/place.par"
    kiosk.json("set", "ripple", "scene=fractal", f"locations={places}", "fps=1", "--keep")
    kiosk.json("set", "life", "scene=water", "walls=a.png", f"palette={data}/palettes/fire.map")
    ctl(kiosk, "keep life")
    ctl(kiosk, "set gallery picture=a.png logo=a.png --keep")
    before = all_values(kiosk)
    assert json.dumps(before).count("<file: ") == 6
    cut_power(kiosk)
    assert all_values(kiosk) == before
    kiosk.config.write_text(kiosk.run("shimmerctl", "export").stdout)
    kiosk.options = []
    assert all_values(kiosk.restart()) == before


def test_an_import_replaces_every_stream_and_lasts(kiosk):
    original, plain = all_values(kiosk), kiosk.run("shimmerctl", "export").stdout
    make_changes(kiosk)
    ctl(kiosk, "add hall scene=pi width=64 height=48")
    changed, text = all_values(kiosk), kiosk.run("shimmerctl", "export").stdout

    assert kiosk.json("import", "-", input=plain)["ignored"] == []
    assert all_values(kiosk) == original
    assert "kept" not in ctl(kiosk, "get life")["sources"].values()

    # On another machine, whose file has other streams in another order.
    kiosk.config.write_text("""streams = (
      { name = "hall"; scene = "ripple"; width = 8; height = 8; speed = 3; },
      { name = "other"; scene = "still"; width = 8; height = 8; } );""")
    kiosk.restart()
    with kiosk.connect() as client:
        reply = client.call("Import", settings='ring_group = "no-such-group";\n' + text)
        assert reply["parameters"]["ignored"] == ["ring_group"]
        data = client.call("Export", inline=True)["parameters"]["data"]
    assert len(base64.b64decode(data["base64"])) == len(text.encode())
    assert all_values(kiosk) == changed
    cut_power(kiosk)
    assert all_values(kiosk) == changed
    assert ctl(kiosk, "status")["removed"] == ["other"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-10], "ends too soon"),
        (lambda text: b"", "no streams"),
        (lambda text: text.replace(b"160", b"-1"), "width:"),
        (lambda text: text.replace(b"trail = 0;", b'pattern = "glider.rle";'), "a file's name"),
        (lambda text: text.replace(b'"gray"', b'"gr\xe4y"'), "UTF-8"),
        (lambda text: text + b"#" * (1 << 20), "1 MiB"),
    ],
)
def test_a_bad_import_changes_nothing(kiosk, spoil, cause):
    text = kiosk.run("shimmerctl", "export", text=False).stdout
    (kiosk.folder / "bad.conf").write_bytes(spoil(text))
    ctl(kiosk, "set ripple speed=2 --keep")
    before, content = all_values(kiosk), kiosk.settings.read_bytes()
    refused(kiosk, "import bad.conf", 1, "bad.conf: ", cause)
    assert (all_values(kiosk), kiosk.settings.read_bytes()) == (before, content)


# Telling of changes


def test_subscribers_hear_of_every_change(kiosk):
    with kiosk.connect() as client:

        def await_state(condition):
            while not condition(client.receive()["parameters"]):
                pass

        client.send("Subscribe", more=True)
        ctl(kiosk, "set ripple speed=2")
        await_state(lambda state: state["streams"][0]["sources"]["speed"] == "set")
        ctl(kiosk, "keep ripple")
        await_state(lambda state: state["streams"][0]["sources"]["speed"] == "kept")
        ctl(kiosk, "undo ripple")
        await_state(lambda state: state["streams"][0]["undo_steps"] == 1)
        ctl(kiosk, "remove life")
        await_state(lambda state: state["removed"] == ["life"] and len(state["streams"]) == 2)
        ctl(kiosk, "add life")
        await_state(lambda state: len(state["streams"]) == 3)


def test_each_change_is_one_line_of_the_log(kiosk):
    earlier = len(kiosk.log.read_text().splitlines())
    with kiosk.connect() as client:
        values = {
            "scene": "playlist",
            "items": '({ scene = "pi"; }) /* %s%n\nshimmerd: stopping */',
        }
        assert "error" not in client.call("Set", stream="ripple", values=values, keep=True)
        client.call("LifeLoad", stream="life", pattern=GLIDER)
    for line in ("snapshot life -o a.npy", "export -o a.conf", "pause life", "import a.conf"):
        ctl(kiosk, line)
    ctl(kiosk, "pi --radius 100 --show=life --for 1s")
    refused(kiosk, "set life speed=-1", 2)
    first, second, *others, last = kiosk.log.read_text().splitlines()[earlier:]
    by_user = f"by user {os.getuid()}"
    start, _, fields = first.partition(f" {by_user}: ")
    assert start == "shimmerd: stream ripple: Set"
    assert json.loads(fields) == {"values": values, "keep": True}
    assert second.endswith(json.dumps({"pattern": get(kiosk, "life", "pattern")[0]}))
    assert others == [f"shimmerd: stream life: Pause {by_user}", f"shimmerd: Import {by_user}"]
    assert last == f"shimmerd: stream life: showing a result for user {os.getuid()}"
