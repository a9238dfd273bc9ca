"""What each kind of statement does. A command's module is imported at its first use, which spares the start."""

from __future__ import annotations

from importlib import import_module

from hive_kernel.commands.state import State
from hive_kernel.results import Result
from hive_kernel.syntax import definition_nodes as definitions
from hive_kernel.syntax import script_nodes
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.nodes import Node, Query
from hive_kernel.syntax.sample_tables import CreateSampleTables

COMMANDS: dict[type[Node], str] = {
    Query: "querying.select",
    nodes.Insert: "inserting.insert",
    nodes.Modify: "modifying.modify",
    nodes.Explain: "explaining.explain",
    nodes.LoadData: "loading.load_data",
    nodes.Set: "configuring.set_",
    nodes.Reset: "configuring.reset",
    nodes.Use: "databases.use",
    definitions.AlterDatabase: "databases.alter",
    definitions.CreateDatabase: "databases.create",
    definitions.DropDatabase: "databases.drop",
    definitions.CreateTable: "tables.create",
    CreateSampleTables: "sample_tables.create",
    definitions.DropTable: "tables.drop",
    definitions.AlterTable: "altering.alter",
    definitions.CreateView: "views.create",
    nodes.Truncate: "tables.truncate",
    nodes.CheckTable: "partitions.check",
    nodes.Dfs: "dfs.dfs",
    definitions.CreateMacro: "macros.create",
    definitions.DropMacro: "macros.drop",
    nodes.AnalyzeTable: "statistics.analyze",
    nodes.ShowDatabases: "showing.databases",
    nodes.ShowTables: "showing.tables",
    nodes.ShowPartitions: "showing.partitions",
    nodes.ShowFiles: "showing.files",
    nodes.ShowCreateTable: "create_statement.show",
    nodes.ShowColumns: "showing.columns",
    nodes.ShowProperties: "showing.properties",
    nodes.ShowFunctions: "showing.functions",
    nodes.ShowActivity: "compaction.show",
    nodes.DescribeDatabase: "describing.database",
    nodes.DescribeTable: "describing.table",
    nodes.DescribeFunction: "describing.function",
    script_nodes.ShowTableStatus: "table_status.show",
    script_nodes.CreateFunction: "java_functions.create",
    script_nodes.DropFunction: "java_functions.drop",
    script_nodes.ReloadFunctions: "java_functions.reload",
    script_nodes.Resources: "cluster_chores.resources",
    script_nodes.AccessControl: "cluster_chores.access_control",
    script_nodes.AnalyzeColumns: "cluster_chores.analyze_columns",
    script_nodes.Concatenate: "cluster_chores.concatenate",
}


def run(state: State, statement: Node) -> Result:
    module, function = COMMANDS[type(statement)].split(".")
    result: Result = getattr(import_module(f"{__name__}.{module}"), function)(state, statement)
    return result
