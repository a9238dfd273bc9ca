"""The strict check that a partitioned table is read with a condition on its keys. It changes no operator."""

from __future__ import annotations

from collections.abc import Mapping, Set

from hive_kernel.errors import HiveError
from hive_kernel.operators.expressions import ColumnRef, Expression, column_names, is_call
from hive_kernel.operators.nodes import Filter, Join, Operator
from hive_kernel.operators.walking import Sinks, consumers, scans_of
from hive_kernel.settings import Settings


def require_partition_filters(sinks: Sinks, settings: Settings) -> Sinks:
    if not (why := settings.is_strict_about("no.partition.filter", "large.query")):
        return sinks
    readers, pushes = consumers(sinks), settings.enabled("hive.optimize.ppd")
    for scan in scans_of(sinks):
        keys = [key.name for key in scan.table.partition_keys]
        if keys and not (pushes and _is_filtered(scan, set(keys), readers)):
            needed = f"a condition on {' or '.join(keys)} that reaches its scan" if pushes else "hive.optimize.ppd=true"
            message = f"{scan.table.full_name} is partitioned, so it needs {needed} while {why}."
            raise HiveError(message, scan.spans[0] if scan.spans else None)
    return sinks


def _is_filtered(node: Operator, keys: Set[str], readers: Mapping[Operator, list[Operator]]) -> bool:
    return any(
        _tests_a_key(reader.predicate, keys) or _is_filtered(reader, keys, readers)
        if isinstance(reader, Filter)
        else isinstance(reader, Join) and _drops_null_keys(reader, node, keys)
        for reader in readers[node]
    )


def _tests_a_key(condition: Expression, keys: Set[str]) -> bool:
    """Hive is content with one such test anywhere among AND, OR and NOT, even if it prunes nothing."""
    if is_call(condition, "and", "or", "not"):
        return any(_tests_a_key(part, keys) for part in condition.arguments)
    return condition.is_deterministic and set() < set(column_names(condition)) <= keys


def _drops_null_keys(join: Join, source: Operator, keys: Set[str]) -> bool:
    """Hive counts the IS NOT NULL that an inner join adds, although no plan shows it."""
    matched = zip(join.keys[join.inputs.index(source)], join.null_safe, strict=True)
    is_keyed = any(isinstance(key, ColumnRef) and key.name in keys and not is_safe for key, is_safe in matched)
    return is_keyed and not any(step.kind.is_outer for step in join.steps)
