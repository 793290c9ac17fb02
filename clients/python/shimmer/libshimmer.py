"""The declarations of shimmer.h that this package needs, for ctypes."""

import ctypes
import enum
import functools
import os
from pathlib import Path

from .errors import Failed

SONAME = "libshimmer.so.1"
EXPLANATION_SIZE = 4096  # Enough for a list of 64 streams.


class Cause(enum.IntEnum):
    OTHER = 0
    NO_DAEMON = 4
    NO_STREAM = 6
    FORBIDDEN = 8
    BAD_RING = 9


class Frame(ctypes.Structure):
    _fields_ = (
        ("pixels", ctypes.POINTER(ctypes.c_uint8)),
        ("width", ctypes.c_uint32),
        ("height", ctypes.c_uint32),
        ("stride_bytes", ctypes.c_size_t),
        ("number", ctypes.c_uint64),
        ("ring_id", ctypes.c_uint64),
        ("published_ns", ctypes.c_int64),
        ("step", ctypes.c_double),
        ("scene", ctypes.c_char * 32),
        ("reserved", ctypes.c_uint64 * 8),
    )


def _path() -> str:
    if path := os.environ.get("SHIMMER_LIBRARY"):
        return path
    folder = Path(__file__).resolve().parents[1]
    if folder.match("clients/python"):
        return str(folder.parents[1] / "build/lib" / SONAME)
    return SONAME


@functools.cache
def load() -> ctypes.CDLL:
    """Loads $SHIMMER_LIBRARY, else a checkout's own build, else the installed library."""
    handle, text = ctypes.c_void_p, ctypes.c_char_p
    try:
        library = ctypes.CDLL(_path())
        for explain in (library.shimmer_explain, library.shimmer_input_explain):
            explain.argtypes = (handle, ctypes.c_int, text, ctypes.c_size_t)
    except (OSError, AttributeError) as error:
        raise Failed(
            f"cannot load libshimmer ({error}); run make in a checkout, or ldconfig after "
            "make install, or set $SHIMMER_LIBRARY to its path"
        ) from None
    library.shimmer_open.argtypes = (text, text, ctypes.POINTER(handle))
    library.shimmer_wait.argtypes = (handle, ctypes.POINTER(Frame), ctypes.c_int)
    library.shimmer_intact.argtypes = (handle,)
    library.shimmer_intact.restype = ctypes.c_bool
    library.shimmer_close.argtypes = (handle,)
    library.shimmer_close.restype = None

    finger, real = ctypes.c_uint32, ctypes.c_double
    library.shimmer_input_open.argtypes = (text, text, ctypes.POINTER(handle))
    library.shimmer_touch.argtypes = (handle, finger, real, real)
    library.shimmer_lift.argtypes = (handle, finger)
    library.shimmer_wheel.argtypes = (handle, real, real, real)
    library.shimmer_input_explain.restype = None
    library.shimmer_input_close.argtypes = (handle,)
    library.shimmer_input_close.restype = None
    return library


def encode_names(*names: str | None) -> list[bytes | None]:
    """A NUL would cut a name short in C, so it becomes a character that the library refuses."""
    return [None if name is None else os.fsencode(name).replace(b"\0", b"?") for name in names]
