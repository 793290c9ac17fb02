"""A machine for shimmerctl doctor to examine: a root folder, and programs that only answer."""

import grp
import json
import os
import shutil
from pathlib import Path

ADDRESS = "0000:01:00.0"
CARD = f"sys/bus/pci/devices/{ADDRESS}"
CONFIG = "etc/shimmer/shimmer.conf"
LIBRARY_FOLDER = "usr/lib/x86_64-linux-gnu/nvidia/current"
RUNNING = {"UnitFileState": "enabled", "ActiveState": "active", "SubState": "running"}
DISABLED = {"UnitFileState": "disabled", "ActiveState": "inactive", "SubState": "dead"}

# Prints the file that is named after its command line, less any list of properties. A question that
# has no such file fails.
PROGRAM = """#!/bin/sh
question=${0##*/}
for word; do case $word in --property=*) ;; *) question="$question $word" ;; esac; done
echo "$question" >>"$ANSWERS/../questions"
exec cat "$ANSWERS/$question" 2>/dev/null
"""


class FakeMachine:
    """Starts as a healthy Debian kiosk that has no GPU or screen yet."""

    def __init__(self, daemon):
        self.daemon, self.folder, self.cuda = daemon, daemon.folder, 12
        self.root, self.units = daemon.folder / "root [a,b]*", {}
        for program in "id", "loginctl", "systemctl", "systemd-analyze", "timedatectl":
            self.write(f"../bin/{program}", PROGRAM, 0o755)
        self.write("etc/os-release", "ID=debian")
        self.write(CONFIG, 'streams = ({ name = "a"; scene = "ripple"; hours = "10:00-18:00"; });')
        self.link("etc/localtime", "/usr/share/zoneinfo/Europe/Paris")
        self.write("run/systemd/system/.keep")
        self.write("dev/shm/.keep")
        (self.root / "dev/shm").chmod(0o1777)

        self.answer("timedatectl show", "CanNTP=yes\nNTP=yes\nNTPSynchronized=yes")
        self.add_user("shimmer", 990, "shimmer shimmer-view")
        self.add_user("shimmer-view", 989, "shimmer-view")
        self.add_user("shimmer-console", 988, "shimmer-console")
        self.add_user("ada", 61000, "ada shimmer")
        self.answer("id -un", "ada")
        self.answer("id -Gn", "ada shimmer")
        command = f"{{ path=/usr/bin/shimmerd ; argv[]=/usr/bin/shimmerd --config /{CONFIG} ; }}"
        self.set_unit("shimmerd", RUNNING, User="shimmer", Group="shimmer", ExecStart=command)
        self.set_unit("shimmerd.socket", RUNNING, SocketGroup="shimmer")
        self.set_unit("shimmer-kms", RUNNING, User="shimmer-view", SupplementaryGroups="shimmer")
        self.set_unit("shimmer-web", DISABLED, User="shimmer-view", SupplementaryGroups="shimmer")
        self.set_unit(
            "shimmer-console", DISABLED, User="shimmer-console", SupplementaryGroups="shimmer"
        )

    def write(self, path, text="", mode=0o644):
        path = self._make_room(path)
        path.write_bytes(os.fsencode(f"{text}\n"))
        path.chmod(mode)

    def link(self, path, target):
        self._make_room(path).symlink_to(target)

    def _make_room(self, path):
        path = Path(os.path.normpath(self.root / path))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return path

    def remove(self, *paths):
        for path in (self.root / each for each in paths):
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def answer(self, question, text):
        self.write(f"../answers/{question}", text)

    def questions(self):
        return (self.folder / "questions").read_text().splitlines()

    def add_user(self, name, uid, groups):
        self.answer(f"id -u -- {name}", uid)
        self.answer(f"id -Gn -- {name}", groups)

    def unit_name(self, unit):
        stem, _, kind = unit.partition(".")
        instance = f"@{self.daemon.instance}" if stem.startswith("shimmer") else ""
        return f"{stem}{instance}.{kind or 'service'}"

    def set_unit(self, unit, state=(), **properties):
        known = self.units.setdefault(unit, {"LoadState": "loaded"})
        known.update(state, **properties)
        lines = "\n".join(f"{key}={value}" for key, value in known.items())
        self.answer(f"systemctl show {self.unit_name(unit)}", lines)

    def restrict(self, path):
        """Gives a file to a group that is not root's, and returns that group's name."""
        gid = os.getgid() or grp.getgrnam("video").gr_gid
        os.chown(self.root / path, -1, gid)
        (self.root / path).chmod(0o660)
        return grp.getgrgid(gid).gr_name

    def add_screen(self, card, driver, connector, status="connected", modes="1920x1080\n640x480"):
        self.link(f"sys/class/drm/{card}/device/driver", f"../../bus/drivers/{driver}")
        self.write(f"sys/class/drm/{card}-{connector}/status", status)
        self.write(f"sys/class/drm/{card}-{connector}/modes", modes)
        self.write(f"dev/dri/{card}", mode=0o666)

    def add_input_device(self, number, kind):
        self.write(f"sys/class/input/event{number}/dev", f"13:{64 + number}")
        self.write(f"sys/class/input/event{number}/device/name", "ILITEK-TP")
        self.write(f"run/udev/data/c13:{64 + number}", f"E:ID_INPUT=1\nE:ID_INPUT_{kind}=1")
        self.write(f"dev/input/event{number}", mode=0o666)

    def add_pci_device(self, folder, vendor, device, kind):
        for name, value in {"vendor": vendor, "device": device, "class": kind}.items():
            self.write(f"{folder}/{name}", hex(value))

    def set_card(self, device_id):
        self.add_pci_device(CARD, 0x10DE, device_id, 0x030000)

    def set_driver(self, version, flavour="x86_64 Kernel Module"):
        self.link(f"{CARD}/driver", "../../../bus/pci/drivers/nvidia")
        self.write("sys/module/nvidia/version", version)
        self.write("proc/driver/nvidia/version", f"NVRM version: NVIDIA UNIX {flavour}  {version}")
        shutil.rmtree(self.root / LIBRARY_FOLDER, ignore_errors=True)
        self.write(f"{LIBRARY_FOLDER}/libcuda.so.{version}")

    def unload_driver(self):
        self.remove(f"{CARD}/driver", "sys/module", "proc/driver")

    def as_geforce(self):
        self.set_card(0x2504)
        self.add_pci_device("sys/bus/pci/devices/0000:01:00.1", 0x10DE, 0x2FFF, 0x040300)
        self.set_driver("550.163.01")
        information = "Model: \t\t NVIDIA GeForce RTX 3060\nIRQ:   \t\t 130\nDevice Minor: \t 1"
        self.write(f"proc/driver/nvidia/gpus/{ADDRESS}/information", information)
        for node in "nvidiactl", "nvidia1", "nvidia-uvm":
            self.write(f"dev/{node}", mode=0o666)
        self.write("usr/bin/nvidia-modprobe")
        # These read as empty, as they do for any user but root.
        self.write("sys/module/nvidia_drm/parameters/modeset")
        self.write("sys/module/nvidia_drm/parameters/fbdev")
        self.add_screen("card1", "nvidia", "HDMI-A-1")
        return self

    def as_jetson(self):
        self.write("proc/device-tree/compatible", "nvidia,p3767-0005\0nvidia,tegra234\0")
        self.write("proc/device-tree/model", "NVIDIA Jetson Orin Nano\0")
        self.write("etc/nv_tegra_release", "# R36 (release), REVISION: 4.3, BOARD: generic")
        self.add_pci_device("sys/bus/pci/devices/0001:00:00.0", 0x10DE, 0x229E, 0x060400)
        self.write("dev/nvmap", mode=0o666)
        self.add_screen("card1", "nv_platform", "DP-1")
        return self

    def run(self, *options):
        env = self.daemon.env | {"ANSWERS": str(self.folder / "answers")}
        env["PATH"] = f"{self.folder / 'bin'}:{env['PATH']}"
        command = ["shimmerctl", "doctor", "--root", self.root, "--cuda", str(self.cuda), *options]
        return self.daemon.run(*command, env=env)

    def findings(self, *options):
        """Runs the doctor, and checks that its count and exit status agree with its findings."""
        done = self.run("--json", *options)
        report = json.loads(done.stdout)
        faults = [each for each in report["findings"] if each["level"] == "fault"]
        assert all(each["cure"] for each in faults)
        assert (report["faults"], done.returncode) == (len(faults), int(bool(faults)))
        return report["findings"]
