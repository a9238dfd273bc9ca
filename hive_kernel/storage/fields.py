"""Cutting lines into fields with Polars' CSV reader, and mending where it differs from Hive."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

import polars as pl

from hive_kernel.on_demand import NDArray, np
from hive_kernel.types.batches import computed

_MARKS = (BOM_UTF8, b"x\x01", b"x^", b"x\x9c", b"x\xda", b"\x1f\x8b", b"(\xb5")  # Polars acts on these at the start
_CACHED_BYTES = 1 << 18


class Integer(NamedTuple):
    dtype: pl.DataType
    parse: Callable[[pl.Expr], pl.Expr]  # as Hive does


class Cutting(NamedTuple):
    separator: str  # one character of ASCII
    null: str
    wanted: Mapping[str, int]  # a name for the field at each position
    integers: Mapping[str, Integer] = {}  # those of the wanted that are given as numbers

    @property
    def dtypes(self) -> dict[str, pl.DataType]:
        return {name: self.integers[name].dtype if name in self.integers else pl.String() for name in self.wanted}

    def may_pad(self, lines: bytes) -> bool:
        """Polars skips the blanks before a number, which Hive reads as NULL. Any other oddity makes Polars raise."""
        return any(blank.encode() in lines for blank in " \t" if blank != self.separator)


def fields_in(lines: bytes, cutting: Cutting) -> pl.DataFrame:
    """Each line ends in LF, and there is no CR. A field that a line lacks is NULL."""
    if cutting.integers and not cutting.may_pad(lines):
        with suppress(pl.exceptions.ComputeError):
            return _without_missing(_read(lines, cutting), lines, cutting)
    as_text = cutting._replace(integers={})
    try:
        fields = _read(lines, as_text)
    except pl.exceptions.ComputeError:
        fields = _read(lines.decode(errors="replace").encode(), as_text)
    fields = _without_missing(fields, lines, as_text)
    numbers = {name: computed(fields[name], each.parse) for name, each in cutting.integers.items()}
    return fields.with_columns(**numbers) if numbers else fields


def _without_missing(fields: pl.DataFrame, lines: bytes, cutting: Cutting) -> pl.DataFrame:
    """To Polars a missing text is an empty one. A line that lacks any lacks the last."""
    last, name = max(
        ((at, name) for name, at in cutting.wanted.items() if name not in cutting.integers), default=(0, "")
    )
    if last and (fields[name] == "").any():
        separators = pl.Series(_count_in_each_line(lines, cutting.separator))
        if (separators < last).any():
            return fields.select(pl.when(separators >= at).then(name) for name, at in cutting.wanted.items())
    return fields


def line_count(lines: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(lines, np.uint8) == ord("\n")))


def _read(lines: bytes, cutting: Cutting) -> pl.DataFrame:
    if lines.startswith(_MARKS):
        return _read(b"\n" + lines, cutting).slice(1)
    numbers = {cutting.wanted[name]: each.dtype for name, each in cutting.integers.items()}
    fields = pl.scan_csv(
        lines,
        schema={str(at): numbers.get(at, pl.String()) for at in range(max(cutting.wanted.values()) + 1)},
        has_header=False,
        separator=cutting.separator,
        quote_char=None,
        null_values=cutting.null if cutting.null.encode()[:1] in lines else None,  # looking for it costs a quarter
        empty_string_is_null=cutting.null == "",
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
    )
    return fields.select(pl.col(str(at)).alias(name) for name, at in cutting.wanted.items()).collect()


def _count_in_each_line(lines: bytes, character: str) -> NDArray[np.int32]:
    """A bit for each byte, so that 64 are counted at once."""
    data = np.frombuffer(lines, np.uint8)
    ends, bits = [], np.zeros(len(data) // 64 * 8 + 8, np.uint8)
    for start in range(0, len(data), _CACHED_BYTES):
        part = data[start : start + _CACHED_BYTES]
        ends.append(start + np.flatnonzero(part == ord("\n")))
        found = np.packbits(part == ord(character), bitorder="little")
        bits[start // 8 :][: len(found)] = found
    words, at = bits.view("<u8"), np.concatenate(ends)
    up_to_word_end = np.cumsum(np.bitwise_count(words), dtype=np.int32)[at >> 6]
    up_to_end: NDArray[np.int32] = up_to_word_end - np.bitwise_count(words[at >> 6] >> (at & 63).view(np.uint64))
    return np.diff(up_to_end, prepend=0)
