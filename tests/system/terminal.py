"""A pseudo-terminal to run programs in."""

import contextlib
import os
import termios

from rig import eventually

CONTROLLING = ["setsid", "--ctty", "--wait"]


class Terminal:
    def __init__(self, columns, rows):
        self.keyboard, self.device = os.openpty()
        os.set_blocking(self.keyboard, False)
        termios.tcsetwinsize(self.device, (rows, columns))
        self.streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.device)
        self.text = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.keyboard)
        os.close(self.device)

    def read(self):
        with contextlib.suppress(BlockingIOError):
            while True:
                self.text += os.read(self.keyboard, 1 << 16)
        return self.text

    def type(self, keys):
        os.write(self.keyboard, keys)

    def finish(self, process):
        """Reads until the process ends, and returns its status."""
        eventually(lambda: self.read() is not None and process.poll() is not None)
        self.read()
        return process.returncode
