"""The grammar of ALTER."""

from __future__ import annotations

from hive_kernel.errors import HiveError, parse_error, unsupported
from hive_kernel.syntax import definition_nodes as nodes
from hive_kernel.syntax import table_clauses as clauses
from hive_kernel.syntax.constraints import parse_constrained_column, parse_constraint
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.definitions import OTHER_OBJECTS, parse_database_name, parse_view_query
from hive_kernel.syntax.nodes import Node
from hive_kernel.syntax.script_nodes import Concatenate
from hive_kernel.syntax.sources import parse_table_name

_OTHER_CHANGES = (
    *("ARCHIVE", "UNARCHIVE", "ENABLE", "DISABLE", "SET OWNER", "SET PARTITION SPEC", "CONVERT TO", "EXECUTE"),
    *("UPDATE STATISTICS FOR", "UPDATE COLUMNS", "SET SKEWED LOCATION", "NOT STORED AS DIRECTORIES"),
)
_FOREIGN_CHANGES = {  # of other databases
    "ADD COLUMN": "ADD COLUMNS (name type)",
    "DROP COLUMN": "REPLACE COLUMNS (…), with the columns that stay",
    "RENAME COLUMN": "CHANGE old_name new_name type",
    "ALTER COLUMN": "CHANGE name name new_type",
    "MODIFY": "CHANGE name name new_type",
}


def parse_alter(cursor: Cursor) -> Node:
    first = cursor.advance()
    cursor.refuse_after("ALTER", *OTHER_OBJECTS)
    kind = cursor.expect("TABLE", "VIEW", "DATABASE", "SCHEMA")
    if kind in ("DATABASE", "SCHEMA"):
        name = parse_database_name(cursor)
        cursor.refuse_after("ALTER DATABASE …", "SET OWNER", "SET LOCATION", "SET MANAGEDLOCATION")
        cursor.expect("SET DBPROPERTIES")
        properties = clauses.parse_properties(cursor)
        return nodes.AlterDatabase(cursor.since(first), name, properties)
    table = parse_table_name(cursor)
    if kind == "VIEW" and (cursor.take("AS") or cursor.sees("SELECT") or cursor.sees("WITH")):
        query, text = parse_view_query(cursor)
        aliases = tuple(cursor.aliases)
        return nodes.CreateView(
            cursor.since(first), view=table, query=query, text=text, aliases=aliases, must_exist=True, properties={}
        )
    partition = clauses.parse_partition(cursor) if kind == "TABLE" else None
    if kind == "TABLE" and cursor.take("CONCATENATE"):
        return Concatenate(cursor.since(first), "ALTER TABLE … CONCATENATE", table, partition)
    if kind == "TABLE" and cursor.take("TOUCH"):
        change: Node | None = nodes.SetProperties(cursor.since(first), {})
        partition = partition or clauses.parse_partition(cursor)
    else:
        cursor.refuse_after("ALTER TABLE …", *_OTHER_CHANGES)
        if foreign := cursor.take(*_FOREIGN_CHANGES):
            raise parse_error(f"Hive has no {foreign}. Write {_FOREIGN_CHANGES[foreign]}.", cursor.since(first))
        change = None if partition else (kind == "TABLE" and _of_constraint(cursor)) or _of_table_or_view(cursor)
        if kind == "TABLE":
            change = change or (_of_partition if partition else _of_table)(cursor) or _of_either(cursor)
    if change is None:
        raise cursor.error("a change such as RENAME TO, ADD PARTITION or SET TBLPROPERTIES")
    return nodes.AlterTable(cursor.since(first), table, kind == "VIEW", partition, change)


def _of_constraint(cursor: Cursor) -> Node | None:
    span = cursor.peek().span
    if cursor.take("DROP CONSTRAINT"):
        return nodes.DropConstraint(span, clauses.parse_name(cursor, "a constraint's name"))
    return parse_constraint(cursor) if cursor.sees("ADD CONSTRAINT") and cursor.take("ADD") else None


