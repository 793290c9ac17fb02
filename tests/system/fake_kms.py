"""A machine of fake graphics cards, for the shimmer-kms that is linked with tests/fake_kms."""

import json
import os

import numpy as np
from rig import PATIENCE, eventually


def connector(name, *modes, **keys):
    """A connector with a screen that has the modes, as "WxH@HZ", the preferred one first. With no
    modes, there is no screen. The keys are `console`, `unknown`, `link_failures`,
    `width_mm` and `height_mm`."""
    numbers = [[int(part) for part in mode.replace("@", "x").split("x")] for mode in modes]
    return {"name": name, "modes": numbers, **keys}


class Card:
    def __init__(self, machine, node, hardware):
        self.machine, self.path, self.hardware = machine, machine.folder / node, hardware
        self.change()

    def change(self, *connectors, event=None, **keys):
        """Replaces the connectors of the same names, and sends udev's event with these extras."""
        new = {each["name"]: each for each in connectors}
        old = self.hardware["connectors"]
        self.hardware |= {"connectors": [new.get(each["name"], each) for each in old], **keys}
        self.machine.write(self.path.name, json.dumps(self.hardware))
        self.machine.send_event({"address": self.hardware["address"], **(event or {})})

    def hotplug(self, *connectors, **event):
        self.change(*connectors, event={"HOTPLUG": "1", **event})

    def remove(self):
        self.path.unlink()
        self.machine.send_event({"address": self.hardware["address"]})

    def state(self):
        path = self.path.with_name(f"{self.hardware['address']}.state")
        return json.loads(path.read_text()) if path.exists() else {"open": None, "screens": {}}

    def screens(self):
        """The screens that show a buffer of shimmer-kms, by name."""
        return {name: each for name, each in self.state()["screens"].items() if each["fb"] > 1}

    def await_screen(self, name, **expected):
        def screen():
            found = self.screens().get(name)
            return found if found and found | expected == found else None

        return eventually(screen)

    def buffer(self, name):
        """The BGR pixels of the buffer that a screen shows, or None."""
        if not (screen := self.screens().get(name)):
            return None
        width, height = screen["buffer"]
        rows = np.fromfile(self.machine.folder / f"fb{screen['fb']}", np.uint8)
        return rows.reshape(height, -1, 4)[:, :width, :3]

    def await_buffer(self, name, expected):
        eventually(lambda: np.array_equal(self.buffer(name), expected))


class Device:
    """A touch screen or a mouse. Its events are those of clients/kms/input/source.h."""

    def __init__(self, fifo, index):
        self.fifo, self.index = fifo, index

    def send(self, kind, **fields):
        self.fifo.write(json.dumps({"kind": kind, "device": self.index, **fields}).encode())

    def tap(self, x, y):
        self.send("touch", place=(x, y))
        self.send("lift")


class Machine:
    def __init__(self, daemon, spawn):
        self.daemon, self.spawn, self.process = daemon, spawn, None
        self.folder = daemon.folder / "kms"
        self.folder.mkdir()
        self.log = self.folder / "log"
        os.mkfifo(self.folder / "uevents")
        os.mkfifo(self.folder / "input")
        self.input, self.device_count = (self.folder / "input").open("r+b", 0), 0
        self.stream = "gallery"
        self.switch_to(1)

    def write(self, name, text):
        draft = self.folder / "new"
        draft.write_text(text)
        draft.replace(self.folder / name)

    def send_event(self, event):
        if self.process:
            (self.folder / "uevents").write_text(json.dumps(event))

    def switch_to(self, vt, session="tty"):
        """A plain file cannot signal a change as sysfs does, so an event makes the viewer look."""
        self.write("session", json.dumps(session))
        with os.fdopen(os.open(self.folder / "vt", os.O_WRONLY | os.O_CREAT), "w") as active:
            active.write(f"tty{vt}\n")
        self.send_event({"address": "none"})

    def add_card(self, node, address, *connectors, **keys):
        """`scaling` is "yes", "no" or "only in tests". `no_cursor` and `no_scaled_cursor` limit
        the cursor plane."""
        hardware = {"driver": "i915", "atomic": True, "scaling": "no", "crtcs": 4}
        hardware |= {"clock_khz": 10**6, "address": address, "connectors": connectors}
        return Card(self, node, hardware | keys)

    def plug(self, name, **keys):
        """Adds a touch screen. The keys are `mouse`, `port`, `output`, `built_in`, `width_mm` and
        `height_mm`."""
        device = Device(self.input, self.device_count)
        self.device_count += 1
        device.send("added", name=name, **{"port": "", "output": ""} | keys)
        return device

    def command(self, options):
        return [self.daemon.build / "tests/shimmer-kms-fake", self.stream, *options.split()]

    def env(self):
        return self.daemon.env | {"SHIMMER_TEST_KMS": str(self.folder)}

    def start(self, options=""):
        with self.log.open("w") as log, open(os.devnull) as nothing:
            self.process = self.spawn(
                *self.command(options), env=self.env(), stdin=nothing, stderr=log
            )

    def await_message(self, text):
        eventually(lambda: text in self.log.read_text())

    def stop(self):
        self.input.close()
        if self.process:
            self.process.terminate()
            assert self.process.wait(PATIENCE) == 0, self.log.read_text()
