"""Whether two statements give the same rows on today's data. Of an INSERT, those that it would write."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import polars as pl

from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.execution import differences, nondeterminism
from hive_kernel.execution.differences import Typed
from hive_kernel.explain.comparison.differences import SIDES
from hive_kernel.explain.meaning.wording import counted, listed
from hive_kernel.explain.measures import RowFindings, Unmatched
from hive_kernel.operators.expressions import frame_name
from hive_kernel.operators.nodes import FileSink
from hive_kernel.syntax.nodes import Query
from hive_kernel.types.model import HiveType

_MOST_EXAMPLES = 5


def compare_rows(first: Subject, second: Subject) -> RowFindings:
    subjects = first, second
    if len(first.sinks) != len(second.sinks):
        return RowFindings(
            False, f"The first has {counted(len(first.sinks), 'output')}, the second {len(second.sinks)}."
        )
    by_target = [
        sorted(subject.sinks, key=lambda s: s.target.table.full_name if s.target else "") for subject in subjects
    ]
    outputs = [_of_outputs(subjects, sinks) for sinks in zip(*by_target, strict=True)]
    found = next((each for each in outputs if not each.are_same), outputs[0])
    if len(outputs) > 1 and not found.are_same and (target := by_target[0][outputs.index(found)].target):
        found = found._replace(notes=(f"These are the rows for {target.table.name}.", *found.notes))
    if reasons := tuple(_chances(subjects)):
        verdict = f"{found.verdict[:-1]} in this run, but that may be chance."
        return found._replace(are_same=None, verdict=verdict, notes=reasons + found.notes)
    followers = [f"{name}()" for subject in subjects for name in nondeterminism.order_followers(subject.counts.flows)]
    if followers and any(side.total for side in found.unmatched):
        note = f"The values of {listed(followers)} can depend on the order in which rows arrive."
        return found._replace(notes=(*found.notes, note))
    return found


def _chances(subjects: Sequence[Subject]) -> Iterator[str]:
    first, second = (dict.fromkeys(nondeterminism.chances(subject.counts.flows)) for subject in subjects)
    for reason in first | second:
        who = "The second" if reason not in first else "Each" if reason in second else "The first"
        yield f"{who} {reason}."


def compare_tables(names: Sequence[Sequence[str]], sides: Sequence[Typed]) -> tuple[RowFindings, list[pl.DataFrame]]:
    """Whatever their order. If there are rows, and the same, it also gives them as they were compared."""
    one, other = sides
    if len(one.types) != len(other.types):
        note = f"The first has {counted(len(one.types), 'column')}, and the second {len(other.types)}."
        return RowFindings(False, "The rows differ.", (note,)), []
    types = [*map(differences.meeting_type, one.types, other.types)]
    notes = tuple(_type_notes(names[0], one.types, other.types, types))
    first, second = (differences.as_compared(side, types) for side in sides)
    if not differences.are_equal(first, second):
        are_close = differences.are_close(first, second)
        first, second = differences.rounded(first), differences.rounded(second)
        if not are_close:
            ours, theirs = map(_unmatched, names, sides, differences.unmatched(first, second))
            return RowFindings(False, "The rows differ.", notes, (ours, theirs)), []
        notes += ("Some doubles differ in their last digits, as sums do when their terms come in another order.",)
    if first.is_empty():
        return RowFindings(True, "Neither gives any rows.", ("On other data they may still differ.", *notes)), []
    return RowFindings(True, "The rows are the same.", notes), [first, second]


def _of_outputs(subjects: Sequence[Subject], sinks: Sequence[FileSink]) -> RowFindings:
    found, frames = compare_tables([sink.names for sink in sinks], [*map(_typed, subjects, sinks)])
    if not frames:
        return found
    (first, second), notes = frames, found.notes
    ordered = [isinstance(each.statement, Query) and bool(each.statement.order_by) for each in subjects]
    if not all(ordered):
        lone = [f"Only the {side} has an ORDER BY." for side, is_so in zip(SIDES, ordered, strict=True) if is_so]
        return found._replace(notes=(*notes, *lone))
    ties = [
        nondeterminism.ties(subject.counts.flows, sink.input) for subject, sink in zip(subjects, sinks, strict=True)
    ]
    if all(_keeps_places(first, second, tie) for tie in ties):
        return RowFindings(True, "The rows are the same, and in the same order.", notes)
    return RowFindings(False, "The rows are the same, but in another order.", notes)


def _unmatched(names: Sequence[str], side: Typed, found: pl.DataFrame) -> Unmatched:
    return Unmatched(int(found["more"].sum()), names, side.lines(found["place"][:_MOST_EXAMPLES]))


def _keeps_places(first: pl.DataFrame, second: pl.DataFrame, ties: pl.Series) -> bool:
    """Rows that tie may come in any order."""
    first, second = first.with_columns(tie=ties), second.with_columns(tie=ties)
    return differences.are_equal(first, second) or differences.are_close(first, second)


def _typed(subject: Subject, sink: FileSink) -> Typed:
    rows = subject.counts.flows[sink.input].rows
    return Typed(rows.select(frame_name(each.name) for each in sink.columns), [each.type for each in sink.columns])


def _type_notes(names: Sequence[str], *types: Sequence[HiveType]) -> Iterator[str]:
    for at, (one, other, common) in enumerate(zip(*types, strict=True)):
        if one != other:
            column = f"The column {names[at]}" if at < len(names) else f"Column {at + 1}"
            how = "by value" if one.is_numeric and other.is_numeric and not common.is_numeric else f"as {common}"
            yield f"{column} is {one} in the first and {other} in the second, and is compared {how}."
