"""The trees of whole statements: queries, INSERT and the commonest others."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.commands.explaining.syntax_tree import clauses, written
from hive_kernel.commands.explaining.syntax_tree.queries import Parts, Queries
from hive_kernel.commands.explaining.syntax_tree.types import column_tree
from hive_kernel.commands.explaining.syntax_tree.written import Tree, after, find, is_word, table_name, text, within
from hive_kernel.errors import Source, unsupported
from hive_kernel.syntax import definition_nodes as definitions
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Node, Query


def statement_tree(statement: Node) -> Tree:
    queries, span = Queries(), statement.span
    match statement:
        case Query():
            return queries.tree(statement)
        case nodes.Insert():
            common_tables = queries.common_tables(statement.common_tables)
            parts = [_rows(queries, rows) for _, rows in statement.targets]
            targets = [_target(queries, target) for target, _ in statement.targets]
            inserts = [("TOK_INSERT", target, *body) for target, (_, body) in zip(targets, parts, strict=True)]
            return ("TOK_QUERY", common_tables, parts[0][0], *inserts)
        case definitions.CreateTable():
            return _new_table(queries, statement)
        case definitions.CreateView(must_exist=False):
            return _new_view(queries, statement)
        case definitions.DropTable():
            label, if_exists = "TOK_DROPVIEW" if statement.is_view else "TOK_DROPTABLE", statement.if_exists
            purge = find(replace(span, start=statement.table.span.end), "PURGE")
            return (label, table_name(statement.table), "TOK_IFEXISTS" if if_exists else None, text(purge))
        case nodes.LoadData():
            table = (
                "TOK_TAB",
                table_name(statement.table),
                clauses.partition(queries.expressions, statement.partition),
            )
            options = replace(span, end=statement.table.span.start)
            return (
                "TOK_LOAD",
                statement.path.span.text,
                table,
                *(text(find(options, w)) for w in ("LOCAL", "OVERWRITE")),
            )
        case nodes.Truncate():
            spec = clauses.partition(queries.expressions, statement.partition)
            return ("TOK_TRUNCATETABLE", ("TOK_TABLE_PARTITION", table_name(statement.table), spec))
        case definitions.AlterTable(is_view=False, change=definitions.AddPartitions() | definitions.DropPartitions()):
            return ("TOK_ALTERTABLE", table_name(statement.table), _partition_change(queries, statement))
    words = [
        token.value for token in within(span)[: 1 if isinstance(statement, nodes.Use | nodes.DescribeTable) else 2]
    ]
    other = "this " * isinstance(statement, definitions.AlterTable)
    raise unsupported(f"EXPLAIN AST of {other}{' '.join(words)}", span)


def _rows(queries: Queries, rows: Query | nodes.Values) -> Parts:
    if isinstance(rows, Query):
        return queries.parts(rows)
    cursor = Cursor(Source(rows.span.text))
    cursor.expect("VALUES")
    values = cursor.separated(lambda: cursor.parenthesized(lambda: parse_expression(cursor)))
    structs = [("TOK_FUNCTION", "struct", *queries.expressions.each(row)) for row in values]
    return None, [("TOK_SELECT", ("TOK_SELEXPR", ("TOK_FUNCTION", "inline", ("TOK_FUNCTION", "array", *structs))))]


def _target(queries: Queries, target: nodes.IntoTable | nodes.IntoDirectory) -> Tree:
    if isinstance(target, nodes.IntoDirectory):
        formats = clauses.row_format(target.row_format), clauses.file_format(target.file_format)
        return ("TOK_DESTINATION", ("TOK_DIR", target.path.span.text, text(find(target.span, "LOCAL")), *formats))
    table = ("TOK_TAB", table_name(target.table), clauses.partition(queries.expressions, target.partition))
    if target.overwrite:
        return ("TOK_DESTINATION", table, "TOK_IFNOTEXISTS" if target.if_not_exists else None)
    return ("TOK_INSERT_INTO", table, clauses.column_names(target.columns) if target.columns else None)


def _new_table(queries: Queries, table: definitions.CreateTable) -> Tree:
    if table.skewed_by:
        raise unsupported("EXPLAIN AST of SKEWED BY", table.skewed_by.span)
    for each in table.constraints:
        raise unsupported(f"EXPLAIN AST of {each.kind}", each.span)
    opening = replace(table.span, end=table.table.span.start)
    if table.selected_keys or table.is_transactional or find(opening, "MANAGED"):
        raise unsupported("EXPLAIN AST of this CREATE TABLE", table.span)
    columns, keys = ([column_tree(each.span) for each in part] for part in (table.columns, table.partition_keys))
    return (
        "TOK_CREATETABLE",
        table_name(table.table),
        *(text(find(opening, word)) for word in ("TEMPORARY", "EXTERNAL")),
        "TOK_IFNOTEXISTS" if table.if_not_exists else None,
        ("TOK_LIKETABLE", table_name(table.like)) if table.like else None,
        ("TOK_TABCOLLIST", *columns) if columns else None,
        clauses.comment(table.table.span, table.columns),
        ("TOK_TABLEPARTCOLS", *keys) if keys else None,
        clauses.buckets(table.clustered_by),
        clauses.row_format(table.row_format),
        clauses.file_format(table.file_format),
        ("TOK_TABLELOCATION", table.location.span.text) if table.location else None,
        clauses.properties(table.span, "TBLPROPERTIES") if table.properties else None,
        queries.tree(table.query) if table.query else None,
    )


def _new_view(queries: Queries, view: definitions.CreateView) -> Tree:
    def column(each: definitions.ColumnDefinition) -> Tree:
        comment = after(after(each.span).span).span.text if is_word(after(each.span), "COMMENT") else None
        return ("TOK_TABCOL", written.name(each.span), "TOK_NULL", comment)

    return (
        "TOK_CREATEVIEW",
        table_name(view.view),
        "TOK_ORREPLACE" if view.replaces else None,
        "TOK_IFNOTEXISTS" if view.if_not_exists else None,
        ("TOK_TABCOLNAME", *map(column, view.columns)) if view.columns else None,
        clauses.comment(view.view.span, view.columns),
        ("TOK_VIEWPARTCOLS", clauses.column_names(view.partition_keys)) if view.partition_keys else None,
        clauses.properties(view.span, "TBLPROPERTIES") if view.properties else None,
        queries.tree(view.query),
    )


def _partition_change(queries: Queries, statement: definitions.AlterTable) -> Tree:
    change, expressions, options = (
        statement.change,
        queries.expressions,
        replace(statement.span, start=statement.table.span.end),
    )
    if isinstance(change, definitions.DropPartitions):
        specs = [clauses.partition(expressions, spec, compares=True) for spec in change.partitions]
        return (
            "TOK_ALTERTABLE_DROPPARTS",
            *specs,
            "TOK_IFEXISTS" if find(options, "EXISTS") else None,
            text(find(options, "PURGE")),
        )
    assert isinstance(change, definitions.AddPartitions)
    added: list[Tree] = ["TOK_IFNOTEXISTS"] * change.if_not_exists
    for spec, location in change.partitions:
        added += [
            clauses.partition(expressions, spec),
            ("TOK_PARTITIONLOCATION", location.span.text) if location else None,
        ]
    return ("TOK_ALTERTABLE_ADDPARTS", *added)
