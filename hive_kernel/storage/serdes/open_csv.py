"""OpenCSVSerde, by the rules of opencsv 2.3. Every column is a string, and a line end also ends a quoted field."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import polars as pl

from hive_kernel.catalog.model import Column, Layout
from hive_kernel.errors import HiveError
from hive_kernel.storage.serdes.interface import FROM_DESERIALIZER, SerDe
from hive_kernel.types.model import STRING, HiveType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared

_DEFAULTS = {"separatorChar": ",", "quoteChar": '"', "escapeChar": '"'}
_NONE = "\0"  # as the quote or the escape
_JAVA_BLANKS = re.compile(r"[^\S\x85\xa0\u2007\u202f]+")


class OpenCsvSerDe(SerDe):
    def __init__(self, layout: Layout, configuration: Mapping[str, str]) -> None:
        self.columns = tuple(Column(column.name, STRING, FROM_DESERIALIZER) for column in layout.columns)
        characters = [layout.properties.get(name, default)[:1] for name, default in _DEFAULTS.items()]
        self._separator, self._quote, self._written_escape = characters
        # A double quote as the escape means the defaults, and the reader's is a backslash.
        self._escape = "\\" if self._written_escape == '"' else self._written_escape
        used = [each for each in (self._separator, self._quote, self._escape) if each != _NONE]
        if "" in used or len(set(used)) < len(used) or self._separator == _NONE:
            raise HiveError("separatorChar, quoteChar and escapeChar must be three different characters.")

    def decode(self, line: pl.Expr, types: Mapping[int, HiveType], origin: pl.Expr | None = None) -> list[pl.Expr]:
        """Polars reads the lines whose quotes enclose whole fields, and Python the others."""
        separator, quote, escape = (f"\\x{{{ord(each):x}}}" for each in (self._separator, self._quote, self._escape))
        special = rf"{quote}{escape}\r\n"
        field = rf"(?:{quote}(?:[^{special}]|{quote}{quote}|{escape}[^\r\n])*{quote}|[^{special}{separator}]*)"
        line = shared(pl.when(line != "").then(line))
        is_bare = shared(~line.str.contains(f"[{special}]"))
        is_regular = shared(line.str.contains(f"^{field}(?:{separator}{field})*$") & (self._quote != self._escape))
        bare = shared(pl.when(is_bare).then(line).str.split(self._separator))
        ended = pl.when(is_regular & ~is_bare).then(line + self._separator)
        quoted = shared(ended.str.extract_all(field + separator))
        odd = shared(per_distinct(self._fields, pl.List(pl.String), pl.when(~is_regular & ~is_bare).then(line)))
        return [
            pl.coalesce(
                bare.list.get(at, null_on_oob=True),
                self._unquoted(quoted.list.get(at, null_on_oob=True).str.strip_suffix(self._separator)),
                odd.list.get(at, null_on_oob=True),
            )
            for at in types
        ]

    def encode(self, values: Sequence[pl.Expr], types: Sequence[HiveType]) -> pl.Expr:
        """NULL is written as nothing, and comes back as an empty string."""
        quote, escape = pl.lit(self._quote.strip(_NONE)), self._written_escape.strip(_NONE)
        escaped = {each: escape + each for each in (self._quote, self._written_escape)}
        fields = [(quote + value.str.replace_many(escaped) + quote).fill_null("") for value in values]
        return pl.concat_str(fields, separator=self._separator)

    def _unquoted(self, field: pl.Expr) -> pl.Expr:
        quote, escape = self._quote, self._escape
        meanings = {quote + quote: quote, escape + quote: quote, escape + escape: escape, escape: ""}
        return field.str.strip_prefix(quote).str.strip_suffix(quote).str.replace_many(meanings, leftmost=True)

    def _fields(self, record: str) -> list[str]:
        """A field whose quote is never closed is lost. Only a SequenceFile's record can have several lines."""
        fields, field, in_quotes, in_field = [], "", False, False
        for line in re.split(r"\r\n|[\r\n]", re.sub(r"(\r\n|[\r\n])\Z", "", record)):
            at = 0
            while at < len(line):
                character, following = line[at], line[at + 1 : at + 2]
                can_escape = in_quotes or in_field
                if character == self._escape:
                    if can_escape and following in (self._quote, self._escape):
                        field, at = field + following, at + 1
                elif character == self._quote:
                    if can_escape and following == self._quote:
                        field, at = field + following, at + 1
                    else:
                        is_past_start = len(line[: min(at, 3)].encode("utf-16-le")) > 4  # three of Java's characters
                        if is_past_start and following and self._separator not in (line[at - 1], following):
                            field = "" if _JAVA_BLANKS.fullmatch(field) else field + character
                        in_quotes = not in_quotes
                    in_field = not in_field
                elif character == self._separator and not in_quotes:
                    fields.append(field)
                    field, in_field = "", False
                else:
                    field, in_field = field + character, True
                at += 1
            if not in_quotes:
                return [*fields, field]
            field += "\n"
        return fields
