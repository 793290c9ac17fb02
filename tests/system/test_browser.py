"""The pages of shimmer-web, in a real browser. The tests share one Chromium."""

import operator
import time

import numpy as np
import pytest
from browser import DESKTOP, PHONE
from canvas import Canvas
from checks import snapshot
from PIL import Image
from rig import eventually
from web import Web

SMALL = (320, 180)
LONG_NAME = "W" * 32
STILL = 'scene = "still"; width = 160; height = 90;'


@pytest.fixture
def browser(idle, chromium):
    if not (idle.build / "bin/shimmer-web").exists():
        pytest.skip("this build has no shimmer-web")
    yield chromium
    chromium.close_tabs()


@pytest.fixture
def web(idle, browser):
    with Web(idle) as web:
        yield web


def is_like(picture, pixels):
    expected = Image.fromarray(pixels[..., 2::-1].copy()).resize(picture.size)
    return np.abs(np.asarray(picture, int) - expected).mean() < 3


def await_gallery(daemon, take_picture):
    """Waits until take_picture() gives the gallery's present frame, and returns that frame."""
    eventually(lambda: is_like(take_picture(), snapshot(daemon, "gallery")[0]))
    return snapshot(daemon, "gallery")[0]


def await_motion(take_picture):
    seen = set()
    eventually(lambda: seen.add(take_picture().tobytes()) or len(seen) > 3)


def card_picture(overview, index):
    script = "element.getBoundingClientRect().toJSON()"
    box = eventually(lambda: overview.each(f"article:nth-child({index + 1}) img", script))[0]
    return overview.screenshot().crop([box[side] for side in ("left", "top", "right", "bottom")])


def card_names(overview):
    return overview.each(".name", "element.textContent")


def skip_ahead(tab):
    """Makes a minute pass on the page's clock each time that the page reads it."""
    tab.evaluate("{ let now = performance.now(); performance.now = () => (now += 60000) }")


def assert_readable(tab, folder, name):
    """On a phone and on a desktop, the text is of a fair size and none is off the screen's side."""
    for size in (PHONE, DESKTOP):
        tab.resize(size)
        tab.screenshot().save(folder / f"{name}-{size[0]}.png")
        assert tab.evaluate("document.documentElement.scrollWidth") <= size[0]
        assert max(tab.each("h1, p, a, span", "element.getBoundingClientRect().right")) <= size[0]
        assert min(tab.each("h1, p, a", "parseFloat(getComputedStyle(element).fontSize)")) >= 14


