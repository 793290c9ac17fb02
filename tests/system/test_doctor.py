"""shimmerctl doctor, on fake machines and with a real daemon."""

import contextlib
import json
import math
import os
import re
import shlex
import shutil
import socket
import struct
import subprocess
import threading
import time

import pytest
from checks import assert_refused
from fake_machine import CARD, CONFIG, DISABLED, LIBRARY_FOLDER, FakeMachine
from rig import PATIENCE, eventually

GTX_1060, GT_710, RTX_5070 = 0x1C03, 0x128B, 0x2F04


@pytest.fixture
def kiosk(idle):
    return FakeMachine(idle).as_geforce()


@pytest.fixture
def jetson(idle):
    return FakeMachine(idle).as_jetson()


def messages(machine, level, *options):
    return [each["message"] for each in machine.findings(*options) if each["level"] == level]


def assert_fault(machine, message, cure, *options):
    """Asserts that there is just one fault, with these parts, and that its cure is valid shell."""
    (fault,) = [each for each in machine.findings(*options) if each["level"] == "fault"]
    assert message in fault["message"]
    assert cure in fault["cure"]
    subprocess.run(["bash", "-n", "-c", fault["cure"]], check=True)
    return fault["cure"]


def assert_only_noted(machine, message):
    findings = machine.findings()
    assert [each for each in findings if each["level"] == "fault"] == []
    assert any(message in each["message"] for each in findings if each["level"] == "note")


# Healthy machines


def test_a_healthy_geforce_kiosk(kiosk):
    kiosk.add_screen("card1", "nvidia", "DP-1", "disconnected", "")
    kiosk.add_input_device(3, "TOUCHSCREEN")
    kiosk.add_input_device(4, "TOUCHPAD")
    assert messages(kiosk, "ok") == [
        "/etc/shimmer/shimmer.conf is valid",
        "NVIDIA GeForce RTX 3060, driver 550.163.01, and a build for CUDA 12",
        "the GPU's device nodes are there for the user shimmer",
        "HDMI-A-1 has a 1920x1080 screen, on nvidia",
        "/dev/input/event3 is the touch screen ILITEK-TP",
        "/dev/shm has room for the streams' 24 MiB",
        "ada may command the service",
        f"{kiosk.unit_name('shimmerd')} is running, and starts at boot",
        f"{kiosk.unit_name('shimmer-kms')} is running, and starts at boot",
        "the time zone is Paris",
        "the clock is synchronised",
    ]
    done = kiosk.run()
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("No faults were found.\n")
    asked = {" ".join(each.split()[:2]) for each in kiosk.questions() if not each.startswith("id ")}
    assert asked == {"systemctl show", "loginctl show-seat", "timedatectl show"}


def test_a_touch_screen_that_no_stream_answers_is_a_note(daemon):
    machine = FakeMachine(daemon)
    machine.add_input_device(3, "TOUCHSCREEN")
    assert any("no stream takes touches" in note for note in messages(machine, "note"))
    daemon.json("set", "life", "touch=true")
    assert not any("no stream takes touches" in note for note in messages(machine, "note"))


def test_a_healthy_jetson(jetson):
    assert messages(jetson, "fault") == []
    expected = "NVIDIA Jetson Orin Nano, Jetson Linux R36, and a build for CUDA 12"
    assert expected in messages(jetson, "ok")


def test_what_is_merely_absent_is_a_note(idle):
    machine = FakeMachine(idle)
    machine.remove("run", "etc")
    assert messages(machine, "fault") == []
    notes = "\n".join(messages(machine, "note"))
    for part in "no NVIDIA card", "no screen", "no touch screen", "systemd is not", "no daemon":
        assert part in notes


