"""The stripes of an ORC file in which, by their statistics, no row can pass a filter."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hive_kernel.storage.formats import orc_footers
from hive_kernel.storage.formats.interface import Range
from hive_kernel.storage.formats.remembering import while_unchanged


def stripes_outside(path: Path, ranges: Sequence[Range]) -> set[int]:
    """The ranges' columns are positions in the file."""
    return {
        number
        for number, extremes in enumerate(_extremes(path) if ranges else ())
        if any(each.excludes(*extremes[each.column]) for each in ranges if each.column in extremes)
    }


@while_unchanged(most=256)
def _extremes(path: Path) -> list[dict[int, tuple[Any, Any]]]:
    with orc_footers.opened(path) as reader:
        return orc_footers.extremes(reader, path)
