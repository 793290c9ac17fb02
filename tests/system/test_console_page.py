"""The console's page, in a real browser at a phone's size and a desktop's."""

import base64
import io
import json
from fractions import Fraction

import numpy as np
import pytest
from browser import DESKTOP, PHONE
from console import PASSWORD, Console, Page, password_options
from fake_kms import connector
from PIL import Image
from rig import eventually
from web import Web

STREAMS = """streams = (
  { name = "lobby"; scene = "playlist"; width = 96; height = 54; fps = 5;
    fade = "0.1s"; duration = "1h"; items = ({ scene = "ripple"; }, { scene = "life"; }); },
  { name = "life"; scene = "life"; width = 96; height = 54; fps = 5; cell = 2; },
  { name = "gallery"; scene = "still"; width = 96; height = 54; fps = 5; }
);
"""
KEYS_OF_TAB = """history.replaceState(null, "", "#/stream/life/TAB");
    dispatchEvent(new Event("hashchange"));
    [...document.querySelectorAll(".field")].map((field) => field.dataset.key)"""
MARKUP = "<img src=x onerror=alert(1)> &amp;"


@pytest.fixture
def daemon(idle):
    idle.config.write_text(STREAMS)
    idle.keep_state()
    return idle.start()


@pytest.fixture
def visit(chromium):
    """Opens a page, which must have raised no exception and broken no policy when the test ends."""
    pages = []
    yield lambda url, size=PHONE: pages.append(Page(chromium, url, size)) or pages[-1]
    faults = [fault for page in pages for fault in page.faults()]
    chromium.close_tabs()
    assert not faults


@pytest.fixture
def console(daemon):
    with Console(daemon) as console:
        yield console


def value(daemon, stream, key):
    return daemon.json("get", stream)["values"][key]


def await_value(daemon, stream, key, expected):
    eventually(lambda: value(daemon, stream, key) == expected)


def picture_file(daemon, name, colour):
    Image.new("RGB", (32, 18), colour).save(daemon.folder / name)
    return daemon.folder / name


def await_colour(page, canvas, colour):
    middle = "element.width / 2, element.height / 2, 1, 1"
    script = f"[...element.getContext('2d').getImageData({middle}).data]"
    eventually(lambda: np.allclose(page.on(canvas, script)[:3], colour, atol=12))


def assert_usable(page):
    """Nothing sticks out sideways, and a screen reader has a name for every control."""
    assert page.tab.evaluate(
        "document.documentElement.scrollWidth <= document.documentElement.clientWidth"
    )
    roles = {
        "button",
        "link",
        "textbox",
        "slider",
        "radio",
        "switch",
        "combobox",
        "ColorWell",
        "image",
    }
    nodes = page.tab.ask("Accessibility.getFullAXTree")["nodes"]
    controls = [node for node in nodes if not node["ignored"] and node["role"]["value"] in roles]
    assert controls
    assert [node for node in controls if not node["name"]["value"]] == []


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_page_fits_and_has_names_for_its_controls(daemon, console, visit, size):
    daemon.json("add", "W" * 32, "scene=water", "width=32", "height=64", "fps=1")
    page = visit(console.url, size)
    for route, sign in {
        "": ".tile",
        f"stream/{'W' * 32}": "[data-key=tank]",
        "stream/life/colours": ".swatches",
        "stream/lobby/caption": "textarea",
        "stream/lobby/hours": ".week li",
        "stream/lobby/scene": ".items li",
        "stream/lobby/scene/2": "[data-key=rule]",
        "explore": "[data-key=center]",
        "jobs": ".pair",
        "settings": ".facts",
    }.items():
        page.tab.evaluate(f"location.hash = '#/{route}'")
        page.on(sign, "true")
        assert_usable(page)


