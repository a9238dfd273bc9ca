"""WHAT IF: settings and sizes that hold for one EXPLAIN."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.commands.explaining.sizes import SupposedTable, supposed_table
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.explain.labels import size
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.operators.walking import scans_of
from hive_kernel.settings.defaults import DEFAULTS, FOLLOWED, OLD_NAMES, fault_in
from hive_kernel.syntax.statement_nodes import Explain, Set, SupposedSize
from hive_kernel.types.times import clock, clock_started

Suppositions = Sequence[SupposedSize | Set]


@contextmanager
def supposing(context: Context, explain: Explain) -> Iterator[Subject]:
    """Of two suppositions about the same thing, the later holds."""
    context = replace(context, settings=(settings := context.settings.snapshot()))
    for setting in explain.suppositions:
        if isinstance(setting, Set):
            _apply(context, setting)
    with clock_started(settings, clock().now):
        sizes: dict[str, SupposedTable] = {
            _table_name(context, each): supposed_table(context, each)
            for each in explain.suppositions
            if isinstance(each, SupposedSize)
        }
        yield Subject(context, explain.statement, explain.forms, sizes)


def require_read(suppositions: Suppositions, *subjects: Subject) -> None:
    for each in suppositions:
        if isinstance(each, SupposedSize):
            read = sorted({scan.table.full_name for subject in subjects for scan in scans_of(subject.sinks)})
            if (name := _table_name(subjects[0].context, each)) not in read:
                others = f" It reads {', '.join(read)}." if read else ""
                raise HiveError(f"The statement does not read {name}, so its size changes nothing.{others}", each.span)


def supposed(suppositions: Suppositions, subject: Subject) -> str:
    """In words, with the rows that follow from a size, and the size that follows from rows."""

    def in_words(each: SupposedSize | Set) -> str:
        if isinstance(each, Set):
            return f"{each.name}={each.value}"
        rows, _, file_bytes = subject.sizes[_table_name(subject.context, each)].whole
        return f"{each.table.span.text} has {counted(rows, 'row')} in {size(file_bytes)}"

    return ", ".join(dict.fromkeys(map(in_words, suppositions)))


def _table_name(context: Context, supposed: SupposedSize) -> str:
    return f"{supposed.table.database or context.namespace.current}.{supposed.table.name}"


def _apply(context: Context, setting: Set) -> None:
    if fault := fault_in(OLD_NAMES.get(setting.name, setting.name), setting.value or ""):
        raise HiveError(fault, setting.span)
    context.settings.set(setting.name, setting.value or "")
    if setting.name not in FOLLOWED:
        suggestion = did_you_mean(setting.name, DEFAULTS, cutoff=0.9)
        context.warn(f"The setting {setting.name} has no effect here, whatever it does on a cluster.{suggestion}")
