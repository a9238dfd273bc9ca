"""SHOW CREATE TABLE, in Hive's layout. Run again, its text makes the same table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from hive_kernel.catalog.model import ACCURATE, Column, Table
from hive_kernel.commands.inquiring.constraint_descriptions import alterations
from hive_kernel.commands.state import State
from hive_kernel.commands.statistics import BASIC
from hive_kernel.results import Result, text_result
from hive_kernel.storage.locations import PRIVATE_FOLDER, cluster_path
from hive_kernel.syntax.cursor import quoted_if_needed
from hive_kernel.syntax.statement_nodes import ShowCreateTable
from hive_kernel.syntax.tokens import quoted, string_literal
from hive_kernel.syntax.type_names import type_to_text

_SHOWN_ELSEWHERE = (*BASIC, ACCURATE, "EXTERNAL", "comment")


def show(state: State, statement: ShowCreateTable) -> Result:
    with state.reading() as namespace:
        table = namespace.table(statement.table)
    name = quoted(table.full_name if statement.table.database else table.name)
    text = f"CREATE VIEW {name} AS {table.view.expanded}" if table.view else "\n".join(clauses(table, name))
    text = ";\n".join([text, *alterations(table, name)])
    return text_result(["createtab_stmt"], [[line] for line in text.split("\n")])


def clauses(table: Table, name: str) -> Iterator[str]:
    kind, storage, buckets = (
        "TEMPORARY " * table.is_temporary + "EXTERNAL " * table.is_external,
        table.storage,
        table.buckets,
    )
    yield f"CREATE {kind}TABLE {name}({_columns(table.columns)})"
    if "comment" in table.properties:
        yield f"COMMENT {string_literal(table.properties['comment'])}"
    if table.partition_keys:
        yield f"PARTITIONED BY ( {_columns(table.partition_keys)})"
    if buckets.columns:
        yield f"CLUSTERED BY ( {_listed(map(quoted_if_needed, buckets.columns))}) "
        if buckets.order:
            order = (
                f"{quoted_if_needed(column)} {'DESC' if descends else 'ASC'}" for column, descends in buckets.order
            )
            yield f"SORTED BY ( {_listed(order)}) "
        yield f"INTO {buckets.count} BUCKETS"
    if table.skew:
        values = ",".join(f"({','.join(map(string_literal, each))})" for each in table.skew.values)
        yield f"SKEWED BY ({','.join(map(quoted_if_needed, table.skew.columns))})\n  ON ({values})"
    yield f"ROW FORMAT SERDE \n  {string_literal(storage.serde)} "
    if properties := {
        key: value for key, value in storage.serde_properties.items() if (key, value) != ("serialization.format", "1")
    }:
        yield f"WITH SERDEPROPERTIES ( {_pairs(properties)}) "
    yield f"STORED AS INPUTFORMAT \n  '{storage.input_format}' \nOUTPUTFORMAT \n  '{storage.output_format}'"
    if table.location and not table.location.startswith(PRIVATE_FOLDER):
        yield f"LOCATION\n  {string_literal(f'file:{cluster_path(table.location)}')}"
    own = {key: value for key, value in table.properties.items() if key not in _SHOWN_ELSEWHERE}
    yield f"TBLPROPERTIES ({_pairs(own)})"


def _listed(items: Iterable[str]) -> str:
    return ", ".join(f"\n  {item}" for item in items)


def _columns(columns: Iterable[Column]) -> str:
    return _listed(
        f"{quoted(column.name)} {type_to_text(column.type)}"
        + ("" if column.comment is None else f" COMMENT {string_literal(column.comment)}")
        for column in columns
    )


def _pairs(properties: Mapping[str, str]) -> str:
    return _listed(f"{string_literal(name)}={string_literal(value)}" for name, value in sorted(properties.items()))
