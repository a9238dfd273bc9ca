"""PARTITION (key = value, …)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import polars as pl

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.scope import Scope
from hive_kernel.catalog.model import Column, Partition, Stored, Table
from hive_kernel.catalog.partitions import partition_name, typed_value, value_text
from hive_kernel.errors import HiveError, Span, did_you_mean
from hive_kernel.operators.expressions import Expression
from hive_kernel.syntax.definition_nodes import PartitionItem, PartitionSpec
from hive_kernel.types.casts import can_cast, cast
from hive_kernel.types.model import BOOLEAN, STRING, HiveType
from hive_kernel.types.staging import project

NOT_FOUND = 10006


def key_of(table: Table, item: PartitionItem) -> Column:
    keys = {key.name: key for key in table.partition_keys}
    if not keys:
        raise HiveError(f"{table.name} is not a partitioned table.", item.span)
    if item.key not in keys:
        hint = did_you_mean(item.key, keys) or f" It is partitioned by {', '.join(keys)}."
        raise HiveError(f"{table.name} has no partition column {item.key}.{hint}", item.span)
    return keys[item.key]


def check_key_type(hive_type: HiveType, span: Span) -> None:
    if not hive_type.is_primitive:
        raise HiveError(f"A partition column needs a primitive type, not {hive_type}.", span, 10126)


def constant_of(context: Context, item: PartitionItem) -> Expression:
    assert item.value
    return Binder(context, Scope([])).bind(item.value)


def given_values(context: Context, table: Table, spec: PartitionSpec | None) -> dict[str, str | None]:
    """As the catalog spells them. A dynamic key has None."""
    values: dict[str, str | None] = {}
    for item in spec.items if spec else ():
        key = key_of(table, item)
        if key.name in values:
            raise HiveError(f"The partition column {key.name} is named twice.", item.span)
        values[key.name] = _spelling(context, key, item) if item.value else None
    return values


def all_values(context: Context, table: Table, spec: PartitionSpec) -> tuple[str, ...]:
    """Of exactly one partition, in the order of the keys."""
    values = given_values(context, table, spec)
    require_keys(table, {key: value for key, value in values.items() if value}, spec.span)
    return tuple(str(values[key.name]) for key in table.partition_keys)


def require_keys(table: Table, values: Mapping[str, str | None], span: Span) -> None:
    if missing := [key.name for key in table.partition_keys if key.name not in values]:
        raise HiveError(f"A partition of {table.name} also needs {', '.join(missing)}.", span, NOT_FOUND)


def one_partition(context: Context, table: Table, spec: PartitionSpec) -> Partition:
    name = partition_name(table, all_values(context, table, spec))
    if partition := context.namespace.catalog.partition(table, name):
        return partition
    raise HiveError(f"{table.name} has no partition {name}. SHOW PARTITIONS lists them.", spec.span, NOT_FOUND)


def matching_partitions(context: Context, table: Table, spec: PartitionSpec | None) -> list[Partition]:
    """A key that is left out, or has no value, matches any."""
    values = given_values(context, table, spec)
    wanted = [values.get(key.name) for key in table.partition_keys]
    return [
        partition
        for partition in context.namespace.catalog.partitions(table)
        if all(want in (None, have) for want, have in zip(wanted, partition.values, strict=True))
    ]


def matching_parts(context: Context, table: Table, spec: PartitionSpec | None) -> Sequence[Stored]:
    """Without a spec, whatever has files of the table's."""
    return matching_partitions(context, table, spec) if spec else context.namespace.catalog.parts(table)


def _spelling(context: Context, key: Column, item: PartitionItem) -> str:
    """So '02' and 2 name the same partition of an int key."""
    given = constant_of(context, item)
    if given.value == "":
        raise HiveError(f"The value of the partition column {key.name} cannot be empty.", item.span, NOT_FOUND)
    if given.type == STRING and (
        key.type == STRING or given.value == context.settings["hive.exec.default.partition.name"]
    ):
        return str(given.value)
    if item.value and not context.settings.enabled("hive.typecheck.on.insert"):
        return str(given.value) if given.type == STRING else item.value.span.text

    def spelt() -> dict[str, pl.Expr]:
        value = given.to_polars()
        is_text = given.type == STRING or (given.type == BOOLEAN and key.type.is_text)  # true, where a cast gives TRUE
        typed = typed_value(value.cast(pl.String), key.type) if is_text else cast(value, given.type, key.type)
        return {"text": value_text(typed, key.type)}

    text = project(pl.LazyFrame(height=1), spelt).collect().item() if can_cast(given.type, key.type) else None
    if not text:
        raise HiveError(f"This is no value for the partition column {key.name}, which is {key.type}.", item.span, 10248)
    return str(text)
