"""Touch screens and mice on shimmer-kms's fake cards. libinput itself is tested in tests/vm."""

import os

import pytest
from canvas import Canvas
from fake_kms import connector
from rig import eventually

NATIVE, DOUBLE, HALF = "160x90@60", "320x180@60", "80x90@60"  # the stream is 160x90
GPU = "0000:01:00.0"
GUESS = "a guess, which the key input can correct"


@pytest.fixture
def machine(machine):
    machine.stream = "life"
    return machine


@pytest.fixture
def canvas(daemon):
    return Canvas(daemon)


def start(machine, options, *connectors, **keys):
    """Returns the card when its screens are lit, and the viewer knows so."""
    card = machine.add_card("card0", GPU, *connectors, **keys)
    machine.start(options)
    for each in connectors:
        card.await_screen(each["name"])
    probe = machine.plug("probe", mouse=True)
    eventually(lambda: probe.send("move_by") or any(s["pointer"] for s in card.screens().values()))
    probe.send("removed")
    return card


@pytest.mark.parametrize(
    ("options", "mode", "pixel", "cell"),
    [
        ("", NATIVE, (40, 20), (40, 20)),
        ("--rotate 90", "90x160@60", (69, 40), (40, 20)),
        ("--rotate 180", DOUBLE, (239, 139), (40, 20)),
        ("--rotate 270", "90x160@60", (20, 119), (40, 20)),
        ("", "160x160@60", (40, 55), (40, 20)),
        ("--scale fill", "90x90@60", (5, 20), (40, 20)),
        ("--scale stretch", "320x90@60", (81, 20), (40, 20)),
        ("--crop 30,10,80x45", NATIVE, (21, 21), (40, 20)),
        ("--wall 2x1,10 --tile 2", "75x90@60", (15, 20), (100, 20)),
    ],
)
def test_a_tap_lands_on_the_cell_that_is_shown_under_it(
    machine, canvas, options, mode, pixel, cell
):
    card = start(machine, options, connector("DP-1", mode))
    width, height = connector("", mode)["modes"][0][:2]
    machine.plug("panel").tap((pixel[0] + 0.5) / width, (pixel[1] + 0.5) / height)
    canvas.await_mark(*cell)
    eventually(lambda: card.buffer("DP-1")[pixel[1], pixel[0]].any())


def test_a_finger_lands_only_on_the_picture_but_may_leave_it(machine, canvas):
    start(machine, "", connector("DP-1", "320x90@60"), scaling="yes")
    panel = machine.plug("panel")
    panel.tap(0.1, 0.2)
    panel.send("touch", place=(0.7, 0.505))
    canvas.await_fingers(1)
    panel.send("touch", place=(0.9, 0.505))
    canvas.await_row(45, 144, 159)


@pytest.mark.parametrize("event", ["unplug", "console", "screen gone", "exit"])
def test_fingers_are_lifted(machine, canvas, event):
    card = start(machine, "", connector("DP-1", NATIVE))
    panel = machine.plug("panel")
    for slot in range(12):
        panel.send("touch", slot=slot, place=(0.05 * slot, 0.5))
    canvas.await_fingers(10)
    panel.send("lift", slot=3)
    canvas.await_fingers(9)
    {
        "unplug": lambda: panel.send("removed"),
        "console": lambda: machine.switch_to(2),
        "screen gone": lambda: card.hotplug(connector("DP-1")),
        "exit": machine.stop,
    }[event]()
    canvas.await_all_lifted()


def test_one_touch_frame_covers_a_wall_of_rotated_screens(machine, canvas):
    screens = [connector(name, "90x95@60") for name in ("DP-1", "DP-2")]
    card = start(machine, "--wall 2x1,10 --rotate 90 --covers wall", *screens)
    machine.plug("frame").tap(150.5 / 200, 20.5 / 90)
    canvas.await_mark(130, 20)
    eventually(lambda: card.buffer("DP-2")[45, 69].any())


def test_a_touch_does_not_wait_for_the_thread_that_paints(machine, canvas):
    card = start(machine, "", connector("DP-1", NATIVE))
    description, fifo = card.path.read_text(), machine.folder / "stall"
    os.mkfifo(fifo)
    fifo.replace(card.path)
    # The open() returns when that thread comes to read the card, and it then waits for the text.
    with card.path.open("w") as stall:
        machine.plug("panel").tap(0.503, 0.505)
        canvas.await_mark(80, 45)
        machine.write(card.path.name, description)
        stall.write(description)


def test_each_touch_screen_reaches_its_own_part_of_a_wall(machine, canvas):
    start(machine, "--wall 2x1", connector("DP-1", HALF), connector("DP-2", HALF))
    right, left = machine.plug("panel", port="usb-0:10"), machine.plug("panel", port="usb-0:9")
    right.tap(0.255, 0.505)
    canvas.await_mark(100, 45)
    left.tap(0.255, 0.505)
    canvas.await_mark(20, 45)


