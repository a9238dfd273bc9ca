"""Candidates outside the grammar: settings and their values, variables, and paths."""

from __future__ import annotations

import os
import re
import zoneinfo
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from hive_kernel.notebook.editing import help_texts
from hive_kernel.notebook.editing.candidates import Candidate, Offer, fitting
from hive_kernel.settings import Settings
from hive_kernel.settings.defaults import DEFAULTS, OLD_NAMES, choices_of
from hive_kernel.storage.formats import FORMATS

_VARIABLE = re.compile(r"\$\{([^}$\s]*)\Z")
_SETTING = re.compile(r"(?:set\s+|reset\s+(?:\S+\s+)*)([^\s=]*)", re.I)
_VALUE = re.compile(r"set\s+(?:hiveconf:)?([^\s=]+)\s*=\s*(\S*)", re.I)
# Other values are taken too, but these are the ones that have a meaning.
_USUAL_VALUES = {
    "hive.default.fileformat": tuple(name.lower() for name in FORMATS),
    "hive.exec.dynamic.partition.mode": ("strict", "nonstrict"),
    "hive.mapred.mode": ("strict", "nonstrict"),
    "mapreduce.output.fileoutputformat.compress.type": ("RECORD", "BLOCK", "NONE"),
}


def variable_at(before: str, after: str, settings: Settings) -> Offer | None:
    """Also in a string, where a variable is replaced like anywhere else."""
    if not (found := _VARIABLE.search(before)):
        return None
    values = {**settings.variables, **{f"hivevar:{name}": value for name, value in settings.variables.items()}}
    own = {name: value for name, value in settings.configuration.items() if ":" in found[1] or name not in DEFAULTS}
    values |= {f"hiveconf:{name}": value for name, value in own.items()}
    closer = "" if re.match(r"[^}$\s]*\}", after) else "}"
    candidates = (
        Candidate(name, name + closer, "variable", partial(help_texts.variable, name, value))
        for name, value in values.items()
        if found[1] or not name.startswith("hivevar:")
    )
    return Offer(found[1], fitting(found[1], candidates))


def setting_at(before: str, settings: Settings) -> Offer | None:
    """After SET or RESET."""
    if found := _SETTING.fullmatch(before):
        typed = found[1].removeprefix("hiveconf:")
        return Offer(typed, fitting(typed, setting_names(settings)))
    if found := _VALUE.fullmatch(before):
        return Offer(found[2], fitting(found[2], setting_values(found[1], settings)))
    return None


def setting_names(settings: Settings) -> Iterator[Candidate]:
    for name in (*DEFAULTS, *settings.configuration, *OLD_NAMES):
        yield Candidate(name, name, "setting", partial(help_texts.setting, name, settings))
    for name, value in settings.variables.items():
        full = name if ":" in name else f"hivevar:{name}"
        yield Candidate(full, full, "variable", partial(help_texts.variable, full, value))


def setting_values(name: str, settings: Settings) -> Iterator[Candidate]:
    name = OLD_NAMES.get(name, name)
    usual = sorted(zoneinfo.available_timezones()) if name == "hive.local.time.zone" else _USUAL_VALUES.get(name)
    for value in usual or choices_of(name) or filter(None, [settings.configuration.get(name), DEFAULTS.get(name)]):
        kind = "default" if value.lower() == DEFAULTS.get(name, "").lower() else "value"
        yield Candidate(value, value, kind, partial(help_texts.setting, name, settings))


def path_at(written: str, quote: str = "") -> Offer:
    """In a string, its quote and backslashes are escaped."""
    folder, slash, typed = written.rpartition("/")
    candidates = []
    with suppress(OSError, ValueError, RuntimeError), os.scandir(Path(folder + slash).expanduser()) as entries:
        for entry in entries:
            if entry.name.isprintable() and (typed.startswith(".") or not entry.name.startswith(".")):
                text = entry.name.replace("\\", "\\\\").replace(quote, f"\\{quote}") if quote else entry.name
                is_folder = entry.is_dir()
                candidates.append(Candidate(entry.name, text + "/" * is_folder, "folder" if is_folder else "file"))
    return Offer(typed, fitting(typed, sorted(candidates)))
