"""Hive filters NULL keys out before a join. Polars skips them anyway, and is a fifth quicker without the filter."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import replace

from hive_kernel.execution.replanning.join_graphs import Keys, Member
from hive_kernel.operators.calls import conjunction, conjuncts
from hive_kernel.operators.expressions import Expression, column_names, is_call, substitute
from hive_kernel.operators.nodes import Filter, GroupBy, Operator, Select, numbered
from hive_kernel.operators.walking import is_deterministic, with_inputs


def without_null_checks(member: Member, required: Sequence[Keys], shared: Container[Operator]) -> Operator:
    if member.step.is_not_in or member.step.warning:
        return member.rows
    pairs = required if member.is_inner else member.keys
    keys = {key for pair in pairs if not pair.null_safe for key in (pair.left, pair.right)}
    return _unchecked(member.rows, {key for key in keys if member.has(key)}, shared)


def _unchecked(node: Operator, keys: set[Expression], shared: Container[Operator]) -> Operator:
    if not keys or node in shared or not isinstance(node, Select | Filter | GroupBy):
        return node
    if not is_deterministic(node):  # more rows would draw other random numbers, or fail an assertion
        return node
    if isinstance(node, Filter):
        tests = conjuncts(node.predicate)
        kept = [test for test in tests if not (is_call(test, "isnotnull") and test.arguments[0] in keys)]
        source = _unchecked(node.input, keys, shared)
        return replace(node, inputs=(source,), predicate=conjunction(kept)) if kept else source
    values = node.values if isinstance(node, Select) else {} if node.sets else numbered(node.keys)
    below = {substitute(key, values) for key in keys if values.keys() >= set(column_names(key))}
    return with_inputs(node, [_unchecked(node.input, below, shared)])