@pytest.mark.parametrize(
    ("options", "devices", "expected"),
    [
        ("", [{}, {}], [f"DP-1, {GUESS}", f"HDMI-A-1, {GUESS}"]),
        (
            "",
            [{}, {"width_mm": 345, "height_mm": 195}],
            [f"HDMI-A-1, {GUESS}", "DP-1, by its size"],
        ),
        ("", [{"built_in": True}], [f"eDP-1, {GUESS}"]),
        ("", [{}, {"output": "DP-1"}], [f"HDMI-A-1, {GUESS}", "DP-1, by udev's WL_OUTPUT"]),
        ("", [{"output": "DP-9"}], ["no screen"]),
        ("--output eDP-1 --input d0", [{"output": "DP-1"}], ["eDP-1, by the key input"]),
        ("--output DP-1 --input *:1", [{}, {}], [f"HDMI-A-1, {GUESS}", "DP-1, by the key input"]),
        ("--output DP-9 --input d0", [{}], ["no screen"]),
        (
            "--output DP-1 --input d9",
            [{}, {"mouse": True}],
            [f"HDMI-A-1, {GUESS}", f"DP-1, {GUESS}"],
        ),
        ("--output DP-1 --input none", [{"mouse": True}], [f"HDMI-A-1, {GUESS}"]),
        (
            "--input none --output eDP-1 --input d1",
            [{}, {}],
            ["no screen", "eDP-1, by the key input"],
        ),
        ("--output DP-1 --mode off --output eDP-1 --mode off", [{}], ["HDMI-A-1, the only screen"]),
    ],
)
def test_the_list_says_which_screen_each_device_belongs_to(machine, options, devices, expected):
    screens = [connector(name, NATIVE) for name in ("HDMI-A-1", "eDP-1")]
    machine.add_card("card0", GPU, *screens, connector("DP-1", NATIVE, width_mm=340, height_mm=190))
    for index, keys in enumerate(devices):
        machine.plug(f"d{index}", port=f"usb-0:{index}", **keys)
    lines = machine.daemon.run(*machine.command(f"--list {options}"), env=machine.env()).stdout
    assert [line.partition("): ")[2] for line in lines.splitlines()[4:]] == expected


def test_a_desktop_on_another_card_keeps_the_devices_that_are_not_named(machine, canvas):
    start(machine, f"--card {GPU} --input panel", connector("DP-1", NATIVE))
    machine.switch_to(2, "wayland")
    machine.plug("mouse", mouse=True)
    machine.await_message('mouse "mouse": no screen')
    machine.plug("panel").tap(0.503, 0.505)
    canvas.await_mark(80, 45)


def test_a_mouse_moves_upright_on_a_rotated_screen_and_its_pointer_hides(machine, canvas):
    card = start(machine, "--rotate 90", connector("DP-1", "90x160@60"))
    mouse = machine.plug("mouse", mouse=True)
    mouse.send("move_by", right=20.5, down=-9.5)
    card.await_screen("DP-1", pointer=[54, 100])
    mouse.send("press")
    mouse.send("move_by", right=10)
    mouse.send("release")
    canvas.await_row(35, 100, 110)
    canvas.await_all_lifted()
    mouse.send("wheel", notches=8)
    canvas.await_zoom_in()
    card.await_screen("DP-1", pointer=None)


def test_a_mouse_crosses_a_wall_and_stops_at_its_edges(machine, canvas):
    card = start(machine, "--wall 2x1", connector("DP-1", HALF), connector("DP-2", HALF))
    mouse = machine.plug("mouse", mouse=True)
    mouse.send("move_by", right=20.5, down=0.5)
    mouse.send("press")
    mouse.send("move_by", right=40)
    mouse.send("release")
    card.await_screen("DP-2", pointer=[20, 45])
    card.await_screen("DP-1", pointer=None)
    canvas.await_row(45, 60, 100)
    mouse.send("move_by", right=500, down=-500)
    card.await_screen("DP-2", pointer=[79, 0])
    mouse.send("move_to", place=(0.255, 0.505))
    card.await_screen("DP-1", pointer=[20, 45])


def test_the_cpu_scales_if_the_card_has_no_pointer_over_a_scaled_plane(machine, canvas):
    card = start(machine, "", connector("DP-1", DOUBLE), scaling="yes", no_scaled_cursor=True)
    card.await_screen("DP-1", buffer=[320, 180])
    assert "the display plane scales" in machine.log.read_text()


def test_a_mouse_works_on_a_card_with_no_pointer(machine, canvas):
    machine.add_card("card0", GPU, connector("DP-1", NATIVE), no_cursor=True)
    machine.start()
    mouse = machine.plug("mouse", mouse=True)
    eventually(lambda: mouse.send("press") or "cannot show the mouse" in machine.log.read_text())
    canvas.await_mark(80, 45)
    assert machine.log.read_text().count("cannot show the mouse") == 1


def test_no_device_is_read_until_a_stream_takes_touches(machine, daemon):
    machine.add_card("card0", GPU, connector("DP-1", NATIVE))
    machine.start()
    machine.plug("panel")
    machine.await_message("atomic commits")
    threads = len(os.listdir(f"/proc/{machine.process.pid}/task"))
    assert "panel" not in machine.log.read_text()
    daemon.json("set", "life", "touch=true")
    machine.await_message('touch screen "panel": DP-1, the only screen')
    assert len(os.listdir(f"/proc/{machine.process.pid}/task")) == threads + 1
