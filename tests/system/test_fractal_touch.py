"""Visitors' gestures on the fractal scene."""

import contextlib
import math
import mmap
import struct
import threading
import time
from decimal import Decimal, localcontext
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pytest
from checks import snapshot
from fingers import Fingers
from flashes import AREA_LIMIT, flashing_shares
from PIL import Image
from rig import eventually

WIDTH, HEIGHT = 128, 72
NOTCH = Decimal("1.25")
SEAHORSES = ("-0.7453", "0.1127")
BRANCH = ("0", "1")  # It has detail at every depth, and few iterations.
DEEP_STEP = (
    51  # Well below a span of 1e-13, from where `shimmerctl fractal` colours as a zoom does.
)


class Visit:
    """A zoom that stands still, a visitor's hand, and the view that the hand should lead to.

    Places on the frame are multiples of a power of two, which the daemon's floats hold exactly."""

    def __init__(self, daemon, center, step, *keys):
        self.daemon, self.palette, self.size = daemon, "gold", (WIDTH, HEIGHT)
        place = ["--center", ",".join(center), "--span", str(2**-60), "--size", "8x8"]
        daemon.json("fractal", *place, "-o", "place.png")
        self.set("scene=fractal", "mode=zoom", "locations=place.png", "speed=0", "touch=true")
        self.set(f"width={WIDTH}", f"height={HEIGHT}", "idle=1h", *keys)
        self.set("speed=20")
        eventually(lambda: self.step() > step)
        self.set("speed=0")
        self.re, self.im = map(Decimal, center)
        # The first key frame is 4 high, and is wholly in view at step 0.
        self.span = 2 ** Decimal(2 - self.step())
        self.fingers = Fingers(daemon, "ripple")

    def set(self, *keys):
        self.daemon.json("set", "ripple", *keys)

    def step(self):
        return self.daemon.stream("ripple")["step"]

    def picture(self):
        return snapshot(self.daemon, "ripple")[0][..., :3].astype(int)

    def predict(self, start, end, zoom):
        """What was at `start` moves to `end`, and the picture grows about it."""
        aspect, half = Decimal(self.size[0]) / self.size[1], Decimal("0.5")
        with localcontext(prec=500):
            for (x, y), span in ((start, self.span), (end, -self.span / zoom)):
                self.re += (Decimal(x) - half) * aspect * span
                self.im += (half - Decimal(y)) * span
            self.span /= zoom

    def move(self, *strokes):
        """Moves fingers and holds them still before they lift, so that nothing coasts."""
        for finger, (start, _) in enumerate(strokes):
            self.fingers.touch(finger, *start)
        self.daemon.await_frames("ripple")
        self.fingers.drag(*strokes, seconds=0.1, lift=False)
        self.daemon.await_frames("ripple", 30)
        for finger in range(len(strokes)):
            self.fingers.lift(finger)
        self.daemon.await_frames("ripple")

    def drag(self, start, end):
        self.move((start, end))
        self.predict(start, end, 1)

    def wheel(self, place, notches):
        self.fingers.wheel(*place, notches)
        self.daemon.await_frames("ripple", 2)
        self.predict(place, place, NOTCH**notches)

    def await_predicted_view(self):
        view = ["--center", f"{self.re:f},{self.im:f}", "--span", f"{self.span:.17e}"]
        look = ["--size", "{}x{}".format(*self.size), "--samples", "2", "--palette", self.palette]
        self.daemon.json("fractal", *view, *look, "-o", "expected.png")
        expected = np.asarray(Image.open(self.daemon.folder / "expected.png"))[..., ::-1]
        assert expected.std((0, 1)).max() > 10, "the view is too plain to compare"
        eventually(lambda: np.abs(self.picture() - expected).mean() < 0.5)

    def await_picture(self, picture):
        eventually(lambda: np.array_equal(self.picture(), picture))


@pytest.fixture
def visit(daemon):
    with contextlib.ExitStack() as stack:

        def start(center=BRANCH, step=DEEP_STEP, *keys):
            begun = Visit(daemon, center, step, *keys)
            stack.enter_context(begun.fingers)
            return begun

        yield start


class Frame(NamedTuple):
    number: int
    seconds: float
    pixels: np.ndarray  # Blue, green and red.


def newest_frame(ring):
    """Reads a ring as shimmer-ring.h lays it out. Returns None if the frame was overwritten."""
    offset, slot_bytes = struct.unpack_from("<QQ", ring, 32)
    slot = struct.unpack_from("<Q", ring, 136)[0] % 3
    sequence, number, published_ns = header = struct.unpack_from("<QQq", ring, 256 + 128 * slot)
    start = offset + slot * slot_bytes
    pixels = np.frombuffer(ring[start : start + 4 * WIDTH * HEIGHT], np.uint8)
    if sequence % 2 or header != struct.unpack_from("<QQq", ring, 256 + 128 * slot):
        return None
    return Frame(number, published_ns / 1e9, pixels.reshape(HEIGHT, WIDTH, 4)[..., :3])


