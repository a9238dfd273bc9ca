"""The scans at the bottom of the DAG."""

from __future__ import annotations

import polars as pl

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.scope import Relation, Scope, Visible
from hive_kernel.catalog.model import Column, Table
from hive_kernel.operators.expressions import ColumnRef
from hive_kernel.operators.nodes import VIRTUAL_COLUMNS, TableScan
from hive_kernel.storage.files import data_files
from hive_kernel.syntax.statement_nodes import Values
from hive_kernel.types.model import STRING

DUMMY_TABLE = Table("_dummy_database", "_dummy_table", (), "", properties={"totalSize": "1"})


def scan(
    context: Context, table: Table, alias: str, rank: tuple[int, ...] = (), rows: pl.DataFrame | None = None
) -> Relation:
    own = tuple(ColumnRef(column.type, column.name) for column in table.columns)
    operator = TableScan(
        (),
        table,
        (*context.block, alias),
        (*context.rank, *rank),
        (*own, *VIRTUAL_COLUMNS),
        tuple(column.name for column in own),
        data_files(context.warehouse.root / table.location) if rows is None else (),
        rows,
    )
    virtual = [Visible(alias, column.name.lower(), column, is_virtual=True) for column in VIRTUAL_COLUMNS]
    return Relation(operator, Scope([*(Visible(alias, column.name, column) for column in own), *virtual]))


def one_row(context: Context) -> Relation:
    """What a SELECT without FROM reads."""
    return Relation(scan(context, DUMMY_TABLE, DUMMY_TABLE.name, rows=pl.DataFrame(height=1)).operator, Scope([]))


def values_table(context: Context, values: Values) -> Relation:
    """Hive puts the rows in a temporary text table, in which every column is a string."""
    names = [f"tmp_values_col{at + 1}" for at in range(len(values.rows[0]))]
    rows = pl.DataFrame(values.rows, schema=dict.fromkeys(names, pl.String), orient="row")
    size = rows.select(pl.sum_horizontal(pl.all().fill_null(r"\N").str.len_bytes() + 1).sum()).item()
    columns = tuple(Column(name, STRING) for name in names)
    table = Table(context.namespace.current, "values__tmp__table__1", columns, "", properties={"totalSize": str(size)})
    return scan(context, table, table.name, rows=rows.select(pl.all().replace(r"\N", None)))
