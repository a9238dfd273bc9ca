"""The scans at the bottom of the DAG."""

from __future__ import annotations

import polars as pl

from hive_kernel.analyzer.context import Context, Input
from hive_kernel.analyzer.scope import Relation, Scope, Visible
from hive_kernel.catalog.model import COPIED_FROM, Column, Table
from hive_kernel.errors import Span
from hive_kernel.operators.expressions import ColumnRef
from hive_kernel.operators.nodes import VIRTUAL_COLUMNS, TableScan
from hive_kernel.syntax.statement_nodes import Values
from hive_kernel.types.model import STRING

DUMMY_TABLE = Table("_dummy_database", "_dummy_table", properties={"totalSize": "1"}, rows=pl.LazyFrame(height=1))


def scan(
    context: Context, table: Table, alias: str, rank: tuple[int, ...] = (), spans: tuple[Span, ...] = ()
) -> Relation:
    own = tuple(ColumnRef(column.type, column.name) for column in table.all_columns)
    operator = TableScan(
        (),
        table,
        (*context.block, alias),
        (*context.rank, *rank),
        (*own, *VIRTUAL_COLUMNS),
        tuple(column.name for column in own),
        context.folders_of(table) if table.rows is None else (),
        is_supposed=COPIED_FROM in table.properties,
        spans=spans,
    )
    virtual = [Visible(alias, column.name.lower(), column, is_virtual=True) for column in VIRTUAL_COLUMNS]
    return Relation(operator, Scope([*(Visible(alias, column.name, column) for column in own), *virtual]))


def one_row(context: Context) -> Relation:
    """What a SELECT without FROM reads."""
    context.inputs.append(Input((context.rank, 0), DUMMY_TABLE, context.views))
    return Relation(scan(context, DUMMY_TABLE, DUMMY_TABLE.name).operator, Scope([]))


def values_table(context: Context, values: Values) -> Relation:
    """Hive puts the rows in a temporary text table, in which every column is a string."""
    names = [f"tmp_values_col{at + 1}" for at in range(len(values.rows[0]))]
    rows = pl.DataFrame(values.rows, schema=dict.fromkeys(names, pl.String), orient="row")
    size = rows.select(pl.sum_horizontal(pl.all().fill_null(r"\N").str.len_bytes() + 1).sum()).item()
    table = Table(
        context.namespace.current,
        f"values__tmp__table__{next(context.values_tables)}",
        columns=tuple(Column(name, STRING) for name in names),
        properties={"totalSize": str(size)},
        rows=rows.select(pl.all().replace(r"\N", None)).lazy(),
    )
    return scan(context, table, table.name, spans=(values.span,))
