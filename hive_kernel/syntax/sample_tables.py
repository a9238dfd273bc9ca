"""The grammar of CREATE SAMPLE TABLES, which is ours: Hive has none."""

from __future__ import annotations

from hive_kernel.errors import parse_error
from hive_kernel.immutable import immutable
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.nodes import Name
from hive_kernel.syntax.script_nodes import Unplanned
from hive_kernel.syntax.table_clauses import parse_name

_MOST_ROWS = 100_000_000


@immutable
class CreateSampleTables(Unplanned):
    names: tuple[Name, ...]  # none for all
    rows: int | None
    seed: int


def parse_sample_tables(cursor: Cursor) -> CreateSampleTables:
    first = cursor.peek()
    cursor.expect("CREATE SAMPLE TABLES", "CREATE SAMPLE TABLE")
    has_names = cursor.sees_name() and not cursor.sees("SEED")
    names = cursor.separated(lambda: parse_name(cursor, "the name of a sample table")) if has_names else ()
    if cursor.sees("ROWS", ahead=1) and not cursor.sees("WITH"):
        raise cursor.error("WITH before the number of rows")
    rows = _rows(cursor) if cursor.take("WITH") else None
    seed = cursor.integer() if cursor.take("SEED") else 0
    return CreateSampleTables(cursor.since(first), "CREATE SAMPLE TABLES", names, rows, seed)


def _rows(cursor: Cursor) -> int:
    place, rows = cursor.peek().span, cursor.integer("a number of rows")
    if not 1 <= rows <= _MOST_ROWS:
        raise parse_error(f"A sample table takes from 1 to {_MOST_ROWS:,} rows.", place)
    cursor.expect("ROWS", "ROW")
    return rows
