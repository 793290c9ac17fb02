"""What shimmer-web says of the screens that shimmer-kms drives."""

import fcntl
import json
import socket
import subprocess

from fake_kms import connector
from rig import eventually
from web import Web

MODE, GPU = "160x90@60", "0000:01:00.0"


def health(web):
    return json.loads(web.get("/streams.json")[1])


def await_health(web, kms="running", **screens):
    """Waits until exactly these screens have these states. DP_1 stands for DP-1."""

    def matching():
        now = health(web)
        states = {each["name"].replace("-", "_"): each["state"] for each in now["screens"]}
        return now if (now["kms"], states) == (kms, screens) else None

    return eventually(matching)


def assert_alarm(web, part):
    status, text = web.get("/healthz")
    assert status == 503
    assert part in text.decode()
    assert part in health(web)["trouble"]
    assert (web.metric("screens_ok"), web.metric("up")) == (0, 1)


def assert_calm(web):
    assert web.get("/healthz") == (200, b"ok\n")
    assert "trouble" not in health(web)
    assert web.metric("screens_ok") == 1


def test_a_kiosk_without_kms_is_well_and_has_a_name(daemon, web):
    assert await_health(web, "none")["name"] == socket.gethostname()
    assert_calm(web)
    name = 'Salle "Été" \\ 2'
    with Web(daemon, "--name", name) as named:
        assert health(named)["name"] == name
        assert named.metric('info{name="Salle \\"Été\\" \\\\ 2"}') == 1


def test_an_unplugged_screen_raises_an_alarm_until_it_returns(machine, web):
    card = machine.add_card("card0", GPU, connector("DP-1", MODE), connector("DP-2", MODE))
    machine.start()
    first = await_health(web, DP_1="on", DP_2="on")["screens"][0]
    assert (first["stream"], first["width"], first["height"]) == ("gallery", 160, 90)
    assert_calm(web)

    card.hotplug(connector("DP-2"))
    await_health(web, DP_1="on", DP_2="missing")
    assert_alarm(web, "screen DP-2 is missing")
    assert [web.metric(f'screen_up{{screen="DP-{n}"}}') for n in (1, 2)] == [1, 0]
    assert web.get("/snapshot/nowhere.jpg")[0] == 404

    card.hotplug(connector("DP-2", MODE))
    await_health(web, DP_1="on", DP_2="on")
    assert_calm(web)


def test_a_named_screen_is_missed_from_the_start(machine, web):
    screens = connector("DP-1", MODE), connector("DP-2"), connector("DP-3", MODE), connector("DP-4")
    machine.add_card("card0", GPU, *screens)
    machine.start("--output DP-2 --output DP-3 --mode off")
    await_health(web, DP_1="on", DP_2="missing")
    assert_alarm(web, "DP-2")


def test_a_kiosk_with_no_screen_at_all_raises_an_alarm(machine, web):
    machine.add_card("card0", GPU, connector("DP-1"))
    machine.start()
    await_health(web)
    assert_alarm(web, "none is connected")


def test_a_screen_that_the_card_cannot_drive_has_failed(machine, web):
    machine.add_card("card0", GPU, connector("DP-1", MODE), connector("DP-2", MODE), crtcs=1)
    machine.start()
    await_health(web, DP_1="on", DP_2="failed")
    assert_alarm(web, "cannot drive one more")


def test_a_screen_may_be_switched_off_while_its_stream_is_closed(machine, web):
    card = machine.add_card("card0", GPU, connector("DP-1", MODE))
    machine.start()
    machine.daemon.json("close", "gallery")
    await_health(web, DP_1="asleep")
    assert_calm(web)
    card.hotplug(connector("DP-1"))
    await_health(web, DP_1="missing")
    assert_calm(web)
    machine.daemon.json("open", "gallery")
    assert_alarm(web, "DP-1")


def test_the_firmwares_screen_is_not_missed_after_the_handover(machine, web):
    stand_in = connector("Unknown-1", MODE)
    firmware = machine.add_card("card0", "simple-framebuffer.0", stand_in, driver="simpledrm")
    machine.start()
    await_health(web, Unknown_1="on")
    firmware.remove()
    machine.add_card("card1", GPU, connector("DP-1", MODE))
    await_health(web, DP_1="on")
    assert_calm(web)


def test_the_text_console_on_the_screens_raises_an_alarm(machine, web):
    machine.add_card("card0", GPU, connector("DP-1", MODE))
    machine.start("--vt 1")
    await_health(web, DP_1="on")
    machine.switch_to(2)
    await_health(web, "away", DP_1="unknown")
    assert_alarm(web, "text console")


def test_a_crash_is_noticed_and_forgets_no_screen_but_a_stop_does(machine, web):
    card = machine.add_card("card0", GPU, connector("DP-1", MODE), connector("DP-2", MODE))
    machine.start()
    await_health(web, DP_1="on", DP_2="on")
    card.hotplug(connector("DP-2"))
    await_health(web, DP_1="on", DP_2="missing")
    machine.process.kill()
    await_health(web, "dead", DP_1="unknown", DP_2="unknown")
    assert_alarm(web, "shimmer-kms has died")
    assert web.metric("kms_up") == 0

    machine.start()
    await_health(web, DP_1="on", DP_2="missing")
    machine.process.terminate()
    await_health(web, "none")
    assert_calm(web)


def test_a_service_that_cannot_start_says_why(machine, web):
    machine.add_card("card0", GPU, connector("DP-1", MODE))
    (machine.daemon.folder / "kms.conf").write_text("mdoe = 1;")
    command = machine.command(f"--config {machine.daemon.folder}/kms.conf")
    env = machine.env() | {"RUNTIME_DIRECTORY": str(machine.daemon.folder)}
    assert subprocess.run(command, env=env, capture_output=True, check=False).returncode == 1
    assert_alarm(web, "mdoe")
    machine.start()
    await_health(web, DP_1="on")
    assert_calm(web)


def test_a_report_that_has_stopped_being_renewed_means_a_hang(daemon, web):
    report = daemon.folder / f"{daemon.instance}.screens.1"
    report.write_text('{"kms": "running", "written_ns": -1e12, "screens": [{"name": "DP-1"}]}')
    with report.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        await_health(web, "dead", DP_1="unknown")
        assert_alarm(web, "shimmer-kms has hung")
