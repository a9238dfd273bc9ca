"""From the rows that pass WHERE to the sorted select list."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import cached_property

from hive_kernel.analyzer import sorting
from hive_kernel.analyzer.clauses import clause
from hive_kernel.analyzer.correlation import Correlation, Subquery, subqueries_in
from hive_kernel.analyzer.expressions import MISPLACED_WINDOW, Binder
from hive_kernel.analyzer.grouping import (
    GROUPING_ID,
    NEEDS_COST_BASED,
    Grouping,
    aggregates_in,
    check_distinct_under_skew,
    grouping_ids,
    keys_by_bare_name,
    with_grouping_id,
)
from hive_kernel.analyzer.rows import Rows
from hive_kernel.analyzer.scope import UNKNOWN_COLUMN, UNKNOWN_NAME, Relation, Scope, UnknownNameError, Visible
from hive_kernel.analyzer.select_list import bind_items, with_aliases_of_having, written_keys
from hive_kernel.analyzer.selected_constants import selected_constants
from hive_kernel.analyzer.subqueries import add_subqueries, keep_where
from hive_kernel.analyzer.windowing import add_windows, windows_in
from hive_kernel.analyzer.windows import NamedWindows
from hive_kernel.errors import HiveError, later_than_2_3, unsupported
from hive_kernel.operators.expressions import ColumnRef, Expression, column_names, is_call, walk
from hive_kernel.operators.nodes import GroupBy, Operator, Select, columns_for, internal_name, numbered
from hive_kernel.syntax import nodes as syntax

_SORTED_BY_SOURCE = "Hive 2.3 refuses this ORDER BY, as it sees only the names in the select list. Sort by an alias."


class Block:
    def __init__(self, binder: Binder, source: Operator, query: syntax.Query, correlation: Correlation) -> None:
        self._context, self._source, self._query = binder.context, Relation(source, binder.scope), query
        self._correlation, self._rows = correlation, Rows(source)
        self._windows = NamedWindows(query)
        keys = written_keys(self._context, query)
        self._binder = replace(
            binder,
            scope=with_grouping_id(binder.scope, query),
            allows_aggregates=not query.distinct or bool(query.group_by),
            aliases=keys_by_bare_name(binder.scope, keys),
            group_keys=[item.value for item in query.items] if query.distinct else keys,
            windows=self._windows,
            constants=selected_constants(source, query),
        )
        self._binder = with_aliases_of_having(self._binder, query)
        self._columns = bind_items(self._binder, query)
        self._columns += [Visible(None, f"carried {at}", value) for at, value in enumerate(correlation.carried)]
        self._values = [column.value for column in self._columns]  # then sort keys that are not selected
        self._output = Scope(self._columns).over(columns_for(numbered(self._values)))
        self._warn_of_subqueries()

    def build(self) -> tuple[Operator, list[Visible]]:
        query = self._query
        sort_keys = [sorting.sort_key(key, self._sorted_value(key.value)) for key in query.order_by or query.sort_by]
        partition_by = [self._sorted_value(key) for key in query.distribute_by]
        operator = self._selected()
        self._windows.check_used(self._context)
        operator = sorting.as_asked(operator, query, sort_keys, partition_by)
        if len(self._values) > len(self._columns):
            operator = Select((operator,), numbered(operator.columns[: len(self._columns)]))
        return operator, self._columns

    def _warn_of_subqueries(self) -> None:
        for value in self._values:
            is_whole = isinstance(value.arguments[0] if is_call(value, "not") else value, Subquery)
            if subqueries_in([value]) and (self._query.distinct or not is_whole):
                self._context.warn(
                    "In the select list, Hive 2.3 takes a subquery only as a whole item without DISTINCT."
                )

    def _selected(self) -> Operator:
        query, rows, qualify = self._query, self._rows, self._qualify()
        late = [*self._values, *qualify]
        has_windows = bool(windows_in(late))
        if query.qualify and not has_windows:
            raise HiveError("QUALIFY filters on a window function, and this query has none.", query.qualify.span)
        if self._correlation.conditions and (has_windows or query.grouping_sets):
            raise unsupported("A window or a grouping set in a correlated subquery", query.span)
        is_star = all(isinstance(item.value, syntax.Star) for item in query.items)
        is_distinct_late = query.distinct and bool(has_windows or subqueries_in(late) or is_star)
        self._group(late, is_distinct=query.distinct and not is_distinct_late)
        add_subqueries(self._context, rows, late)
        add_windows(rows, late)
        for condition in qualify:
            rows.keep(condition)
        if is_distinct_late and has_windows:
            return GroupBy((rows.operator,), tuple(map(rows.local, self._values)), spans=clause(query.items))
        selected = Select((rows.operator,), numbered(map(rows.local, self._values)), is_star, spans=clause(query.items))
        return GroupBy((selected,), selected.columns, spans=selected.spans) if is_distinct_late else selected

    def _group(self, late: Sequence[Expression], *, is_distinct: bool) -> None:
        query, keys = self._query, self._keys()
        if is_distinct:
            keys = self._values
        having = self._having(keys)
        aggregates = aggregates_in([*late, *having])
        if query.having and not keys:
            is_cost_based = bool(aggregates) and not self._correlation.conditions
            if not (is_cost_based and self._context.settings.enabled("hive.cbo.enable")):
                raise HiveError(f"HAVING needs a GROUP BY.{f' {NEEDS_COST_BASED}' * is_cost_based}", query.having.span)
        if not keys and not aggregates:
            for part in (part for each in late for part in walk(each) if is_call(part, "grouping")):
                raise HiveError("grouping needs a GROUP BY.", part.span, 10409)
            return
        self._correlation.note_grouping(self._values, has_keys=bool(keys), is_filtered=bool(aggregates_in(having)))
        check_distinct_under_skew(self._context, aggregates)
        sets = grouping_ids(self._context, query, keys, aggregates)
        for key in (key for each in query.grouping_sets.sets for key in each) if query.grouping_sets else ():
            Binder(self._context, self._source.scope).bind(key)  # so that a view spells it as it does the key
        if sets and GROUPING_ID.name in column_names(*late, *having):
            self._context.warn("grouping__id has other values before Hive 2.3, where a bit was set for a key in use.")
        spans = clause(query.items if is_distinct else query.group_by)
        grouping = Grouping(self._source, [*keys, *self._correlation.carried], aggregates, sets, spans)
        self._rows.extend(grouping.operator, grouping.on_groups)
        for condition in having:
            keep_where(self._context, self._rows, condition)

    def _keys(self) -> list[Expression]:
        query, plain = self._query, Binder(self._context, self._source.scope)
        if query.distinct and query.group_by:
            raise HiveError("Hive 2.3 does not take SELECT DISTINCT with GROUP BY.", query.group_by[0].span)
        keys = [self._by_position(k, self._columns, "group") or plain.bind(k) for k in query.group_by]
        if misplaced := [*aggregates_in(keys), *windows_in(keys), *subqueries_in(keys)]:
            raise HiveError("GROUP BY cannot name an aggregate, a window or a subquery.", misplaced[0].span, 10128)
        return keys

    def _by_position(self, node: syntax.Node, columns: Sequence[Visible], word: str) -> Expression | None:
        column = sorting.by_position(self._context, node, columns, word)
        stars = (item for item in self._query.items if isinstance(item.value, syntax.Star))
        if column and any(star.span.text.endswith("*") for star in stars):  # the grammar adds some of its own
            self._context.warn(f"Hive 2.3 cannot count the columns of a * for {word.upper()} BY. Use their names.")
        return column

    def _having(self, keys: Sequence[Expression]) -> list[Expression]:
        """An alias hides a column of the same name, unless that column is a grouping key."""
        if not self._query.having:
            return []
        binder = self._with_aliases(but={column.name for column in self._source.scope.columns if column.value in keys})
        condition = replace(binder, windows=None, allows_aggregates=True).condition(self._query.having, "HAVING")
        for window in windows_in([condition]):  # reached through an alias
            raise HiveError(MISPLACED_WINDOW, window.span, UNKNOWN_COLUMN)
        return [condition]

    def _qualify(self) -> list[Expression]:
        """A column hides an alias of the same name."""
        if not self._query.qualify:
            return []
        binder = self._with_aliases(but={column.name for column in self._source.scope.columns})
        return [binder.condition(self._query.qualify, "QUALIFY")]

    def _with_aliases(self, but: Set[str] = frozenset()) -> Binder:
        aliased = {item.aliases[0] for item in self._query.items if item.aliases} - but
        aliases = {column.name: column.value for column in self._columns if column.name in aliased}
        return replace(self._binder, aliases={**self._binder.aliases, **aliases})

    def _sorted_value(self, node: syntax.Node) -> Expression:
        """Over the select list, which gains a hidden column if the key needs more than it has."""
        query = self._query
        if query.order_by and (column := self._by_position(node, self._output.columns, "order")):
            return column
        try:
            return Binder(self._context, self._sortable).bind(node)
        except HiveError as error:
            if isinstance(error, UnknownNameError) and self._source.scope.has(error.name.name) and not query.order_by:
                message = f"SORT BY and DISTRIBUTE BY see only what is selected. Select {error.name.name} too."
                raise HiveError(message, error._span, error.code) from None
            if error.code not in (UNKNOWN_NAME, UNKNOWN_COLUMN, 10128, 10409) or not query.order_by:
                raise
            value = self._with_aliases().bind(node)
            if value in self._values:
                self._context.warn(_SORTED_BY_SOURCE)
            elif query.distinct:
                raise
            else:
                self._context.warn(later_than_2_3("ORDER BY what is not selected", "3.0"))
                self._values.append(value)
        return ColumnRef(value.type, internal_name(self._values.index(value)))

    @cached_property
    def _sortable(self) -> Scope:
        """The select list. After a grouping, a selected column also keeps the name that it had before."""
        if not (self._query.group_by or self._query.distinct):
            return self._output
        selected = {c.value: made.value for c, made in zip(self._columns, self._output.columns, strict=True)}
        former = [replace(c, value=selected[c.value]) for c in self._source.scope.columns if c.value in selected]
        taken = {(column.name, column.value) for column in self._output.columns}
        former = [c for c in former if (c.name, c.value) in taken or not self._output.has(c.name)]
        return Scope([*self._output.columns, *former])
