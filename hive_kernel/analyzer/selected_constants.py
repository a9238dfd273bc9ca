"""A constant that a subquery selects is still one to the query around it, in its types and in its plan."""

from __future__ import annotations

from hive_kernel.operators.expressions import ColumnRef, Expression
from hive_kernel.operators.nodes import Filter, Operator, ReduceSink, Select
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.model import VOID


def selected_constants(source: Operator, query: syntax.Query) -> dict[str, Expression]:
    """By the name of the column. A `*`, a shuffle, a join, a union or a window makes ordinary columns of them."""
    constants = _constants(source)
    parts = syntax.parts_of(*(item.value for item in query.items)) if constants else ()
    return {} if any(isinstance(part, syntax.Call) and part.over for part in parts) else constants


def _constants(rows: Operator) -> dict[str, Expression]:
    if isinstance(rows, Filter):
        return _constants(rows.input)
    if not isinstance(rows, Select) or isinstance(rows.input, ReduceSink):
        return {}
    below, found = _constants(rows.input), {}
    for name, value in rows.values.items():
        if isinstance(value, ColumnRef) and value.name in below and value.span and not value.span.text.endswith("*"):
            found[name] = below[value.name]
        elif value.type.is_primitive and value.type != VOID and value.is_constant:
            found[name] = value
    return found
