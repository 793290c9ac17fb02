"""A private daemon to test or measure, and the ways to talk to it."""

import json
import os
import secrets
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE = 60  # seconds; only a hang takes this long


class DaemonFailed(Exception):
    pass


def eventually(condition):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


class Daemon:
    def __init__(self, build, folder, config, backend):
        self.build, self.folder, self.backend = build.resolve(), folder, backend
        self.instance = f"test-{secrets.token_hex(6)}"
        self.socket = folder / "s.sock"
        self.config = folder / "shimmer.conf"
        self.config.write_text(config)
        self.log = folder / "log"
        self.state = folder / "state"
        self.program, self.options, self.process = "shimmerd", [], None
        self.env = os.environ | {
            "SHIMMER_INSTANCE": self.instance,
            "SHIMMER_SOCKET": str(self.socket),
            "PATH": f"{self.build / 'bin'}:{os.environ['PATH']}",
        }

    def command(self):
        return [self.program, "--config", self.config, "--backend", self.backend, *self.options]

    def keep_state(self):
        self.options = ["--state-dir", self.state]

    def make_faulty(self, *orders):
        """Swaps in the daemon of tests/faulty, whose orders are files in the folder."""
        self.program = self.build / "tests/shimmerd-faulty"
        self.env |= {"SHIMMER_TEST_FAULTS": str(self.folder), "SHIMMER_TEST_BACKEND": self.backend}
        for order in orders:
            (self.folder / order).touch()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def start(self, prefix=()):
        with self.log.open("w") as log:
            self.process = subprocess.Popen([*prefix, *self.command()], env=self.env, stderr=log)
        eventually(lambda: "ready:" in self.log.read_text() or self.process.poll() is not None)
        if self.process.poll() is not None:
            raise DaemonFailed(self.log.read_text().strip())
        return self

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(PATIENCE) == 0, self.log.read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def objects(self):
        return sorted(Path("/dev/shm").glob(f"*{self.instance}*"))

    def ring(self, stream):
        return Path(f"/dev/shm/shimmer.{self.instance}.{stream}")

    def run(self, *command, **options):
        options = {"env": self.env, "cwd": self.folder, "text": True} | options
        return subprocess.run(command, capture_output=True, timeout=PATIENCE, **options)

    def json(self, *arguments):
        done = self.run("shimmerctl", "--json", *arguments)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def stream(self, name):
        return next(each for each in self.json("status")["streams"] if each["name"] == name)

    def await_frames(self, name, count=3):
        goal = self.stream(name)["frames"] + count
        eventually(lambda: self.stream(name)["frames"] >= goal)

    def connect(self):
        return Varlink(self.socket)


class Varlink:
    """A client that shares no code with shimmerctl."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(str(path))
        self.received, self.fds = b"", []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()
        for fd in self.fds:
            os.close(fd)

    def send(self, method, parameters=None, **flags):
        method = method if "." in method else f"io.shimmer.Daemon.{method}"
        call = {"method": method, "parameters": parameters or {}, **flags}
        self.socket.sendall(json.dumps(call).encode() + b"\0")

    def receive(self):
        """The next message, or None if the daemon has hung up."""
        while b"\0" not in self.received:
            data, fds, _, _ = socket.recv_fds(self.socket, 1 << 20, 1)
            if not data:
                return None
            self.received += data
            self.fds += fds
        message, _, self.received = self.received.partition(b"\0")
        return json.loads(message)

    def call(self, method, **parameters):
        self.send(method, parameters)
        return self.receive()
