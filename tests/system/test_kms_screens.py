"""shimmer-kms on fake cards, which have what the virtual machine of tests/vm lacks."""

import time

import numpy as np
import pytest
from checks import snapshot
from fake_kms import connector
from rig import eventually

NATIVE, DOUBLE, HALF = "160x90@60", "320x180@60", "80x90@60"  # the stream is 160x90
GPU, SECOND_GPU = "0000:01:00.0", "0000:02:00.0"
FIRMWARE = "simple-framebuffer.0"


def show(daemon, kind="burning-ship"):
    daemon.json("fractal", kind, "--iterations", "40", "--show=gallery")
    return snapshot(daemon, "gallery")[0][..., :3]


@pytest.fixture
def picture(daemon):
    return show(daemon)


def test_a_wall_spans_cards_in_the_order_of_their_addresses(machine, picture):
    second = machine.add_card("card0", SECOND_GPU, connector("DP-1", HALF), atomic=False)
    first = machine.add_card("card1", GPU, connector("DP-2", HALF))
    machine.start("--wall 2x1")
    first.await_buffer("DP-2", picture[:, :80])
    second.await_buffer("DP-1", picture[:, 80:])
    assert (first.screens()["DP-2"]["atomic"], second.screens()["DP-1"]["atomic"]) == (True, False)

    first.remove()
    machine.await_message(f"card {GPU} has gone")
    picture = show(machine.daemon, "julia")
    second.await_buffer("DP-1", picture[:, 80:])
    machine.add_card("card2", GPU, connector("DP-5", HALF)).await_buffer("DP-5", picture[:, :80])
    second.await_buffer("DP-1", picture[:, 80:])


@pytest.mark.parametrize("phantom", [False, True])
def test_the_handover_from_the_firmware_leaves_a_wall_in_place(machine, picture, phantom):
    firmware = machine.add_card("card0", FIRMWARE, connector("Unknown-1", HALF), driver="simpledrm")
    machine.start("--wall 2x1")
    firmware.await_buffer("Unknown-1", picture[:, :80])
    if not phantom:
        firmware.remove()
    screens = connector("DP-1", HALF), connector("DP-2", HALF)
    card = machine.add_card("card1" if phantom else "card0", GPU, *screens, driver="nvidia-drm")
    card.await_buffer("DP-1", picture[:, :80])
    card.await_buffer("DP-2", picture[:, 80:])
    assert not firmware.screens()


def test_a_management_chip_is_driven_and_comes_last_in_a_wall(machine, picture):
    chip = machine.add_card("card0", GPU, connector("VGA-1", HALF), driver="ast")
    card = machine.add_card("card1", SECOND_GPU, connector("DP-1", HALF))
    machine.start("--wall 2x1")
    card.await_buffer("DP-1", picture[:, :80])
    chip.await_buffer("VGA-1", picture[:, 80:])


def test_cards_that_are_busy_or_have_no_screen_are_left_to_others(machine):
    busy = machine.add_card("card0", "0000:00:02.0", connector("DP-1", NATIVE), busy=True)
    empty = machine.add_card("card1", GPU, connector("DP-2"))
    card = machine.add_card("card2", SECOND_GPU, connector("DP-3", NATIVE))
    machine.start()
    card.await_screen("DP-3")
    assert (busy.state()["open"], empty.state()["open"]) == (False, False)
    machine.await_message("another program, such as a desktop, is driving")
    empty.hotplug(connector("DP-2", NATIVE))
    empty.await_screen("DP-2")


@pytest.mark.parametrize("name", [SECOND_GPU, "{folder}/card1", "{folder}/by-path/card-link"])
def test_a_card_is_chosen_by_address_or_path(machine, name):
    other = machine.add_card("card0", GPU, connector("DP-1", NATIVE))
    card = machine.add_card("card1", SECOND_GPU, connector("DP-2", NATIVE))
    (machine.folder / "by-path").mkdir()
    (machine.folder / "by-path/card-link").symlink_to("../card1")
    machine.start(f"--card {name.format(folder=machine.folder)}")
    card.await_screen("DP-2")
    assert other.state()["open"] is None


