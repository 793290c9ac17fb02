"""Touch under the units' sandboxes and under Xorg, from devices that are made with uinput."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from guest import eventually
from test_screens import await_message, start

CANVAS = 'scene = "life"; cell = 4; speed = 0; density = 0; fps = 5; touch = true; idle = "1h";'
CONFIG = f"""streams = (
  {{ name = "wide"; width = 640; height = 480; {CANVAS} }},
  {{ name = "tall"; width = 600; height = 800; {CANVAS} }}
);"""
SECOND_ROTATED = 'name = "Virtual-2"; stream = "tall"; rotate = 90; mode = "800x600";'
PALM = 2


class Device:
    def __init__(self, guest, kind, name):
        self.guest, self.name = guest, name
        command = f"python3 /run/devices.py {kind} {name} /run/{name}"
        guest.run(f"mkfifo /run/{name}; systemd-run --collect --unit device-{name} {command}")
        eventually(self.is_plugged)

    def is_plugged(self):
        self.guest.run(f"systemctl -q is-active device-{self.name} || ! journalctl -n 20")
        return f'Name="{self.name}"' in self.guest.run("cat /proc/bus/input/devices")

    def send(self, *reports):
        lines = "\n".join(reports)
        self.guest.write(f"/run/{self.name}", lines)

    def unplug(self):
        self.guest.run(f"systemctl stop device-{self.name}")


def land(slot, x, y):
    place = f"ABS_MT_POSITION_X {int(4096 * x)} ABS_MT_POSITION_Y {int(4096 * y)}"
    return f"ABS_MT_SLOT {slot} ABS_MT_TRACKING_ID {slot} ABS_MT_TOOL_TYPE 0 {place} BTN_TOUCH 1"


def lift(slot):
    return f"ABS_MT_SLOT {slot} ABS_MT_TRACKING_ID -1"


@pytest.fixture(autouse=True)
def _uinput(guest):
    guest.write("/etc/shimmer/shimmer.conf", CONFIG)
    guest.write("/run/devices.py", Path(__file__).with_name("devices.py").read_text())
    guest.run("modprobe uinput")
    yield
    guest.run("systemctl stop 'device-*' 'desktop-*'; rm -f /etc/udev/rules.d/99-touch.rules")


def cells(guest, stream):
    guest.run(f"shimmerctl life save {stream} -o /tmp/board.npy")
    return np.load(io.BytesIO(guest.attempt("cat /tmp/board.npy")[1]))


def await_only_mark(guest, stream, x, y):
    eventually(lambda: cells(guest, stream).any())
    board = cells(guest, stream)
    assert board[y, x]
    assert np.abs(np.argwhere(board) - (y, x)).max() <= 3


def await_fingers(guest, count):
    eventually(lambda: guest.json("status")["streams"][0]["fingers"] == count)


def hold(guest, panel, count):
    """The fingers keep moving, so that the daemon never lifts them for resting."""
    panel.send(*(land(slot, 0.05 + 0.1 * slot, 0.9) for slot in range(count)))
    wiggle = " ".join(f"ABS_MT_SLOT {slot} ABS_MT_POSITION_Y $y" for slot in range(count))
    guest.write(
        "/run/wiggle",
        f"while :; do for y in 3700 3701; do echo {wiggle} >/run/{panel.name}; sleep 1; done; done",
    )
    guest.run(
        "systemctl stop 'device-wiggle*'; systemd-run --collect -u device-wiggle sh /run/wiggle"
    )
    await_fingers(guest, count)


def test_touch_screens_are_plugged_in_and_reach_their_own_outputs(guest):
    rule = 'ATTRS{name}=="alpha", ENV{WL_OUTPUT}="Virtual-2"'
    guest.write("/etc/udev/rules.d/99-touch.rules", rule)
    guest.run("udevadm control --reload")
    alpha = Device(guest, "touch", "alpha")
    start(guest, f"outputs = ({{ {SECOND_ROTATED} }});")
    await_message(guest, 'touch screen "alpha": Virtual-2, by udev')
    await_message(guest, "Virtual-2: 800x600")
    beta = Device(guest, "touch", "beta")
    await_message(guest, 'touch screen "beta": Virtual-1')

    alpha.send(land(0, 602 / 800, 102 / 600), lift(0))
    await_only_mark(guest, "tall", 25, 49)
    eventually(
        lambda: guest.screen(1, "touched")[102, 602].sum() > guest.screen(1)[9, 9].sum() + 99
    )
    beta.send(land(0, 162 / 640, 362 / 480), lift(0))
    await_only_mark(guest, "wide", 40, 90)

    assert 'touch screen "alpha": Virtual-2' in guest.run("shimmer-kms --list")
    findings = guest.attempt("shimmerctl doctor")[1].decode()
    assert re.search(r"^ok +touch .*touch screen beta", findings, re.MULTILINE)
    assert not re.search("^fault +touch", findings, re.MULTILINE)


def test_a_palm_the_console_and_an_unplug_lift_fingers(guest):
    panel = Device(guest, "touch", "panel")
    start(guest, "")
    await_message(guest, 'touch screen "panel": Virtual-1')
    await_message(guest, "atomic commits")
    hold(guest, panel, 10)
    panel.send(f"ABS_MT_SLOT 4 ABS_MT_TOOL_TYPE {PALM}")
    await_fingers(guest, 9)
    guest.press("ctrl", "alt", "f2")
    await_fingers(guest, 0)
    guest.press("ctrl", "alt", "f1")
    await_fingers(guest, 9)
    panel.unplug()
    await_message(guest, '"panel" has gone')
    assert guest.json("status")["streams"][0]["fingers"] == 0


def pointer_corner(guest):
    """Where the kernel has a cursor plane of 64x64 pixels, or None."""
    state = guest.run("cat /sys/kernel/debug/dri/0/state")
    found = re.search(r"crtc=crtc-0\n\tfb=[1-9](?:.*\n)+?\tcrtc-pos=64x64(\S+)", state)
    return found and found[1]


def test_a_mouse_has_a_pointer_and_draws_and_zooms(guest):
    mouse = Device(guest, "mouse", "rodent")
    start(guest, 'outputs = ({ name = "Virtual-1"; input = "rodent"; });')
    await_message(guest, 'mouse "rodent": Virtual-1, by the key input')
    await_message(guest, "atomic commits")
    mouse.send("BTN_LEFT 1")
    await_only_mark(guest, "wide", 80, 60)
    mouse.send("BTN_LEFT 0")
    eventually(lambda: mouse.send("REL_X -2000 REL_Y 2000") or pointer_corner(guest) == "-32+447")
    eventually(lambda: not pointer_corner(guest))

    before = guest.frame("wide")
    mouse.send("REL_WHEEL 1")
    eventually(lambda: not np.array_equal(guest.frame("wide"), before))
    lit = np.argwhere(guest.frame("wide").sum(axis=2) > before[0, 0].sum() + 99).mean(axis=0)
    # Zooming in moves the mark, which was in the middle, away from the pointer.
    assert lit[0] < 235
    assert lit[1] > 325


def test_a_window_under_xorg_gets_each_finger_once(guest):
    panel = Device(guest, "touch", "glass")
    guest.write(
        "/run/xorg.conf",
        'Section "Device"\nIdentifier "card"\nOption "AccelMethod" "none"\nEndSection\n'
        'Section "Module"\nDisable "glx"\nDisable "glamoregl"\nEndSection\n'
        'Section "Monitor"\nIdentifier "Virtual-2"\nOption "Ignore" "true"\nEndSection',
    )
    software = "-E SDL_RENDER_DRIVER=software -E SDL_FRAMEBUFFER_ACCELERATION=0"
    guest.run(f"""systemctl start shimmerd
        systemd-run --collect -u desktop-server Xorg :0 vt1 -noreset -config /run/xorg.conf
        systemd-run --collect -u desktop-viewer -p Restart=always -p RestartSec=3 -E DISPLAY=:0 \\
            {software} shimmer-view wide --fullscreen --rotate 180""")
    guest.await_screen(0, guest.frame("wide"), "xorg")
    eventually(lambda: "glass: is tagged by udev" in guest.run("cat /var/log/Xorg.0.log"))
    panel.send(land(0, 478 / 640, 118 / 480), lift(0))
    await_only_mark(guest, "wide", 40, 90)
    await_fingers(guest, 0)
    hold(guest, panel, 3)
    panel.send(lift(0), lift(1), lift(2))
    await_fingers(guest, 0)


def test_a_page_touches_through_the_web_units_sandbox(guest):
    message = b"touch 1 0.253 0.755"
    frame = bytes([0x81, 0x80 | len(message), 0, 0, 0, 0]) + message
    head = "GET /touch/wide HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
    head += "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: key\r\n\r\n"
    guest.write(
        "/run/page.py",
        "import socket\nserver = socket.create_connection(('127.0.0.1', 8080))\n"
        f"server.send({head.encode()!r})\nserver.recv(999)\nserver.send({frame!r})",
    )
    options = "/run/systemd/system/shimmer-web.service.d"
    guest.run(f"mkdir {options}")
    guest.write(f"{options}/touch.conf", "[Service]\nEnvironment=OPTIONS=--touch")
    try:
        guest.run("systemctl daemon-reload; systemctl start shimmerd shimmer-web")
        eventually(lambda: guest.attempt("python3 /run/page.py")[0] == 0)
        await_only_mark(guest, "wide", 40, 90)
    finally:
        guest.run(f"rm -r {options}; systemctl daemon-reload")
