"""A private daemon to test or measure, and the ways to talk to it."""

import base64
import contextlib
import json
import os
import secrets
import select
import signal
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE = 60  # The timeout of every wait, in seconds. Only a hang takes this long.


class DaemonFailed(Exception):
    pass


def eventually(condition):
    """Polls condition() and returns its first true value. Fails after PATIENCE seconds."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def file_parameter(content):
    """A file's bytes, as the value of a field or a key."""
    return "base64:" + base64.b64encode(content).decode()


def _stat_fields(pid, thread):
    """The fields of proc_pid_stat(5) that follow the command's name."""
    folder = f"/proc/{pid}/task/{thread}" if thread else f"/proc/{pid}"
    return Path(folder, "stat").read_text().rpartition(")")[2].split()


def processor_seconds(pid, thread=None):
    """The user and system time that a process, or one of its threads, has used."""
    fields = _stat_fields(pid, thread)
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def page_faults(pid, thread=None):
    """The minor page faults of a process, or of one of its threads."""
    return int(_stat_fields(pid, thread)[7])


class Daemon:
    """A shimmerd with an instance name of its own, and its socket and files in `folder`."""

    def __init__(self, build, folder, config, backend):
        self.build, self.folder, self.backend = build.resolve(), folder, backend
        self.instance = f"test-{secrets.token_hex(6)}"
        self.socket = folder / "s.sock"
        self.config = folder / "shimmer.conf"
        self.config.write_text(config)
        self.pipe_config = False  # If true, the daemon reads its configuration from a pipe.
        self.log = folder / "log"
        self.state = folder / "state"
        self.program, self.options, self.process = "shimmerd", [], None
        self.env = os.environ | {
            "SHIMMER_INSTANCE": self.instance,
            "SHIMMER_SOCKET": str(self.socket),
            "PATH": f"{self.build / 'bin'}:{os.environ['PATH']}",
        }

    def command(self):
        config = "-" if self.pipe_config else self.config
        return [self.program, "--config", config, "--backend", self.backend, *self.options]

    def edit_config(self, old, new):
        text = self.config.read_text()
        assert old in text
        # A reload that is under way must not see a half-written file.
        draft = self.config.with_suffix(".new")
        draft.write_text(text.replace(old, new))
        draft.replace(self.config)

    def add_setting(self, setting):
        """Adds a top-level setting, such as "job_memory_mib = 4;", to the configuration."""
        self.config.write_text(f"{setting}\n{self.config.read_text()}")

    def add_stream(self, name, keys):
        """Appends a stream to a configuration whose list of streams ends on a line of its own."""
        self.edit_config("\n);", f', {{ name = "{name}"; {keys} }}\n);')

    def keep_state(self):
        self.options = ["--state-dir", self.state]

    def make_faulty(self, *orders):
        """Runs the daemon of tests/faulty from the next start. faulty.c lists its orders."""
        self.program = self.build / "tests/shimmerd-faulty"
        self.env |= {"SHIMMER_TEST_FAULTS": str(self.folder), "SHIMMER_TEST_BACKEND": self.backend}
        for order in orders:
            (self.folder / order).touch()

    @contextlib.contextmanager
    def order(self, name):
        """Gives the faulty daemon an order for the length of a `with` block."""
        (self.folder / name).touch()
        try:
            yield
        finally:
            (self.folder / name).unlink()

    def await_held_thread(self):
        """Waits until an order has blocked a thread of the faulty daemon."""
        eventually((self.folder / "held").exists)

    @contextlib.contextmanager
    def suspended(self):
        """Stops the daemon with SIGSTOP for the length of a `with` block."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def is_sanitized(self):
        program = (self.build / "bin/shimmerd").read_bytes()
        return b"__asan_init" in program or b"__tsan_init" in program

    def memory_bytes(self, field):
        """A field of the daemon's proc_pid_status(5), such as VmRSS."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.partition(f"{field}:")[2].split()[0])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def start(self, prefix=()):
        """Starts the daemon, under the command `prefix` if given, and waits until it is ready."""
        command, stdin = [*prefix, *self.command()], subprocess.PIPE if self.pipe_config else None
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env=self.env, stdin=stdin, stderr=log)
        if self.pipe_config:
            with self.process.stdin as pipe:
                pipe.write(self.config.read_bytes())
        eventually(lambda: "ready:" in self.log.read_text() or self.process.poll() is not None)
        if self.process.poll() is not None:
            raise DaemonFailed(self.log.read_text().strip())
        return self

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(PATIENCE) == 0, self.log.read_text()

    def restart(self):
        self.stop()
        return self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def objects(self):
        """The daemon's files in /dev/shm: its lock, and then its rings."""
        return sorted(Path("/dev/shm").glob(f"*{self.instance}*"))

    def lock(self):
        return Path(f"/dev/shm/shimmer.{self.instance}")

    def checkpoint_of(self, stream):
        return self.state / f"{self.instance}.{stream}.life"

    def ring(self, stream):
        return Path(f"/dev/shm/shimmer.{self.instance}.{stream}")

    def run(self, *command, **options):
        options = {"env": self.env, "cwd": self.folder, "text": True, "timeout": PATIENCE} | options
        return subprocess.run(command, capture_output=True, **options)

    def json(self, *arguments, **options):
        """Runs a shimmerctl command that must succeed, and returns its reply."""
        done = self.run("shimmerctl", "--json", *arguments, **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def stream(self, name):
        return next(each for each in self.json("status")["streams"] if each["name"] == name)

    def job_states(self):
        """The state of each job, oldest first."""
        return [job["state"] for job in self.json("jobs")["jobs"]]

    def await_frames(self, name, count=3):
        goal = self.stream(name)["frames"] + count
        eventually(lambda: self.stream(name)["frames"] >= goal)

    def connect(self):
        return Varlink(self.socket)


class Varlink:
    """A Varlink client that shares no code with shimmerctl. Passed descriptors collect in `fds`."""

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

    def has_reply(self):
        """Whether receive() has something to read. This does not wait or read."""
        return b"\0" in self.received or bool(select.select([self.socket], [], [], 0)[0])

    def call(self, method, **parameters):
        self.send(method, parameters)
        return self.receive()