def test_a_stable_name_counts_within_its_card(machine, picture):
    machine.add_card("card0", GPU, connector("DP-1", NATIVE))
    card = machine.add_card("card1", SECOND_GPU, connector("DP-2"), connector("DP-3", NATIVE))
    listing = machine.daemon.run(*machine.command("--list"), env=machine.env()).stdout
    assert f"card1 (card {SECOND_GPU}, driver i915)\n" in listing
    assert f"  DP-3: ({SECOND_GPU}/DP-2) {NATIVE}\n" in listing
    machine.start(f"--output {SECOND_GPU}/DP-2 --rotate 180")
    card.await_buffer("DP-3", np.rot90(picture, 2))


def test_a_card_stays_open_when_its_last_screen_goes(machine):
    card = machine.add_card("card0", GPU, connector("DP-1", NATIVE))
    machine.start()
    card.await_screen("DP-1", mode_sets=1)
    card.hotplug(connector("DP-1"))
    machine.await_message("waiting for a screen")
    assert card.state() == {"open": True, "refusals": 0, "screens": {}}
    card.hotplug(connector("DP-1", NATIVE))
    card.await_screen("DP-1", mode_sets=2)


@pytest.mark.parametrize("atomic", [False, True])
@pytest.mark.parametrize(
    ("clock_khz", "mode"), [(3456, DOUBLE), (2000, "320x180@30"), (1500, NATIVE)]
)
def test_a_refused_mode_gives_way_to_the_next_best(machine, atomic, clock_khz, mode):
    screen = connector("DP-1", DOUBLE, "320x180@30", "160x120@60", NATIVE)
    card = machine.add_card("card0", GPU, screen, atomic=atomic, clock_khz=clock_khz)
    machine.start()
    card.await_screen("DP-1", mode=mode, atomic=atomic)
    refusals = card.state()["refusals"]
    card.change()
    picture = card.buffer("DP-1")
    show(machine.daemon)
    eventually(lambda: not np.array_equal(card.buffer("DP-1"), picture))
    assert card.state()["refusals"] == refusals


def test_a_screen_whose_modes_are_all_refused_is_tried_again_after_an_event(machine):
    card = machine.add_card("card0", GPU, connector("DP-1", DOUBLE, NATIVE), clock_khz=1)
    machine.start()
    machine.await_message("DP-1: the card refuses every mode")
    card.change(clock_khz=10**6)
    card.await_screen("DP-1", mode=DOUBLE)


def test_an_output_that_is_off_leaves_its_crtc_to_another(machine):
    screens = connector("DP-1", NATIVE, console=True), connector("DP-2", NATIVE)
    card = machine.add_card("card0", GPU, *screens, crtcs=1)
    machine.start("--output DP-1 --mode off")
    card.await_screen("DP-2", atomic=True)
    assert list(card.state()["screens"]) == ["DP-2"]
    machine.stop()
    assert list(card.state()["screens"]) == ["DP-1"]


def test_a_connector_that_cannot_detect_is_lit_if_it_is_named_or_alone(machine):
    unknown = [connector(name, NATIVE, unknown=True) for name in ("VGA-1", "VGA-2")]
    card = machine.add_card("card0", GPU, *unknown, connector("DP-1"))
    machine.start("--output VGA-2")
    eventually(lambda: set(card.screens()) == {"VGA-1", "VGA-2"})
    card.hotplug(connector("DP-1", NATIVE))
    eventually(lambda: set(card.screens()) == {"DP-1", "VGA-2"})


@pytest.mark.parametrize("atomic", [False, True])
def test_a_bad_link_gets_a_mode_set_and_a_mode_that_it_still_has(machine, atomic):
    card = machine.add_card("card0", GPU, connector("DP-1", DOUBLE, NATIVE), atomic=atomic)
    machine.start()
    card.await_screen("DP-1", mode_sets=1)
    card.hotplug(connector("DP-1", DOUBLE, NATIVE, link_failures=1), CONNECTOR="300", PROPERTY="15")
    card.await_screen("DP-1", mode_sets=2, bad_link=False, mode=DOUBLE)
    card.hotplug(connector("DP-1", NATIVE, link_failures=2))
    card.await_screen("DP-1", mode_sets=3, bad_link=False, mode=NATIVE)


def test_a_screen_that_returns_between_two_scans_gets_a_mode_set(machine):
    screens = [connector(name, NATIVE) for name in ("DP-1", "DP-2", "DP-3")]
    card = machine.add_card("card0", GPU, *screens)
    machine.start()
    card.await_screen("DP-3")
    time.sleep(3.1)  # An event that comes sooner after a mode set is taken for its echo.
    card.hotplug(connector("DP-3"))
    machine.await_message("DP-3: the screen has gone")
    card.hotplug(CONNECTOR="300")
    card.await_screen("DP-1", mode_sets=2)
    assert card.screens()["DP-2"]["mode_sets"] == 1
    card.hotplug()
    card.await_screen("DP-2", mode_sets=2)
    assert card.screens()["DP-1"]["mode_sets"] == 2


