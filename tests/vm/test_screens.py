"""shimmer-kms on the two outputs of the guest's virtio-gpu, and on a card that is plugged in."""

import numpy as np
from guest import GPU_ADDRESS, eventually

FIRST = "/sys/class/drm/card0-Virtual-1"
SECOND = "/sys/class/drm/card0-Virtual-2"


def start(guest, config):
    guest.write("/etc/shimmer/kms.conf", config)
    guest.run("systemctl start shimmer-kms shimmerd")


def show(guest, stream, kind):
    guest.json(f"fractal {kind} --iterations 60 --show={stream}")
    return guest.frame(stream)


def plug(guest, status, connectors=(SECOND,)):
    for connector in connectors:
        guest.run(f"echo {status} >{connector}/status")
    guest.run("udevadm trigger -c change /dev/dri/card0")


def await_message(guest, text):
    run = guest.property("shimmer-kms", "InvocationID")
    eventually(lambda: text in guest.run(f"journalctl _SYSTEMD_INVOCATION_ID={run}"))


def is_lit(guest):
    return guest.run(f"cat {SECOND}/enabled") == "enabled"


def test_each_output_has_its_own_transform_through_an_unplug_and_a_restart(guest):
    start(
        guest,
        'outputs = ({ name = "Virtual-2"; stream = "tall"; rotate = 90; mode = "800x600"; });',
    )
    first, turned = show(guest, "gallery", "julia"), np.rot90(show(guest, "tall", "mandelbrot"), -1)
    guest.await_screen(0, first, "own")
    guest.await_screen(1, turned, "own")
    viewer = guest.property("shimmer-kms", "MainPID")

    plug(guest, "off")
    eventually(lambda: not is_lit(guest))
    guest.await_screen(0, show(guest, "gallery", "tricorn"), "unplugged")
    turned = np.rot90(show(guest, "tall", "burning-ship"), -1)
    plug(guest, "on")
    guest.await_screen(1, turned, "replugged")

    guest.run("systemctl stop shimmerd.socket shimmerd; sleep 2")
    assert np.array_equal(guest.screen(1), turned)
    guest.run("systemctl start shimmerd; shimmerctl set gallery width=480")
    guest.await_screen(0, np.pad(guest.frame("gallery"), ((0, 0), (80, 80), (0, 0))), "resized")
    assert guest.property("shimmer-kms", "MainPID") == viewer


def test_a_wall_shows_one_frame_with_its_bezel_cut_out(guest):
    start(guest, 'stream = "wall"; mode = "640x480"; wall = "2x1,20";')
    guest.run("shimmerctl set wall scene=life fps=2; sleep 4; shimmerctl pause wall")
    frame = guest.frame("wall")
    guest.await_screen(0, frame[:, :640], "wall")
    guest.await_screen(1, frame[:, 660:], "wall")


def test_screens_sleep_outside_the_opening_hours(guest):
    start(guest, 'mode = "640x480";')
    picture = show(guest, "gallery", "multibrot")
    guest.await_screen(1, picture, "open")
    guest.run("shimmerctl set gallery \"hours=$(date -d '3 days' +%a) 9-17\"")
    eventually(lambda: not is_lit(guest))
    guest.run("shimmerctl set gallery hours=")
    eventually(lambda: is_lit(guest))
    guest.await_screen(1, picture, "reopened")


def test_the_console_comes_back(guest):
    assert "Virtual-2: " in guest.run("shimmer-kms --list")
    start(guest, "")
    guest.await_screen(0, guest.frame("gallery"), "before-console")
    guest.run("systemctl stop shimmer-kms; printf '\\033[41m\\033[2J' >/dev/tty0")
    eventually(lambda: guest.screen(0, "console")[200, 200].tolist() == [170, 0, 0])


