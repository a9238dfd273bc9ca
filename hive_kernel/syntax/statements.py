"""Choosing a statement's grammar by its first word, and the statements that need only a few lines."""

from __future__ import annotations

import re
from collections.abc import Callable

from hive_kernel.errors import HiveError, Source, Span, parse_error, unsupported
from hive_kernel.syntax import script_lines
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.alterations import parse_alter
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.definitions import parse_create, parse_database_name, parse_drop
from hive_kernel.syntax.explain import parse_explain
from hive_kernel.syntax.inquiries import parse_describe, parse_show
from hive_kernel.syntax.inserts import parse_query_or_insert
from hive_kernel.syntax.modifications import parse_delete, parse_merge, parse_update
from hive_kernel.syntax.nodes import Literal, Node
from hive_kernel.syntax.sample_tables import parse_sample_tables
from hive_kernel.syntax.script_nodes import AnalyzeColumns
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.table_clauses import parse_name, parse_partition, parse_path
from hive_kernel.syntax.variables import unresolved
from hive_kernel.types.model import STRING

_OTHER_STATEMENTS = re.compile(r"(?:import|export|compile|lock|unlock|abort|start|commit|rollback)\b|!", re.I)
_DFS_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|(\S+)""")


def parse_statement(source: Source, warnings: list[str]) -> Node:
    """Adds to `warnings`."""
    whole = Span(source, 0, len(source.text))
    if command := script_lines.client_command(whole):
        return command
    if setting := re.fullmatch(r"\s*(set|reset)(?:\s+(.*))?", source.text, re.I | re.S):
        return _setting(whole, setting[1].lower(), setting[2] or "")
    if re.match(r"dfs\b", source.text, re.I):
        words = [Literal(Span(source, *w.span()), STRING, w[w.lastindex or 0]) for w in _DFS_WORD.finditer(source.text)]
        return nodes.Dfs(whole, tuple(words[1:]))
    if copy := re.match(r"copy\s+table\b", source.text, re.I):
        raise HiveError("COPY TABLE reads from a server, and this session is local.", Span(source, *copy.span()))
    if other := _OTHER_STATEMENTS.match(source.text):
        raise unsupported("A shell command" if other[0] == "!" else other[0].upper(), Span(source, *other.span()))
    try:
        cursor = Cursor(source)
        statement = read_statement(cursor)
        cursor.expect_end()
    except HiveError as error:
        for reference in unresolved(source):
            if error._span and reference.start <= error._span.start < reference.end:
                name = reference.text[2:-1]
                advice = f"SET {name if ':' in name else f'hivevar:{name}'}=value"
                raise parse_error(f"{reference.text} has no value. Give it one with {advice}.", reference) from None
        raise
    warnings += dict.fromkeys(cursor.warnings)
    return statement


def read_statement(cursor: Cursor) -> Node:
    for word, parse in _PARSERS.items():
        if cursor.sees(word):
            return parse(cursor)
    if cursor.peek().value in ("MAP", "REDUCE"):  # too rare for completion to offer
        return parse_query_or_insert(cursor)
    raise cursor.error("a statement such as SELECT, CREATE or SHOW")


def _setting(span: Span, command: str, rest: str) -> Node:
    if command == "reset":
        return nodes.Reset(span, tuple(name for name in rest.split() if name != "-d"))
    name, equals, value = rest.partition("=")
    return nodes.Set(span, "" if name.strip() == "-v" else name.strip(), value.strip() if equals else None)


def _use(cursor: Cursor) -> Node:
    first, name = cursor.advance(), parse_database_name(cursor)
    return nodes.Use(cursor.since(first), name)


def _load(cursor: Cursor) -> Node:
    first = cursor.advance()
    is_local, path = cursor.expect("DATA LOCAL INPATH", "DATA INPATH") != "DATA INPATH", parse_path(cursor)
    overwrite = bool(cursor.take("OVERWRITE"))
    cursor.expect("INTO TABLE")
    table, partition = parse_table_name(cursor), parse_partition(cursor)
    return nodes.LoadData(cursor.since(first), path, is_local, overwrite, table, partition)


def _truncate(cursor: Cursor) -> Node:
    first = cursor.advance()
    cursor.expect("TABLE")
    table, partition = parse_table_name(cursor), parse_partition(cursor)
    cursor.refuse_after("TRUNCATE …", "COLUMNS")
    return nodes.Truncate(cursor.since(first), table, partition)


def _msck(cursor: Cursor) -> Node:
    first, repairs = cursor.advance(), bool(cursor.take("REPAIR"))
    cursor.expect("TABLE")
    table, option = parse_table_name(cursor), cursor.take("ADD PARTITIONS", "DROP PARTITIONS", "SYNC PARTITIONS")
    if option:
        cursor.is_from("3.0", f"MSCK … {option}")
    adds, drops = option != "DROP PARTITIONS", option in ("DROP PARTITIONS", "SYNC PARTITIONS")
    return nodes.CheckTable(cursor.since(first), table, repairs and adds, repairs and drops)


def _analyze(cursor: Cursor) -> Node:
    first = cursor.peek()
    cursor.expect("ANALYZE TABLE")
    table, partition = parse_table_name(cursor), parse_partition(cursor)
    cursor.refuse_after("ANALYZE TABLE …", "CACHE METADATA")
    cursor.expect("COMPUTE STATISTICS")
    cursor.refuse_after("COMPUTE STATISTICS", "PARTIALSCAN")
    if cursor.take("FOR COLUMNS"):
        columns = cursor.separated(lambda: parse_name(cursor)) if cursor.sees_name() else ()
        return AnalyzeColumns(cursor.since(first), "ANALYZE … FOR COLUMNS", table, partition, columns)
    scan = not cursor.take("NOSCAN")
    return nodes.AnalyzeTable(cursor.since(first), table, partition, scan)


_PARSERS: dict[str, Callable[[Cursor], Node]] = {
    **dict.fromkeys(["SELECT", "WITH", "FROM", "(", "INSERT"], parse_query_or_insert),
    "EXPLAIN": lambda cursor: parse_explain(cursor, read_statement),
    "UPDATE": parse_update,
    "DELETE": parse_delete,
    "MERGE": parse_merge,
    **script_lines.PARSERS,
    "CREATE SAMPLE": parse_sample_tables,
    "CREATE": parse_create,
    "DROP": parse_drop,
    "ALTER": parse_alter,
    "SHOW": parse_show,
    "DESCRIBE": parse_describe,
    "DESC": parse_describe,
    "USE": _use,
    "LOAD": _load,
    "TRUNCATE": _truncate,
    "MSCK": _msck,
    "ANALYZE": _analyze,
}
