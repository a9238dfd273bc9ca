"""GROUP BY with its grouping sets, DISTINCT and aggregates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.scope import UNKNOWN_NAME, Relation, Scope, Visible
from hive_kernel.errors import HiveError, Span
from hive_kernel.operators.calls import call
from hive_kernel.operators.expressions import (
    Aggregate,
    ColumnRef,
    Constant,
    Expression,
    column_names,
    is_call,
    rewrite,
    walk,
)
from hive_kernel.operators.nodes import GroupBy, Select
from hive_kernel.syntax.nodes import Dot, GroupingSets, Name, Node, Query
from hive_kernel.types.model import INT

GROUPING_ID = ColumnRef(INT, "GROUPING__ID")
_MOST_KEYS = {"ROLLUP": 31, "GROUPING SETS": 31, "CUBE": 12}  # grouping__id is an int; a cube doubles with each key
NEEDS_COST_BASED = "Only with SET hive.cbo.enable=true, a cluster's default, does Hive take this."
_ZERO = Constant(INT, 0)


def aggregates_in(expressions: Iterable[Expression]) -> list[Aggregate]:
    return list(dict.fromkeys(part for each in expressions for part in walk(each) if isinstance(part, Aggregate)))


def with_grouping_id(scope: Scope, query: Query) -> Scope:
    """Without grouping sets, a subquery's column of that name comes first."""
    name = GROUPING_ID.name.lower()
    if not (query.grouping_sets or (query.group_by and not scope.has(name))):
        return scope
    return Scope([*(c for c in scope.columns if c.name != name), Visible(None, name, GROUPING_ID, is_virtual=True)])


def keys_by_bare_name(scope: Scope, written: Sequence[Node]) -> dict[str, Expression]:
    """After GROUP BY a.id, the name id is no longer ambiguous, unless b.id is a key too."""
    keys = defaultdict(set)
    for key in written:
        if isinstance(key, Dot) and isinstance(key.base, Name) and key.base.name in scope.qualifiers:
            keys[key.member.name].add(scope.resolve(key.member, key.base.name))
    return {name: values.pop() for name, values in keys.items() if len(values) == 1 and scope.is_shared(name)}


def grouping_ids(
    context: Context, query: Query, keys: Sequence[Expression], aggregates: Sequence[Aggregate]
) -> tuple[int, ...]:
    """One for each grouping set."""
    if (clause := query.grouping_sets) is None:
        return ()
    if not context.settings.enabled("hive.map.aggr"):
        raise HiveError(f"{clause.kind} needs hive.map.aggr=true.", clause.span, 10209)
    if GROUPING_ID.name in column_names(*aggregates):
        raise HiveError("An aggregate cannot read grouping__id. Select it in a subquery.", clause.span, UNKNOWN_NAME)
    for argument in (argument for each in aggregates for argument in each.arguments):
        for part in (part for part in walk(argument) if part in keys and not part.is_constant):
            if part is argument or not context.settings.enabled("hive.cbo.enable"):
                advice = "Copy the column in a subquery." if part is argument else NEEDS_COST_BASED
                raise HiveError(f"With {clause.kind}, an aggregate cannot read a key. {advice}", part.span, 10210)
    ids, most = _ids(clause, query.group_by), context.settings.number("hive.new.job.grouping.set.cardinality")
    if len(ids) > most:
        remedy = f"SET hive.new.job.grouping.set.cardinality={len(ids)}."
        if context.settings.enabled("hive.groupby.skewindata"):
            raise HiveError(
                f"{len(ids)} grouping sets are too many with hive.groupby.skewindata. {remedy}", clause.span, 10225
            )
        if any(each.distinct for each in aggregates):
            raise HiveError(
                f"{len(ids)} grouping sets are too many for a DISTINCT aggregate. {remedy}", clause.span, 10226
            )
    return ids


def check_distinct_under_skew(context: Context, aggregates: Sequence[Aggregate]) -> None:
    distinct = [each for each in aggregates if each.distinct]
    if distinct[1:] and context.settings.enabled("hive.groupby.skewindata"):
        raise HiveError(
            "With hive.groupby.skewindata=true, a query takes one DISTINCT aggregate.", distinct[1].span, 10022
        )


def _ids(clause: GroupingSets, keys: Sequence[Node]) -> tuple[int, ...]:
    """A bit for each key, the first key's highest, which is set where the key is left out."""
    if len(keys) > _MOST_KEYS[clause.kind]:
        raise HiveError(f"{clause.kind} takes up to {_MOST_KEYS[clause.kind]} keys.", clause.span)
    if clause.kind == "CUBE":
        return tuple(range(2 ** len(keys)))
    if clause.kind == "ROLLUP":
        return tuple((1 << left_out) - 1 for left_out in range(len(keys) + 1))
    for key in (key for each in clause.sets for key in each):
        if key not in keys:
            raise HiveError(f"{key.span.text} is in a grouping set, so GROUP BY must list it too.", key.span, 10213)
    if not any(clause.sets):
        raise HiveError("At least one grouping set must have a key.", clause.span, 10211)
    return tuple(sum(1 << bit for bit, key in enumerate(reversed(keys)) if key not in each) for each in clause.sets)


class Grouping:
    def __init__(
        self,
        source: Relation,
        keys: Sequence[Expression],
        aggregates: Sequence[Aggregate],
        sets: Sequence[int] = (),
        spans: Sequence[Span] = (),
    ) -> None:
        everything = Select.star(source.operator)
        self._scope, self._keys = source.scope, list(keys if sets else dict.fromkeys(keys))
        written = (*(each.span for each in aggregates if each.span), *spans)
        self._id = [GROUPING_ID] if sets else []
        self.operator = GroupBy(
            (everything,), (*self._keys, *[_ZERO] * bool(sets)), tuple(aggregates), tuple(sets), spans=written
        )
        named = zip([*self._keys, *self._id, *aggregates], self.operator.columns, strict=True)
        self._columns = dict(reversed(list(named)))

    def on_groups(self, expression: Expression) -> Expression:
        """An expression over the source's rows, as one over the keys and aggregates."""
        return rewrite(expression, self._replacement)

    def _replacement(self, part: Expression) -> Expression | None:
        if is_call(part, "grouping"):
            if part.arguments[0] not in self._keys:
                raise HiveError("grouping takes one of the keys of GROUP BY.", part.span, 10409)
            bit = Constant(INT, len(self._keys) - 1 - self._keys.index(part.arguments[0]))
            return call("grouping", self._columns.get(GROUPING_ID, _ZERO), bit)
        if isinstance(part, ColumnRef) and part not in self._columns:
            if part == GROUPING_ID:
                raise HiveError("grouping__id needs ROLLUP, CUBE or GROUPING SETS.", part.span, 10025)
            name = next(column.name for column in self._scope.columns if column.value == part)
            advice = f"Group by it, or put it in an aggregate such as max({name})."
            if any(isinstance(key, Constant) and key.type == INT for key in self._keys):
                advice += " A number in GROUP BY is a constant, unless you SET hive.groupby.position.alias=true."
            elif any(is_call(key, "struct") and part in key.arguments for key in self._keys):
                advice = "Parentheses around the keys make one struct of them. Leave those out."
            raise HiveError(f"Expression not in GROUP BY key: {name}. {advice}", part.span, 10025)
        # A constant key is NULL in the sets that leave it out, but the same constant elsewhere is not.
        return None if self._id and isinstance(part, Constant) else self._columns.get(part)