def test_a_card_that_comes_late_is_found(guest):
    guest.run("mv /dev/dri/card0 /dev/card")
    start(guest, "")
    await_message(guest, "waiting for a screen")
    guest.run("chgrp root /dev/card; mv /dev/card /dev/dri/card0")
    await_message(guest, "udev has not yet given /dev/dri/card0")
    guest.run("chgrp video /dev/dri/card0")
    guest.await_screen(0, show(guest, "gallery", "multicorn"), "late")


def test_ctrl_alt_f2_gives_a_console_and_f1_the_picture(guest):
    start(guest, 'mode = "640x480";')
    guest.await_screen(1, show(guest, "gallery", "julia"), "before-f2")
    await_message(guest, "atomic commits")
    viewer = guest.property("shimmer-kms", "MainPID")

    guest.press("ctrl", "alt", "f2")
    await_message(guest, "the console has the screens")
    eventually(lambda: "login:" in guest.run("cat /dev/vcs2"))
    guest.run("printf '\\033[44m\\033[J' >/dev/tty2")
    for head in (0, 1):
        eventually(lambda head=head: guest.screen(head, "f2")[400, 200].tolist() == [0, 0, 170])

    picture = show(guest, "gallery", "tricorn")
    guest.press("ctrl", "alt", "f1")
    guest.await_screen(0, picture, "f1")
    guest.await_screen(1, picture, "f1")
    assert guest.property("shimmer-kms", "MainPID") == viewer


def test_stable_names_choose_the_card_and_turn_an_output_off(guest):
    off = f'{{ name = "{GPU_ADDRESS}/Virtual-2"; mode = "off"; }}'
    start(guest, f'card = "{GPU_ADDRESS}"; outputs = ({off});')
    guest.await_screen(0, show(guest, "gallery", "julia"), "stable")
    assert not is_lit(guest)


def test_screens_that_return_at_night_stay_dark(guest):
    start(guest, 'mode = "640x480";')
    guest.await_screen(1, show(guest, "gallery", "julia"), "evening")
    guest.run("shimmerctl set gallery \"hours=$(date -d '3 days' +%a) 9-17\"")
    eventually(lambda: not is_lit(guest))
    plug(guest, "off", (FIRST, SECOND))
    await_message(guest, "waiting for a screen")
    assert "shimmer-kms" in guest.run("cat /sys/kernel/debug/dri/0/clients")
    plug(guest, "on", (FIRST, SECOND))
    assert guest.run(f"udevadm settle; sleep 2; cat {FIRST}/enabled") == "disabled"
    assert not is_lit(guest)
    guest.run("shimmerctl set gallery hours=")
    guest.await_screen(1, show(guest, "gallery", "tricorn"), "morning")


def test_a_wall_follows_a_second_card_as_it_comes_and_goes(guest):
    start(guest, 'stream = "wall"; mode = "640x480"; wall = "3x1";')
    guest.run("shimmerctl set wall width=1920")
    tiles = np.hsplit(show(guest, "wall", "julia"), 3)
    guest.await_screen(1, tiles[1], "one-card")
    viewer = guest.property("shimmer-kms", "MainPID")

    guest.qmp("device_add", driver="bochs-display", id="bochs", bus="hotplug-slot", romfile="")
    guest.await_screen(0, tiles[2], "two-cards", "bochs")
    driver = "/sys/bus/pci/drivers/bochs-drm"
    guest.run(f"echo 0000:01:00.0 >{driver}/unbind")
    await_message(guest, "card 0000:01:00.0 has gone")
    tiles = np.hsplit(show(guest, "wall", "mandelbrot"), 3)
    guest.await_screen(1, tiles[1], "unbound")

    guest.run(f"echo 0000:01:00.0 >{driver}/bind")
    guest.await_screen(0, tiles[2], "bound", "bochs")
    guest.await_screen(0, tiles[0], "bound")
    assert guest.property("shimmer-kms", "MainPID") == viewer
    guest.run("echo 1 >/sys/bus/pci/devices/0000:01:00.0/remove")
    guest.qmp("device_del", id="bochs")  # Otherwise the card would be back after a reboot.
