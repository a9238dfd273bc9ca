"""Replacing `${name}` in a statement before it is parsed."""

from __future__ import annotations

import getpass
import os
import re
from dataclasses import replace

from hive_kernel.errors import HiveError, Source, Span
from hive_kernel.settings import Settings

_REFERENCE = re.compile(r"\$\{([^}$ ]+)\}")
_MAX_DEPTH = 40
_MAX_GROWTH = 10_000_000  # characters


def substitute(source: Source, settings: Settings) -> Source:
    """A value may name other variables. As in Hive, an unknown name stays as it is."""
    if not settings.enabled("hive.variable.substitute"):
        return source

    def replacement(reference: re.Match[str]) -> str:
        value = look_up(reference[1], settings)
        return reference[0] if value is None else value

    text = source.text
    for _ in range(_MAX_DEPTH):
        replaced = _REFERENCE.sub(replacement, text)
        if replaced == text:
            return replace(source, text=text)
        if len(text := replaced) > len(source.text) + _MAX_GROWTH:
            break
    raise HiveError("Variable substitution does not end: a variable refers to itself.", next(iter(unresolved(source))))


def look_up(name: str, settings: Settings) -> str | None:
    if name.startswith("hiveconf:"):
        return settings.configuration.get(name.removeprefix("hiveconf:"))
    if name.startswith("env:"):
        return os.environ.get(name.removeprefix("env:"))
    return settings.variables.get(name.removeprefix("hivevar:"), user_name() if name == "system:user.name" else None)


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "anonymous"


def unresolved(source: Source) -> list[Span]:
    """The references that are left in a statement."""
    return [Span(source, *reference.span()) for reference in _REFERENCE.finditer(source.text)]
