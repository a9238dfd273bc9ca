"""Work that falls to one reducer, however large the cluster."""

from __future__ import annotations

import re

from hive_kernel.explain.advice.survey import Finding, Survey
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.explain.meaning.wording import listed
from hive_kernel.operators.nodes import FileSink, GroupBy, ReduceSink

_PASSING = ("Select Operator", "Extract")


def order_by_one_reducer(step: Step, survey: Survey) -> Finding | None:
    is_unsorted = step.line.find("sort order") and not step.line.get("sort order")  # user-level plans do not say
    if not _funnels(step, survey) or is_unsorted or step.readers[0].name not in _PASSING:
        return None
    if step.line.find("TopN Hash Memory Usage") or any(each.name == "Limit" for each in step.onwards(*_PASSING)):
        return None
    if not isinstance(sink := step.subject, ReduceSink):
        keys = listed(step.real("key expressions"))
        return Finding(
            f"If this sort{f' by {keys}' * bool(keys)} is an ORDER BY, one reducer sorts every row."
            " SORT BY prints the same plan, and has no such limit.",
            "Add a LIMIT. If an order within each reducer's file is enough, write SORT BY.",
        )
    if sink.reducers != 1:
        return None
    keys = re.sub(r"(?i)^order by ", "", sink.spans[-1].on_one_line)
    by_name = "with the same columns, by name" if re.search(r"(^|, ?)\d+\b", keys) else keys  # SORT BY has no positions
    return Finding(
        f"ORDER BY {keys} has no LIMIT, so one reducer sorts all the rows from {survey.tables(step)}.",
        f"Add a LIMIT. If an order within each reducer's file is enough, write SORT BY {by_name}.",
    )


def _funnels(step: Step, survey: Survey) -> bool:
    """Whether it shuffles many rows, and has no column to spread them by."""
    is_shuffle = step.name == "Reduce Output Operator" and step.node.transport == "shuffle"
    return is_shuffle and not step.line.get("Map-reduce partition columns") and survey.has_many_rows(step)


def count_distinct_one_reducer(step: Step, survey: Survey) -> Finding | None:
    if not _funnels(step, survey):
        return None
    grouping = step.readers[0]
    while grouping.name in ("Forward", "Filter Operator") and grouping.readers:  # several targets share the shuffle
        grouping = grouping.readers[0]
    if grouping.line.get("keys") or "(DISTINCT " not in grouping.line.get("aggregations"):
        return None
    values = listed(step.real("key expressions")) or "its argument"
    by_hand = f"Take the distinct values of {values} in a subquery, which many reducers share, and aggregate its rows."
    return Finding(
        f"DISTINCT in an aggregate without GROUP BY sends every value of {values} to one reducer.",
        _in_two_steps(grouping) or by_hand,
    )


def _in_two_steps(grouping: Step) -> str | None:
    """The statement rewritten, if it selects nothing but the one aggregate."""
    origin = grouping.subject and grouping.subject.origin
    is_last = any(isinstance(each.subject, FileSink) for each in grouping.onwards("Select Operator"))
    if not (isinstance(origin, GroupBy) and is_last and len(origin.aggregates) == 1):
        return None
    aggregate = origin.aggregates[0]
    if not (span := aggregate.span) or len(aggregate.arguments) != 1:
        return None
    before, after = span.source.text[: span.start], span.source.text[span.end :]
    rest = re.fullmatch(r"(\s+(?:as\s+)?(?:\w+|`[^`]+`))?\s+(from\s.*)", after, re.I | re.S)
    if not (rest and re.fullmatch(r"\s*(explain\s+(\w+\s+)*?)?select\s+", before, re.I)):
        return None
    distinct, source = span.text.partition("(")[2][:-1], rest[2].rstrip() + "\n" * ("--" in rest[2])
    return f"SELECT {aggregate.function.name}(v){rest[1] or ''} FROM (SELECT {distinct} AS v {source}) t;"
