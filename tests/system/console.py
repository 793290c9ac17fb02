"""A private shimmer-console, and a way to use its page as a person does."""

import http.client
import json
import re
import subprocess
from typing import NamedTuple

import pytest
from rig import PATIENCE, eventually

PASSWORD = "correct hörse battery"


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Console:
    def __init__(self, daemon, *options, port=0, tls=None):
        """`tls` is the ssl.SSLContext to connect with, if the options turn TLS on."""
        if not (daemon.build / "bin/shimmer-console").exists():
            pytest.skip("this build has no shimmer-console")
        self.log, self.tls, self.cookie = daemon.folder / "console.log", tls, None
        command = ["shimmer-console", "--listen", f"127.0.0.1:{port}", *options]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env=daemon.env, stderr=log)
        line = eventually(self.log.read_text)
        assert "serving" in line, line
        self.url, self.port = line.split()[-1], int(re.search(r":(\d+)/", line)[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0, self.log.read_text()

    def connect(self, source="127.0.0.1"):
        options = {"timeout": PATIENCE, "source_address": (source, 0)}
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, **options)
        return http.client.HTTPConnection("127.0.0.1", self.port, **options)

    def start(self, path, body=None, headers=None, method=None, source="127.0.0.1"):
        """Sends a request, and returns its connection. A dictionary is sent as JSON."""
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        usual = {"Content-Type": "application/json"} | (
            {"Cookie": self.cookie} if self.cookie else {}
        )
        connection = self.connect(source)
        method = method or ("GET" if body is None else "POST")
        connection.request(method, path, body, usual | (headers or {}))
        return connection

    def ask(self, *arguments, **options):
        connection = self.start(*arguments, **options)
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        connection.close()
        return reply

    def call(self, method, **fields):
        return self.ask(f"/api/call/{method}", fields)

    def sign_in(self, password=PASSWORD, **options):
        reply = self.ask("/api/sign-in", {"password": password}, **options)
        if reply.status == 200:
            self.cookie = reply.headers["Set-Cookie"].split(";")[0]
        return reply

    def journal(self):
        return [
            line.removeprefix("shimmer-console: ") for line in self.log.read_text().splitlines()[1:]
        ]


def password_options(daemon):
    path = daemon.folder / "password"
    path.write_text(f"{PASSWORD}\n")
    return "--password-file", path


# The page has no script of the tests' own. This one only notes what would otherwise go unseen.
WATCH_FOR_FAULTS = """
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason.stack)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
"""

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39}


class Page:
    """Drives a tab with real mouse and keyboard events. A selector may end in "|TEXT", and then
    matches only the elements whose label is that text."""

    def __init__(self, browser, url, size):
        self.tab = browser.open("about:blank", size)
        self.tab.ask("Page.enable")
        self.tab.ask("Page.addScriptToEvaluateOnNewDocument", source=WATCH_FOR_FAULTS)
        self.tab.ask("Emulation.setFocusEmulationEnabled", enabled=True)
        self.tab.visit(url)
        self.await_text = self.tab.await_text

    def faults(self):
        return self.tab.evaluate("faults")

    def on(self, selector, script):
        """Waits for a visible, enabled `element`, and gives the value of `script` for it."""
        selector, _, text = selector.partition("|")
        scope = '(document.querySelector("dialog[open]") ?? document)'
        code = f"""[...{scope}.querySelectorAll({json.dumps(selector)})]
            .filter(e => e.checkVisibility())
            .filter(e => !e.matches("[aria-disabled=true], button[aria-busy]"))
            .filter(e => ["", e.ariaLabel, e.textContent].includes({json.dumps(text)}))
            .slice(0, 1).map(element => {script})"""
        return eventually(lambda: self.tab.evaluate(code))[0]

    def await_value(self, selector, script, expected):
        eventually(lambda: self.on(selector, script) == expected)

    def point(self, selector, across=0.5, down=0.5):
        """Scrolls an element into view, and gives a point within it."""
        script = (
            '(element.scrollIntoView({block: "nearest"}), element.getBoundingClientRect().toJSON())'
        )
        box = self.on(selector, script)
        return {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}

    def mouse(self, event, point):
        self.tab.ask(
            "Input.dispatchMouseEvent", type=f"mouse{event}", button="left", clickCount=1, **point
        )

    def click(self, selector):
        point = self.point(selector)
        self.mouse("Pressed", point)
        self.mouse("Released", point)

    def press(self, key):
        text = {"text": "\r"} if key == "Enter" else {}
        for event in "keyDown", "keyUp":
            code = KEY_CODES.get(key, 0)
            self.tab.ask(
                "Input.dispatchKeyEvent", type=event, key=key, windowsVirtualKeyCode=code, **text
            )

    def type(self, selector, text, then="Enter"):
        self.on(selector, "(element.focus(), element.select(), true)")
        self.tab.ask("Input.insertText", text=text)
        if then:
            self.press(then)

    def choose(self, selector, value):
        """Picks a value in a control whose pop-up is the browser's own."""
        script = (
            f"(element.value = {json.dumps(value)}, element.dispatchEvent(new Event('change')))"
        )
        self.on(selector, script)

    def upload(self, selector, *paths):
        self.on(selector, "(window.fileInput = element.nextSibling, true)")
        handle = self.tab.ask("Runtime.evaluate", expression="fileInput")["result"]["objectId"]
        self.tab.ask("DOM.setFileInputFiles", objectId=handle, files=[str(path) for path in paths])

    def go(self, route, heading):
        self.tab.evaluate(f"location.hash = {json.dumps(route)}")
        self.on(f"h1|{heading}", "true")
