"""Captions, logos and brightness: in frames, in playlists and in films."""

import struct
import subprocess
import zlib

import numpy as np
import pytest
from checks import assert_refused, board, snapshot
from PIL import Image
from rig import eventually
from test_films import frames_of, needs_ffmpeg

WIDTH, HEIGHT, MARGIN = 640, 360, 14
# On a stream of one colour, the letters are all that is not black.
BARE = {"caption_opacity": 1, "caption_background": "#000", "caption_size": 0.12}


def flat(colour):
    return f'scene = "still"; palette = "{colour},{colour}";'


@pytest.fixture
def wall(idle):
    """A daemon with a black stream called "wall", and logo.png: red, clear, and half blue."""
    logo = np.zeros((40, 120, 4), np.uint8)
    logo[:, :40], logo[:, 40:80], logo[:, 80:] = (255, 0, 0, 255), (0, 255, 0, 0), (0, 0, 255, 128)
    Image.fromarray(logo).save(idle.folder / "logo.png")
    idle.config.write_text(
        f'streams = (\n{{ name = "wall"; width = {WIDTH}; height = {HEIGHT}; {flat("#000")} }}\n);'
    )
    return idle


def shown(daemon, stream="wall", **keys):
    """Sets the keys, and returns a snapshot as red, green and blue."""
    if not daemon.process:
        daemon.start()
    if keys:
        daemon.json("set", stream, *(f"{key}={value}" for key, value in keys.items()))
    return snapshot(daemon, stream)[0][..., 2::-1].astype(int)