@contextlib.contextmanager
def recording(daemon):
    """Gives a list, which collects the stream's frames for the length of a `with` block."""
    frames, done = [], threading.Event()

    def record():
        with (
            daemon.ring("ripple").open("rb") as file,
            mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as ring,
        ):
            while not done.wait(0.003):
                frame = newest_frame(ring)
                if frame and (not frames or frame.number > frames[-1].number):
                    frames.append(frame)

    thread = threading.Thread(target=record)
    thread.start()
    try:
        eventually(lambda: frames)
        yield frames
    finally:
        done.set()
        thread.join()


def fastest_change(frames):
    """The largest mean change of level from one frame to the next, for each 60th of a second."""
    return max(
        np.abs(later.pixels.astype(int) - earlier.pixels).mean()
        / max((later.seconds - earlier.seconds) * 60, later.number - earlier.number)
        for earlier, later in pairwise(frames)
    )


def test_a_drag_a_pinch_and_a_wheel_lead_to_the_predicted_view(visit):
    visit = visit()
    visit.drag((0.5, 0.5), (0.625, 0.375))
    visit.await_predicted_view()
    visit.move(((0.5625, 0.375), (0.125, 0.625)), ((0.6875, 0.375), (0.625, 0.625)))
    visit.predict((0.625, 0.375), (0.375, 0.625), 4)
    visit.await_predicted_view()
    visit.wheel((0.25, 0.75), -12)
    visit.await_predicted_view()


def test_the_picture_follows_in_the_next_frame_and_has_no_border(visit):
    visit = visit()
    visit.drag((0.5, 0.5), (0.5, 0.5))
    visit.await_predicted_view()
    visit.set("fps=10")
    visit.daemon.await_frames("ripple")
    before = visit.picture()
    with recording(visit.daemon) as frames:
        with visit.daemon.suspended():
            visit.fingers.touch(0, 0.5, 0.5)
            visit.fingers.touch(0, 0.5625, 0.5)
        visit.daemon.await_frames("ripple")
    pictures = (frame.pixels.astype(int) for frame in frames)
    first = next(picture for picture in pictures if not np.array_equal(picture, before))
    assert np.abs(first[:, 24:] - before[:, 16:-8]).max() == 0
    assert first[:, :8].mean() > before[:, :8].mean() / 2


def test_a_touch_holds_the_tour_and_sharpens_it_without_a_jump(visit):
    visit = visit()
    with recording(visit.daemon) as frames:
        visit.move(((0.5, 0.5), (0.5, 0.5)))
        step = visit.step()
        visit.set("speed=5")
        visit.await_predicted_view()
    assert visit.step() == step
    assert fastest_change(frames) < 4


def test_a_zoom_far_beyond_doubles_and_the_return_from_there(visit):
    visit = visit(BRANCH, 9)
    tour = visit.picture()
    for _ in range(36):
        visit.wheel((0.5, 0.5), 100)
    visit.daemon.await_frames("ripple", 90)
    visit.drag((0.5, 0.5), (0.25, 0.625))
    assert visit.span < Decimal("1e-340")
    visit.await_predicted_view()

    with recording(visit.daemon) as frames:
        visit.set("idle=0.1s")
        visit.await_picture(tour)
    assert sum(not np.array_equal(frame.pixels, tour) for frame in frames) < 5 * 60
    assert fastest_change(frames) < 8


def test_the_view_glides_back_after_idle_and_the_tour_goes_on(visit):
    visit = visit()
    tour, step = visit.picture(), visit.step()
    visit.drag((0.5, 0.5), (0.625, 0.5))
    visit.await_predicted_view()
    with recording(visit.daemon) as frames:
        visit.set("idle=0.1s")
        visit.await_picture(tour)
    assert fastest_change(frames) < 8
    visit.set("speed=5")
    eventually(lambda: visit.step() > step + 2)


def test_zooming_out_stops_at_the_whole_set(visit):
    visit = visit(SEAHORSES, 9)
    visit.wheel((0.5, 0.5), -100)
    visit.span = Decimal(4)
    visit.await_predicted_view()


@pytest.mark.parametrize("paused", [False, True])
def test_the_view_survives_a_new_palette_and_size(visit, paused):
    visit = visit()
    visit.drag((0.5, 0.5), (0.625, 0.5))
    visit.fingers.touch(0, 0.5, 0.5)
    if paused:
        visit.daemon.json("pause", "ripple")
    visit.palette = "dusk"
    visit.set("palette=dusk")
    visit.await_predicted_view()
    visit.size = (60, 90)
    visit.set("width=60", "height=90")
    visit.await_predicted_view()


