"""Drives a headless Chromium over its debugging pipe."""

import base64
import contextlib
import io
import itertools
import json
import os
import signal
import socket
import subprocess

from PIL import Image
from rig import PATIENCE, Varlink, eventually

PHONE, DESKTOP = (360, 640), (1280, 720)

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--process-per-site",
    "--remote-debugging-pipe",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
)


class Browser(Varlink):
    """The pipe has Varlink's framing: JSON, and a NUL."""

    def __init__(self, profile):
        self.socket, theirs = socket.socketpair()
        self.socket.settimeout(PATIENCE)
        self.received, self.fds, self.tabs, self.call_ids = b"", [], [], itertools.count()
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4<&0', "sh", f"--user-data-dir={profile}"]
        with theirs:
            self.process = subprocess.Popen(
                [*command, *FLAGS], stdin=theirs, stderr=subprocess.DEVNULL, start_new_session=True
            )

    def __exit__(self, *_):
        super().__exit__()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def attempt(self, call):
        """While one page gives way to the next, Chromium refuses calls with a server error."""
        call = {"id": next(self.call_ids), **call}
        self.socket.sendall(json.dumps(call).encode() + b"\0")
        while (message := self.receive()).get("id") != call["id"]:
            continue
        assert "result" in message or message["error"]["code"] == -32000, message
        return "result" in message and message

    def ask(self, method, session=None, **params):
        call = {"method": method, "params": params, **(session or {})}
        return eventually(lambda: self.attempt(call))["result"]

    def open(self, url, size=DESKTOP, new_window=False):
        """Opens a tab. Unless it has a new window, it hides the tab that was in front."""
        self.tabs.append(Tab(self, new_window))
        self.tabs[-1].resize(size)
        self.tabs[-1].visit(url)
        return self.tabs[-1]

    def close_tabs(self):
        while self.tabs:
            self.ask("Target.closeTarget", **self.tabs.pop().target)


class Tab:
    def __init__(self, browser, new_window):
        self.browser = browser
        self.target = browser.ask("Target.createTarget", url="about:blank", newWindow=new_window)
        self.session = browser.ask("Target.attachToTarget", flatten=True, **self.target)

    def ask(self, method, **params):
        return self.browser.ask(method, self.session, **params)

    def resize(self, size):
        metrics = {"width": size[0], "height": size[1], "mobile": size[0] < 500}
        self.ask("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, **metrics)

    def visit(self, url):
        self.ask("Page.navigate", url=url)
        eventually(lambda: self.evaluate("document.readyState") == "complete")

    def bring_to_front(self):
        self.ask("Page.bringToFront")

    def is_hidden(self):
        return self.evaluate("document.hidden")

    def evaluate(self, script):
        reply = self.ask("Runtime.evaluate", expression=script, returnByValue=True)
        return reply["result"].get("value")

    def each(self, selector, script):
        """The value of `script` for each `element` that the selector matches and that is shown."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.filter(e => e.checkVisibility()).map(element => {script})")

    def text(self):
        return self.evaluate("document.body?.innerText") or ""

    def await_text(self, *parts):
        eventually(lambda: all(part in self.text() for part in parts))

    def screenshot(self):
        png = base64.b64decode(self.ask("Page.captureScreenshot")["data"])
        return Image.open(io.BytesIO(png)).convert("RGB")
