"""Which tables may be transactional, and the statements that tend Hive's delta files, of which we write none."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import one_partition
from hive_kernel.catalog.model import Table
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, execution_error, later_than_2_3
from hive_kernel.results import Result, text_result
from hive_kernel.storage.formats import FORMATS, format_name
from hive_kernel.syntax.definition_nodes import AlterTable, CreateTable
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


def as_declared(context: Context, table: Table, statement: CreateTable) -> Table:
    """The keyword TRANSACTIONAL makes as much of the table as its format allows."""
    if statement.is_transactional:
        table = table.with_properties({"transactional": "true"})
    if table.is_transactional and not table.is_insert_only and format_name(table.storage) != "ORC":
        if not (statement.file_format or statement.row_format or statement.like):
            context.warn(f"{table.name} is stored as ORC, as transactions need. For a cluster, write STORED AS ORC.")
            table = replace(table, storage=replace(FORMATS["ORC"], serde_properties=table.storage.serde_properties))
        elif statement.is_transactional:
            context.warn(f"{table.name} is not stored as ORC, so it is insert-only: it takes no UPDATE or DELETE.")
            table = table.with_properties({"transactional_properties": "insert_only"})
    _check(context, table)
    return table


def check_altered(context: Context, old: Table, new: Table) -> None:
    if old.is_transactional and not new.is_transactional:
        raise execution_error(
            f"{old.name} is transactional, and that cannot be undone. Copy it with CREATE TABLE … AS."
        )
    if len({(each.is_transactional, each.is_insert_only, each.is_external) for each in (old, new)}) > 1:
        _check(context, new)


def _check(context: Context, table: Table) -> None:
    if not table.is_transactional or table.view:
        return
    if table.is_external:
        raise execution_error(f"{table.name} cannot be both external and transactional.")
    if table.is_insert_only:
        context.warn(later_than_2_3("An insert-only table", "3.0"))
    elif format_name(table.storage) != "ORC":
        raise execution_error(
            "A transactional table must be STORED AS ORC, unless it has 'transactional_properties'='insert_only'."
        )
    elif table.buckets.count < 1:
        context.warn(later_than_2_3("A transactional table without buckets", "3.0"))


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
