"""From our operators to Calcite's."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.catalog.model import Column
from hive_kernel.commands.explaining.relational.grouping import aggregated
from hive_kernel.commands.explaining.relational.joining import joined
from hive_kernel.commands.explaining.relational.relations import Relation, Rows
from hive_kernel.commands.explaining.relational.sorting import limited, shuffled
from hive_kernel.commands.explaining.relational.spelling import spelt, spelt_call, type_name
from hive_kernel.errors import unsupported
from hive_kernel.operators.calls import TRUE, conjunction, conjuncts
from hive_kernel.operators.expressions import Expression
from hive_kernel.operators.nodes import (
    PTF,
    UDTF,
    FileSink,
    Filter,
    Forward,
    GroupBy,
    Join,
    LateralView,
    Limit,
    Operator,
    ReduceSink,
    Select,
    TableScan,
    Transform,
    Union,
)
from hive_kernel.syntax.nodes import SplitSample


def translated(sink: FileSink) -> Relation:
    return _rows(sink.input).only(_names(sink)).relation.named([*sink.names])


def _rows(node: Operator) -> Rows:
    match node:
        case TableScan():
            return _scan(node)
        case Filter():
            return _filtered(node)
        case Select():
            return _rows(node.input).selecting(node.values)
        case PTF():
            return _unsorted(node.input).selecting({**node.functions, **{c.name: c for c in node.input.columns}})
        case Forward():
            return _unsorted(node.input)
        case GroupBy():
            return _where(aggregated(node, _rows(node.input)), conjuncts(node.key_filter) if node.key_filter else [])
        case Join():
            return joined(node, [_rows(each) for each in node.inputs])
        case ReduceSink():
            return shuffled(node, _rows(node.input))
        case Limit():
            return limited(node, _rows(node.input))
        case Union():
            inputs = tuple(_rows(each).only(_names(node)).relation for each in node.inputs)
            return Rows.of(Relation("HiveUnion", (("all", "true"),), inputs, inputs[0].fields), _names(node))
        case Transform():
            raise unsupported("EXPLAIN CBO of TRANSFORM", node.spans[0])
    assert isinstance(node, UDTF | LateralView)
    return _table_function(node)


def _names(node: Operator) -> list[str]:
    return [column.name for column in node.columns]


def _scan(scan: TableScan, conditions: Sequence[Expression] = ()) -> Rows:
    if isinstance(scan.sample, SplitSample):
        raise unsupported("EXPLAIN CBO of a sample by size or by rows", scan.sample.span)
    terms = (("table", f"[{scan.table.database}, {scan.table.name}]"), ("table:alias", scan.aliases[-1]))
    fields = tuple(Column(column.name, column.type) for column in scan.columns)
    pruning = conjuncts(scan.pruned_by) if scan.pruned_by else []
    return _where(Rows.of(Relation("HiveTableScan", terms, (), fields), _names(scan)), [*pruning, *conditions])


def _filtered(node: Filter) -> Rows:
    conditions = conjuncts(node.predicate)
    return _scan(node.input, conditions) if isinstance(node.input, TableScan) else _where(_rows(node.input), conditions)


def _where(rows: Rows, conditions: Sequence[Expression]) -> Rows:
    if (condition := conjunction(dict.fromkeys(conditions))) == TRUE:
        return rows
    rows = rows.as_fields()
    return Rows(rows.relation.under("HiveFilter", {"condition": spelt(rows(condition))}), rows.values)


def _unsorted(node: Operator) -> Rows:
    """Calcite shows no shuffle before a window or a grouping."""
    if isinstance(node, Select):
        return _unsorted(node.input).selecting(node.values)
    if isinstance(node, ReduceSink):
        return _rows(node.input).as_fields().selecting(node.emitted)
    return _rows(node)


def _table_function(node: UDTF | LateralView) -> Rows:
    rows = _rows(node.input).as_fields()
    if isinstance(node, UDTF):
        kept, call = list[Expression](), spelt_call(node.name, [rows(column) for column in node.input.columns])
    else:
        kept = [rows(value) for value in node.passed.values()]
        call = f"LATERAL({', '.join([spelt_call(node.name, [*map(rows, node.arguments)]), *map(spelt, kept)])})"
    made = map(Column, node.bound.names, node.bound.types)
    fields = (*rows.relation.projected(kept).fields, *made)
    row_type = ", ".join(f"{type_name(field.type)} {field.name}" for field in fields)
    terms = (("invocation", call), ("rowType", f"RecordType({row_type})"), *[("outer", "true")] * node.is_outer)
    return Rows.of(Relation("HiveTableFunctionScan", terms, (rows.relation,), fields), _names(node))
