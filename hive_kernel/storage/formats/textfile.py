"""STORED AS TEXTFILE."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl

from hive_kernel.catalog.model import Column, Layout
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage import records
from hive_kernel.storage.compression import BZIP2, UNCOMPRESSED, codec_by_suffix, output_codec
from hive_kernel.storage.fields import Cutting
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats.interface import FILE_NUMBER, Block, Extent
from hive_kernel.storage.lines import Margins, contents, fields_of, line_starts, lines_of
from hive_kernel.storage.serdes import serde_of
from hive_kernel.storage.serdes.delimited import DelimitedSerDe
from hive_kernel.storage.streaming import mapped
from hive_kernel.types.staging import project

MARGINS = ("skip.header.line.count", "skip.footer.line.count")
_RECORD_DELIMITER = "textinputformat.record.delimiter"
# SequenceFile, RCFile, ORC and Parquet, by a file's two ends. Text too may start with those letters.
_OTHER_FORMATS = re.compile(rb"SEQ[\x01-\x06].org\.|RCF\x01[\x00\x01]|ORC.*ORC[^\r\n]\Z|PAR1.*\x00PAR1\Z", re.S)
_END_BYTES, _SAMPLE_BYTES = 16, 1 << 16


def columns(layout: Layout) -> tuple[Column, ...]:
    _margins(layout)
    if layout.properties.get("line.delim", "\n") not in ("\n", "10"):
        raise unsupported("A line.delim other than the newline")
    if _RECORD_DELIMITER in layout.properties:
        raise unsupported(f"The table property {_RECORD_DELIMITER}")
    return serde_of(layout).columns


def recognizes(path: Path) -> bool:
    codec_by_suffix(path)
    with path.open("rb") as file:
        start = file.read(_END_BYTES)
        file.seek(max(len(start), path.stat().st_size - _END_BYTES))
        return not _OTHER_FORMATS.match(start + file.read())


def checked_sizes(file: DataFile) -> Iterable[int]:
    return map(len, contents(file.path)) if codec_by_suffix(file.path) != UNCOMPRESSED else ()


def scan(layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], settings: Settings) -> pl.LazyFrame:
    if settings.configuration.get(_RECORD_DELIMITER):
        raise unsupported(f"The setting {_RECORD_DELIMITER}")
    serde = serde_of(layout, settings)
    if not (isinstance(serde, DelimitedSerDe) and (cutting := serde.cutting(wanted)) and records.takes_stream(files)):
        return records.decoded(serde, _lines(layout, files), files, wanted)
    if not cutting.may_pad(head(files[0], _SAMPLE_BYTES)):
        cutting = cutting._replace(integers=serde.integers(wanted))
    rows = fields_of(files, _margins(layout), serde.charset, cutting)
    texts = [name for name in wanted if name not in cutting.integers]
    # In steps, so that Polars can move a filter on the first columns ahead of the parsing of the others.
    for step in filter(None, (texts[:1], texts[1:2], texts[2:])):
        rows = _with_decoded(serde, rows, {name: wanted[name] for name in step}, list(wanted))
    return rows


def _with_decoded(
    serde: DelimitedSerDe, rows: pl.LazyFrame, positions: Mapping[str, int], names: Sequence[str]
) -> pl.LazyFrame:
    same = {name: pl.col(name) for name in (FILE_NUMBER, *names)}
    return project(rows, lambda: same | {name: serde.decode_field(same[name], at) for name, at in positions.items()})


def head(file: DataFile, size: int) -> bytes:
    """The first bytes, decompressed."""
    data = b""
    for piece in contents(file.path):
        if len(data := data + piece) >= size:
            break
    return data[:size]


def is_splittable(layout: Layout, file: DataFile) -> bool:
    return codec_by_suffix(file.path) in (UNCOMPRESSED, BZIP2) and not any(_margins(layout))


def row_offsets(layout: Layout, file: DataFile) -> pl.Series:
    return line_starts(file.path, _margins(layout))


def is_written_plainly(layout: Layout, settings: Settings) -> bool:
    """Whether a file is just its lines, as Polars holds them."""
    return output_codec(settings) == UNCOMPRESSED and serde_of(layout).charset == "utf-8"


def write(layout: Layout, rows: pl.LazyFrame, path: Path, settings: Settings) -> tuple[Path, Extent]:
    """As in Hive, no header or footer is written, so a table that skips them will skip rows."""
    serde, codec = serde_of(layout), output_codec(settings)
    if is_written_plainly(layout, settings):
        if isinstance(serde, DelimitedSerDe) and (cutting := serde.cutting({})):
            return path, _write_fields(serde, cutting, rows, path)
        lines = records.encoded(serde, rows)
        with path.open("wb") as file:
            sink = lines.sink_csv(file, include_header=False, quote_style="never", lazy=True)
            _, extent = pl.collect_all([sink, records.extent_of(serde, lines)])
        return path, Extent(*extent.row(0))
    path = path.with_name(path.name + codec.suffix)

    def write_lines(batches: Iterator[pl.Series]) -> None:
        texts = ((lines + "\n").str.join().item() for lines in batches)
        with path.open("wb") as file:
            file.writelines(codec.compress(text.encode(serde.charset, "replace") for text in texts))

    return path, records.written(serde, rows, write_lines)


def measure(layout: Layout, files: Sequence[DataFile]) -> Extent:
    return Extent(*records.extent_of(serde_of(layout), _lines(layout, files)).collect().row(0))


def blocks(layout: Layout, file: DataFile) -> list[Block]:
    return [records.whole_file(serde_of(layout), _lines(layout, [file]), codec_by_suffix(file.path).name)]


def _write_fields(serde: DelimitedSerDe, cutting: Cutting, rows: pl.LazyFrame, path: Path) -> Extent:
    names, heights = rows.collect_schema().names(), []

    def counted(batch: pl.DataFrame) -> pl.DataFrame:
        heights.append(batch.height)
        return batch

    fields = project(rows, lambda: {name: serde.encode_field(pl.col(name), at) for at, name in enumerate(names)})
    with path.open("wb") as file:
        mapped(fields, counted, fields.collect_schema()).sink_csv(
            file, include_header=False, separator=cutting.separator, null_value=cutting.null, quote_style="never"
        )
    return Extent(sum(heights), path.stat().st_size - sum(heights))  # the ends of lines do not count


def _lines(layout: Layout, files: Sequence[DataFile]) -> pl.LazyFrame:
    return lines_of(files, _margins(layout), serde_of(layout).charset)


def _margins(layout: Layout) -> Margins:
    counts = [layout.properties.get(name, "0") for name in MARGINS]
    for name, count in zip(MARGINS, counts, strict=True):
        if not re.fullmatch(r"[+-]?[0-9]{1,9}", count):
            raise HiveError(f"{name} takes a whole number, not '{count}'.")
    return Margins(*(max(0, int(count)) for count in counts))
