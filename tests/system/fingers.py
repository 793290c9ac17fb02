"""Makes input for a daemon, for its input socket or as TUIO, sharing no code with it."""

import socket
import struct
import time

from rig import PATIENCE

TOUCH, LIFT, WHEEL = 1, 2, 3


def input_socket(daemon):
    return daemon.ring("input.sock")


def message(kind, stream, finger=0, x=0.0, y=0.0, notches=0.0):
    return struct.pack("<IIddd40s", kind, finger, x, y, notches, stream.encode())


class Fingers:
    """One client of a stream that has touch = true. Leaving a `with` block lifts its fingers."""

    def __init__(self, daemon, stream):
        self.stream = stream
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(str(input_socket(daemon)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def touch(self, finger, x, y):
        """Lands or moves a finger."""
        self.socket.send(message(TOUCH, self.stream, finger, x, y))

    def lift(self, finger):
        self.socket.send(message(LIFT, self.stream, finger))

    def wheel(self, x, y, notches):
        self.socket.send(message(WHEEL, self.stream, 0, x, y, notches))

    def tap(self, x, y):
        self.touch(0, x, y)
        self.lift(0)

    def drag(self, *strokes, seconds=0.2, lift=True):
        """Moves fingers 0, 1 and so on together, each along a stroke ((x, y), (to_x, to_y))."""
        steps = max(round(seconds / 0.005), 1)
        for step in range(steps + 1):
            share = step / steps
            for finger, ((x, y), (to_x, to_y)) in enumerate(strokes):
                self.touch(finger, x + share * (to_x - x), y + share * (to_y - y))
            time.sleep(seconds / steps)
        for finger in range(len(strokes) if lift else 0):
            self.lift(finger)


def osc(command, *values, path="/tuio/2Dcur"):
    """An OSC message of TUIO, with a command and then integers, floats or strings."""

    def encode(value):
        if isinstance(value, str):
            return value.encode() + bytes(4 - len(value) % 4)
        return struct.pack(">i" if isinstance(value, int) else ">f", value)

    types = "".join(type(value).__name__[0] for value in values)
    return b"".join(map(encode, (path, f",s{types}", command, *values)))


def bundle(*elements):
    sized = (struct.pack(">I", len(element)) + element for element in elements)
    return b"#bundle\0" + struct.pack(">Q", 1) + b"".join(sized)


def tuio_frame(fseq, cursors):
    """A TUIO 1.1 bundle for a dictionary of cursors' places."""
    sets = (osc("set", id, x, y, 0.0, 0.0, 0.0) for id, (x, y) in cursors.items())
    return bundle(osc("source", "test"), osc("alive", *cursors), *sets, osc("fseq", fseq))
