"""Running a cell's script."""

from __future__ import annotations

from collections.abc import Iterator

from hive_kernel.results import Result


def watched(results: Iterator[Result]) -> Iterator[Result]:
    """Each `next` of `results` runs one statement."""
    yield from results
