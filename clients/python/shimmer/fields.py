"""Turns Python values into the JSON that the daemon takes, as its Describe method directs."""

from __future__ import annotations

import base64
import math
import os
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .errors import BadRequest
from .replies import Parameter

# A str is a path, unless it has a line break or starts with "base64:". Bytes are the content.
File: TypeAlias = "str | bytes | os.PathLike[str]"
Value: TypeAlias = "complex | Decimal | File | Sequence[Any] | NDArray[Any] | np.generic | None"

BASE64_PREFIX = "base64:"
FILE_DESCRIPTION_START = "<file: "  # Stands for a file that the stream already holds.
FILE_MAX_BYTES = 16 << 20
EXACT_INTEGER_MAX = 1 << 53

# How a tuple is written, for each type of field that takes one.
TUPLE_FORMATS = {
    "size": "{}x{}",
    "position": "{},{}",
    "range": "{}-{}",
    "complex": "{},{}",
    "region": "{},{},{}x{}",
    "corners": "{},{},{},{}",
}


def _pack_file(name: str, content: bytes) -> str:
    if len(content) > FILE_MAX_BYTES:
        raise BadRequest(f"{name}: the file is over the limit of 16 MiB; send a smaller one", name)
    return BASE64_PREFIX + base64.b64encode(content).decode()


def _read_file(name: str, path: str | os.PathLike[str]) -> str:
    try:
        with open(path, "rb") as file:
            return _pack_file(name, file.read(FILE_MAX_BYTES + 1))
    except OSError as error:
        raise BadRequest(
            f"{name}: cannot read {os.fspath(path)!r} ({error.strerror}); give a file's path, or "
            "its content as bytes",
            name,
        ) from error


def _names_file(text: str, parameter: Parameter) -> bool:
    if not text or text.startswith((BASE64_PREFIX, FILE_DESCRIPTION_START)) or "\n" in text:
        return False
    if parameter["type"] == "rule":
        return text.lower().endswith(".rule")
    use = parameter.get("file")
    if use != "or_choice":
        is_built_in = text in parameter.get("choices", ()) and not os.path.isfile(text)
        return use == "always" and not is_built_in
    # A list of colours may have a "." in a position, as in "#000,#fff 0.3".
    is_colour_list = "#" in text and not text.rpartition(".")[2][:1].isalpha()
    return "/" in text or ("." in text and not is_colour_list)


def _pack_points(name: str, points: Sequence[Any]) -> str:
    try:
        lines = [f"{point.real!r},{point.imag!r}\n" for point in map(complex, points)]
    except (TypeError, ValueError):
        raise BadRequest(f"{name}: give a file, or a flat list of complex numbers", name) from None
    return _pack_file(name, "".join(lines).encode())


def _encode_sequence(name: str, parts: Sequence[Any], known: Mapping[str, Parameter]) -> object:
    kind = known[name]["type"] if name in known else ""
    if name == "points":
        return _pack_points(name, parts)
    if kind not in TUPLE_FORMATS:
        return [_encode(name, part, known) for part in parts]
    count = TUPLE_FORMATS[kind].count("{}")
    if len(parts) != count:
        raise BadRequest(f"{name}: give {count} numbers, not {len(parts)}", name)
    return TUPLE_FORMATS[kind].format(*parts)


def _encode(name: str, value: object, known: Mapping[str, Parameter]) -> object:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bytes | bytearray):
        return _pack_file(name, bytes(value))
    if isinstance(value, os.PathLike):
        return _read_file(name, value)
    if isinstance(value, str):
        is_path = name in known and _names_file(value, known[name])
        return _read_file(name, value) if is_path else value
    if isinstance(value, Mapping):
        return encode(value, known)
    if isinstance(value, Sequence):
        return _encode_sequence(name, value, known)
    if isinstance(value, complex):
        return f"{value.real!r},{value.imag!r}"
    if isinstance(value, int | float | Decimal):
        # Text carries what a JSON number would round, or cannot hold.
        exact = isinstance(value, int) and abs(value) <= EXACT_INTEGER_MAX
        return value if exact or (isinstance(value, float) and math.isfinite(value)) else str(value)
    if value is None:
        return None
    raise BadRequest(f"{name}: cannot send a {type(value).__name__}; give text or a number", name)


def encode(fields: Mapping[str, object], known: Mapping[str, Parameter]) -> dict[str, object]:
    """Reads any files. A trailing underscore is dropped from each name, as in `for_`."""
    named = {name.removesuffix("_"): value for name, value in fields.items()}
    return {name: _encode(name, value, known) for name, value in named.items()}