def test_this_machine_can_be_examined(idle):
    done = idle.run("shimmerctl", "doctor", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == (report["faults"] > 0)
    assert {"gpu", "shm", "clock", "daemon"} <= {each["subject"] for each in report["findings"]}
    assert_refused(idle.run("shimmerctl", "doctor", "--root", "absent"), 2, "not a folder")
    assert_refused(idle.run("shimmerctl", "doctor", "--cuda", "12.4"), 2, "whole number")


# The GPU


@pytest.mark.parametrize(
    ("card", "driver", "cuda", "message", "cure"),
    [
        (0x2504, "550.163.01", 13, "needs driver 580 or later, not 550.163.01", "cuda-toolkit"),
        (0x2504, "470.256.02", 12, "needs driver 525 or later", "make deb"),
        (0x2504, "550.163.01", 0, "no CUDA code", "make deb"),
        (GTX_1060, "580.95.05", 13, "it needs CUDA 12 or earlier", "nvidia-cuda-toolkit"),
        (GTX_1060, "590.48.01", 12, "whose last is 580", "nvidia-driver libcuda1"),
        (RTX_5070, "580.95.05", 13, "open kernel modules", "nvidia-open"),
    ],
    ids=range(6),
)
def test_versions_that_do_not_go_together(kiosk, card, driver, cuda, message, cure):
    kiosk.set_card(card)
    kiosk.set_driver(driver)
    kiosk.cuda = cuda
    assert_fault(kiosk, message, cure)


def test_versions_that_just_go_together(kiosk):
    for card, driver, kiosk.cuda in [
        (0x1E02, "580.65.06", 13),
        (GTX_1060, "580.95.05", 12),
        (0x1340, "525.60.13", 12),
        (RTX_5070, "570.86.16", 12),
    ]:
        kiosk.set_card(card)
        kiosk.set_driver(driver, "Open Kernel Module for x86_64")
        assert messages(kiosk, "fault") == []


def test_ubuntu_is_given_its_own_packages(kiosk):
    kiosk.write("etc/os-release", "ID=ubuntu\nID_LIKE=debian")
    kiosk.cuda = 13
    assert_fault(kiosk, "needs driver 580", "sudo apt install nvidia-driver-580 && sudo reboot")


def test_a_gpu_that_is_of_no_use_is_no_fault(kiosk):
    kiosk.cuda = 0
    kiosk.remove("dev/nvidiactl")
    kiosk.set_card(GT_710)
    assert_only_noted(kiosk, "older than Maxwell")
    kiosk.set_card(GTX_1060)
    kiosk.write(CONFIG, 'backend = "cpu";')
    assert_only_noted(kiosk, "chooses the CPU")


def test_a_driver_that_is_absent_or_in_pieces(kiosk):
    kiosk.remove(LIBRARY_FOLDER)
    assert_fault(kiosk, "libcuda is not installed", "sudo apt install libcuda1")
    kiosk.write(f"{LIBRARY_FOLDER}/libcuda.so.550.200.02")
    assert_fault(kiosk, "550.163.01 is loaded, but libcuda is from driver 550.200.02", "reboot")
    kiosk.unload_driver()
    assert_fault(kiosk, "has not taken NVIDIA card 2504 at 0000:01:00.0", "dkms autoinstall")
    kiosk.link(f"{CARD}/driver", "../nouveau")
    assert_fault(kiosk, "nouveau", "blacklist nouveau")
    kiosk.remove(LIBRARY_FOLDER)
    assert_fault(kiosk, "nouveau", "nvidia-driver libcuda1")
    kiosk.remove(f"{CARD}/driver")
    assert_fault(kiosk, "has no driver", "nvidia-driver libcuda1")


@pytest.mark.parametrize(
    ("node", "options"), [("nvidiactl", "-c 255"), ("nvidia1", "-c 1"), ("nvidia-uvm", "-u -c 0")]
)
def test_a_missing_device_node(kiosk, node, options):
    kiosk.remove(f"dev/{node}")
    assert assert_fault(kiosk, f"/dev/{node} is missing", "") == f"sudo nvidia-modprobe {options}"
    kiosk.remove("usr/bin/nvidia-modprobe")
    assert_fault(kiosk, node, "sudo apt install nvidia-modprobe && ")


def test_a_jetson_s_faults(jetson):
    assert_fault(jetson, "for CUDA 13, but Jetson Linux R36 has CUDA 12", "jetpack", "--cuda=13")
    assert_fault(jetson, "no CUDA code", "make deb", "--cuda=0")
    group = jetson.restrict("dev/nvmap")
    assert_fault(jetson, "shimmer may not open /dev/nvmap", f"usermod -aG {group} shimmer ")
    jetson.set_unit("shimmerd", SupplementaryGroups=f"render {group}")
    jetson.remove("sys/class/drm")
    assert_fault(jetson, "modeset=1", "sudo modprobe nvidia-drm modeset=1")


# Screens


def test_modeset_is_judged_without_reading_its_parameter(kiosk):
    kiosk.remove("sys/class/drm/card1-HDMI-A-1")
    kiosk.add_screen("card0", "simple-framebuffer", "Unknown-1")
    assert_fault(kiosk, "modeset=1", "'options nvidia-drm modeset=1 fbdev=1'")
    kiosk.remove("sys/module/nvidia_drm/parameters/fbdev")
    assert_fault(kiosk, "modeset=1", "'options nvidia-drm modeset=1'")
    kiosk.add_screen("card2", "i915", "DP-2")
    assert_only_noted(kiosk, "modeset=1")


def test_a_framebuffer_that_is_left_behind(kiosk):
    kiosk.add_screen("card0", "simple-framebuffer", "Unknown-1")
    assert_fault(kiosk, "remains as card0", "fbdev=1")
    kiosk.remove("sys/module/nvidia_drm/parameters/fbdev")
    assert_fault(kiosk, "remains as card0", "initcall_blacklist=simpledrm_platform_driver_init")


def test_only_a_kiosk_needs_a_screen(kiosk):
    group = kiosk.restrict("dev/dri/card1")
    assert_fault(kiosk, "may not open /dev/dri/card1", f"usermod -aG {group} shimmer-view ")
    kiosk.add_screen("card1", "nvidia", "HDMI-A-1", "unknown")
    assert messages(kiosk, "fault") == []
    kiosk.add_screen("card1", "nvidia", "HDMI-A-1", "connected", "")
    assert_fault(kiosk, "offers no mode", "cable")
    kiosk.add_screen("card1", "nvidia", "HDMI-A-1", "disconnected", "")
    assert_fault(kiosk, "no screen is connected", "connect a screen")
    kiosk.set_unit("shimmer-kms", DISABLED)
    assert_only_noted(kiosk, "no screen is connected")


# Groups and /dev/shm


def test_the_caller_s_group(kiosk):
    kiosk.answer("id -Gn", "ada shimmer-view")
    assert assert_fault(kiosk, "has not logged in again", "") == "newgrp shimmer"
    kiosk.add_user("ada", 61000, "ada shimmer-view")
    assert_fault(kiosk, "ada is not in the group shimmer", "sudo usermod -aG shimmer ada")


def test_the_services_users(kiosk):
    kiosk.set_unit("shimmer-kms", SupplementaryGroups="video")
    assert_fault(kiosk, "not in the frames' group shimmer", "usermod -aG shimmer shimmer-view")
    kiosk.remove("../answers/id -Gn -- shimmer-view")
    assert_fault(kiosk, "shimmer-view, who does not exist", "sudo systemd-sysusers")


def test_the_room_that_is_asked_for_is_what_the_daemon_takes(kiosk, idle):
    for config in "", 'streams = ({ name = "a"; scene = "still"; width = "3001"; });':
        idle.config.write_text(config)
        with idle.start():
            mib = math.ceil(sum(path.stat().st_size for path in idle.objects()) / 2**20)
        expected = f"/dev/shm has room for the streams' {mib} MiB"
        assert expected in messages(kiosk, "ok", "--config", idle.config)


def test_too_little_shared_memory(kiosk):
    needed_mib = 64 * 3 * 8192 * 8192 * 4 // 2**20 + 1
    if shutil.disk_usage("/dev/shm").free >= needed_mib * 2**20:
        pytest.skip("the largest streams fit in this machine's /dev/shm")
    kiosk.remove("dev/shm")
    assert_fault(kiosk, "/dev/shm is missing", "mount -t tmpfs")
    kiosk.link("dev/shm", "/dev/shm")
    stream = '{ name = "s%d"; scene = "still"; width = 8192; height = 8192; }'
    kiosk.write(CONFIG, f"streams = ({', '.join(stream % i for i in range(64))});")
    cure = assert_fault(kiosk, f"need {needed_mib} MiB", "sudo mount -o remount,size=")
    assert int(re.search(r"size=(\d+)M", cure)[1]) > needed_mib
    kiosk.write(".dockerenv")
    assert_fault(kiosk, f"need {needed_mib} MiB", "--shm-size=")


def test_shared_memory_that_only_root_may_use(kiosk):
    (kiosk.root / "dev/shm").chmod(0o755)
    assert_fault(kiosk, "mode 755", "sudo chmod 1777 /dev/shm")


def test_logind_removes_the_frames_of_an_ordinary_user(kiosk):
    question, defaults = "systemd-analyze cat-config systemd/logind.conf", "#RemoveIPC=yes\n" * 400
    kiosk.set_unit("shimmerd", User="ada")
    kiosk.answer(question, f"{defaults}RemoveIPC=yes\n[Login]\nRemoveIPC = no")
    assert messages(kiosk, "fault") == []
    kiosk.answer(question, defaults)
    assert_fault(kiosk, "RemoveIPC", "sudo loginctl enable-linger ada")
    kiosk.write("var/lib/systemd/linger/ada")
    assert messages(kiosk, "fault") == []


# Units, the clock and the configuration


@pytest.mark.parametrize(
    ("unit", "state", "message", "verb"),
    [
        ("shimmerd", {"ActiveState": "failed", "Result": "watchdog"}, "(watchdog)", "restart"),
        ("shimmerd", {"ActiveState": "activating", "SubState": "auto-restart"}, "fail", "restart"),
        ("shimmerd", DISABLED | {"LoadState": "masked"}, "is masked", "unmask"),
        ("shimmerd", {"NeedDaemonReload": "yes"}, "has changed", "try-restart"),
        ("shimmerd.socket", {"ActiveState": "failed"}, "has failed", "restart"),
        ("shimmer-kms", {"UnitFileState": "disabled"}, "next boot", "enable --now"),
        ("shimmer-kms", {"ActiveState": "inactive"}, "is stopped", "start"),
        ("shimmer-console", {"ActiveState": "failed"}, "has failed", "restart"),
    ],
    ids=range(8),
)
def test_a_unit_in_a_bad_state(kiosk, unit, state, message, verb):
    kiosk.set_unit(unit, state)
    assert_fault(kiosk, message, f"sudo systemctl {verb} {kiosk.unit_name(unit)}")


def test_a_viewer_s_unit_starts_the_daemon_at_boot(kiosk):
    kiosk.set_unit("shimmerd", UnitFileState="disabled")
    kiosk.set_unit("shimmer-web", DISABLED, LoadState="not-found")
    assert_only_noted(kiosk, f"{kiosk.unit_name('shimmer-web')} is not installed")


def test_a_desktop_that_holds_the_screens(kiosk):
    kiosk.answer("loginctl show-seat seat0", "Id=seat0\nActiveSession=c2")
    kiosk.answer("loginctl show-session c2", "Name=ada\nType=tty")
    assert messages(kiosk, "fault") == []
    kiosk.answer("loginctl show-session c2", "Name=ada\nType=wayland")
    assert_fault(kiosk, "the desktop of ada", "sudo loginctl terminate-session c2")
    kiosk.set_unit("display-manager", Id="gdm.service", ActiveState="active")
    assert_fault(kiosk, "gdm.service", "multi-user.target && sudo systemctl stop gdm.service")
    kiosk.set_unit("shimmer-kms", DISABLED)
    assert messages(kiosk, "fault") == []


def test_the_clock_matters_to_opening_hours(kiosk):
    kiosk.link("etc/localtime", "/usr/share/zoneinfo/Etc/UTC")
    assert_fault(kiosk, "time zone", "sudo dpkg-reconfigure tzdata")
    kiosk.link("etc/localtime", "/usr/share/zoneinfo/Asia/Tokyo")
    for state, cure in [
        ("CanNTP=no\nNTP=no", "sudo apt install systemd-timesyncd"),
        ("CanNTP=yes\nNTP=no", "sudo timedatectl set-ntp true"),
        ("CanNTP=yes\nNTP=yes", "UDP port 123"),
    ]:
        kiosk.answer("timedatectl show", f"{state}\nNTPSynchronized=no")
        assert_fault(kiosk, "not synchronised", cure)
    kiosk.write(CONFIG, "")
    assert_only_noted(kiosk, "not synchronised")

    later = time.time() + 30 * 86400
    os.utime(kiosk.root / "etc/os-release", (later, later))
    assert_fault(kiosk, time.strftime("written on %F", time.localtime(later)), "sudo date -s")


def test_a_bad_configuration(kiosk):
    kiosk.write(CONFIG, '\nstreams = ({ name = "a"; scene = "rippel"; });')
    assert_fault(kiosk, "shimmer.conf:2: scene", " /etc/shimmer/shimmer.conf")
    kiosk.write(CONFIG, "", 0o600)
    assert_fault(kiosk, "shimmer may not open", "sudo chmod o+r /etc/shimmer/shimmer.conf")


def test_text_from_the_machine_stays_text(kiosk):
    kiosk.write("proc/driver/nvidia/gpus/0000:01:00.0/information", "Model: %s\x1b[2J\udcff")
    kiosk.write("dev/nvidia0", mode=0o666)
    assert "%s?[2J?, driver 550.163.01, and a build for CUDA 12" in messages(kiosk, "ok")
    path = kiosk.folder / "it's $(true); *.conf"
    path.write_text("nonsense")
    assert shlex.split(assert_fault(kiosk, "", "", "--config", path))[1:] == [str(path)]
    done = kiosk.run("--config", path)
    assert done.stdout.replace("\n", "").isprintable()
    assert_refused(done, 1, "1 fault was found")


# The daemon


@contextlib.contextmanager
def fake_daemon(idle, *statuses):
    """Answers one call for each of `statuses`, which gives the fields that are not as usual."""
    version = idle.run("shimmerctl", "--version").stdout.split()[1]
    usual = {"version": version, "backend": "cpu", "device": "fake", "streams": []}

    def serve():
        for status in statuses:
            with listener.accept()[0] as client:
                client.recv(4096)
                reply = {"parameters": usual | status}
                client.sendall(json.dumps(reply).encode() + b"\0")

    with socket.socket(socket.AF_UNIX) as listener:
        listener.settimeout(PATIENCE)
        listener.bind(str(idle.socket))
        listener.listen()
        thread = threading.Thread(target=serve)
        thread.start()
        yield
        thread.join()
    idle.socket.unlink()


def test_a_real_daemon_that_runs_and_then_stalls(kiosk, idle):
    idle.config.write_text('streams = ({ name = "a"; scene = "still"; width = 8; fps = 1; });')
    idle.start()
    assert messages(kiosk, "fault") == []
    assert "answers, on " in messages(kiosk, "ok")[-1]
    restart = f"sudo systemctl restart {kiosk.unit_name('shimmerd')}"
    with idle.suspended():
        assert_fault(kiosk, "", restart, "--timeout=1")
        eventually(lambda: "has stalled" in messages(kiosk, "fault", "--timeout=1")[0])


def test_a_real_daemon_that_has_given_up_on_the_gpu(kiosk, idle):
    idle.config.write_text('streams = ({ name = "a"; scene = "still"; width = 8; fps = 1; });')
    idle.backend = "auto"
    idle.keep_state()
    idle.state.mkdir()
    record = idle.state / f"{idle.instance}.faults"
    record.write_bytes(struct.pack("3q200s", *3 * [int(time.time())], b"it hung"))
    idle.start()
    assert_fault(kiosk, "it hung", f"sudo rm /var/lib/shimmer/{record.name} && ")


def test_a_stopped_service_is_not_started_by_its_socket(kiosk, idle):
    kiosk.set_unit("shimmerd", ActiveState="inactive")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(idle.socket))
        listener.listen()
        listener.setblocking(False)
        assert_fault(kiosk, "is stopped", "sudo systemctl start")
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_what_the_daemon_reports(kiosk, idle):
    for status, message, cure in [
        ({"fallback": "no device"}, "not on the GPU: no device", "systemctl restart"),
        ({"problem": "cannot replace a ring"}, "cannot replace a ring", "systemctl restart"),
        ({"version": "0.1.0"}, "not of the installed version", "systemctl restart"),
    ]:
        with fake_daemon(idle, status):
            assert_fault(kiosk, message, cure)
    with fake_daemon(idle, {"backend": "cuda"}):
        assert messages(kiosk, "fault", "--cuda=13") == []
    kiosk.remove(CARD)
    with fake_daemon(idle, {"fallback": "no device"}):
        assert_only_noted(kiosk, "not on the GPU")


def test_only_frames_that_are_being_missed_are_a_fault(kiosk, idle):
    def status(frames, missed):
        return {"streams": [{"name": "a", "fps": 60, "frames": frames, "missed": missed}]}

    with fake_daemon(idle, status(1000, 500), status(1015, 515)):
        assert_fault(kiosk, "missing 50% of its frames", f"{idle.instance} set a fps=24 ")
    with fake_daemon(idle, status(1000, 500), status(1029, 501)):
        assert_only_noted(kiosk, "has missed 500 frames")


def test_status_prints_the_daemon_s_problem(idle):
    with fake_daemon(idle, {"problem": "cannot replace a ring"}):
        assert "Problem: cannot replace a ring\n" in idle.run("shimmerctl", "status").stdout


# Touch screens


def test_a_touch_screen_that_is_closed_to_the_viewer(kiosk):
    kiosk.add_input_device(3, "TOUCHSCREEN")
    group = kiosk.restrict("dev/input/event3")
    assert_fault(kiosk, "may not open /dev/input/event3", f"usermod -aG {group} shimmer-view")
    kiosk.set_unit("shimmer-kms", SupplementaryGroups=f"shimmer {group}")
    assert messages(kiosk, "fault") == []
