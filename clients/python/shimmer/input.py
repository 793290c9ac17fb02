"""Touches for a stream, by way of libshimmer."""

from __future__ import annotations

import ctypes
import errno
import weakref

from . import errors, libshimmer

_ERRORS: dict[int, type[errors.Error]] = {
    errno.EINVAL: errors.BadRequest,
    errno.EDOM: errors.BadRequest,
    errno.ECONNREFUSED: errors.NoDaemon,
    errno.ENODEV: errors.NoSuchStream,
    errno.EACCES: errors.Forbidden,
    errno.EAGAIN: errors.Timeout,
    errno.EPROTO: errors.ProtocolError,
}


class Input:
    """Fingers on a stream (by default, the first) that has touch = true.

    Places are fractions of the frame, with 0, 0 at the top left. No call blocks, and a restarted
    daemon is found again. Closing the input, or leaving its `with` block, lifts its fingers.
    """

    def __init__(self, stream: str | None = None, *, instance: str | None = None) -> None:
        self._library = libshimmer.load()
        self._handle = ctypes.c_void_p()
        names = libshimmer.encode_names(instance, stream)
        self._check(self._library.shimmer_input_open(*names, ctypes.byref(self._handle)))
        self._close = weakref.finalize(self, self._library.shimmer_input_close, self._handle)

    def __enter__(self) -> Input:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    def touch(self, x: float, y: float, finger: int = 0) -> None:
        """Lands a finger, or moves one that is down."""
        self._check(self._library.shimmer_touch(self._open_handle(), finger, x, y))

    def lift(self, finger: int = 0) -> None:
        self._check(self._library.shimmer_lift(self._open_handle(), finger))

    def tap(self, x: float, y: float, finger: int = 0) -> None:
        self.touch(x, y, finger)
        self.lift(finger)

    def wheel(self, x: float, y: float, notches: float) -> None:
        """Turns a mouse wheel at a place. A positive number zooms in."""
        self._check(self._library.shimmer_wheel(self._open_handle(), x, y, notches))

    def _open_handle(self) -> ctypes.c_void_p:
        if not self._close.alive:
            raise errors.BadRequest("the input is closed; make a new one")
        return self._handle

    def _check(self, code: int) -> None:
        if code < 0:
            text = ctypes.create_string_buffer(libshimmer.EXPLANATION_SIZE)
            self._library.shimmer_input_explain(self._handle, code, text, len(text))
            raise _ERRORS.get(-code, errors.Failed)(text.value.decode(errors="replace"))