def test_a_view_keeps_its_picture_and_outlasts_both_servers(idle, browser):
    with Web(idle) as web:
        view = browser.open(f"{web.url}/view/gallery", SMALL)
        view.await_text("no daemon is running")
        assert_readable(view, idle.folder, "view-no-daemon")
        view.resize(SMALL)
        first = await_gallery(idle.start(), view.screenshot)

        # The page's clock is stopped, so that even a slow restart counts as brief.
        view.evaluate("{ const now = performance.now(); performance.now = () => now }")
        view.evaluate("performance.clearResourceTimings()")
        idle.stop()
        asked = "performance.getEntries().filter(e => e.name.endsWith('streams.json')).length"
        eventually(lambda: view.evaluate(asked) >= 2)
        assert (view.text(), is_like(view.screenshot(), first)) == ("", True)

        skip_ahead(view)
        view.await_text("The picture has stopped", "no daemon is running")
    view.await_text("shimmer-web does not answer")
    assert_readable(view, idle.folder, "view-stopped")
    top = (0, 0, DESKTOP[0], DESKTOP[1] // 2)
    assert is_like(view.screenshot().crop(top), first[: len(first) // 2])

    view.resize(SMALL)
    with Web(idle, port=web.port):
        idle.start().json("set", "gallery", "width=320", "height=180")
        idle.json("fractal", "--show", "--palette", "ocean")
        await_gallery(idle, view.screenshot)
        assert (view.text(), is_like(view.screenshot(), first)) == ("", False)


def test_a_view_of_no_stream_lists_the_real_ones_and_keeps_trying(daemon, web, browser):
    view = browser.open(f"{web.url}/view/{LONG_NAME}?scale=fill")
    view.await_text(f"no stream \u201c{LONG_NAME}\u201d")
    links = [f"{web.url}/view/{name}?scale=fill" for name in ("ripple", "life", "gallery")]
    assert view.each("a", "element.href") == [*links, f"{web.url}/"]
    assert_readable(view, daemon.folder, "view-unknown")

    view.resize(SMALL)
    daemon.add_stream(LONG_NAME, STILL)
    daemon.json("reload")
    pixels = snapshot(daemon, LONG_NAME)[0]
    eventually(lambda: is_like(view.screenshot(), pixels))

    skip_ahead(view)
    daemon.edit_config(LONG_NAME, "attic")
    daemon.json("reload")
    view.await_text("no stream", "attic")
    assert view.each("canvas", "true") == []


def test_a_mistyped_address_leads_to_the_streams(daemon, web, browser):
    tab = browser.open(f"{web.url}/view/gallery/", SMALL)
    await_gallery(daemon, tab.screenshot)
    links = [f"{web.url}/view/{name}" for name in ("ripple", "life", "gallery")]
    for path in ("/life", "/view/", "/view/life/x", "/view/<i>life", "/snapshot/lfie.jpg"):
        tab.visit(web.url + path)
        assert tab.each("a", "element.href") == [*links, f"{web.url}/"]
        assert tab.each("i", "true") == []
    assert_readable(tab, daemon.folder, "error")


def test_the_overview_has_each_stream_live_and_in_order(daemon, web, browser):
    daemon.json("pause", "life")
    overview = browser.open(web.url)
    overview.await_text("All is well", "paused", "161\u00d791")
    for palette in ("ocean", "ember"):
        daemon.json("set", "gallery", f"palette={palette}")
        await_gallery(daemon, lambda: card_picture(overview, 2))
    await_motion(lambda: card_picture(overview, 0))

    daemon.edit_config('{ name = "life"', f'{{ name = "{LONG_NAME}"; {STILL} }}, {{ name = "life"')
    daemon.edit_config('name = "ripple"', 'name = "pond"')
    daemon.json("reload")
    eventually(lambda: card_names(overview) == ["pond", LONG_NAME, "life", "gallery"])

    daemon.stop()
    overview.await_text("no daemon", "absent")
    daemon.start()


def test_the_overview_fits_a_phone(idle, web, browser):
    idle.add_stream(LONG_NAME, STILL)
    overview = browser.open(web.url)
    overview.await_text("no daemon")
    assert_readable(overview, idle.folder, "overview-no-daemon")
    idle.start()
    eventually(lambda: overview.each("img", "element.naturalWidth > 0") == [True] * 4)
    assert_readable(overview, idle.folder, "overview")


def test_a_stall_shows_no_broken_images(daemon, web, browser):
    with daemon.suspended():
        eventually(lambda: web.get("/streams.json")[1].count(b'"stalled"') == 3)
        overview = browser.open(web.url)
        overview.await_text("stalled", "gallery")
        assert overview.each("img", "element.naturalWidth") == []
        assert_readable(overview, daemon.folder, "overview-stalled")
    eventually(lambda: overview.each("img", "element.naturalWidth") == [161, 64, 160])


def test_a_hidden_overview_comes_back_with_the_present_picture(daemon, web, browser):
    """The new ring's picture has the same frame number as the old ring's."""
    daemon.json("fractal", "--show", "--palette", "ember")
    overview = browser.open(web.url)
    old = await_gallery(daemon, lambda: card_picture(overview, 2))
    frames = daemon.stream("gallery")["frames"]
    overview.await_text(f"Frame {frames},")

    browser.open("about:blank")
    eventually(overview.is_hidden)
    daemon.edit_config("width = 160; height = 90;", "width = 320; height = 180;")
    daemon.json("reload")
    daemon.json("fractal", "--show", "--palette", "ocean")
    eventually(lambda: daemon.stream("gallery")["frames"] == frames)
    time.sleep(3.5)  # The picture grows old, so that nothing about it looks new on return.

    overview.bring_to_front()
    await_gallery(daemon, lambda: card_picture(overview, 2))
    assert not is_like(card_picture(overview, 2), old)


def test_hidden_views_take_nothing_and_come_back_with_the_present_picture(daemon, web, browser):
    def nothing_is_sent():
        sent = web.metric("web_frames_sent_total")
        daemon.await_frames("ripple", 30)
        return web.metric("web_frames_sent_total") == sent

    gallery = browser.open(f"{web.url}/view/gallery", SMALL)
    await_gallery(daemon, gallery.screenshot)
    for _ in range(5):
        await_motion(browser.open(f"{web.url}/view/ripple", SMALL).screenshot)
    front = browser.open("about:blank")
    eventually(nothing_is_sent)

    daemon.json("fractal", "--show", "--palette", "ocean")
    front.visit(web.url)
    front.await_text("All is well")
    gallery.bring_to_front()
    await_gallery(daemon, gallery.screenshot)


def test_more_visible_views_than_connections_all_run_beside_the_overview(daemon, browser):
    """Iframes share the browser's connections as windows do, and open much faster."""

    def await_every_view_to_change():
        canvas = "element.contentDocument?.querySelector('canvas')"
        script = f"{canvas}?.checkVisibility() && {canvas}.toDataURL()"
        before = eventually(lambda: all(seen := wall.each("iframe", script)) and seen)
        daemon.json("set", "gallery", "palette=ocean")
        eventually(lambda: all(map(operator.ne, before, wall.each("iframe", script))))
        assert len(before) == len(names)

    names = ["gallery"] * 6 + ["ripple"] * 6
    with Web(daemon, "--fps", "2") as web:
        overview = browser.open(web.url)
        overview.await_text("All is well")
        wall = browser.open("about:blank", new_window=True)
        wall.ask("Page.enable")
        wall.ask("Page.setBypassCSP", enabled=True)
        wall.visit(f"{web.url}/healthz")
        frames = "".join(f'<iframe src="/view/{name}"></iframe>' for name in names)
        wall.evaluate(f"document.body.innerHTML = '{frames}'")
        await_every_view_to_change()
        assert (wall.is_hidden(), overview.is_hidden()) == (False, False)
        daemon.json("pause", "life")
        overview.await_text("All is well", "paused")
        await_gallery(daemon, lambda: card_picture(overview, 2))


# Touch


@pytest.fixture
def canvas(daemon):
    return Canvas(daemon)


@pytest.fixture
def touch_web(idle, browser):
    with Web(idle, "--touch") as web:
        yield web


def open_canvas(browser, web, size=SMALL, query=""):
    tab = browser.open(f"{web.url}/view/life{query}", size)
    tab.ask("Emulation.setTouchEmulationEnabled", enabled=True, maxTouchPoints=10)
    eventually(lambda: tab.each("canvas", "element.width"))
    return tab


def touch(tab, kind, *points):
    points = [{"id": index, "x": x, "y": y} for index, (x, y) in enumerate(points)]
    tab.ask("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=points)


@pytest.mark.parametrize(
    ("size", "query", "point"),
    [
        (SMALL, "", (121, 41)),
        (PHONE, "", (136, 265)),
        ((320, 320), "?scale=fill", (90.6, 73)),
        ((320, 360), "?scale=stretch", (121, 82)),
    ],
)
def test_a_tap_lands_on_the_cell_under_it(browser, touch_web, canvas, size, query, point):
    tab = open_canvas(browser, touch_web, size, query)
    if size == PHONE:
        touch(tab, "Start", (100, 50))  # on a black bar
        touch(tab, "Cancel")
    touch(tab, "Start", point)
    touch(tab, "End")
    canvas.await_mark(60, 20)
    canvas.await_all_lifted()


def test_a_mouse_drags_and_its_wheel_zooms(browser, touch_web, canvas):
    tab = open_canvas(browser, touch_web)
    for kind, x in ("Pressed", 141), ("Moved", 161), ("Released", 161):
        tab.ask("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=91, button="left")
    canvas.await_row(45, 70, 80)
    canvas.await_all_lifted()
    tab.ask("Input.dispatchMouseEvent", type="mouseWheel", x=161, y=91, deltaX=0, deltaY=-960)
    canvas.await_zoom_in()
    eventually(lambda: tab.each("canvas", "getComputedStyle(element).cursor") == ["none"])


@pytest.mark.parametrize("event", ["cancel", "close", "hide", "hang"])
def test_ten_fingers_stay_down_until_the_page_lets_go(browser, touch_web, canvas, event):
    tab = open_canvas(browser, touch_web)
    touch(tab, "Start", *((20 + 30 * finger, 90) for finger in range(10)))
    canvas.await_fingers(10)
    if event == "cancel":
        time.sleep(2.5)  # longer than the server waits for a silent page
        canvas.await_fingers(10)
        touch(tab, "Cancel")
    elif event == "close":
        browser.close_tabs()
    elif event == "hide":
        browser.open("about:blank")
    else:
        tab.evaluate("sendUnlessBehind = () => {}")
    canvas.await_all_lifted()


def test_touches_pass_while_pictures_hold_every_connection(browser, touch_web, canvas):
    tab = open_canvas(browser, touch_web)
    tab.evaluate("window.held = []")
    for index in range(6):
        tab.evaluate(f"fetch('../stream/gallery.mjpg?{index}').then(each => held.push(each))")
    eventually(lambda: tab.evaluate("held.length") == 6)
    touch(tab, "Start", (121, 41))
    canvas.await_mark(60, 20)


def test_a_page_from_another_origin_cannot_touch(browser, web, touch_web, canvas):
    tab = browser.open(f"{web.url}/healthz")
    tab.ask("Page.setBypassCSP", enabled=True)
    tab.visit(f"{web.url}/healthz")
    tab.evaluate(f"window.other = new WebSocket('ws://127.0.0.1:{touch_web.port}/touch/life')")
    eventually(lambda: tab.evaluate("other.readyState === WebSocket.CLOSED"))
    assert "a page from that origin may not touch" in touch_web.process.stderr.readline()
