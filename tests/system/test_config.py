import pytest
from checks import assert_refused, snapshot
from rig import ROOT


def check(idle, content):
    idle.config.write_bytes(content if isinstance(content, bytes) else content.encode())
    return idle.run("shimmerd", "--check", "--config", "shimmer.conf")


def stream_with(setting, scene="ripple"):
    return f'streams = (\n  {{ name = "a"; scene = "{scene}";\n    {setting} }}\n);\n'


SHIPPED = [ROOT / "conf/shimmer.conf", *sorted(ROOT.glob("conf/examples/*"))]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_files_are_valid(idle, path):
    assert idle.run("shimmerd", "--check", "--config", path).returncode == 0


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        (stream_with("widht = 10;"), [":3:", "widht", "did you mean width?"]),
        (stream_with("width = 0;"), [":3: width:", "1 to 8192"]),
        (stream_with("width = 10.5;"), [":3: width:", "whole"]),
        (stream_with("width = 4294967396;"), [":3: width:", "misread"]),
        (stream_with('fps = "fast";'), [":3: fps:", "fast"]),
        (stream_with('palette = "grey";'), [":3: palette:", "gray"]),
        (stream_with('palette "gray";'), [":3:", "at '\"gray\"'", 'name = "text";']),
        ('\nbackend = "cpu;', [":2:", "quote left open"]),
        pytest.param(stream_with(f'hours = "{"0-24," * 14000}";'), ["65536"], id="long hours"),
        (stream_with("sources = ([0.5]);"), [":3: sources:", "pairs"]),
        (stream_with("density = 0.5;"), [":3:", "density"]),
        (stream_with('rule = "B9/S";', "life"), [":3: rule:", "B9/S"]),
        (stream_with('pattern = "lost.rle";', "life"), [":3: pattern:", "lost.rle"]),
        (stream_with("", "fire"), [":2: scene:", "ripple, water, life"]),
        (stream_with('}, { name = "a"; scene = "life";'), [":3: name:", "another stream"]),
        ('streams = ({ name = "a/b"; scene = "life"; });', [":1: name:", "letters"]),
        ("streams = ();", [":1: streams:"]),
        ('\nbackend = "gpu";', [":2: backend:", "auto, cuda, cpu"]),
        ('ring_group = "no-such-group";', [":1: ring_group:"]),
        ("backend = auto;", [":1:", "syntax error"]),
        ("backend = \u201ccpu\u201d;", [":1:", "curly quote"]),
        ('@include "/"', [":1:", "@include"]),
        ('backend = "cpu";'.encode("utf-16"), ["UTF-16"]),
    ],
)
def test_a_mistake_is_named_with_its_file_line_and_key(idle, content, parts):
    assert_refused(check(idle, content), 1, "shimmer.conf", *parts)


def repeated(daemon, text):
    """A megabyte of it. Sanitizers get less: their strstr and realloc pass over all of a buffer
    at each call, which makes parsing quadratic."""
    return text * ((50_000 if daemon.is_sanitized() else 1_000_000) // len(text))


@pytest.mark.parametrize("filler", ["\n", "\r", " ", " \t\r\n", "#\n", "/*\n*/"], ids=repr)
def test_a_mistake_after_a_megabyte_of_filler_has_its_line(idle, filler):
    padding = repeated(idle, filler)
    line = len((padding + "x").splitlines())
    assert_refused(check(idle, padding + 'backend = "gpu";'), 1, f":{line}: backend:")


@pytest.mark.parametrize(
    ("opening", "part", "closing"),
    [('"', "x", '"'), ("", '"x"', ""), ("(", "1,", "1)"), ("(", "{a=1;},", "1)")],
)
def test_a_value_of_a_megabyte_is_parsed(idle, opening, part, closing):
    value = opening + repeated(idle, part) + closing
    assert_refused(check(idle, f"\nzebra = {value};"), 1, ":2: zebra: unknown key")


@pytest.mark.parametrize("form", ["{}", "streams = ({{ {} }});"])
def test_a_group_has_at_most_100_keys(idle, form):
    keys = [f"k{i} {'=:'[i % 2]} {{ a = 1; }};\n" for i in range(101)]
    assert "at most" not in check(idle, form.format("".join(keys[:100]))).stderr
    assert_refused(check(idle, form.format("".join(keys))), 1, ":101:", "at most 100 keys")


def test_a_key_has_at_most_39_characters(idle):
    assert_refused(check(idle, f"\n{'k' * 39} = 1;"), 1, ":2:", "unknown key")
    assert_refused(check(idle, f"\n{'k' * 40} = 1;"), 1, ":2:", "at most 39 characters")


def test_a_missing_file_is_named(idle):
    assert_refused(idle.run("shimmerd", "--config", "lost.conf"), 1, "lost.conf", "No such file")


def test_a_file_from_windows_means_the_same(idle):
    text = stream_with("width = 64.0; height = 32; fps = 59.94;") + "# no newline"
    assert check(idle, text.replace("\n", "\r\n").encode("utf-8-sig")).returncode == 0
    stream = idle.start().stream("a")
    assert (stream["width"], stream["height"], stream["fps"]) == (64, 32, 59.94)


def test_a_pattern_is_found_beside_the_configuration(idle):
    (idle.folder / "block.rle").write_text("2o$2o!")
    settings = 'width = 8; height = 6; cell = 1; trail = 0; palette = "gray"; at = "1,2";'
    idle.config.write_text(stream_with(f'{settings} pattern = "block.rle";', "life"))
    rows, columns = snapshot(idle.start(), "a")[0][..., 0].nonzero()
    assert (list(rows), list(columns)) == ([2, 2, 3, 3], [1, 2, 1, 2])
