"""The statements that tend Hive's delta files, of which we write none."""

from __future__ import annotations

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import one_partition
from hive_kernel.catalog.model import Table
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.results import Result, text_result
from hive_kernel.syntax.definition_nodes import AlterTable
from hive_kernel.syntax.statement_nodes import ShowActivity

_LISTS = {  # the names of the columns, and the headings that Hive gives as a first row
    "COMPACTIONS": (
        "dbname,tabname,partname,type,state,workerid,starttime,duration,hadoopjobid",
        "Database,Table,Partition,Type,State,Worker,Start Time,Duration(ms),HadoopJobId",
    ),
    "TRANSACTIONS": (
        "txnid,state,startedtime,lastheartbeattime,user,host",
        "Transaction ID,Transaction State,Started Time,Last Heartbeat Time,User,Hostname",
    ),
}


def compact(context: Context, table: Table, statement: AlterTable) -> Result:
    if not table.is_transactional:
        raise HiveError(
            f"{table.name} is not transactional, so it has nothing to compact.", statement.table.span, 10286
        )
    if statement.partition:
        one_partition(context, table, statement.partition)
    elif table.partition_keys:
        raise HiveError(f"{table.name} is partitioned, so COMPACT needs a PARTITION.", statement.table.span, 10283)
    return Result(note=f"{table.full_name} has no delta files, so there is nothing to compact")


def show(_: State, statement: ShowActivity) -> Result:
    """None is ever waiting or open."""
    names, headings = _LISTS[statement.subject]
    return text_result(names.split(","), [headings.split(",")])
