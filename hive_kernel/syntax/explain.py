"""The words between EXPLAIN and its statement."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from hive_kernel.errors import unsupported
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.inserts import parse_query_or_insert
from hive_kernel.syntax.nodes import Node
from hive_kernel.syntax.script_nodes import Unplanned
from hive_kernel.syntax.statement_nodes import Compare, Explain
from hive_kernel.syntax.what_if import parse_what_if

_FORMS = ("EXTENDED", "FORMATTED", "DEPENDENCY", "AUTHORIZATION", "VECTORIZATION", "LOGICAL", "CBO", "LOCKS", "AST")
_RELEASES = {"CBO": "4.0", "LOCKS": "3.2", "AST": "4.0"}
_QUALIFIERS: dict[str, list[tuple[str, ...]]] = {
    "VECTORIZATION": [("ONLY",), ("SUMMARY", "OPERATOR", "EXPRESSION", "DETAIL")],
    "CBO": [("COST", "JOINCOST")],
}


def parse_explain(cursor: Cursor, parse_statement: Callable[[Cursor], Node]) -> Explain:
    first = cursor.advance()
    forms, suppositions = _forms(cursor), parse_what_if(cursor)
    forms += _forms(cursor)
    if cursor.sees("EXPLAIN"):
        raise cursor.error("a statement to explain")
    statement = _comparison(cursor, parse_statement) if cursor.sees("COMPARE") else parse_statement(cursor)
    if isinstance(statement, Unplanned):
        raise unsupported(f"EXPLAIN {statement.words}", statement.span)
    return Explain(cursor.since(first), statement, frozenset(forms), suppositions)


def _forms(cursor: Cursor) -> list[str]:
    forms: list[str] = []
    while form := cursor.take(*_FORMS) or (not cursor.sees("ANALYZE TABLE") and cursor.take("ANALYZE")):
        forms += [form, *filter(None, [cursor.take(*choices) for choices in _QUALIFIERS.get(form, ())])]
        if form in _RELEASES:
            cursor.is_from(_RELEASES[form], f"EXPLAIN {form}")
    return forms


def _comparison(cursor: Cursor, parse_statement: Callable[[Cursor], Node]) -> Compare:
    """A side that names no statement has the other's. Without WITH, the suppositions are the second side's."""

    def side(default: Node | None) -> Explain:
        first, statement = cursor.peek(), default
        if statement is None or not cursor.sees("WHAT IF"):
            cursor.expect("(")
            start = cursor.peek()
            statement = parse_statement(cursor) if cursor.sees("CREATE") else parse_query_or_insert(cursor)
            statement = replace(statement, span=cursor.since(start))  # with its WITH and its ORDER BY
            cursor.expect(")")
        suppositions = parse_what_if(cursor)
        return Explain(cursor.since(first), statement, frozenset(), suppositions)

    first, left = cursor.advance(), side(None)
    if cursor.take("WITH"):
        right = side(left.statement)
    elif left.suppositions:
        left, right = replace(left, suppositions=()), left
    else:
        raise cursor.error("WITH (another query), or WHAT IF")
    return Compare(cursor.since(first), left, right)