def test_every_key_of_every_scene_has_a_control(daemon, console, visit):
    page = visit(f"{console.url}#/stream/life")
    for scene in daemon.json("describe")["scenes"]:
        page.click(f"[data-key=scene] [value={scene['name']}]")
        await_value(daemon, "life", "scene", scene["name"])
        page.on(f"h2|{'Picture' if scene['name'] == 'still' else scene['name'].title()}", "true")
        shown = {"name", "items"}
        for tab in "colours", "caption", "hours", "setup", "scene":
            shown |= set(page.tab.evaluate(KEYS_OF_TAB.replace("TAB", tab)))
        assert shown >= {key["name"] for key in scene["keys"]}


def test_signing_in_and_changing_a_stream_by_keyboard_alone(daemon, visit):
    def tab_to(selector):
        check = f"document.activeElement.matches({json.dumps(selector)})"
        eventually(lambda: page.press("Tab") or page.tab.evaluate(check))

    with Console(daemon, *password_options(daemon)) as console:
        page = visit(console.url, DESKTOP)
        page.type("[type=password]:focus", "not the password")
        page.await_text("That is not the password.")
        page.type("[type=password]:focus", PASSWORD)
        page.await_text("Running smoothly")
        assert page.tab.evaluate("document.cookie") == ""
        tab_to("[href='#/stream/life']")
        page.press("Enter")
        page.on("h1:focus|life", "true")
        tab_to(".toolbar button")
        page.press("Enter")
        page.on("button:focus|Resume", "true")
        assert daemon.stream("life")["state"] == "paused"
        tab_to("[data-key=speed] [type=range]")
        for _ in range(3):
            page.press("ArrowRight")
        eventually(lambda: value(daemon, "life", "speed") > 14)
        page.go("#/settings", "Settings")
        page.click("button|Sign out")
        page.on("[type=password]:focus", "true")


def test_a_slider_acts_as_it_is_dragged_and_is_one_step_to_undo(daemon, console, visit):
    page = visit(f"{console.url}#/stream/life/colours")
    slider = "[data-key=offset] [type=range]"
    for shares in (0.3, 0.5), (0.7, 0.9):
        page.mouse("Pressed", page.point(slider, shares[0]))
        for share in shares:
            page.mouse("Moved", page.point(slider, share))
            eventually(lambda share=share: abs(value(daemon, "life", "offset") - share) < 0.06)
        page.mouse("Released", page.point(slider, shares[1]))
    page.click("button|Undo")
    eventually(lambda: abs(value(daemon, "life", "offset") - 0.5) < 0.06)
    page.click("button|Undo")
    page.await_value("[data-key=offset] [type=text]", "element.value", "0")


def test_keep_outlasts_the_daemon_and_the_page_recovers_by_itself(daemon, console, visit):
    page = visit(f"{console.url}#/stream/life/colours")
    page.click(".swatches [value=ember]")
    page.click("button|Keep 1 change")
    page.on("[data-key=palette] .source|kept", "true")
    daemon.stop()
    page.await_text("The daemon is away", "start shimmerd")
    daemon.start()
    eventually(lambda: "away" not in page.tab.text())
    assert value(daemon, "life", "palette") == "ember"
    page.click("button|Own colours")
    eventually(lambda: value(daemon, "life", "palette").startswith("#060208"))
    page.click("button|Reset")
    page.click("button|Reset")
    page.on(".swatches [value=aurora]:checked", "true")

    console.__exit__()
    page.await_text("The connection is lost")
    with Console(daemon, port=console.port):
        daemon.json("set", "life", "palette=jade")
        page.on(".swatches [value=jade]:checked", "true")


def test_a_refused_value_is_explained_beside_its_control(daemon, console, visit):
    page = visit(f"{console.url}#/stream/life")
    speed = "[data-key=speed] [type=text]"
    page.type(speed, "fast")
    assert "is not a number from 0" in page.on(
        "[data-key=speed] .error:not(:empty)", "element.textContent"
    )
    # A change from elsewhere is followed, and leaves the mistake there to be mended.
    daemon.json("set", "life", "trail=3", "speed=5")
    page.await_value("[data-key=trail] [type=text]", "element.value", "3")
    assert page.on(speed, "[element.value, element.ariaInvalid]") == ["fast", "true"]
    page.press("Escape")
    assert page.on(speed, "[element.value, element.ariaInvalid]") == ["5", "false"]