def bounds(mask):
    """The left, top, right and bottom of what is true."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def cropped(mask):
    left, top, right, bottom = bounds(mask)
    return mask[top:bottom, left:right]


def ink(daemon, caption, stream="wall", **keys):
    return cropped(shown(daemon, stream, caption=caption, **BARE | keys).min(axis=2) > 100)


def runs(flags):
    """How many runs of true values there are."""
    return np.count_nonzero(np.diff(flags.astype(int), prepend=0) == 1)


def alike(a, b):
    """Whether two masks have the same shapes, give or take a pixel."""
    if np.abs(np.subtract(a.shape, b.shape)).max() > 1:
        return False
    height, width = np.minimum(a.shape, b.shape)
    a, b = a[:height, :width], b[:height, :width]

    def within(inner, outer):
        padded = np.pad(outer, 1)
        near = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        return not (inner & (near == 0)).any()

    return within(a, b) and within(b, a)


def film(daemon, stream, *arguments):
    """The luma of each frame."""
    done = daemon.run("shimmerctl", "record", stream, *arguments, "-o", "-", text=False)
    assert done.returncode == 0, done.stderr
    frames, width, height = frames_of(done.stdout)
    return frames[:, : width * height].reshape(-1, height, width)


# Text


def test_arabic_joins_and_runs_from_the_right(wall):
    assert runs(ink(wall, "سسسس").any(axis=0)) == 1
    assert runs(ink(wall, "س\u200cس\u200cس\u200cس").any(axis=0)) == 4
    alef_first = ink(wall, "\u0627 سسس")
    assert np.nonzero(alef_first[0])[0].min() > 0.9 * alef_first.shape[1]


def test_each_line_has_its_own_direction(wall):
    latin, hebrew = "abc", "שלום"
    assert alike(ink(wall, latin + hebrew), ink(wall, hebrew + latin))
    assert not alike(ink(wall, f"{latin}{hebrew}def"), ink(wall, f"def{hebrew}{latin}"))
    lines = ink(wall, f"A longer title\n{hebrew}", caption_size=0.06)
    assert np.nonzero(lines[-3])[0].min() > lines.shape[1] / 2


def test_hindi_forms_conjuncts_and_moves_its_vowel_sign(wall):
    ka, ki = ink(wall, "क"), ink(wall, "कि")
    height, width = ka.shape
    assert alike(ki[-height:, -width // 2 :], ka[:, -width // 2 :])
    assert ink(wall, "क्ष").shape[1] < 0.7 * ink(wall, "कष").shape[1]


def test_chinese_wraps_without_spaces_and_has_its_own_forms(wall):
    guessed = ink(wall, "直")
    assert alike(guessed, ink(wall, "直", caption_language="zh-CN"))
    assert not alike(guessed, ink(wall, "直", caption_language="ja"))
    assert runs(ink(wall, "国" * 30, caption_size=0.06).any(axis=1)) == 2
    assert "font" not in wall.log.read_text()


def test_missing_fonts_are_named_in_the_log(wall):
    assert ink(wall, "a \U00050000", caption_font="No Such Face").any()
    assert '"No Such Face" is not installed' in wall.log.read_text()
    assert "install fonts-noto-core" in wall.log.read_text()


def test_text_is_never_markup(wall):
    assert runs(ink(wall, "<b> l </b>").any(axis=0)) >= 7
    assert ink(wall, "&amp;").shape[1] > 3 * ink(wall, "&").shape[1]
    assert wall.json("get", "wall")["values"]["caption"] == "&"


def test_line_endings_and_stray_spaces_make_no_difference(wall):
    clean = shown(wall, caption="Title\nOne two")
    assert 'caption="Title\\nOne two"\n' in wall.run("shimmerctl", "get", "wall").stdout
    for typed in ("Title\r\nOne\ttwo\r\n", "\ufeff Title\rOne two \n\n"):
        assert np.array_equal(shown(wall, caption=typed), clean)


@pytest.mark.parametrize(
    "caption", ["word " * 200, "W" * 1000, "x\n" * 20], ids=["words", "one word", "lines"]
)
def test_long_text_wraps_and_shrinks_to_fit(wall, caption):
    letters = shown(wall, caption=caption, **BARE).min(axis=2) > 60
    left, top, right, bottom = bounds(letters)
    assert MARGIN < left < right < WIDTH - MARGIN
    assert MARGIN < top < bottom < HEIGHT - MARGIN
    assert bottom - top > HEIGHT / 2


def test_the_smallest_frames_take_everything(wall):
    for width, height in ((1, 1), (3, 200), (200, 2)):
        keys = {
            "caption": "Title\n{time} and more",
            "logo": "logo.png",
            "logo_place": "bottom-left",
            "logo_background": "#fff",
        }
        assert shown(wall, width=width, height=height, **keys).shape == (height, width, 3)


def luminance(pixels):
    levels = pixels / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


@pytest.mark.parametrize(
    ("picture", "keys"),
    [("#fff", {}), ("#fff", {"caption_opacity": 0}), ("#000", {"caption_colour": "#000"})],
)
def test_letters_stand_out_from_a_picture_of_their_own_colour(wall, picture, keys):
    stem = ink(wall, "I")
    keys = {"caption_opacity": "", "caption_background": "", "caption_place": "center"} | keys
    row = shown(wall, palette=f"{picture},{picture}", **keys)[HEIGHT // 2, WIDTH // 2 :]
    letter, beside = luminance(row[0]), luminance(row[stem.shape[1] // 2 + 3])
    assert (max(letter, beside) + 0.05) / (min(letter, beside) + 0.05) >= 7  # WCAG's level AAA


def test_letters_are_drawn_at_the_size_of_the_frame(wall):
    pixels = shown(wall, width=3840, height=2160, fps=1, caption="I", **BARE)[..., 0]
    _, top, _, bottom = bounds(pixels > 128)
    row = pixels[(top + bottom) // 2]
    assert np.count_nonzero(row == 255) > 30
    assert np.count_nonzero((row > 0) & (row < 255)) <= 2


def test_places(wall):
    names = wall.start().json("describe", "still")["scenes"][0]["keys"]
    places = next(key["choices"] for key in names if key["name"] == "caption_place")
    for place in places:
        panel = shown(wall, caption="Here", caption_place=place, caption_background="#00f")
        left, top, right, bottom = bounds(panel.any(axis=2))
        for before, after, near, far in (
            (left, WIDTH - right, "left", "right"),
            (top, HEIGHT - bottom, "top", "bottom"),
        ):
            gap = before if near in place else after if far in place else None
            assert gap == MARGIN if gap is not None else abs(before - after) <= 1


@pytest.mark.parametrize(
    ("caption", "parts"),
    [
        ("{generaton}", ["{generaton}", "did you mean generation?"]),
        ("the set {x}", ["{{x}}", "choose from generation, population"]),
        ("ab\x1b[2J", ["character 3", "control code"]),
        ("é" * 1001, ["1001 characters", "1000"]),
    ],
    ids=["misspelt", "unknown", "control", "long"],
)
def test_a_bad_caption_is_refused_and_the_old_one_stays(wall, caption, parts):
    before = shown(wall, caption="Stays")
    assert_refused(
        wall.run("shimmerctl", "set", "wall", f"caption={caption}"), 2, "caption", *parts
    )
    assert np.array_equal(shown(wall), before)


# Live figures

TABULAR = {"caption_font": "Noto Sans", "caption_size": 0.09}  # Its digits always have one width.


def test_life_gives_its_figures(wall):
    wall.add_stream("life", f'scene = "life"; width = {WIDTH}; height = {HEIGHT}; speed = 5000;'
                    'palette = "#000,#004"; reseed = false; glow = 0;')  # fmt: skip
    first = ink(wall, "{generation} and {population}", "life", **TABULAR)
    eventually(lambda: not alike(cropped(shown(wall, "life").min(axis=2) > 100), first))
    eventually(lambda: wall.stream("life")["step"] > 1000)
    wall.json("pause", "life")
    paused = board(wall)
    expected = ink(wall, f"{paused.generation:,} and {paused.cells.sum():,}", **TABULAR)
    eventually(lambda: alike(cropped(shown(wall, "life").min(axis=2) > 100), expected))


def test_an_unbounded_universe_gives_exact_figures_past_2_to_the_53(wall):
    (wall.folder / "glider.rle").write_text("x = 3, y = 3\nbo$2bo$3o!")
    keys = f'edges = "unbounded"; pattern = "glider.rle"; speed = "{2**58}"; palette = "#000,#004";'
    wall.add_stream("life", f'scene = "life"; width = 640; height = 120; fps = 4; glow = 0; {keys}')
    style = TABULAR | {"caption_size": 0.2}
    ink(wall, "{generation}: {population}", "life", **style)
    frame = film(wall, "life", "--duration", "1", "--frames", "3-3")[0]
    assert alike(cropped(frame > 102), ink(wall, f"{3 * 2**56:,}: 5", height=120, **style))
    assert alike(ink(wall, "{population}", "life", **style), ink(wall, "5", **style))


def test_a_zoom_gives_its_depth_live_and_in_films(wall):
    keys = 'mode = "zoom"; speed = 3; start_span = "1e-3"; palette = "#000,#004"; light = 0;'
    wall.add_stream("zoom", f'scene = "fractal"; width = 96; height = 54; fps = 10; {keys}')
    style = TABULAR | {"caption_size": 0.25}
    ink(wall, "{depth}", "zoom", **style)
    first_frame = film(wall, "zoom", "--duration", "0.1")[0]
    assert alike(cropped(first_frame > 102), ink(wall, "3.0", width=96, height=54, **style))

    eventually(lambda: wall.stream("zoom")["zoom"]["depth"] > 3.2)
    wall.json("pause", "zoom")
    expected = ink(wall, f"{max(wall.stream('zoom')['zoom']['depth'], 0):.1f}", **style)
    eventually(lambda: alike(cropped(shown(wall, "zoom").min(axis=2) > 100), expected))


def test_a_line_whose_figure_the_scene_lacks_is_left_out(wall):
    plain = shown(wall, caption="Title\nBelow")
    assert np.array_equal(shown(wall, caption="Title\nGeneration {generation}\nBelow"), plain)
    assert not shown(wall, caption="{pi}").any()

    items = '[{"scene": "life"}, {"scene": "ripple", "caption": "{generation}"}]'
    done = wall.run("shimmerctl", "set", "wall", "scene=playlist", f"items={items}")
    assert_refused(done, 2, "item 2", "this scene has no {generation}")


# Logos


def test_a_logo_keeps_its_shape_and_its_alpha(wall):
    pixels = shown(wall, palette="#888,#888", logo="logo.png", logo_size=0.3, logo_place="top-left")
    left, top, right, bottom = bounds((pixels != 0x88).any(axis=2))
    assert (left, top, right - left, bottom - top) == (MARGIN, MARGIN, 187, 62)
    assert np.abs(pixels[40, [40, 110, 170]] - [(255, 0, 0), (136,) * 3, (68, 68, 196)]).max() <= 1
    assert pixels[..., 1].max() == 0x88  # The colour of clear pixels does not bleed.
    assert np.abs(shown(wall, logo_opacity=0.5)[40, 40] - (196, 68, 68)).max() <= 1
    assert (shown(wall, logo="") == 0x88).all()


def test_a_logo_on_a_panel(wall):
    pixels = shown(
        wall, logo="logo.png", logo_size=0.3, logo_place="top-left", logo_background="#fff"
    )
    assert bounds(pixels.any(axis=2)) == (MARGIN, MARGIN, MARGIN + 187 + 34, MARGIN + 62 + 34)
    assert pixels[60, [20, 60, 125]].tolist() == [[255, 255, 255], [255, 0, 0], [255, 255, 255]]
    assert not pixels[MARGIN, MARGIN].any()
    assert bounds(shown(wall, logo_size=1).any(axis=2))[2] in (WIDTH - MARGIN - 1, WIDTH - MARGIN)


@needs_ffmpeg
def test_a_logo_is_the_same_however_it_was_saved(wall):
    levels = np.zeros((40, 120, 2), np.uint8)
    levels[:, :40], levels[:, 80:] = (200, 255), (60, 255)
    gray = Image.fromarray(levels)
    gray.convert("RGBA").save(wall.folder / "plain.png")
    expected = shown(wall, palette="#84c,#84c", logo="plain.png")

    gray.save(wall.folder / "gray.png")
    gray.convert("RGBA").quantize().save(wall.folder / "indexed.png")
    gray.convert("RGB").save(wall.folder / "keyed.png", transparency=(0, 0, 0))
    deep = ["-i", "plain.png", "-pix_fmt", "rgba64be", "-flags", "+ildct", "interlaced-16-bit.png"]
    assert wall.run("ffmpeg", *deep).returncode == 0
    for name in ("gray", "indexed", "keyed", "interlaced-16-bit"):
        assert np.abs(shown(wall, logo=f"{name}.png") - expected).max() <= 1, name


@pytest.mark.parametrize("place", ["top", "left", "bottom-right"])
def test_a_caption_keeps_clear_of_a_logo_in_its_place(wall, place):
    alone = shown(wall, logo="logo.png", logo_place=place)
    both = shown(wall, caption="Text", caption_place=place, caption_background="#0f0")
    _, top, _, bottom = bounds(alone.any(axis=2))
    assert np.array_equal(both[top:bottom], alone[top:bottom])
    assert both[..., 1].any()


def test_an_oversized_logo_is_refused_from_its_header(wall):
    file = bytearray((wall.folder / "logo.png").read_bytes())
    file[16:24] = struct.pack(">II", 30000, 30000)
    file[29:33] = struct.pack(">I", zlib.crc32(file[12:29]))
    (wall.folder / "huge.png").write_bytes(file)
    (wall.folder / "logo.jpg").write_bytes(b"\xff\xd8\xff\xe0")
    wall.start()
    assert_refused(wall.run("shimmerctl", "set", "wall", "logo=huge.png"), 1, "huge", "30000x30000")
    assert_refused(wall.run("shimmerctl", "set", "wall", "logo=logo.jpg"), 1, "logo", "not a PNG")


def test_signs_count_in_the_budget(wall):
    wall.add_setting("job_memory_mib = 4;")
    wall.edit_config(f"width = {WIDTH}; height = {HEIGHT};", "width = 1920; height = 1080;")
    wall.start()
    for keys in (["logo=logo.png", "logo_size=1"], ["caption=a\nb\nc", "caption_size=0.25"]):
        done = wall.run("shimmerctl", "set", "wall", *keys)
        assert done.returncode != 0
        assert "job_memory_mib" in done.stderr
    wall.json("set", "wall", "logo=logo.png", "caption=A small one fits")


# Brightness, and fades


def test_brightness_scales_all_of_the_frame(wall):
    full = shown(wall, palette="#f84,#f84", caption="Evening", logo="logo.png")
    assert np.abs(shown(wall, brightness=0.4) - 0.4 * full).max() <= 1
    assert np.array_equal(shown(wall, brightness=1), full)


def frames_during(daemon, spawn, is_last, *keys):
    """The green of each frame that a reader gets, from before a change until is_last(frame)."""
    reader = spawn("shimmer-cat", "wall", "--format", "raw", stdout=subprocess.PIPE)

    def read():
        return np.frombuffer(reader.stdout.read(96 * 54 * 4), np.uint8)[1::4].reshape(54, 96)

    frames = [read()]
    change = spawn("shimmerctl", "set", "wall", *keys, stdout=subprocess.DEVNULL)
    eventually(lambda: is_last(frames[-1]) or any(frames.append(read()) for _ in range(4)))
    assert change.wait() == 0
    return np.array(frames, int)


def test_changes_fade_on_a_stream_that_stands_still(wall, spawn):
    keys = {"caption_background": "#0f0", "caption_opacity": 1, "caption_colour": "#0f0"}
    shown(wall, width=96, height=54, caption="Old", caption_size=0.2, caption_place="top", **keys)
    moved = frames_during(
        wall, spawn, lambda f: f[45, 48] == 255, "caption=New", "caption_place=bottom"
    )
    old, new = moved[:, 8, 48], moved[:, 45, 48]
    assert (np.diff(old) <= 0).all()
    assert (np.diff(new) >= 0).all()
    assert not (old * new).any()
    assert set(old) | set(new) > {0, 255}

    dimmed = frames_during(wall, spawn, lambda f: not f.any(), "brightness=0")[:, 45, 48]
    assert (np.diff(dimmed) <= 0).all()
    assert len(set(dimmed)) > 2

    def is_at_rest():
        frames = wall.stream("wall")["frames"]
        shown(wall)
        return wall.stream("wall")["frames"] == frames

    eventually(is_at_rest)


def test_a_shown_result_covers_the_caption_but_not_the_logo(wall):
    keys = {"caption": "Text", "caption_background": "#0f0", "logo": "logo.png"}
    before = shown(wall, scene="ripple", palette="#000,#000", fps=5, **keys)
    wall.json("fractal", "--size", "64x36", "--palette", "#00f,#00f", "--show=wall", "--for", "1h")
    after = shown(wall)
    assert (before @ (-1, 1, -1)).max() > 200 > 50 > (after @ (-1, 1, -1)).max()
    assert np.array_equal((before == (255, 0, 0)).all(axis=2), (after == (255, 0, 0)).all(axis=2))


# Playlists and films


def test_signs_follow_the_items_of_a_playlist(wall):
    items = [
        'caption = "Own"; caption_place = "top-left";',
        "",
        'caption = ""; brightness = 0.5;',
        'caption = ""; logo = "";',
    ]
    wall.add_stream(
        "list",
        f"""scene = "playlist"; width = 160; height = 90; fps = 10; duration = 2; fade = 1;
        caption = "Stream's"; caption_size = 0.1; caption_opacity = 1; brightness = 0.8;
        caption_background = "#fff"; caption_colour = "#fff"; logo = "logo.png"; logo_size = 0.2;
        items = ({", ".join(f"{{ {flat('#000')} {keys} }}" for keys in items)});""",
    )
    luma = (film(wall.start(), "list", "--duration", "8") - 16) / 219
    own, inherited, logo = luma[:, 10, 10], luma[:, 80, 10], luma[:, 8, 130]
    assert own[[0, 19]] == pytest.approx(0.8, abs=0.01)
    assert own[20] > own[22] > own[23] > own[25] == 0 == inherited[:26].max()
    assert 0 < inherited[27] < inherited[28] < inherited[30] == own[0]
    assert not inherited[45:].any()
    assert set(logo[:40]) == {logo[0]}
    assert logo[55] == pytest.approx(logo[0] / 2, abs=0.01)
    assert logo[55] > 0
    assert not luma[65:].any()

    live = shown(wall, "list", duration="1h", items='[{"scene": "ripple", "caption": "Own"}]')
    assert np.abs(live[80, 10] - 204).max() <= 1


def test_a_film_has_the_figures_of_each_frame(wall):
    wall.add_stream("life", 'scene = "life"; width = 320; height = 180; fps = 10; speed = 10;'
                    'palette = "#000,#002"; glow = 0;')  # fmt: skip
    expected = ink(wall, "12", width=320, height=180, **TABULAR)
    ink(wall, "{generation}", "life", **TABULAR)
    whole = film(wall, "life", "--duration", "2")
    assert [alike(cropped(frame > 102), expected) for frame in whole] == [
        i == 12 for i in range(20)
    ]
    assert np.array_equal(film(wall, "life", "--duration", "2", "--frames", "9-12"), whole[9:13])
