"""Frames from shared memory, by way of libshimmer."""

from __future__ import annotations

import contextlib
import ctypes
import dataclasses
import errno
import math
import time
from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from . import errors, libshimmer

FIRST_FRAME_SECONDS = 3.0  # Long enough for a daemon that is starting to publish its rings.
POLL_SECONDS = 0.25  # Python runs signal handlers only between calls into the library.

_ERRORS: dict[int, type[errors.Error]] = {
    libshimmer.Cause.OTHER: errors.Failed,
    libshimmer.Cause.NO_DAEMON: errors.NoDaemon,
    libshimmer.Cause.NO_STREAM: errors.NoSuchStream,
    libshimmer.Cause.FORBIDDEN: errors.Forbidden,
    libshimmer.Cause.BAD_RING: errors.ProtocolError,
}


@dataclasses.dataclass(frozen=True, eq=False)
class Frame:
    """A whole frame, in memory of its own."""

    pixels: NDArray[np.uint8]  # Of shape (height, width, 4): B, G, R, 255, with row 0 at the top.
    number: int  # Counts from 1 in each ring, so a gap means skipped frames.
    ring_id: int  # Changes with a restart or a resize.
    published_ns: int  # On the clock of time.monotonic_ns().
    step: float  # The ripple's tick, or Life's generation.
    scene: str

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """A view of the pixels, of shape (height, width, 3)."""
        return self.pixels[..., 2::-1]


class _Reader:
    def __init__(self, stream: str | None, instance: str | None) -> None:
        self._library = libshimmer.load()
        self._handle = ctypes.c_void_p()
        names = libshimmer.encode_names(instance, stream)
        if code := self._library.shimmer_open(*names, ctypes.byref(self._handle)):
            raise self._explain(code)

    def close(self) -> None:
        self._library.shimmer_close(self._handle)

    def read(self, timeout: float) -> Frame:
        deadline, raw = time.monotonic() + timeout, libshimmer.Frame()
        while True:
            wait_ms = math.ceil(1000 * min(max(deadline - time.monotonic(), 0), POLL_SECONDS))
            code = self._library.shimmer_wait(self._handle, ctypes.byref(raw), wait_ms)
            if code == 0:
                copy = _copy(raw)
                if self._library.shimmer_intact(self._handle):
                    return copy
            elif code not in (-errno.ETIMEDOUT, -errno.EINTR):
                raise self._explain(code)
            if time.monotonic() >= deadline:
                raise self._explain(-errno.ETIMEDOUT)

    def _explain(self, code: int) -> errors.Error:
        text = ctypes.create_string_buffer(libshimmer.EXPLANATION_SIZE)
        cause = self._library.shimmer_explain(self._handle, code, text, len(text))
        message = text.value.decode(errors="replace")
        if code == -errno.EINVAL:
            return errors.BadRequest(message)
        return _ERRORS.get(cause, errors.Timeout)(message)


def _copy(raw: libshimmer.Frame) -> Frame:
    rows = np.ctypeslib.as_array(raw.pixels, (raw.height, raw.stride_bytes))
    pixels = rows[:, : raw.width * 4].copy().reshape(raw.height, raw.width, 4)
    scene = raw.scene.decode(errors="replace")
    return Frame(pixels, raw.number, raw.ring_id, raw.published_ns, raw.step, scene)


def frames(
    stream: str | None = None, *, instance: str | None = None, timeout: float | None = None
) -> Generator[Frame, None, None]:
    """Yields the newest frame of a stream (by default, the first), and then each new one.

    A slow caller skips frames. Restarts and resizes are followed. If no frame comes for `timeout`
    seconds, this raises an Error that says why. With no timeout, it waits 3 s for the first frame
    and for ever for the others.
    """
    with contextlib.closing(_Reader(stream, instance)) as reader:
        yield reader.read(FIRST_FRAME_SECONDS if timeout is None else timeout)
        while True:
            yield reader.read(math.inf if timeout is None else timeout)


def frame(
    stream: str | None = None, *, instance: str | None = None, timeout: float | None = None
) -> Frame:
    """Returns the newest frame of a stream, which is the first that frames() would yield."""
    with contextlib.closing(frames(stream, instance=instance, timeout=timeout)) as source:
        return next(source)
