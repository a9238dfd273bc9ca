"""Queries, INSERT, LOAD DATA and ANALYZE TABLE."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import matching_partitions
from hive_kernel.catalog.partitions import partition_name
from hive_kernel.commands import statistics
from hive_kernel.commands.explaining.outlines import model
from hive_kernel.commands.explaining.outlines.model import Entity, Outline
from hive_kernel.commands.explaining.outlines.reading import entities_read
from hive_kernel.commands.writing import loading
from hive_kernel.operators.nodes import Target
from hive_kernel.operators.walking import Sinks
from hive_kernel.storage.locations import SCRATCH, resolve
from hive_kernel.syntax.statement_nodes import AnalyzeTable, LoadData


def query(context: Context, sinks: Sinks) -> Outline:
    outputs = [_written(sink.target) if sink.target else Entity(f"file:{SCRATCH}/-mr-10000") for sink in sinks]
    return Outline("QUERY", entities_read(context, sinks), list({each.name: each for each in outputs}.values()))


def load(context: Context, statement: LoadData) -> Outline:
    target, path = loading.load_target(context, statement), statement.path
    loading.files_for(target.table, resolve(context.warehouse.root, path.value, path.span), path, context.settings)
    output = _written(target)
    if output.partition and not context.namespace.catalog.partition(target.table, output.partition):
        output = model.of_table(target.table, output.access)
    return Outline("LOAD", model.of_paths(context, path), [output])


def analyze(context: Context, statement: AnalyzeTable) -> Outline:
    table, spec = statistics.table_to_analyze(context, statement), statement.partition
    parts = [table, *(matching_partitions(context, table, spec) if spec else ())]
    return Outline("QUERY", model.of_parts(table, parts), model.of_parts(table, parts, "unlocked"))


def _written(target: Target) -> Entity:
    table, values = target.table, target.static_values
    if not table.database:
        return Entity(table.name)
    whole = model.of_table(table, "exclusive" if target.overwrite else "append")
    if not values:
        return whole
    name = partition_name(replace(table, partition_keys=table.partition_keys[: len(values)]), values)
    partition = model.of_partition(table, name, whole.access)
    return partition if len(values) == len(table.partition_keys) else replace(whole, name=partition.name)
