"""Leave out the partitions no row of which could pass the filters on their scan, and then those conditions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import polars as pl

from hive_kernel.catalog.model import Partition, Table
from hive_kernel.catalog.partitions import typed_values
from hive_kernel.functions.comparisons import ORDERINGS
from hive_kernel.operators.calls import FALSE, TRUE, call, conjunction, conjuncts
from hive_kernel.operators.expressions import (
    Call,
    ColumnRef,
    Expression,
    column_names,
    frame_name,
    is_call,
    with_arguments,
)
from hive_kernel.operators.nodes import Filter, Operator, TableScan
from hive_kernel.operators.walking import Sinks, consumers, rebuild
from hive_kernel.optimizer.simplification import simplify, simplify_outermost
from hive_kernel.settings import Settings
from hive_kernel.types.model import DATE
from hive_kernel.types.staging import project


def prune_partitions(sinks: Sinks, settings: Settings) -> Sinks:
    readers = consumers(sinks)

    def prune(node: Operator, _: Operator) -> Operator:
        if isinstance(node, TableScan) and node.table.partition_keys and node.folders:
            demand = simplify(_on_keys(_demand(node, readers), _keys(node)), {})
            if demand == TRUE:
                return node
            null_name = None if _suits_the_metastore(demand) else settings["hive.exec.default.partition.name"]
            [verdicts] = _verdicts(node.table, [folder.partition for folder in node.folders], [demand], null_name)
            folders = tuple(compress(node.folders, verdicts.may_meet))
            return replace(node, folders=folders, pruned_by=demand, pruned=len(node.folders) - len(folders))
        return _without_settled(node) if isinstance(node, Filter) else node

    return rebuild(sinks, prune)


def passing(table: Table, partitions: Sequence[Partition], conditions: Iterable[Expression]) -> list[pl.Series]:
    """For each condition on the keys, whether each partition's values meet it."""
    return [each.meets for each in _verdicts(table, partitions, conditions)]


class _Verdicts(NamedTuple):
    meets: pl.Series
    may_meet: pl.Series  # also where the condition is NULL, unless a key is


def _verdicts(
    table: Table, partitions: Sequence[Partition], conditions: Iterable[Expression], null_name: str | None = None
) -> list[_Verdicts]:
    names = [frame_name(key.name) for key in table.partition_keys]
    values = pl.LazyFrame(dict(zip(names, typed_values(table, partitions, null_name), strict=True)))
    has_keys = pl.all_horizontal(pl.col(name).is_not_null() for name in names)

    def tests() -> dict[str, pl.Expr]:
        return {"keyed": has_keys} | {str(at): each.to_polars() for at, each in enumerate(conditions)}

    keyed, *answers = project(values, tests).collect(engine="in-memory")
    return [_Verdicts(met.fill_null(False), met.zip_with(met.is_not_null(), keyed)) for met in answers]


def _suits_the_metastore(condition: Expression) -> bool:
    """It compares the default partition's name as text. Any other condition is computed with NULL in its place."""
    operands = condition.arguments
    if is_call(condition, "and", "or"):
        return all(map(_suits_the_metastore, operands))
    variables = [
        each
        for each in operands
        if not (each.is_constant and (each.type.is_text or each.type.is_integer or each.type == DATE))
    ]
    is_comparison = is_call(condition, "=", "<>", "<=>", "in", "between", *ORDERINGS)
    if not (is_comparison and len(variables) == 1 and isinstance(key := variables[0], ColumnRef)):
        return False
    return not (key.type.is_text and any(each.type.is_integer for each in operands))


def _keys(scan: TableScan) -> set[str]:
    return {key.name for key in scan.table.partition_keys}


def _demand(node: Operator, readers: Mapping[Operator, list[Operator]]) -> Expression:
    """What a row must meet to get past the filters that read the node."""
    demands = [
        conjunction([reader.predicate, _demand(reader, readers)]) if isinstance(reader, Filter) else TRUE
        for reader in readers[node]
    ]
    return call("or", *demands) if demands[1:] else demands[0]


def _on_keys(condition: Expression, keys: Set[str]) -> Expression:
    """A condition on the keys alone that holds wherever this one does."""
    if isinstance(condition, Call) and is_call(condition, "and", "or"):
        return call(condition.name, *(_on_keys(part, keys) for part in condition.arguments))
    return condition if _reads_only(condition, keys) else TRUE


def _reads_only(condition: Expression, keys: Set[str]) -> bool:
    return condition.is_deterministic and keys >= set(column_names(condition))


def _without_settled(node: Filter) -> Operator:
    """Without the conditions that the remaining partitions all meet, or all fail."""
    scan = node.input
    while isinstance(scan, Filter):
        scan = scan.input
    if not (isinstance(scan, TableScan) and scan.table.partition_keys and scan.folders):
        return node
    table, keys, partitions = scan.table, _keys(scan), [folder.partition for folder in scan.folders]

    def on_keys(condition: Expression) -> list[Expression]:
        if _reads_only(condition, keys):
            return [condition]
        operands = condition.arguments if is_call(condition, "and", "or") else ()
        return [part for each in operands for part in on_keys(each)]

    def settled(condition: Expression) -> Expression:
        if found := verdicts.get(condition):
            return TRUE if found.meets.all() else condition if found.may_meet.any() else FALSE
        if is_call(condition, "and", "or"):
            return simplify_outermost(with_arguments(condition, [settled(each) for each in condition.arguments]))
        return condition

    tested = {part for each in conjuncts(node.predicate) for part in on_keys(each)}
    verdicts = dict(zip(tested, _verdicts(table, partitions, tested), strict=True)) if tested else {}
    left = conjunction(each for each in map(settled, conjuncts(node.predicate)) if each != TRUE)
    return node.input if left == TRUE else replace(node, predicate=left)
