"""Rows that a statement reads several times: a query of WITH, a view, or the subquery of a NOT IN.

Hive plans them afresh for each use, so its plan doubles with each level at which they are stacked. So do we, while they
are small. Large ones are computed once, unless the plan is wanted or their rows could differ from use to use.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, wraps
from typing import Concatenate, ParamSpec

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.scope import Relation
from hive_kernel.errors import HiveError
from hive_kernel.operators.nodes import Operator, Reuse
from hive_kernel.operators.walking import Sinks, copied, inputs_first, is_deterministic, reuses_in

_MOST_COPIED, _MOST_IN_FULL = 500, 100_000  # operators
_MOST_SCANS = 8_000  # more would fill a plan's listing, which takes long to find out
_Rest = ParamSpec("_Rest")


def use_of_name(context: Context, name: Hashable, analyze: Callable[[], Relation]) -> Relation:
    first = context.first_uses.get(name)
    if first and _is_reused(context, first.operator):
        return first._replace(operator=Reuse((first.operator,)))
    context.first_uses.setdefault(name, rows := analyze())
    return rows


def use_of_rows(context: Context, rows: Operator, rank: tuple[int, ...] = ()) -> Operator:
    """`rank` goes before that of each scan in a copy."""
    if context.count(rows) == 1:
        return rows
    return Reuse((rows,)) if _is_reused(context, rows) else copied(rows, rank)


def _is_reused(context: Context, rows: Operator) -> bool:
    return context.may_reuse and rows.size_as_tree > _MOST_COPIED


def _is_too_large_in_full(sinks: Sinks) -> bool:
    @cache
    def scans(node: Operator) -> int:
        return sum(scans(each) for each in node.inputs) or 1

    return any(sink.size_as_tree > _MOST_IN_FULL or scans(sink) > _MOST_SCANS for sink in sinks)


def in_full_if_needed(
    analyze: Callable[Concatenate[Context, _Rest], Sinks],
) -> Callable[Concatenate[Context, _Rest], Sinks]:
    """The first, quick analysis tells how large the full one would be."""

    @wraps(analyze)
    def analyzed(context: Context, /, *rest: _Rest.args, **named: _Rest.kwargs) -> Sinks:
        sinks = analyze(context, *rest, **named)
        reused = inputs_first(reuses_in(sinks))
        is_random = not all(map(is_deterministic, reused))
        if not (reused and (context.is_explained or is_random)):
            return sinks
        if _is_too_large_in_full(sinks):
            outcome = "each use must draw its own random values" if is_random else "it can be run, but not explained"
            raise HiveError(
                "Hive plans a query of WITH, a view or the subquery of a NOT IN afresh for each use. That gives this"
                f" statement over {_MOST_SCANS:,} scans or {_MOST_IN_FULL:,} operators, and {outcome}."
                " Put a part in a temporary table."
            )
        context.forget_analysis()
        return analyze(replace(context, may_reuse=False), *rest, **named)

    return analyzed
