"""The block that EXPLAIN VECTORIZATION OPERATOR adds to each operator."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.annotating import java, operator_lines, put
from hive_kernel.mapreduce.shuffles import GroupByPhase
from hive_kernel.mapreduce.vectorization import Verdict
from hive_kernel.mapreduce.vectorization.obstacles import emits_rows
from hive_kernel.operators.expressions import ColumnRef, Expression
from hive_kernel.operators.nodes import (
    VIRTUAL_COLUMNS,
    Columns,
    Filter,
    GroupBy,
    Join,
    Limit,
    Operator,
    ReduceSink,
    Select,
    TableScan,
)

ON_TEZ = "hive.execution.engine mr IN [tez, spark]"
# Each operator's name in its block, and the attributes before which the block stands.
_BLOCKS = {
    "TableScan": ("TableScan", ()),
    "Filter Operator": ("Filter", ("predicate",)),
    "Select Operator": ("Select", ("Statistics",)),
    "Group By Operator": ("Group By", ("keys", "mode")),
    "Map Join Operator": ("Map Join", ("nullSafes", "outputColumnNames", "Statistics")),
    "Limit": ("Limit", ("Offset of rows", "Statistics")),
    "Reduce Output Operator": ("Reduce Sink", ("Statistics",)),
    "File Output Operator": ("File Sink", ("Statistics", "table")),
}


def annotate_operators(work: Line, found: Verdict | None, *, with_columns: bool) -> None:
    mappers = work.find("Map Operator Tree")
    vectorized = found.operators if found else []
    for parent, line in list(operator_lines(mappers)) if vectorized else ():
        writes_batches = parent.subject in vectorized and not emits_rows(parent.subject)
        if line.text == "TableScan":
            columns = {"projectedOutputColumns": str([*range(len(_batch(vectorized[0])))]) if with_columns else None}
            _add_block(line, {"native": "true", **columns})
        elif line.text == "File Output Operator" and writes_batches:
            _add_block(line, {"className": "VectorFileSinkOperator", "native": "false"})
        elif isinstance(node := line.subject, Operator) and node in vectorized and line.text in _BLOCKS:
            name = f"Vector{_BLOCKS[line.text][0].replace(' ', '')}Operator"
            _add_block(line, {"className": name, **_attributes(node, vectorized[0], with_columns)})
    # Any Group By Operator that Hive has not examined has a block too.
    for tree in work.children:
        for line in [] if tree is mappers and found and not found.reading.unmet else list(tree.walk()):
            if line.text == "Group By Operator":
                columns = {"projectedOutputColumns": "null" if with_columns else None}
                _add_block(line, {"vectorOutput": "false", "native": "false", **columns})


def conditions(title: str, checks: Mapping[str, bool]) -> text.Attributes:
    def listed(outcome: bool) -> str | None:
        return ", ".join(f"{check} IS {java(holds)}" for check, holds in checks.items() if holds == outcome) or None

    return {f"{title}Met": listed(True), f"{title}NotMet": listed(False)}


def batch_context(first: Operator) -> Line:
    columns = _batch(first)
    data = columns[: len(first.table.columns)] if isinstance(first, TableScan) else columns
    read = [at for at, column in enumerate(data) if not isinstance(first, TableScan) or column.name in first.needed]
    attributes = {
        "dataColumnCount": str(len(data)),
        "includeColumns": str(read),
        "dataColumns": ", ".join(f"{column.name}:{column.type}" for column in data),
        "partitionColumnCount": str(len(columns) - len(data)),
        "partitionColumns": ", ".join(f"{column.name}:{column.type}" for column in columns[len(data) :]) or None,
    }
    return text.line("rowBatchContext:", attributes, indent=4)


def _add_block(line: Line, attributes: text.Attributes) -> None:
    name, before = _BLOCKS[line.text]
    put(line, {name: text.line(f"{name} Vectorization:", attributes, indent=4)}, *before)


def _attributes(node: Operator, first: Operator, with_columns: bool) -> text.Attributes:
    match node:
        case Select():
            places = _places(node.values.values(), node, first) if with_columns else None
            return {"native": "true", "projectedOutputColumns": None if places is None else str(places)}
        case GroupByPhase():
            places = _places(node.keys, node, first) if with_columns else None
            return {
                "vectorOutput": java(not emits_rows(node)),
                "keyExpressions": ", ".join(f"col {at}" for at in places or ()) or None,
                "native": "false",
                "projectedOutputColumns": str([*range(len(node.aggregates))]) if with_columns else None,
            }
        case ReduceSink():
            grouping = node.origin.aggregates if isinstance(node.origin, GroupBy) else ()
            checks = {
                "hive.vectorized.execution.reducesink.new.enabled": True,
                ON_TEZ: False,
                "No TopN": node.top is None,
                "No DISTINCT columns": not any(each.distinct for each in grouping),
                "BinarySortableSerDe for keys": True,
                "LazyBinarySerDe for values": True,
            }
            return {"native": "false", **conditions("nativeConditions", checks)}
        case Join():
            has_decimal = any(key.type.name == "decimal" for key in node.keys[0])
            checks = {
                "hive.mapjoin.optimized.hashtable": True,
                "hive.vectorized.execution.mapjoin.native.enabled": True,
                ON_TEZ: False,
                "One MapJoin Condition": len(node.steps) == 1,
                "No nullsafe": not any(node.null_safe),
                "Small table vectorizes": True,
                "Optimized Table and Supports Key Types": not has_decimal,
            }
            lacking = {"nativeNotSupportedKeyTypes": "DECIMAL" if has_decimal else None}
            return {"native": "false", **conditions("nativeConditions", checks), **lacking}
    return {"native": "true"}


def _batch(first: Operator) -> Columns:
    """The columns that a job's reader fills."""
    if isinstance(first, TableScan):
        return tuple(column for column in first.columns if column not in VIRTUAL_COLUMNS)
    return first.input.columns


def _places(values: Iterable[Expression], reader: Operator, first: Operator) -> list[int] | None:
    """Where a batch holds these values. None if one is computed, since that depends on Java's classes."""
    places = [_place(value, reader, first) for value in values]
    return None if None in places else [place for place in places if place is not None]


def _place(value: Expression, reader: Operator, first: Operator) -> int | None:
    source = reader.input
    if not isinstance(value, ColumnRef):
        return None
    if reader is not first and isinstance(source, Select):
        return _place(source.values[value.name], source, first)
    if reader is not first and isinstance(source, Filter | Limit):
        return _place(value, source, first)
    return [column.name for column in source.columns].index(value.name)
