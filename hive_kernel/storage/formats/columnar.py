"""What ORC and Parquet share: streaming through pyarrow, naming a damaged file, and the options of a write."""

from __future__ import annotations

import io
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
from polars.io.plugins import register_io_source

from hive_kernel.activity import current_activity
from hive_kernel.catalog.model import Layout
from hive_kernel.errors import HiveError, execution_error, unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage.files import damaged
from hive_kernel.storage.formats.arrow_columns import Decoding, from_arrow
from hive_kernel.storage.formats.interface import FILE_NUMBER
from hive_kernel.storage.streaming import ending_with
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import HiveType

BATCH_ROWS = 131_072
Piece = tuple[int, int, list[pa.Array]]  # a file's number, a count of rows, and the columns that were asked for


@contextmanager
def reading(path: Path, format_name: str) -> Iterator[None]:
    """Damage shows as almost any exception, from whichever library meets it."""
    try:
        yield
    except (HiveError, FileNotFoundError, PermissionError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        cause = "".join(filter(str.isprintable, str(error).partition("\n")[0])) or type(error).__name__
        is_panic = isinstance(error, pl.exceptions.PanicException)  # whose text is about Polars' threads
        raise damaged(path, f"is no {format_name} file", "it cannot be decoded" if is_panic else cause) from error


def check_rows(total: int, blocks: Sequence[int]) -> None:
    """The libraries trust either count, and would give fewer rows without a word."""
    if total != sum(blocks) or min(blocks, default=0) < 0:
        raise ValueError(f"it claims {total} rows, but has {sum(blocks)}")


def joined(frames: Sequence[pl.LazyFrame], layout: Layout, wanted: Mapping[str, int]) -> pl.LazyFrame:
    schema = {FILE_NUMBER: pl.UInt32(), **{name: polars_type(layout.columns[at].type) for name, at in wanted.items()}}
    return pl.concat(frames) if frames else pl.LazyFrame(schema=schema)


def streamed(
    pieces: Callable[[int], Generator[Piece]], types: Mapping[str, HiveType], decoding: Decoding
) -> pl.LazyFrame:
    """FILE_NUMBER, and the pieces' columns under these names. `pieces` takes the most rows that one should have."""

    def frames(names: list[str] | None, limit: int | None) -> Generator[pl.DataFrame]:
        batch_rows = min(limit or BATCH_ROWS, BATCH_ROWS)
        with closing(pieces(batch_rows)) as source:
            for group in _gathered(source, batch_rows):
                numbers, counts, arrays = zip(*group, strict=True)
                columns = {FILE_NUMBER: pl.Series(np.repeat(np.array(numbers, np.uint32), counts))}
                for (name, type_), parts in zip(types.items(), zip(*arrays, strict=True), strict=True):
                    columns[name] = from_arrow(pa.concat_arrays(parts) if parts[1:] else parts[0], type_, decoding)
                frame = pl.DataFrame(columns).slice(0, limit)
                yield frame if names is None else frame[names]
                if limit is not None and not (limit := limit - frame.height):
                    return

    schema = {FILE_NUMBER: pl.UInt32(), **{name: polars_type(type_) for name, type_ in types.items()}}
    activity = current_activity()
    rows = register_io_source(lambda names, _, limit, __: ending_with(activity, frames(names, limit)), schema=schema)
    # Polars would pickle a filter to hand it to the source, which fails for one that calls Python.
    return rows.map_batches(
        lambda batch: batch, predicate_pushdown=False, projection_pushdown=True, slice_pushdown=True, streamable=True
    )


def _gathered(pieces: Iterable[Piece], enough: int) -> Iterator[list[Piece]]:
    """Small files are converted together, since each call of Polars costs more than their rows do."""
    group, rows = list[Piece](), 0
    for piece in pieces:
        if group and [array.type for array in piece[2]] != [array.type for array in group[0][2]]:
            yield group
            group, rows = [], 0
        group.append(piece)
        if (rows := rows + piece[1]) >= enough // 4:
            yield group
            group, rows = [], 0
    if group:
        yield group


def in_slices(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Rows that are in memory come as one batch, and a writer would wait for a copy of all of it."""
    return (rows for batch in batches for rows in batch.iter_slices(BATCH_ROWS))


@contextmanager
def spooled(path: Path) -> Iterator[tuple[io.BytesIO, Callable[[], None]]]:
    """A buffer, and a function that empties it into the file. ORC's writer would abort the process on a full disk."""
    spool = io.BytesIO()
    with path.open("wb") as file:

        def drain() -> None:
            file.write(spool.getvalue())
            spool.seek(0)
            spool.truncate()

        yield spool, drain
        drain()


def block_starts(blocks: Sequence[tuple[int, int]]) -> pl.Series:
    """From each block's first byte and count of rows, the first byte for each row."""
    return pl.Series(np.repeat(*np.array(blocks, np.int64).reshape(-1, 2).T))


def option(layout: Layout, settings: Settings, default: str, *names: str) -> str:
    """A table's property goes before a setting, and an earlier name before a later one."""
    values = (source.get(name) for source in (layout.properties, settings.configuration) for name in names)
    return next(filter(None, values), default)


def size_option(layout: Layout, settings: Settings, default: int, *names: str) -> int:
    value = option(layout, settings, str(default), *names)
    if not (value.isdecimal() and 0 < int(value) < 2**63):
        raise execution_error(f"{names[0]} takes a number of bytes, not '{value}'.")
    return int(value)


def codec_option(layout: Layout, settings: Settings, codecs: Mapping[str, str | None], *names: str) -> str:
    """pyarrow's name for the codec. The first of `codecs` is the default, and those without a name are refused."""
    value = option(layout, settings, next(iter(codecs)), *names)
    if value.upper() not in codecs:
        raise execution_error(f"{names[0]} takes {', '.join(filter(codecs.get, codecs))}, not '{value}'.")
    if (codec := codecs[value.upper()]) is None:
        raise unsupported(f"Writing with {names[0]}={value}")
    return codec
