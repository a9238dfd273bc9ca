"""The words between EXPLAIN and its statement."""

from __future__ import annotations

from collections.abc import Callable

from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.nodes import Node
from hive_kernel.syntax.statement_nodes import Explain

_FORMS = ("EXTENDED", "FORMATTED", "DEPENDENCY", "AUTHORIZATION", "VECTORIZATION", "LOGICAL", "CBO", "LOCKS", "AST")
_RELEASES = {"CBO": "4.0", "LOCKS": "3.2", "AST": "4.0"}
_QUALIFIERS: dict[str, list[tuple[str, ...]]] = {
    "VECTORIZATION": [("ONLY",), ("SUMMARY", "OPERATOR", "EXPRESSION", "DETAIL")],
    "CBO": [("COST", "JOINCOST")],
}


def parse_explain(cursor: Cursor, parse_statement: Callable[[Cursor], Node]) -> Explain:
    first, forms = cursor.advance(), list[str]()
    while form := cursor.take(*_FORMS) or (not cursor.sees("ANALYZE TABLE") and cursor.take("ANALYZE")):
        forms += [form, *filter(None, [cursor.take(*choices) for choices in _QUALIFIERS.get(form, ())])]
        if form in _RELEASES:
            cursor.is_from(_RELEASES[form], f"EXPLAIN {form}")
    if cursor.sees("EXPLAIN"):
        raise cursor.error("a statement to explain")
    statement = parse_statement(cursor)
    return Explain(cursor.since(first), statement, frozenset(forms))
