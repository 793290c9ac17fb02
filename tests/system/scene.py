"""Runs a scene a frame at a time, with no daemon and no clock; see tests/scene_frames.c."""

import io
import json
import subprocess
import tempfile

import numpy as np
from conftest import BACKEND, BUILD
from rig import PATIENCE, file_parameter


def png(image):
    """A Pillow image, as the value of a key."""
    file = io.BytesIO()
    image.save(file, "PNG")
    return file_parameter(file.getvalue())


def tap(x, y):
    return [x, y, x, y, True]


def stroke(start, end):
    return [*end, *start, False]


class Scene:
    def __init__(self, scene, width=640, height=360, backend=BACKEND, **keys):
        self.shape = (height, width, 4)
        self.keys = tempfile.NamedTemporaryFile("w")  # noqa: SIM115
        json.dump({"name": "a", "scene": scene, "width": width, "height": height} | keys, self.keys)
        self.keys.flush()
        command = [BUILD / "tests/scene-frames", backend, self.keys.name]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=PATIENCE)
        self.keys.close()
        assert self.process.returncode == 0

    def _send(self, seconds, draw, fingers):
        self.process.stdin.write(json.dumps([seconds, draw, fingers]).encode() + b"\n")
        self.process.stdin.flush()

    def run(self, seconds, fps=10):
        """Lets time pass, without drawing."""
        for _ in range(round(seconds * fps)):
            self._send(1 / fps, False, [])
        return self

    def frame(self, seconds=0, *fingers):
        """Advances by one frame of that length, and returns its pixels as red, green and blue."""
        self._send(seconds, True, fingers)
        pixels = self.process.stdout.read(np.prod(self.shape))
        return np.frombuffer(pixels, np.uint8).reshape(self.shape)[..., 2::-1]

    def heights(self, seconds=0, *fingers):
        """Likewise, for the gray palette. Returns the height at each pixel."""
        return (self.frame(seconds, *fingers)[..., 0] - 127.5) / 127
