"""The methods of the daemon's socket."""

from __future__ import annotations

import contextlib
import datetime
import functools
import os
from collections.abc import Callable, Generator, Mapping
from typing import Any, cast

from . import replies, varlink
from .fields import File, Value, encode
from .film import FilmFrame, FrameRing
from .rule_files import with_rule_file


class JobProgress(float):
    """The share of a job that is done, from 0 to 1. Each attribute is None unless it is known."""

    stage: str | None = None
    iterations: int | None = None
    seconds_left: float | None = None


Progress = Callable[[JobProgress], object]


def _progress_of(reply: Mapping[str, Any]) -> JobProgress:
    done = JobProgress(reply["progress"])
    done.stage = reply.get("stage")
    done.iterations = reply.get("iterations")
    done.seconds_left = reply.get("seconds_left")
    return done


def _with_big_integers(reply: dict[str, Any]) -> dict[str, Any]:
    """Turns the numbers of a Life reply back into ints. Past 2^53 they travel as text."""
    reply |= {key: int(reply[key]) for key in ("generation", "population", "width", "height")}
    if reply.get("bounds"):
        reply["bounds"] = {key: int(value) for key, value in reply["bounds"].items()}
    return reply


class Client:
    """Finds the socket as shimmerctl does, and connects once for each call.

    A client therefore needs no closing, outlives a restart, and may be shared by threads. A call
    raises Timeout if the daemon says nothing for `timeout` seconds. A long job is not silent.
    """

    def __init__(
        self,
        instance: str | None = None,
        *,
        socket: str | os.PathLike[str] | None = None,
        timeout: float | None = 30,
    ) -> None:
        self._paths = varlink.socket_paths(None if socket is None else os.fspath(socket), instance)
        self._timeout = timeout

    def status(self) -> replies.Status:
        """Describes the daemon and its streams."""
        return cast(replies.Status, self._call("Status"))

    def reload(self) -> list[str]:
        """Makes the daemon read its configuration again. If that fails, nothing has changed.

        Returns each "STREAM.KEY" that the file has changed, but that a kept value overrides.
        """
        return list(self._call("Reload").get("overridden", []))

    def snapshot(self, stream: str) -> replies.Snapshot:
        """Copies a stream's newest frame, as `data` of shape (height, width, 4): B, G, R, 255."""
        return cast(replies.Snapshot, self._call("Snapshot", {"stream": stream}))

    def get(self, stream: str) -> dict[str, Any]:
        """Gives every key of a stream, defaults included."""
        return dict(self._call("Get", {"stream": stream})["values"])

    def sources(self, stream: str) -> dict[str, str]:
        """Says where each key's value comes from: "default", "file", "kept" or "set"."""
        return cast(replies.Get, self._call("Get", {"stream": stream}))["sources"]

    def set(
        self, stream: str, *, item: int | None = None, keep: bool = False, **values: Value
    ) -> replies.Stream:
        """Changes keys of a stream or of one `item`, all or none. None restores a default.

        With `keep`, the change outlives the daemon.
        """
        fields = {"stream": stream, "item": item, "keep": keep}
        return with_rule_file(
            lambda keys: self._change("Set", fields | {"values": self._encode_keys(keys)}), values
        )

    def keep(self, stream: str, *keys: str) -> replies.Stream:
        """Makes the present values of those keys, or of all that were set, outlive the daemon."""
        return self._change("Keep", {"stream": stream, "keys": keys or None})

    def reset(self, stream: str, *keys: str) -> replies.Stream:
        """Drops what was set or kept for those keys, or for all."""
        return self._change("Reset", {"stream": stream, "keys": keys or None})

    def undo(self, stream: str) -> replies.Stream:
        """Takes back a stream's last set, life_load, keep or reset."""
        return self._change("Undo", {"stream": stream})

    def add_stream(self, stream: str, **values: Value) -> replies.Stream:
        """Adds a stream and keeps it. One that was removed needs no values."""
        fields: dict[str, object] = {"stream": stream}
        return with_rule_file(
            lambda keys: self._change("AddStream", fields | {"values": self._encode_keys(keys)}),
            values,
        )

    def remove_stream(self, stream: str) -> None:
        """Ends a stream, also for later starts."""
        self._call("RemoveStream", {"stream": stream})

    def export(self, stream: str | None = None) -> bytes:
        """Gives one running stream or all, with their files, as a configuration file."""
        return bytes(self._call("Export", {"stream": stream})["data"])

    def import_(self, settings: File) -> replies.Import:
        """Replaces all the streams by those that export() gave, and keeps them."""
        fields = self._encode("Import", {"settings": settings})
        return cast(replies.Import, self._call("Import", fields))

    def describe(self, scene: str | None = None) -> replies.Describe:
        """Lists the keys of one scene or of all, and the fields of every method."""
        return cast(replies.Describe, self._call("Describe", {"scene": scene}))

    def subscribe(self) -> Generator[replies.Subscribe, None, None]:
        """Yields the whole state at once, and after each change. Raises Failed at shutdown."""
        call = varlink.call(self._paths, "Subscribe", {}, self._timeout, more=True, endless=True)
        with contextlib.closing(call):
            for state, _ in call:
                yield cast(replies.Subscribe, state)

    def pause(self, stream: str) -> replies.Stream:
        """Holds a stream at its present frame."""
        return self._change("Pause", {"stream": stream})

    def resume(self, stream: str) -> replies.Stream:
        """Continues a paused stream."""
        return self._change("Resume", {"stream": stream})

    def next(self, stream: str) -> replies.Stream:
        """Moves a playlist on to its next item, or a zoom to its next place."""
        return self._change("Next", {"stream": stream})

    def jump(self, stream: str, item: int) -> replies.Stream:
        """Fades to an item of a playlist, counted from 1."""
        return self._change("Jump", {"stream": stream, "item": item})

    def hours(
        self, stream: str, at: str | datetime.date | None = None, hours: str | None = None
    ) -> replies.Hours:
        """Says whether a stream is open at a time, or now. `hours` stand in for its own."""
        if isinstance(at, datetime.datetime):
            at = at.replace(microsecond=0)
        fields = {"stream": stream, "at": None if at is None else str(at), "hours": hours}
        return cast(replies.Hours, self._call("Hours", fields))

    def open(self, stream: str) -> replies.Stream:
        """Opens a stream now, until its hours next change."""
        return self._change("Open", {"stream": stream})

    def close(self, stream: str) -> replies.Stream:
        """Closes a stream now, until its hours next change."""
        return self._change("Close", {"stream": stream})

    def life_load(
        self,
        stream: str,
        pattern: File,
        at: Value = None,
        *,
        rule_file: File | None = None,
        keep: bool = False,
    ) -> replies.Stream:
        """Starts a Life stream afresh from a pattern file. `keep` is as for set()."""
        return with_rule_file(
            lambda fields: self._change("LifeLoad", self._encode("LifeLoad", fields)),
            {"stream": stream, "pattern": pattern, "at": at, "rule_file": rule_file, "keep": keep},
        )

    def life_save(self, stream: str, format: str | None = None) -> replies.LifeSave:
        """Copies a Life stream's board, as `data` with a state for each cell.

        For an unbounded universe, a `format` of "rle" or "macrocell" gives that file's bytes.
        """
        reply = self._call("LifeSave", {"stream": stream, "format": format})
        return cast(replies.LifeSave, _with_big_integers(reply))

    def jobs(self) -> list[replies.Job]:
        """Lists the jobs of every client."""
        return list(self._call("Jobs")["jobs"])

    def cancel(self, id: int) -> None:
        """Ends a job, whose own call then raises Cancelled."""
        self._call("Cancel", {"id": id})

    def fractal(self, *, progress: Progress | None = None, **fields: Value) -> replies.Fractal:
        """Computes a fractal. `data` holds pixels or numbers, or one number for each point."""
        reply = self._run_job("Fractal", fields, progress)
        if reply.get("points") and "data" in reply:
            reply["data"] = reply["data"][0]
        return cast(replies.Fractal, reply)

    def record(
        self, stream: str | None = None, *, progress: Progress | None = None, **fields: Value
    ) -> Generator[FilmFrame, None, None]:
        """Yields a film of a stream's settings, or of a zoom into a view. Closing cancels it."""
        encoded = self._encode("Record", {"stream": stream, **fields})
        call = varlink.call(self._paths, "Record", encoded, self._timeout, more=True)
        ring = None
        with contextlib.closing(call):
            for reply, _ in call:
                if "ring" in reply:
                    ring = FrameRing(reply)
                if ring:
                    yield from ring.take(reply.get("ready", 0))
                if progress:
                    progress(_progress_of(reply))

    def minibrot(self, *, progress: Progress | None = None, **fields: Value) -> replies.Minibrot:
        """Finds the lowest-period minibrot in a view. `request` has the fields that draw it."""
        return cast(replies.Minibrot, self._run_job("Minibrot", fields, progress))

    def pi(self, *, progress: Progress | None = None, **fields: Value) -> replies.Pi:
        """Bounds pi by counting the lattice points in a circle of the given `radius`."""
        return cast(replies.Pi, self._run_job("Pi", fields, progress))

    def life_run(self, *, progress: Progress | None = None, **fields: Value) -> replies.LifeRun:
        """Runs a Life board. With output="cells", `data` has a state for each cell."""
        reply = with_rule_file(lambda each: self._run_job("LifeRun", each, progress), fields)
        return cast(replies.LifeRun, _with_big_integers(reply))

    @functools.cached_property
    def _schema(self) -> replies.Describe:
        return self.describe()

    def _encode(self, method: str, fields: Mapping[str, object]) -> dict[str, object]:
        described = {each["name"]: each["fields"] for each in self._schema["methods"]}
        return encode(fields, {field["name"]: field for field in described[method]})

    def _encode_keys(self, values: Mapping[str, object]) -> dict[str, object]:
        keys = {key["name"]: key for scene in self._schema["scenes"] for key in scene["keys"]}
        return encode(values, keys)

    def _call(self, method: str, fields: Mapping[str, object] | None = None) -> dict[str, Any]:
        [(reply, _)] = varlink.call(self._paths, method, fields or {}, self._timeout)
        return reply

    def _change(self, method: str, fields: Mapping[str, object]) -> replies.Stream:
        return cast(replies.Stream, self._call(method, fields)["stream"])

    def _run_job(
        self, method: str, fields: Mapping[str, object], progress: Progress | None
    ) -> dict[str, Any]:
        """Any exception, such as KeyboardInterrupt, hangs up and so cancels the job."""
        encoded = self._encode(method, fields)
        call = varlink.call(self._paths, method, encoded, self._timeout, more=True)
        with contextlib.closing(call):
            for reply, _ in call:
                if progress:
                    progress(_progress_of(reply))
        return reply
