"""Turns the Data of a reply into a numpy array."""

from __future__ import annotations

import base64
import ctypes
import mmap
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import Failed, ProtocolError

DTYPES = {
    "bgra": "u1",
    "bits": "u1",
    "text": "u1",
    "uint8": "u1",
    "uint16": "<u2",
    "uint32": "<u4",
    "float64": "<f8",
}

# Before Python 3.13, the mmap module keeps a descriptor open for as long as each mapping lasts, so
# a list of a thousand results would use up the process's descriptors.
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64)
_libc.mmap.restype = ctypes.c_ssize_t
_libc.munmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t)


class _Mapping:
    """A file's bytes, mapped copy-on-write for as long as any array refers to this object."""

    def __init__(self, fd: int) -> None:
        self._unmap, self._size = _libc.munmap, 0
        size, access = os.fstat(fd).st_size, mmap.PROT_READ | mmap.PROT_WRITE
        self._address = _libc.mmap(None, size, access, mmap.MAP_PRIVATE, fd, 0)
        if self._address == -1:
            reason = os.strerror(ctypes.get_errno())
            raise Failed(f"cannot map a result of {size} bytes ({reason}); ask for a smaller one")
        self._size = size

    @property
    def __array_interface__(self) -> dict[str, object]:
        data = (self._address, False)
        return {"version": 3, "typestr": "|u1", "shape": (self._size,), "data": data}

    def __del__(self) -> None:
        if self._size:
            self._unmap(self._address, self._size)


def to_array(data: Mapping[str, Any], fds: Sequence[int]) -> NDArray[Any]:
    """Gives shape (height, width), or (height, width, 4) for pixels. Only bits are copied.

    The caller still owns `fds`, and may close them at once.
    """
    kind, width, height = data["type"], data["width"], data["height"]
    if kind not in DTYPES:
        raise ProtocolError(f"the result has the unknown type {kind}; update this module")
    memory: NDArray[Any]
    if data.get("base64") is not None:
        memory = np.frombuffer(bytearray(base64.b64decode(data["base64"])), np.uint8)
    elif data["fd"] < len(fds):
        memory = np.asarray(_Mapping(fds[data["fd"]]))
    else:
        raise ProtocolError(
            "the result's descriptor did not arrive; connect to the daemon's own socket, and "
            "check that this process may open another file"
        )

    rows = memory[: height * data["stride"]].view(DTYPES[kind]).reshape(height, -1)
    if kind == "text":
        return rows.reshape(-1)
    if kind == "bits":
        return np.unpackbits(rows, axis=1, count=width, bitorder="little")
    if kind == "bgra":
        return rows[:, : width * 4].reshape(height, width, 4)
    return rows[:, :width]
