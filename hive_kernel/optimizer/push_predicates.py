"""Move each condition as near to the scan as it can go."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import cast

from hive_kernel.errors import HiveError
from hive_kernel.operators.calls import FALSE, conjunction, conjuncts
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, column_names, substitute
from hive_kernel.operators.nodes import (
    FileSink,
    Filter,
    GroupBy,
    Join,
    LateralView,
    Operator,
    ReduceSink,
    Reuse,
    Select,
    TableScan,
    Union,
    numbered,
)
from hive_kernel.operators.walking import Sinks, consumers, with_inputs
from hive_kernel.optimizer.condition_order import in_hives_order, tables_read
from hive_kernel.optimizer.copy_join_filters import on_other_keys
from hive_kernel.settings import Settings

_FEW_COPIES, _MOST_COPIES = 4, 200  # of one reused part


def push_predicates(sinks: Sinks, settings: Settings) -> Sinks:
    readers = consumers(sinks)
    shared: dict[Operator, Operator] = {}
    copies: dict[Operator, dict[frozenset[Expression], Operator]] = defaultdict(dict)
    prunes = _pruning_test()

    def push(node: Operator, conditions: list[Expression]) -> Operator:
        reuses = sum(isinstance(reader, Reuse) for reader in readers[node])
        if len(readers[node]) - reuses < 2:
            return into_copy(node, conditions) if reuses else through(node, conditions)
        if node not in shared:  # one reader's conditions must not reach the others
            shared[node] = through(node, [])
        return _filtered(shared[node], conditions)

    def into_copy(node: Operator, conditions: list[Expression]) -> Operator:
        """Uses with equal conditions share a copy. Once there are a few, only pruning partitions is worth another."""
        made, stuck = copies[node], []
        if frozenset(conditions) not in made and len(made) >= _FEW_COPIES:
            stuck = [each for each in conditions if each != FALSE and not prunes(node, each)]
        passed = [each for each in conditions if each not in stuck]
        if (key := frozenset(passed)) not in made:
            if len(made) == _MOST_COPIES:
                raise HiveError(
                    f"A large part of this statement is used with over {_MOST_COPIES} different conditions on its"
                    " partitions. Put it in a temporary table."
                )
            made[key] = through(node, passed)
        return _filtered(made[key], stuck)

    def through(node: Operator, conditions: list[Expression]) -> Operator:
        if isinstance(node, Reuse):
            return replace(node, inputs=(into_copy(node.input, conditions),))
        if isinstance(node, TableScan):
            node = replace(node)  # each copy prunes its own
        if isinstance(node, Filter) and node.predicate.is_deterministic:
            return push(node.input, conjuncts(node.predicate) + conditions)
        passed: list[list[Expression]] = [[] for _ in node.inputs]
        stuck = []
        open_columns = _open_columns(node)
        for condition in conditions:
            names = set(column_names(condition))
            takers = [at for at, columns in open_columns.items() if names <= columns.keys()]
            if isinstance(node, Join) and len(tables_read(condition, node)) > 1:
                takers = []  # Hive moves only what reads one table
            for at in takers:
                passed[at].append(substitute(condition, open_columns[at]))
            stuck += [condition] * (not takers)
        if isinstance(node, Join):
            passed = [own + _copied_to(node, at, passed) for at, own in enumerate(passed)]
        if isinstance(node, GroupBy) and open_columns and not node.is_reduce_only and settings.enabled("hive.map.aggr"):
            keys = numbered(node.keys).keys()
            if on_keys := [each for each in stuck if keys >= set(column_names(each)) and not node.is_map_only]:
                node = replace(node, key_filter=conjunction(dict.fromkeys(on_keys)))
                stuck = [each for each in stuck if each not in on_keys]
        return _filtered(with_inputs(node, list(map(push, node.inputs, passed))), in_hives_order(stuck, node))

    return tuple(cast(FileSink, push(sink, [])) for sink in sinks)


def _pruning_test() -> Callable[[Operator, Expression], bool]:
    """Whether a condition on an operator's rows could come to test a partition key."""

    def prunes(node: Operator, condition: Expression) -> bool:
        return any(is_key(node, name) for name in column_names(condition))

    @cache
    def is_key(node: Operator, name: str) -> bool:
        if isinstance(node, TableScan):
            return any(key.name == name for key in node.table.partition_keys)
        if isinstance(node, Filter | Reuse):
            return is_key(node.input, name)
        sources = [(at, columns[name]) for at, columns in _open_columns(node).items() if name in columns]
        if isinstance(node, Join) and sources:  # a condition on a key is copied to the other inputs
            at, column = node.outputs[name]
            matched = [keys for keys in zip(*node.keys, strict=True) if column.name in column_names(keys[at])]
            sources += [source for keys in matched for source in enumerate(keys)]
        return any(prunes(node.inputs[at], value) for at, value in sources)

    return prunes


def _copied_to(join: Join, target: int, passed: list[list[Expression]]) -> list[Expression]:
    others = [(at, condition) for at, own in enumerate(passed) if at != target for condition in own]
    return [copy for at, condition in others if (copy := on_other_keys(condition, join, at, target))]


def _filtered(node: Operator, conditions: list[Expression]) -> Operator:
    return Filter((node,), conjunction(dict.fromkeys(conditions))) if conditions else node


def _open_columns(node: Operator) -> dict[int, Mapping[str, Expression]]:
    """For each input that may be filtered early, the node's columns that are simply that input's."""
    match node:
        case Select():
            return {0: _plain(node.values)}
        case ReduceSink():
            return {0: _plain(node.emitted)}
        case GroupBy() if node.keys and not node.sets:  # no rows make one group without keys; a set nulls its keys
            return {0: _plain(numbered(node.keys))}
        case Union():
            return {at: {column.name: column for column in node.columns} for at in range(len(node.inputs))}
        case LateralView() if all(argument.is_deterministic for argument in node.arguments):
            return {0: node.passed}
        case Join():
            return {
                at: {name: source.column for name, source in node.outputs.items() if source.input == at}
                for at in _never_padded(node)
            }
    return {}


def _plain(values: Mapping[str, Expression]) -> dict[str, Expression]:
    return {name: value for name, value in values.items() if isinstance(value, ColumnRef | Constant)}


def _never_padded(join: Join) -> list[int]:
    """The inputs for which the join never makes up a row of NULLs."""
    inputs = [0]
    for step in join.steps:
        inputs = ([] if step.kind.keeps_right else inputs) + ([] if step.kind.keeps_left else [step.right])
    return inputs