def _of_table_or_view(cursor: Cursor) -> Node | None:
    span = cursor.peek().span
    if cursor.take("RENAME TO"):
        return nodes.RenameTable(span, parse_table_name(cursor))
    if cursor.take("SET TBLPROPERTIES"):
        return nodes.SetProperties(span, clauses.parse_properties(cursor))
    if cursor.take("UNSET TBLPROPERTIES"):
        if_exists = bool(cursor.take("IF EXISTS"))
        return nodes.SetProperties(span, dict.fromkeys(cursor.parenthesized(cursor.string)), if_exists)
    if cursor.take("DROP"):
        if_exists = bool(cursor.take("IF EXISTS"))
        dropped = cursor.separated(lambda: clauses.expect_partition(cursor, compares=True))
        cursor.take("PURGE")
        return nodes.DropPartitions(span, dropped, if_exists)
    if cursor.sees("ADD COLUMNS") or not cursor.take("ADD"):
        return None
    if_not_exists = bool(cursor.take("IF NOT EXISTS"))
    added = [(clauses.expect_partition(cursor), clauses.parse_location(cursor))]
    while partition := clauses.parse_partition(cursor):
        added.append((partition, clauses.parse_location(cursor)))
    return nodes.AddPartitions(span, tuple(added), if_not_exists)


def _of_table(cursor: Cursor) -> Node | None:
    span = cursor.peek().span
    if cursor.take("EXCHANGE"):
        partition = clauses.expect_partition(cursor)
        cursor.expect("WITH TABLE")
        return nodes.ExchangePartition(span, partition, parse_table_name(cursor))
    if cursor.take("PARTITION COLUMN ("):
        key = clauses.parse_column(cursor)
        cursor.expect(")")
        return nodes.ChangePartitionKey(span, key)
    if cursor.take("NOT SKEWED"):
        return nodes.Unset(span, "SKEWED")
    return clauses.parse_skewed_by(cursor)


def _of_partition(cursor: Cursor) -> Node | None:
    span = cursor.peek().span
    return nodes.RenamePartition(span, clauses.expect_partition(cursor)) if cursor.take("RENAME TO") else None


def _of_either(cursor: Cursor) -> Node | None:
    """A change to a table or to one partition."""
    span = cursor.peek().span
    if phrase := cursor.take("ADD COLUMNS", "REPLACE COLUMNS"):
        return nodes.AddColumns(span, clauses.parse_columns(cursor), phrase == "REPLACE COLUMNS", _cascade(cursor))
    if cursor.take("CHANGE COLUMN", "CHANGE"):
        old, constraints = clauses.parse_name(cursor), list[nodes.ConstraintDefinition]()
        new, is_first = parse_constrained_column(cursor, constraints), bool(cursor.take("FIRST"))
        after = clauses.parse_name(cursor) if not is_first and cursor.take("AFTER") else None
        return nodes.ChangeColumn(span, old, new, is_first, after, _cascade(cursor), tuple(constraints))
    if cursor.take("COMPACT"):
        return _compaction(cursor)
    if cursor.take("SET SERDEPROPERTIES"):
        return nodes.RowFormat(span, None, clauses.parse_properties(cursor))
    if cursor.take("SET SERDE"):
        return clauses.parse_serde(cursor)
    if cursor.take("SET FILEFORMAT"):
        return clauses.parse_file_format(cursor)
    if cursor.take("SET LOCATION"):
        return nodes.SetLocation(span, clauses.parse_path(cursor))
    if cursor.take("UPDATE STATISTICS SET"):
        return nodes.UpdateStatistics(span, clauses.parse_properties(cursor))
    if phrase := cursor.take("NOT CLUSTERED", "NOT SORTED"):
        return nodes.Unset(span, phrase.removeprefix("NOT "))
    if cursor.sees("INTO"):
        return nodes.SetBucketCount(span, clauses.parse_bucket_count(cursor))
    return clauses.parse_clustered_by(cursor)


def _compaction(cursor: Cursor) -> nodes.Compact:
    span, kind = cursor.peek().span, cursor.string("'major' or 'minor'").lower()
    if kind == "rebalance":
        raise unsupported("COMPACT 'rebalance'", span)
    if kind not in ("major", "minor"):
        raise HiveError("A compaction is 'major' or 'minor'.", span, 10282)
    cursor.take("AND WAIT")
    if cursor.take("POOL"):
        cursor.is_from("4.0", "COMPACT … POOL")
        cursor.string()
    if cursor.take("WITH OVERWRITE TBLPROPERTIES"):
        clauses.parse_properties(cursor)
    return nodes.Compact(span)


def _cascade(cursor: Cursor) -> bool:
    return cursor.take("CASCADE", "RESTRICT") == "CASCADE"
