"""One of our own expressions, in real names."""

from __future__ import annotations

from hive_kernel.explain.meaning.insight import Names
from hive_kernel.explain.meaning.wording import MOST_LENGTH, clipped
from hive_kernel.operators.expressions import Aggregate, Cast, ColumnRef, Expression, Window, rewrite
from hive_kernel.operators.spelling import spell


def real(expression: Expression, given: Names) -> str:
    """Over the tables' own columns. If that is too long, long parts go by the names that the query gave them."""
    whole = _as_sql(expression, given, MOST_LENGTH)
    return whole if len(whole) <= MOST_LENGTH else clipped(_as_sql(expression, given, MOST_LENGTH // 8))


def _as_sql(expression: Expression, given: Names, longest: int) -> str:
    def text(part: Expression) -> str | None:
        match part:
            case ColumnRef() if len(found := given.get(part.name, part.name)) <= longest:
                return found
            case ColumnRef():
                return part.span.text if part.span and not part.span.text.endswith("*") else "…"
            case Cast():
                return f"CAST({_as_sql(part.arguments[0], given, longest)} AS {part.type})"
            case Aggregate(arguments=()):
                return "count(*)"
            case Window() if part.span:
                return part.span.on_one_line
        return None

    return spell(rewrite(expression, lambda part: ColumnRef(part.type, found) if (found := text(part)) else None))
