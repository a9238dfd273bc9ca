"""What may give other rows in another run on the same data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import polars as pl

from hive_kernel.execution.tracing import Flow
from hive_kernel.operators.expressions import Aggregate, Call, Expression, Window, frame_name, walk
from hive_kernel.operators.nodes import Limit, Operator, ReduceSink, Select
from hive_kernel.operators.spelling import spell
from hive_kernel.operators.walking import expressions_of

_BY_POSITION = ("row_number", "ntile", "lag", "lead", "first_value", "last_value")


def chances(flows: Mapping[Operator, Flow]) -> Iterator[str]:
    """Each is the rest of a sentence that begins with the statement."""
    for node in flows:
        for call in _parts(node):
            if isinstance(call, Call) and not call.function.deterministic and _is_random(call):
                yield f"calls {call.function.name}(), which gives other values in another run"
        if isinstance(node, Limit) and _cuts_among_ties(flows, node):
            if ties(flows, node.input).max():
                yield "has a LIMIT that cuts among rows that tie in its ORDER BY, and Hive may keep any of them"
            else:
                yield "has a LIMIT with no ORDER BY to decide its rows, and Hive may keep any"


def order_followers(flows: Mapping[Operator, Flow]) -> list[str]:
    """The functions whose values can depend on the order in which rows arrive."""
    calls = [part for node in flows for part in _parts(node) if isinstance(part, Aggregate | Window)]
    names = (call.function.name for call in calls)
    return [name for name in dict.fromkeys(names) if name in _BY_POSITION or name.startswith("collect_")]


def ties(flows: Mapping[Operator, Flow], node: Operator) -> pl.Series:
    """A number for each row, the same for those whose order no ORDER BY decides."""
    rows = flows[node].rows
    match node:
        case Select():
            return ties(flows, node.input)
        case Limit(is_final=True):
            return ties(flows, node.input).slice(node.offset, node.count)
        case ReduceSink(keys=[_, *_], partition_by=[]):
            keys = [frame_name(column.name) for column in node.columns[: len(node.keys)]]
            return rows.select(pl.struct(keys).rle_id()).to_series()
    return pl.zeros(rows.height, pl.UInt32, eager=True)


def _cuts_among_ties(flows: Mapping[Operator, Flow], limit: Limit) -> bool:
    """Among rows that are not all alike."""
    tie = ties(flows, limit.input)
    rows = flows[limit.input].rows.select(frame_name(column.name) for column in limit.columns)
    cuts = [cut for cut in (limit.offset, limit.offset + limit.count) if limit.count and 0 < cut < rows.height]
    return any(tie[cut - 1] == tie[cut] and rows.filter(tie == tie[cut]).n_unique() > 1 for cut in cuts)


def _is_random(call: Call) -> bool:
    """Hive takes assert_true and all of reflect for unpredictable too, only so that it never folds them."""
    return call.function.name != "assert_true" and (call.function.name != "reflect" or "'random" in spell(call))


def _parts(node: Operator) -> Iterator[Expression]:
    return (part for each in expressions_of(node) for part in walk(each))