def test_files_are_uploaded_or_refused_by_their_control(daemon, console, visit):
    page = visit(f"{console.url}#/stream/life")
    page.choose("[data-key=pattern] select", "glider")
    await_value(daemon, "life", "pattern", "glider")
    pattern = daemon.folder / "pattern"
    with pattern.open("wb") as file:
        file.truncate(17 << 20)
    page.upload("[data-key=pattern] .file-button button", pattern)
    page.await_text("over the limit of 16 MiB")
    pattern.write_text("x = 2, y = 2\n2o$2o!\n")
    page.upload("[data-key=pattern] .file-button button", pattern)
    page.await_text("1 file")
    assert daemon.json("life", "save", "life", "-o", "board.rle")["population"] == 4

    rule = (
        "@RULE Still\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,1,1,1,1\n"
    )
    (daemon.folder / "Still.rule").write_text(rule)
    page.upload("[data-key=rule] .file-button button", daemon.folder / "Still.rule")
    eventually(lambda: daemon.json("life", "save", "life", "-o", "board.rle")["rule"] == "Still")

    page.click(".tabs a|Colours")
    (daemon.folder / "red.gpl").write_text("GIMP Palette\n200 0 0\n200 0 0\n")
    page.upload("button|From a file", daemon.folder / "red.gpl")
    page.await_text("Your own is in use")

    daemon.json("set", "life", "logo_place=center", "logo_size=0.5")
    page.click(".tabs a|Caption")
    page.upload(
        "[data-key=logo] .file-button button", picture_file(daemon, "logo.png", (0, 0, 250))
    )
    await_colour(page, ".stage canvas", (0, 0, 250))


def test_a_caption_is_sent_as_it_is_typed_and_stays_text(daemon, console, visit):
    page = visit(f"{console.url}#/stream/lobby/caption/2")
    page.type("textarea", f"{MARKUP} مرحبا ", then=None)
    page.click("button|{generation}")
    caption = f"{MARKUP} مرحبا {{generation}}"
    eventually(lambda: value(daemon, "lobby", "items")[1].get("caption") == caption)
    page.click("a|Back to the playlist")
    page.await_text(caption)

    page.click(".tabs a|Caption")
    placeholders = eventually(lambda: page.tab.each(".placeholders button", "element.textContent"))
    page.type("textarea", " ".join(placeholders), then=None)
    await_value(daemon, "lobby", "caption", " ".join(placeholders))


def test_a_playlist_is_edited(daemon, console, visit):
    def await_scenes(*scenes):
        eventually(lambda: page.tab.each(".items strong", "element.textContent") == list(scenes))

    page = visit(f"{console.url}#/stream/lobby")
    files = picture_file(daemon, "a.png", (250, 0, 0)), picture_file(daemon, "b.jpg", (0, 250, 0))
    page.upload("button|Add pictures", *files)
    await_scenes("Ripple", "Life", "Picture", "Picture")
    page.click("button|Remove item 1")
    await_scenes("Life", "Picture", "Picture")
    page.click("button|Move item 2 up")
    await_scenes("Picture", "Life", "Picture")
    for item, colour in (3, (0, 250, 0)), (1, (250, 0, 0)):
        page.click(f"button|Show item {item} now")
        await_colour(page, ".stage canvas", colour)
    page.click(".items li:nth-child(2) a")
    page.on("h2:focus|Item 2: Life", "true")
    page.click(".tabs a|Timing")
    page.type("[data-key=duration] input", "1min30s")
    page.click("a|Back to the playlist")
    page.await_text("1min30s")
    page.click("button|Next")
    page.on(".items li:nth-child(2)[aria-current=true]", "true")


