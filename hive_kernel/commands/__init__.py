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
    script_nodes.Resources: "cluster_chores.resources",
    script_nodes.AccessControl: "cluster_chores.access_control",
    script_nodes.AnalyzeColumns: "cluster_chores.analyze_columns",
    script_nodes.Concatenate: "cluster_chores.concatenate",
    nodes.ShowActivity: "compaction.show",
    nodes.Set: "configuring.set_",
    nodes.Reset: "configuring.reset",
    nodes.Dfs: "dfs.dfs",
    nodes.Explain: "explaining.explain",
    Query: "querying.select",
    CreateSampleTables: "sample_tables.create",
    nodes.AnalyzeTable: "statistics.analyze",
    definitions.AlterTable: "defining.altering.alter",
    nodes.Use: "defining.databases.use",
    definitions.AlterDatabase: "defining.databases.alter",
    definitions.CreateDatabase: "defining.databases.create",
    definitions.DropDatabase: "defining.databases.drop",
    script_nodes.CreateFunction: "defining.java_functions.create",
    script_nodes.DropFunction: "defining.java_functions.drop",
    script_nodes.ReloadFunctions: "defining.java_functions.reload",
    definitions.CreateMacro: "defining.macros.create",
    definitions.DropMacro: "defining.macros.drop",
    nodes.CheckTable: "defining.partitions.check",
    definitions.CreateTable: "defining.tables.create",
    definitions.DropTable: "defining.tables.drop",
    nodes.Truncate: "defining.tables.truncate",
    definitions.CreateView: "defining.views.create",
    nodes.DescribeDatabase: "inquiring.describing.database",
    nodes.DescribeTable: "inquiring.describing.table",
    nodes.DescribeFunction: "inquiring.describing.function",
    nodes.ShowCreateTable: "inquiring.show_create_table.show",
    nodes.ShowDatabases: "inquiring.showing.databases",
    nodes.ShowTables: "inquiring.showing.tables",
    nodes.ShowPartitions: "inquiring.showing.partitions",
    nodes.ShowFiles: "inquiring.showing.files",
    nodes.ShowColumns: "inquiring.showing.columns",
    nodes.ShowProperties: "inquiring.showing.properties",
    nodes.ShowFunctions: "inquiring.showing.functions",
    script_nodes.ShowTableStatus: "inquiring.table_status.show",
    nodes.Insert: "writing.inserting.insert",
    nodes.LoadData: "writing.loading.load_data",
    nodes.Modify: "writing.modifying.modify",
}


def run(state: State, statement: Node) -> Result:
    module, function = COMMANDS[type(statement)].rsplit(".", 1)
    result: Result = getattr(import_module(f"{__name__}.{module}"), function)(state, statement)
    return result
