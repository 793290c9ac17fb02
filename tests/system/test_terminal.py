import re
import shutil
import signal
import termios

import numpy as np
import pytest
from checks import assert_refused, snapshot
from rig import eventually
from terminal import CONTROLLING, Terminal

HOME = b"\033[H"


@pytest.fixture
def terminal(idle):
    idle.env |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    with Terminal(80, 24) as terminal:
        yield terminal


def rows_of(text):
    return re.sub(r"\033\[[0-9;?]*[a-zA-Z]", "", text.decode()).split("\r\n")


@pytest.mark.parametrize("ending", [b"q", b"\x03", b"\033", signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_filled_and_given_back(daemon, spawn, terminal, ending):
    usual = termios.tcgetattr(terminal.device)
    viewer = spawn(*CONTROLLING, "shimmer-term", **terminal.streams)
    eventually(lambda: terminal.read().count(HOME) > 2)
    assert termios.tcgetattr(terminal.device) != usual
    assert list(map(len, rows_of(terminal.text.split(HOME)[1]))) == [80] * 24

    (terminal.type if isinstance(ending, bytes) else viewer.send_signal)(ending)
    assert terminal.finish(viewer) == 0
    assert terminal.text.endswith(b"\033[0m\033[?25h\033[?1049l")
    assert termios.tcgetattr(terminal.device) == usual


def test_tab_and_a_new_size_each_draw_a_still_picture(daemon, spawn, terminal):
    daemon.json("set", "gallery", "width=1", "height=1")
    blue, green, red, _ = snapshot(daemon, "gallery")[0][0, 0]
    spawn(*CONTROLLING, "shimmer-term", "life", **terminal.streams)
    eventually(lambda: HOME in terminal.read())
    terminal.type(b"\t")
    eventually(lambda: f"2;{red};{green};{blue}m".encode() in terminal.read())
    termios.tcsetwinsize(terminal.device, (5, 20))
    eventually(lambda: list(map(len, rows_of(terminal.read().split(HOME)[-1]))) == [20] * 5)


def test_a_ring_that_was_removed_and_replaced_is_followed(daemon, spawn, terminal):
    spawn(*CONTROLLING, "shimmer-term", "gallery", **terminal.streams)
    eventually(lambda: HOME in terminal.read())
    daemon.ring("gallery").unlink()
    daemon.json("set", "gallery", "width=1", "height=1", "palette=ember")
    blue, green, red, _ = snapshot(daemon, "gallery")[0][0, 0]
    eventually(lambda: f"2;{red};{green};{blue}m".encode() in terminal.read())


def cell_colours(text):
    """The mean of the colours that show in each cell, as B, G, R."""
    rows, inks = [], {}
    for line in text.splitlines():
        rows.append([])
        for code, glyph in re.findall(r"\033\[([0-9;]*)m|(.)", line):
            if match := re.fullmatch(r"([34])8;2;(\d+);(\d+);(\d+)", code):
                inks[match[1]] = [int(level) for level in match.groups()[:0:-1]]
            elif glyph:
                shown = "4" if glyph == " " else "3" if glyph == "\u2588" else "34"
                rows[-1].append(np.mean([inks.get(ink, [0, 0, 0]) for ink in shown], axis=0))
    return rows


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_tmux_shows_the_frame(daemon):
    daemon.env |= {"LC_ALL": "C.UTF-8", "COLORTERM": "truecolor"}
    daemon.json("set", "gallery", "width=160", "height=80", "palette=ember")
    expected = snapshot(daemon, "gallery")[0][..., :3].reshape(20, 4, 80, 2, 3).mean(axis=(1, 3))
    tmux = ["tmux", "-S", "tmux.sock", "-f", "/dev/null"]

    def matches():
        text = daemon.run(*tmux, "capture-pane", "-peN").stdout
        (daemon.folder / "pane.txt").write_text(text)
        rows = cell_colours(text)
        return list(map(len, rows)) == [80] * 20 and np.abs(rows - expected).mean() < 3

    daemon.run(*tmux, "new-session", "-d", "-x80", "-y20", "shimmer-term gallery")
    try:
        eventually(matches)
    finally:
        daemon.run(*tmux, "kill-server")


def test_a_fractal_with_nowhere_to_go_is_drawn_here(daemon, spawn, terminal):
    assert terminal.finish(spawn("shimmerctl", "fractal", "julia", **terminal.streams)) == 0
    assert [len(row.split("\r")[-1]) for row in rows_of(terminal.text)[:22]] == [80] * 22
    assert len(set(re.findall(rb"2;\d+;\d+;\d+m", terminal.text))) > 50


def test_a_long_job_has_a_progress_bar(daemon, spawn, terminal):
    spawn("shimmerctl", "pi", "--radius", "1e18", **terminal.streams)
    eventually(lambda: re.search(rb"job 1 \[.*\] +\d+ %.* left", terminal.read()))


def test_each_viewer_points_to_the_other(daemon, spawn, terminal):
    assert_refused(daemon.run("shimmer-term"), 1, "shimmer-cat")
    assert terminal.finish(spawn("shimmer-cat", **terminal.streams)) == 2
    assert b"shimmer-term" in terminal.text