def test_hours_are_entered_without_their_syntax(daemon, console, visit):
    page = visit(f"{console.url}#/stream/life/hours")
    page.click("button|Close now")
    page.await_text("Closed by hand")
    assert daemon.stream("life")["state"] == "closed"
    page.click("button|Holiday or special day")
    page.choose("[type=date][required]", "2041-12-24")
    page.choose("[type=date]:not([required])", "2041-12-26")
    page.click("button|Add")
    page.click("button|Weekly hours")
    page.click("input|Monday")
    page.click("input|Sunday")
    page.click("button|Add")
    await_value(daemon, "life", "hours", "Tu-Fr,Su 10:00-18:00; 2041 Dec 24-2041 Dec 26 off")
    page.choose("main [type=date]", "2041-12-23")
    week = ["Closed"] * 4 + ["10:00\u201318:00", "Closed", "10:00\u201318:00"]
    eventually(lambda: page.tab.each(".week .note", "element.textContent") == week)


def test_streams_are_added_removed_exported_and_imported(daemon, console, visit, chromium):
    def await_streams(*names):
        eventually(
            lambda: tuple(each["name"] for each in daemon.json("status")["streams"]) == names
        )

    page = visit(console.url, DESKTOP)
    page.click("button|Add a stream")
    page.type("input", "no spaces")
    assert "letters" in page.on(".error:not(:empty)", "element.textContent")
    page.type("input", "hall")
    page.on("h1|hall", "true")
    page.go("#/settings", "Settings")
    chromium.ask("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(daemon.folder))
    page.click("button|Export")
    (exported,) = eventually(lambda: list(daemon.folder.glob("shimmer-*.conf")))

    page.go("#/stream/hall/setup", "hall")
    page.click("button|Remove this stream")
    page.click("button|Remove")
    page.on("h1|Streams", "true")
    await_streams("lobby", "life", "gallery")
    daemon.json("remove", "life")
    page.click("button|Bring back \u201clife\u201d")
    await_streams("lobby", "life", "gallery")
    page.go("#/settings", "Settings")
    page.upload("button|Import", exported)
    page.click("dialog button|Import")
    await_streams("lobby", "life", "gallery", "hall")


def explored_view(page):
    """Waits until nothing is being drawn, and gives the centre and the span."""
    page.on(".viewport:not([aria-busy])", "true")
    texts = page.tab.each(":is([data-key=center], [data-key=span]) input", "element.value")
    return [Fraction(number) for number in ",".join(texts).split(",") if number]


def open_location(daemon, page, *options):
    daemon.json("fractal", *options, "--size", "16x9", "-o", "place.png")
    before = eventually(lambda: explored_view(page))
    page.upload("[data-key=location] .file-button button", daemon.folder / "place.png")
    eventually(lambda: explored_view(page) != before)


def test_the_fractal_follows_a_drag_however_it_is_turned(daemon, console, visit):
    def picture():
        url = page.on(".viewport canvas", "element.toDataURL()")
        return np.asarray(
            Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("L"), int
        )

    page = visit(f"{console.url}#/explore")
    view = "--center -0.5,0.4 --span 1.5 --rotate 30 --flip --stretch 0.5 --stretch-angle 20"
    open_location(daemon, page, *view.split())
    before, place, start = picture(), explored_view(page), page.point(".viewport")
    page.mouse("Pressed", start)
    page.mouse("Moved", {"x": start["x"] + 40, "y": start["y"] + 20})
    page.mouse("Released", start)
    eventually(lambda: explored_view(page) != place)
    assert np.abs(picture()[20:, 40:] - before[:-20, :-40]).mean() < 4
    assert np.abs(picture() - before).mean() > 12


def test_a_pinch_zooms_and_a_minibrot_is_found(console, visit):
    page = visit(f"{console.url}#/explore")
    page.tab.ask("Emulation.setTouchEmulationEnabled", enabled=True, maxTouchPoints=2)
    span, middle = eventually(lambda: explored_view(page))[2], page.point(".viewport")
    for event, reach in ("touchStart", 20), ("touchMove", 80), ("touchEnd", 80):
        fingers = [middle | {"x": middle["x"] + side * reach, "id": side + 1} for side in (-1, 1)]
        page.tab.ask("Input.dispatchTouchEvent", type=event, touchPoints=fingers)
    eventually(lambda: abs(explored_view(page)[2] / span - 0.25) < 0.001)
    page.type("[data-key=center] input", "-1.75,0")
    eventually(lambda: explored_view(page)[0] == -1.75)
    page.type("[data-key=span] input", "0.05")
    eventually(lambda: explored_view(page)[2] == Fraction("0.05"))
    page.click("button|Minibrot")
    eventually(lambda: abs(explored_view(page)[0] + 1.754877666) < 1e-4)


def test_a_deep_view_keeps_its_digits_and_is_sent_to_a_screen(daemon, console, visit):
    page = visit(f"{console.url}#/explore")
    open_location(daemon, page, "--center", "0,1", "--span", "1e-30")
    page.on(".viewport", "(element.focus(), true)")
    page.press("ArrowRight")
    page.press("+")
    span = Fraction(1, 10**30)
    eventually(lambda: explored_view(page) == [span * 15 / 100, 1, span / 2])
    page.choose(".pair select", "gallery")
    page.click("button|Show this picture")
    page.await_text("The picture is on")
    assert daemon.stream("gallery")["step"] == 1
    page.click("button|Zoom into it")
    await_value(daemon, "gallery", "scene", "fractal")
    assert len(value(daemon, "gallery", "locations")) == 1
    page.go("#/stream/gallery", "gallery")
    eventually(lambda: "request" in daemon.json("snapshot", "gallery", "-o", "frame.npy"))
    page.click("button|Explore this view")
    page.on("h1|Explore", "true")
    eventually(lambda: explored_view(page)[2] > span)


def test_a_job_from_elsewhere_shows_its_progress_and_is_cancelled(daemon, console, visit):
    page = visit(f"{console.url}#/jobs")
    page.type(".pair input", "1000", then=None)
    page.click("button|Count")
    page.await_text("π = 3.1")
    with daemon.connect() as client:
        client.send("Pi", {"radius": "1e18"})
        eventually(lambda: page.on("progress", "element.value") > 0)
        page.click(".jobs button")
        assert client.receive()["error"].endswith("Cancelled")
    page.await_text("Nothing is being computed")


def test_twelve_kiosks_are_live_on_one_page(daemon, visit):
    daemon.json(
        "set", "lobby", "scene=still", f"picture={picture_file(daemon, 'a.png', (0, 0, 250))}"
    )
    with Web(daemon) as web, Web(daemon, "--name", MARKUP) as other:
        lines = [other.url, *(f"{web.url} Room {n}" for n in range(11))]
        (daemon.folder / "peers").write_text("\n".join(lines))
        with Console(daemon, "--peers", daemon.folder / "peers") as console:
            page = visit(f"{console.url}#/kiosks", (1280, 1100))
            page.await_text("All is well at 12 kiosks", MARKUP, "Room 10")
            for n in range(12):
                await_colour(page, f".tile:nth-child({n + 1}) canvas", (0, 0, 250))
            other.process.terminate()
            page.await_text("Trouble at 1 of 12", "No answer", "It takes no connection")
            page.tab.resize(PHONE)
            assert_usable(page)


def test_an_unplugged_screen_raises_an_alarm_here_and_among_the_kiosks(daemon, machine, visit):
    card = machine.add_card("card0", "0000:01:00.0", connector("DP-1", "96x54@60"))
    machine.start()
    with Web(daemon) as web:
        (daemon.folder / "peers").write_text(f"{web.url} Shop")
        with Console(daemon, "--peers", daemon.folder / "peers") as console:
            page = visit(console.url)
            page.await_text("Screen DP-1: on")
            card.hotplug(connector("DP-1"))
            page.await_text("This kiosk needs attention", "Screen DP-1: unplugged")
            page.go("#/kiosks", "Kiosks")
            page.await_text("Trouble at 1 of 1: Shop", "Screen DP-1: unplugged")
