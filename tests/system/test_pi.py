"""The pi scene: its dots, its figures and its colours."""

import numpy as np
import pytest
from colours import share_near
from conftest import BUILD
from flashes import assert_no_flashing
from scene import Scene

NAVY, RED, YELLOW = "#0b1d51", "#d7261e", "#ffd400"
BRAND = f"{NAVY},{RED},{YELLOW}"
# Lit dots are pure red, and the others are dim.
REDS = {"palette": "#000,#f00 10%,#f00"}

needs_pango = pytest.mark.skipif(
    b"libpangocairo" not in (BUILD / "bin/shimmerd").read_bytes(), reason="this build has no Pango"
)


def points_within(radius):
    steps = np.arange(-radius, radius + 1) ** 2
    return int((steps[:, None] + steps <= radius**2).sum())


def count_dots(frame):
    """Counts the bright patches that are thicker than the circle's own line, in the left part."""
    lit = frame[:, : frame.shape[1] * 11 // 20, 0] > 200
    lit = np.lib.stride_tricks.sliding_window_view(lit, (4, 4)).all((2, 3))
    # Euler's formula: patches with no holes number the pixels, less the edges, plus the squares.
    across, down = lit[:, 1:] & lit[:, :-1], lit[1:] & lit[:-1]
    return int(lit.sum() - across.sum() - down.sum() + (across[1:] & across[:-1]).sum())


def figures(frame):
    return frame[:, frame.shape[1] * 11 // 20 :].tobytes()


@needs_pango
def test_the_figures_always_match_the_lit_dots():
    """Each radius has one picture of its figures, and the frames that show it have its dots."""
    dots = {}
    with Scene("pi", 640, 360, radius="9", **REDS) as scene:
        for _ in range(260):
            frame = scene.frame(0.2)
            dots.setdefault(figures(frame), set()).add(count_dots(frame))
    assert list(dots.values()) == [{points_within(radius)} for radius in range(1, 10)]


@needs_pango
def test_a_circle_too_large_for_dots_shows_none():
    with Scene("pi", 640, 360, **REDS) as scene:
        frame = scene.run(52).frame()
    assert (frame[100:260, 96:256, 0] > 100).all()


@pytest.mark.parametrize("seconds", [10, 52])
def test_navy_red_and_yellow_all_show(seconds):
    with Scene("pi", 960, 540, palette=BRAND) as scene:
        frame = scene.run(seconds).frame()
    assert share_near(frame, NAVY, 0.001) > 0.5
    assert min(share_near(frame, RED), share_near(frame, YELLOW)) > 0.002


@needs_pango
@pytest.mark.parametrize("size", [(640, 360), (360, 640), (400, 400), (900, 100)])
def test_the_longest_figures_fit_and_stand_out_on_the_given_background(size):
    with Scene("pi", *size, radius="1e12", background="#fff") as scene:
        frame = scene.run(57).frame()
    assert (frame[[0, -1]] >= 254).all()
    assert (frame[:, [0, -1]] >= 254).all()
    text = frame[:, size[0] * 11 // 20 :] if size[0] >= size[1] else frame[size[1] * 6 // 10 :]
    assert text.max(-1).min() < 100


def test_with_no_font_the_circle_is_alone_in_the_middle(tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    with Scene("pi", 320, 180) as scene:
        frame = scene.run(10).frame().astype(int)
    assert frame.max() > 200
    assert np.abs(frame - frame[:, ::-1]).max() <= 2


@needs_pango
def test_fonts_are_read_only_for_a_pi_stream(daemon):
    """Fontconfig complains of a missing configuration as soon as it is used."""
    daemon.env["FONTCONFIG_FILE"] = str(daemon.folder / "missing.conf")
    daemon.restart().await_frames("life")
    assert "Fontconfig" not in daemon.log.read_text()
    daemon.json("set", "ripple", "scene=pi")
    assert "Fontconfig" in daemon.log.read_text()


@pytest.mark.parametrize(
    ("speed", "start", "seconds"), [(1, 12, 3), (1, 26, 7), (1, 39, 3), (4, 0, 15), (100, 0, 3)]
)
def test_the_picture_does_not_flash(speed, start, seconds):
    with Scene("pi", 480, 270, speed=speed) as scene:
        scene.run(start)
        assert_no_flashing((scene.frame(1 / 30) for _ in range(30 * seconds)), fps=30)
