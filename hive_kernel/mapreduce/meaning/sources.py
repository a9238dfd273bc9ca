"""The SQL that an operator came from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from hive_kernel.errors import Span
from hive_kernel.explain.meaning.typed import real
from hive_kernel.mapreduce.meaning.lineage import Lineage
from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import Expression, is_call
from hive_kernel.operators.nodes import (
    Filter,
    Join,
    Operator,
    Select,
    TableScan,
)
from hive_kernel.syntax.nodes import BucketSample


def spans_of(node: Operator, lineage: Lineage) -> tuple[Span, ...]:
    """In the order of the text, without those that lie within another."""
    found = [*node.spans]
    if isinstance(node, Filter) and not found:
        for condition in conjuncts(node.predicate):
            if join := join_behind(condition, node, lineage):
                found += join.spans
            else:
                found += (
                    [sample.span] if (sample := bucket_sample(node)) and not condition.span else _written(condition)
                )
    if isinstance(node, Select) and not found:  # Hive adds it for its reader, or to finish its input
        found += lineage.readers[node][0].spans or node.input.spans
    kept: list[Span] = []
    for span in sorted(found, key=lambda each: (each.source.text, each.start, -each.end)):
        if not (kept and kept[-1].source == span.source and span.end <= kept[-1].end):
            kept.append(span)
    return tuple(kept)


def join_behind(condition: Expression, node: Filter, lineage: Lineage) -> Join | None:
    """The join for whose key Hive has added this test."""
    if condition.span or not is_call(condition, "isnotnull"):
        return None
    tested, later = real(condition.arguments[0], lineage.given(node)), cast(Operator, node)
    while lineage.readers[later]:
        later = lineage.readers[later][0]
        sides = zip(later.inputs, later.written_keys or later.keys, strict=True) if isinstance(later, Join) else ()
        if any(real(key, lineage.given(sink)) == tested for sink, keys in sides for key in keys):
            return cast(Join, later)
    return None


def bucket_sample(node: Filter) -> BucketSample | None:
    scan = node.input
    return scan.sample if isinstance(scan, TableScan) and isinstance(scan.sample, BucketSample) else None


def _written(value: Expression) -> Iterator[Span]:
    if value.span:
        yield value.span
    else:
        for argument in value.arguments:
            yield from _written(argument)
