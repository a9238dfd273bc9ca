"""The lines at a file's two ends, and what the checks have made of them so far."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from hive_kernel.storage.compression import UNCOMPRESSED, codec_by_suffix
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.fit.definition import Definition
from hive_kernel.storage.formats.textfile import MARGINS, head
from hive_kernel.storage.serdes import bytewise
from hive_kernel.storage.serdes.delimited import DelimitedSerDe
from hive_kernel.storage.serdes.multi_delimit import MultiDelimitSerDe
from hive_kernel.storage.serdes.open_csv import OpenCsvSerDe
from hive_kernel.storage.serdes.separators import separator_character
from hive_kernel.types.model import HiveType
from hive_kernel.types.staging import project

_HEAD_BYTES, _HEAD_LINES = 1 << 16, 200
_TAIL_BYTES, _TAIL_LINES = 1 << 13, 20
_SHOWN_CHARACTERS = 40


class Finding(NamedTuple):
    cause: str
    fix: str = ""  # statements, if any can help
    purpose: str = "To fix it"


class Ends(NamedTuple):
    head: bytes
    lines: dict[int, bytes]  # whole ones, by number; -1 is the last of a longer file
    has_last_line: bool


class Line(NamedTuple):
    number: int
    text: str

    def __str__(self) -> str:
        return _place_of(self.number)


def ends_of(file: DataFile) -> Ends:
    start = head(file, _HEAD_BYTES)
    is_whole = len(start) < _HEAD_BYTES
    lines = start.removeprefix(BOM_UTF8).splitlines()[: None if is_whole else -1]
    first, last = lines[:_HEAD_LINES], lines[_HEAD_LINES:] if is_whole else []
    can_seek = codec_by_suffix(file.path) == UNCOMPRESSED
    if can_seek and not is_whole:
        with file.path.open("rb") as source:
            source.seek(max(_HEAD_BYTES, file.size - _TAIL_BYTES))
            last = source.read(_TAIL_BYTES).splitlines()[1:]
    last = last[-_TAIL_LINES:]
    numbers = range(len(lines) - len(last) + 1, len(lines) + 1) if is_whole else range(-len(last), 0)
    return Ends(start, dict([*enumerate(first, 1), *zip(numbers, last, strict=True)]), is_whole or bool(last))


class Sample:
    def __init__(self, definition: Definition, ends: Ends, charset: str) -> None:
        self.definition, self.ends, self.charset = definition, ends, charset
        self.all_lines = [Line(number, data.decode(charset, "replace")) for number, data in ends.lines.items()]
        properties, serde = definition.layout.properties, definition.serde
        self.header_count, self.footer_count = (max(0, int(properties.get(name, "0"))) for name in MARGINS)
        footer = self.all_lines[-self.footer_count :] if self.footer_count and ends.has_last_line else []
        # Those that a check has yet to account for.
        self.lines = [line for line in self.all_lines if not (0 < line.number <= self.header_count or line in footer)]
        self.header: Line | None = None
        self.stray_lines: list[Line] = []
        self.missing_count = 0  # of the columns that the header shows the file to lack
        self.quote = self._escape = ""
        self.written_delimiter = properties.get("field.delim", properties.get("serialization.format", "")) or "1"
        if isinstance(serde, OpenCsvSerDe):
            self.written_delimiter = properties.get("separatorChar", ",")
            self.delimiter, self.quote = self.written_delimiter[0], properties.get("quoteChar", '"')[0]
        elif isinstance(serde, MultiDelimitSerDe):
            self.delimiter = self.written_delimiter
        else:
            self.delimiter = separator_character(self.written_delimiter)
        if isinstance(serde, DelimitedSerDe) and "escape.delim" in properties:
            self._escape = separator_character(properties["escape.delim"] or "\\")
        self.separator = re.escape(self.delimiter)  # a pattern

    @property
    def width(self) -> int:
        return len(self.definition.columns)

    @property
    def takes_rest(self) -> bool:
        return self.definition.layout.properties.get("serialization.last.column.takes.rest", "").lower() == "true"

    @property
    def is_whole_lines(self) -> bool:
        """Whether the table is one column of text, which takes each line as it is."""
        is_text = self.width == 1 and self.definition.columns[0].type.is_text
        return is_text and (self.takes_rest or not any(self.delimiter in line.text for line in self.lines))

    def fields(self, line: Line) -> tuple[str, ...]:
        text = re.sub(re.escape(self._escape) + ".", "_", line.text) if self._escape else line.text
        return split(text, self.separator, self.quote)

    def cells(self, line: Line) -> list[str]:
        """The fields without padding or quotes."""
        return [field.strip().strip(self.quote or '"') for field in self.fields(line)]

    def set_aside(self, lines: Sequence[Line]) -> None:
        numbers = {line.number for line in lines}
        self.lines = [line for line in self.lines if line.number not in numbers]

    def decoded(self, types: Mapping[int, HiveType]) -> dict[int, pl.Series]:
        """What the SerDe makes of the lines, for the columns at these positions."""
        serde, texts = self.definition.serde, [line.text for line in self.lines]
        if serde.charset == bytewise.CHARSET:
            texts = [text.encode(self.charset, "replace").decode(bytewise.CHARSET) for text in texts]
        lines = pl.LazyFrame({"line": texts}, {"line": pl.String})
        rows = project(lines, lambda: dict(zip(map(str, types), serde.decode(pl.col("line"), types), strict=True)))
        return dict(zip(types, rows.collect(engine="in-memory").get_columns(), strict=False))


@lru_cache(maxsize=_HEAD_LINES + _TAIL_LINES)
def split(text: str, separator: str, quote: str) -> tuple[str, ...]:
    """A quoted field keeps its quotes."""
    if not quote or quote not in text:
        return tuple(re.split(separator, text))
    pattern = f"( *{quoted_field(quote)} *?|.*?)(?:{separator}|\\Z())"
    fields = []
    for match in re.finditer(pattern, text, re.S):
        fields.append(match[1])
        if match[2] is not None:
            break
    return tuple(fields)


def quoted_field(quote: str) -> str:
    mark = re.escape(quote)
    return rf"{mark}(?:[^{mark}\\]|{mark}{mark}|\\.)*+{mark}"


def _place_of(number: int) -> str:
    return f"line {number}" if number > 0 else "the last line" if number == -1 else f"line {-number} from the end"


def shown(text: str) -> str:
    """In quotes, cut short, and with no character that a terminal would act on."""
    cut = text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS)
    return "'" + "".join(each if each.isprintable() else repr(each)[1:-1] for each in cut) + "'"


def and_others(found: Sequence[object]) -> str:
    return f" (and {len(found) - 1} more in the sample)" if len(found) > 1 else ""
