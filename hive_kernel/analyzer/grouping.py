"""GROUP BY, DISTINCT and aggregates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hive_kernel.analyzer.scope import Relation
from hive_kernel.errors import HiveError
from hive_kernel.operators.expressions import Aggregate, ColumnRef, Expression, rewrite, walk
from hive_kernel.operators.nodes import GroupBy, Select


def aggregates_in(expressions: Iterable[Expression]) -> list[Aggregate]:
    return list(dict.fromkeys(part for each in expressions for part in walk(each) if isinstance(part, Aggregate)))


class Grouping:
    def __init__(self, source: Relation, keys: Sequence[Expression], aggregates: Sequence[Aggregate]) -> None:
        everything = Select(
            (source.operator,), {column.name: column for column in source.operator.columns}, is_star=True
        )
        self.operator = GroupBy((everything,), tuple(dict.fromkeys(keys)), tuple(aggregates))
        self._scope = source.scope
        self._columns = dict(zip([*self.operator.keys, *aggregates], self.operator.columns, strict=True))

    def on_groups(self, expression: Expression) -> Expression:
        """An expression over the source's rows, as one over the keys and aggregates."""
        return rewrite(expression, self._replacement)

    def _replacement(self, part: Expression) -> Expression | None:
        if isinstance(part, ColumnRef) and part not in self._columns:
            name = next(column.name for column in self._scope.columns if column.value == part)
            message = (
                f"Expression not in GROUP BY key: {name}. Group by it, or put it in an aggregate such as max({name})."
            )
            raise HiveError(message, part.span, 10025)
        return self._columns.get(part)
