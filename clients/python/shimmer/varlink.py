"""Finds the daemon's socket, and carries one Varlink call over it."""

import array
import contextlib
import json
import mmap
import os
import re
import socket
from collections.abc import Generator, Mapping, Sequence
from typing import Any

from . import errors
from .arrays import to_array

INTERFACE = "io.shimmer.Daemon"
CHUNK_BYTES = 1 << 16
SOCKET_PATH_MAX = 107


def socket_paths(path: str | None, instance: str | None) -> list[str]:
    """The places where shimmerctl would look for the socket, the preferred one first."""
    if instance is None:
        instance = os.environ.get("SHIMMER_INSTANCE") or "default"
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", instance):
        raise errors.BadRequest(
            f"instance: {instance!r} is not valid; use 1 to 32 letters, digits, '_' or '-'",
            "instance",
        )
    if path is None:
        path = os.environ.get("SHIMMER_SOCKET") or None
    roots = filter(None, (os.environ.get("XDG_RUNTIME_DIR"), "/run"))
    paths = [f"{root}/shimmer/{instance}.sock" for root in roots] if path is None else [path]
    for each in paths:
        if not 0 < len(os.fsencode(each)) <= SOCKET_PATH_MAX:
            raise errors.BadRequest(
                f"socket: a path has 1 to {SOCKET_PATH_MAX} bytes; choose another than {each!r}",
                "socket",
            )
    return paths


def _connect(connection: socket.socket, paths: Sequence[str]) -> None:
    forbidden = None
    for path in paths:
        try:
            return connection.connect(path)
        except PermissionError:
            forbidden = path
        except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
            pass
    if forbidden:
        raise errors.Forbidden(
            f"you may not send commands; join the group that owns {forbidden}, and log in again"
        )
    raise errors.NoDaemon(
        f"no daemon is listening on {' or '.join(paths)}; start shimmerd, or give its instance or "
        "socket"
    )


def _receive(connection: socket.socket, fds: list[int]) -> Generator[bytes, None, None]:
    """Yields each message until the daemon hangs up, and adds passed descriptors to `fds`."""
    pending = bytearray()
    with contextlib.suppress(ConnectionResetError):
        while True:
            # socket.recv_fds() ignores its flags, so its descriptors would leak into children.
            chunk, ancillary, _, _ = connection.recvmsg(
                CHUNK_BYTES, socket.CMSG_SPACE(4), socket.MSG_CMSG_CLOEXEC
            )
            for _, _, passed in ancillary:
                fds += array.array("i", passed)
            if not chunk:
                return
            pending += chunk
            if b"\0" in chunk:
                *messages, pending = pending.split(b"\0")
                yield from map(bytes, messages)


def _parse(text: bytes, fds: Sequence[int]) -> tuple[dict[str, Any], bool]:
    """Returns a reply's fields and whether more replies follow, or raises the reply's error."""
    try:
        message = json.loads(text)
        fields, name = dict(message.get("parameters") or {}), message.get("error")
    except (ValueError, TypeError, AttributeError):
        raise errors.ProtocolError("what answered is not shimmerd; check the socket") from None
    if name in errors.DAEMON_ERRORS:
        raise errors.DAEMON_ERRORS[name](fields["message"], fields.get("field"))
    if name:
        raise errors.ProtocolError(
            f"the daemon answered {name} {json.dumps(fields)}; use a module of its version"
        )
    if fields.get("data"):
        fields["data"] = to_array(fields["data"], fds)
    if fields.get("ring"):
        fields["ring"]["memory"] = mmap.mmap(fds[-1], 0)
    return fields, bool(message.get("continues"))


def call(
    paths: Sequence[str],
    method: str,
    fields: Mapping[str, object],
    timeout: float | None,
    *,
    more: bool = False,
    endless: bool = False,
) -> Generator[tuple[dict[str, Any], bool], None, None]:
    """Yields the fields of each reply, and whether more follow, on a connection of its own.

    Closing the generator hangs up, which cancels a job. `timeout` limits each silence, but only
    the first if the call is `endless`.
    """
    message = {"method": f"{INTERFACE}.{method}", "parameters": fields, "more": more}
    request = json.dumps(message, separators=(",", ":")).encode() + b"\0"
    fds: list[int] = []
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(timeout)
            _connect(connection, paths)
            # A daemon that has hung up may have said why first, which the reading will find.
            with contextlib.suppress(ConnectionError):
                connection.sendall(request, socket.MSG_NOSIGNAL)
            for text in _receive(connection, fds):
                reply, continues = _parse(text, fds)
                yield reply, continues
                if not continues:
                    return
                if endless:
                    connection.settimeout(None)
    except (TimeoutError, BlockingIOError):
        raise errors.Timeout(
            "the daemon is running, but has not answered in time; if it stays stuck, restart it"
        ) from None
    finally:
        for fd in fds:
            os.close(fd)
    raise errors.NoDaemon("the daemon hung up before it answered; its log may say why")