def test_next_ends_a_visit_although_a_finger_is_down(visit):
    visit = visit(SEAHORSES, 9)
    tour = visit.picture()
    visit.fingers.drag(((0.5, 0.5), (0.75, 0.5)), lift=False)
    eventually(lambda: not np.array_equal(visit.picture(), tour))
    visit.daemon.json("next", "ripple")
    visit.await_picture(tour)


def test_an_item_of_a_playlist_takes_touches(daemon):
    items = 'items=[{"scene": "fractal", "mode": "zoom", "speed": 20}, {"scene": "still"}]'
    daemon.json("set", "ripple", "scene=playlist", items, "duration=1h", "touch=true", "idle=1h")
    eventually(lambda: daemon.stream("ripple")["step"] > 1)
    with Fingers(daemon, "ripple") as fingers:
        fingers.touch(0, 0.5, 0.5)
        eventually(lambda: daemon.stream("ripple")["fingers"] == 1)
        daemon.await_frames("ripple")
        step = daemon.stream("ripple")["step"]
        daemon.await_frames("ripple", 10)
        assert daemon.stream("ripple")["step"] == step
        daemon.json("next", "ripple")
        eventually(lambda: daemon.stream("ripple")["showing"] == "still")
    daemon.json("set", "ripple", "idle=0.1s")
    daemon.json("next", "ripple")
    eventually(lambda: daemon.stream("ripple")["step"] > step + 1)


def test_a_drag_moves_the_julia_constant_until_the_visitor_leaves(daemon):
    keys = ["scene=fractal", "mode=julia", "speed=0", "touch=true", "idle=1h", "fps=30"]
    daemon.json("set", "ripple", *keys, "width=64", "height=36")

    def distance_from(picture):
        """Compares blocks of pixels, since the set is drawn as finely as there is time for."""
        change = snapshot(daemon, "ripple")[0].astype(int) - picture
        return np.abs(change.reshape(9, 4, 16, 4, 4).mean((1, 3))).mean()

    daemon.await_frames("ripple", 40)
    own = snapshot(daemon, "ripple")[0]
    with Fingers(daemon, "ripple") as fingers:
        fingers.drag(((0, 0.5), (1, 0.5)), lift=False)
        daemon.await_frames("ripple", 15)
    daemon.await_frames("ripple", 45)  # Any dimming has worn off by then.
    far = distance_from(own)
    assert far > 6
    daemon.json("set", "ripple", "idle=0.1s")
    eventually(lambda: distance_from(own) < far / 3)


def shake(fingers, swing):
    fingers.touch(0, 0.5 + 0.2 * swing, 0.5)


def tremble(fingers, swing):
    fingers.touch(0, 0.5 + 0.02 * swing, 0.5)


def pump(fingers, swing):
    fingers.touch(0, 0.3 - 0.15 * swing, 0.5)
    fingers.touch(1, 0.7 + 0.15 * swing, 0.5)


def spin(fingers, swing):
    fingers.wheel(0.5, 0.5, 3 * swing)


def sweep(fingers, swing):
    fingers.touch(0, 0.5 + 0.45 * swing, 0.5)


def flick_across_the_edge(fingers, swing):
    fingers.touch(0, 0.5, 0.5 + 0.45 * math.copysign(1, swing))


@pytest.mark.parametrize(
    ("gesture", "hertz", "keys"),
    [
        (shake, 5, ["palette=gray"]),
        (tremble, 8, []),
        (pump, 4, []),
        (pump, 12, ["palette=red.map"]),
        (spin, 5, []),
        (flick_across_the_edge, 6, ["mode=julia"]),
        (sweep, 0.25, ["mode=julia"]),
        (shake, 4, ["mode=julia", "palette=red.map"]),
    ],
)
def test_hostile_gestures_do_not_make_the_screen_flash(daemon, visit, gesture, hertz, keys):
    (daemon.folder / "red.map").write_text("0 0 0\n255 0 0\n" * 4)
    visit = visit(SEAHORSES, 9, *keys)
    with recording(daemon) as frames:
        start = time.monotonic()
        while (now := time.monotonic() - start) < 2 or len(frames) < 30:
            gesture(visit.fingers, math.sin(2 * math.pi * hertz * now))
            time.sleep(0.004)
    assert fastest_change(frames) > 1, "the gesture did nothing"
    times = [frame.seconds for frame in frames]
    shares = flashing_shares([frame.pixels for frame in frames], times=times, order="bgr")
    assert max(shares) <= AREA_LIMIT


def test_a_calm_drag_is_not_dimmed(visit):
    visit = visit(SEAHORSES, 9)
    brightest = visit.picture().max()
    with recording(visit.daemon) as frames:
        visit.fingers.drag(((0.5, 0.5), (0.6, 0.5)), seconds=1)
    assert min(frame.pixels.max() for frame in frames) > 0.8 * brightest
