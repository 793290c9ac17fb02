"""Finds the .rule file for a rule that the daemon does not know, as shimmerctl does."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from .errors import BadRequest

Reply = TypeVar("Reply")

# Such a name has no "/" or ".", so it cannot lead out of a folder.
UNKNOWN_RULE = re.compile(r'the rule "([A-Za-z0-9_+-]{1,100})(:[^"]*)?" is not supported')
GOLLY_FOLDERS = ("~/.golly/Rules", "/usr/local/share/golly/Rules", "/usr/share/golly/Rules")


def _read_rule(name: str, pattern: object) -> bytes | None:
    beside = ""
    if isinstance(pattern, str | os.PathLike) and os.path.isfile(pattern):
        beside = os.path.dirname(pattern)
    for folder in [beside] + [os.path.expanduser(each) for each in GOLLY_FOLDERS]:
        path = os.path.join(folder, f"{name}.rule")
        if os.path.isfile(path) and os.access(path, os.R_OK):
            return Path(path).read_bytes()
    return None


def with_rule_file(
    send: Callable[[Mapping[str, object]], Reply], fields: Mapping[str, object]
) -> Reply:
    """Sends the fields. If their rule is refused and its file can be found, sends them with it."""
    try:
        return send(fields)
    except BadRequest as refusal:
        unknown = UNKNOWN_RULE.search(refusal.message)
        if not unknown or fields.get("rule_file") or not {"pattern", "rule"} & fields.keys():
            raise
        content = _read_rule(unknown[1], fields.get("pattern"))
        if content is None:
            raise
    family, hyphen, _ = unknown[1].rpartition("-")
    if hyphen and b"\n@COLORS" not in content:
        # As in Golly, Foo-1 then takes the colours of Foo-shared.
        content += b"\n" + (_read_rule(f"{family}-shared", fields.get("pattern")) or b"")
    return send({**fields, "rule_file": content})