@pytest.mark.parametrize(
    ("options", "mode", "expected"),
    [
        ("", DOUBLE, lambda frame: frame),
        ("", "400x180@60", lambda frame: np.pad(frame, ((0, 0), (20, 20), (0, 0)))),
        ("--scale fill", "240x180@60", lambda frame: frame[:, 20:140]),
        ("--crop 10,20,80x45", DOUBLE, lambda frame: frame[20:65, 10:90]),
        ("--rotate 90", "180x320@60", lambda frame: np.rot90(frame, -1)),
        ("--wall 2x2 --tile 2", DOUBLE, lambda frame: frame[:45, 80:]),
        ("--wall 2x2 --tile 2 --rotate 90", "180x320@60", lambda f: np.rot90(f[:45, 80:], -1)),
        ("--wall 2x2 --tile 3 --rotate 180", DOUBLE, lambda f: np.rot90(f[45:, :80], 2)),
        ("--wall 2x2 --tile 4 --rotate 270", "180x320@60", lambda f: np.rot90(f[45:, 80:])),
        (
            "--wall 2x1,40 --tile 2",
            "160x180@60",
            lambda f: np.pad(f[:, 90:], ((0, 0), (0, 10), (0, 0))),
        ),
    ],
)
def test_the_plane_enlarges_a_buffer_of_the_frame_s_resolution(
    machine, picture, options, mode, expected
):
    card = machine.add_card("card0", GPU, connector("DP-1", mode), scaling="yes")
    machine.start(options)
    card.await_buffer("DP-1", expected(picture))
    machine.await_message("the display plane scales")
    assert card.state()["refusals"] == 0


@pytest.mark.parametrize(
    ("scaling", "options", "size"),
    [
        ("no", "", [320, 180]),
        ("only in tests", "", [320, 180]),
        ("yes", "", [80, 45]),  # shrinking
        ("yes", "--crop 0,0,5x4", [320, 180]),  # The bars are no whole number of pixels wide.
    ],
)
def test_the_cpu_scales_where_the_plane_cannot(machine, scaling, options, size):
    screen = connector("DP-1", "{}x{}@60".format(*size))
    card = machine.add_card("card0", GPU, screen, scaling=scaling)
    machine.start(options)
    card.await_screen("DP-1", buffer=size, atomic=True)


def test_a_resize_changes_the_presenter_without_a_mode_set(machine):
    card = machine.add_card("card0", GPU, connector("DP-1", DOUBLE), scaling="yes")
    machine.start()
    card.await_screen("DP-1", buffer=[160, 90])
    for width, height in (320, 180), (80, 45), (60, 45):
        machine.daemon.json("set", "gallery", f"width={width}", f"height={height}")
        for kind in "julia", "tricorn":
            picture = show(machine.daemon, kind)
            bar = (height * 16 // 9 - width) // 2
            card.await_buffer("DP-1", np.pad(picture, ((0, 0), (bar, bar), (0, 0))))
    assert card.screens()["DP-1"]["mode_sets"] == 1


def test_another_terminal_gets_the_console(machine, picture):
    card = machine.add_card("card0", GPU, connector("DP-1", NATIVE, console=True))
    machine.switch_to(2)
    machine.start()
    machine.await_message("until Ctrl-Alt-F1")
    assert card.state()["open"] is None
    for _ in range(2):
        machine.switch_to(1)
        card.await_buffer("DP-1", picture)
        machine.switch_to(2)
        eventually(lambda: not card.state()["open"])
        console = card.state()["screens"]["DP-1"]
        assert (console["fb"], console["mode_sets"]) == (1, 0)


@pytest.mark.parametrize(
    ("options", "session"), [("--vt 2", "tty"), ("--vt 0", "tty"), (f"--card {GPU}", "wayland")]
)
def test_the_picture_can_be_on_another_terminal(machine, options, session):
    card = machine.add_card("card0", GPU, connector("DP-1", NATIVE))
    machine.switch_to(2, session)
    machine.start(options)
    card.await_screen("DP-1")
