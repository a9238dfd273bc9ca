"""EXPLAIN."""

from __future__ import annotations

import json

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.sinks import to_new_table, to_targets, to_user
from hive_kernel.commands.state import State
from hive_kernel.commands.table_definitions import defined_table
from hive_kernel.errors import unsupported
from hive_kernel.mapreduce import plan_of
from hive_kernel.operators.nodes import TableScan
from hive_kernel.operators.walking import Sinks, inputs_first
from hive_kernel.optimizer import optimize
from hive_kernel.results import Result, plan_result, text_result
from hive_kernel.syntax.definition_nodes import CreateTable
from hive_kernel.syntax.nodes import Node, Query
from hive_kernel.syntax.statement_nodes import Explain, Insert


def explain(state: State, statement: Explain) -> Result:
    with state.reading() as namespace:
        context = state.context(namespace)
        sinks = optimize(_analyzed(context, statement.statement), state.settings)
        if statement.form == "DEPENDENCY":
            return text_result(["Explain"], [[_dependencies(context, sinks)]])
        return plan_result(plan_of(sinks, state.settings))


def _analyzed(context: Context, statement: Node) -> Sinks:
    match statement:
        case Query():
            return to_user(context, statement)
        case Insert():
            return to_targets(context, statement)
        case CreateTable(query=Query() as query):
            return to_new_table(context, query, defined_table(context, statement))
    raise unsupported(f"EXPLAIN {statement.span.text.split()[0].upper()}", statement.span)


def _dependencies(context: Context, sinks: Sinks) -> str:
    tables: dict[str, dict[str, str]] = {}
    parents: dict[str, dict[str, None]] = {}
    for _, table, through in sorted(context.inputs, key=lambda each: each.order):
        name = f"{table.database}@{table.name}"
        tables.setdefault(name, {"tablename": name, "tabletype": table.kind})
        if through:
            parents.setdefault(name, {})[f"{through[0].database}@{through[0].name}"] = None
            tables[name]["tableParents"] = f"[{', '.join(parents[name])}]"
    partitions = {
        f"{scan.table.database}@{scan.table.name}@{folder.partition.name}": f"{scan.table.database}@{scan.table.name}"
        for scan in inputs_first(sinks)
        if isinstance(scan, TableScan) and scan.table.partition_keys
        for folder in scan.folders
    }
    listed = [
        {"partitionName": name} | ({"partitionParents": tables[table]["tableParents"]} if table in parents else {})
        for name, table in partitions.items()
    ]
    found = {"input_tables": [*tables.values()], "input_partitions": listed}
    return json.dumps(found, separators=(",", ":"), ensure_ascii=False)
