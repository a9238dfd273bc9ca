"""DESCRIBE."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.analyzer.function_names import name_in_use
from hive_kernel.analyzer.partition_specs import one_partition
from hive_kernel.catalog.model import DEFAULT_DATABASE, Column, Partition, Table
from hive_kernel.commands.inquiring import table_descriptions
from hive_kernel.commands.state import State
from hive_kernel.commands.statistics import BASIC
from hive_kernel.errors import HiveError, did_you_mean, unsupported
from hive_kernel.results import Result, text_result
from hive_kernel.storage.serdes.interface import FROM_DESERIALIZER
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.nodes import Name
from hive_kernel.types.model import ArrayType, MapType, StructType


def database(state: State, statement: nodes.DescribeDatabase) -> Result:
    with state.reading() as namespace:
        found = namespace.database(statement.name)
    owner = ["public", "ROLE"] if found.name == DEFAULT_DATABASE else ["hive", "USER"]
    pairs = ", ".join(f"{name}={value}" for name, value in sorted(found.properties.items()))
    parameters = f"{{{pairs}}}" if statement.extended and pairs else ""
    row = [found.name, found.comment or "", f"file:{state.warehouse.root / found.location}", *owner, parameters]
    return text_result(["db_name", "comment", "location", "owner_name", "owner_type", "parameters"], [row])


def table(state: State, statement: nodes.DescribeTable) -> Result:
    with state.reading() as namespace:
        found, spec = namespace.table(statement.table), statement.partition
        part = one_partition(state.context(namespace), found, spec) if spec else found
        if statement.form and not spec and found.partition_keys and not found.view:
            part = found = _with_totals(found, namespace.catalog.partitions(found))
    if statement.column and statement.form == "FORMATTED":
        raise unsupported("DESCRIBE FORMATTED of a column", statement.column[0].span)
    if statement.column:
        columns: Sequence[Column] = part.columns
        for name in statement.column:
            columns = _inside(columns, name)
        rows = table_descriptions.column_rows(columns)
    else:
        location = f"file:{state.warehouse.root / part.location}" if part.location else None
        rows = table_descriptions.FORMS[statement.form](found, part, location)
    return text_result(["col_name", "data_type", "comment"], rows)


def _with_totals(table: Table, partitions: Sequence[Partition]) -> Table:
    totals = {name: sum(each.statistic(name) for each in partitions) for name in BASIC}
    return table.with_properties({**totals, "numPartitions": len(partitions)})


def _inside(columns: Sequence[Column], name: Name) -> list[Column]:
    """The fields of a struct, or any other column itself."""
    types = {column.name: column.type for column in columns}
    match columns:
        case [Column(type=ArrayType(element=element))]:
            types["$elem$"] = element
        case [Column(type=MapType(key=key, value=value))]:
            types |= {"$key$": key, "$value$": value}
    if name.name not in types:
        raise HiveError(f"There is no column or field {name.name}.{did_you_mean(name.name, types)}", name.span)
    found = types[name.name]
    fields = zip(found.names, found.types, strict=True) if isinstance(found, StructType) else [(name.name, found)]
    return [Column(*field, FROM_DESERIALIZER) for field in fields]


def function(state: State, statement: nodes.DescribeFunction) -> Result:
    found = state.functions.get(name_in_use(state.functions, state.database, statement.name))
    if found is None:
        return text_result(["tab_name"], [[f"Function '{statement.name}' does not exist."]])
    lines = [f"{found.usage} - {found.help}{f' Since Hive {found.since}.' if found.since else ''}"]
    if statement.extended and found.example:
        synonyms = [name for name in found.names if name != statement.name]
        lines += [f"Synonyms: {', '.join(synonyms)}"] if synonyms else []
        lines += ["Example:", f"  > SELECT {found.example[0]};", f"  {found.example[1]}"]
    return text_result(["tab_name"], [[line] for line in lines])
