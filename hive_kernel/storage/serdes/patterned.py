"""The two RegexSerDes: a column for each group of a pattern that matches the whole line."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import polars as pl

from hive_kernel.catalog.model import Layout
from hive_kernel.errors import HiveError, execution_error, unsupported
from hive_kernel.functions.text.java_regex import JavaRegex, translate
from hive_kernel.functions.text.regex_translation import LINE_ENDS
from hive_kernel.storage.serdes.interface import FROM_DESERIALIZER, SerDe
from hive_kernel.storage.serdes.java_values import value_of
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BINARY, BOOLEAN, STRING, HiveType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared

_NO_PATTERN = "RegexSerDe needs the SerDe property input.regex."


class RegexSerDe(SerDe):
    def __init__(self, layout: Layout, configuration: Mapping[str, str]) -> None:
        self.columns, self._regex = layout.columns, _regex(layout.properties)
        if self._regex is None:
            raise HiveError(_NO_PATTERN)
        for column in self.columns:
            if not column.type.is_primitive or column.type == BINARY:
                raise HiveError(f"RegexSerDe cannot read the column {column.name}, of the type {column.type}.")

    def decode(self, line: pl.Expr, types: Mapping[int, HiveType], origin: pl.Expr | None = None) -> list[pl.Expr]:
        """A line that does not match is a row of NULLs."""
        assert self._regex
        if self._regex.groups != len(self.columns):
            raise execution_error(
                f"input.regex needs a group for each of the {len(self.columns)} columns, but has {self._regex.groups}."
            )
        matched, *groups = _groups(line, self._regex)
        return [
            pl.when(matched.is_not_null()).then(value_of(groups[at], BOOLEAN).fill_null(False))
            if hive_type == BOOLEAN
            else value_of(groups[at], hive_type)
            for at, hive_type in types.items()
        ]

    def encode(self, values: Sequence[pl.Expr], types: Sequence[HiveType]) -> pl.Expr:
        raise execution_error("RegexSerDe cannot write rows. LOAD DATA can put files into its table.")


class ContribRegexSerDe(SerDe):
    """It has only strings, takes any number of groups, and can write."""

    def __init__(self, layout: Layout, configuration: Mapping[str, str]) -> None:
        self.columns = tuple(replace(column, comment=FROM_DESERIALIZER) for column in layout.columns)
        self._regex, self._format = _regex(layout.properties), layout.properties.get("output.format.string")
        for column in self.columns:
            if column.type != STRING:
                raise HiveError(f"This RegexSerDe takes only string columns, but {column.name} is {column.type}.")

    def decode(self, line: pl.Expr, types: Mapping[int, HiveType], origin: pl.Expr | None = None) -> list[pl.Expr]:
        if self._regex is None:
            raise execution_error(_NO_PATTERN)
        _, *groups = _groups(line, self._regex)
        return [groups[at] if at < len(groups) else literal(None, STRING) for at in types]

    def encode(self, values: Sequence[pl.Expr], types: Sequence[HiveType]) -> pl.Expr:
        if self._format is None:
            raise execution_error("To write rows, RegexSerDe needs the SerDe property output.format.string.")
        parts, in_turn = [pl.lit("")], count(1)
        for piece in re.finditer(r"%(?:(?P<at>[1-9][0-9]*)\$)?(?P<kind>.?)|[^%]+", self._format):
            if piece["kind"] is None or piece[0] == "%%":
                parts.append(pl.lit(piece["kind"] or piece[0]))
            elif piece["kind"] != "s":
                raise unsupported("An output.format.string with anything but %s, %1$s and %%")
            elif (at := int(piece["at"] or next(in_turn))) > len(values):
                raise execution_error(f"output.format.string asks for more than the table's {len(values)} columns.")
            else:
                parts.append(values[at - 1].fill_null("null"))
        return pl.concat_str(parts)


def _regex(properties: Mapping[str, str]) -> JavaRegex | None:
    flags = "(?si)" if properties.get("input.regex.case.insensitive", "").lower() == "true" else "(?s)"
    return translate(flags + properties["input.regex"]) if "input.regex" in properties else None


def _groups(line: pl.Expr, regex: JavaRegex) -> list[pl.Expr]:
    """The first is not NULL if the line matches."""

    def in_python(text: str) -> list[str | None]:
        return ["", *match.groups()] if (match := regex.fullmatch(text)) else []

    def exactly(lines: pl.Expr) -> list[pl.Expr]:
        groups = shared(per_distinct(in_python, pl.List(pl.String), lines))
        return [groups.list.get(at, null_on_oob=True) for at in range(regex.groups + 1)]

    if regex.native is None:
        return exactly(line)
    groups = shared(line.str.extract_groups(rf"\A()(?:{regex.native})\z"))
    native = [groups.struct[at] for at in range(regex.groups + 1)]
    if not regex.ends_before_newline:
        return native
    is_odd = shared(line.str.contains(f"[{LINE_ENDS}]$"))
    pairs = zip(exactly(pl.when(is_odd).then(line)), native, strict=True)
    return [pl.when(is_odd).then(exact).otherwise(usual) for exact, usual in pairs]
