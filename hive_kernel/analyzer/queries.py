"""One query block, clause by clause."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hive_kernel.analyzer import select_list, sorting, sources
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.grouping import Grouping, aggregates_in
from hive_kernel.analyzer.joins import join_sources
from hive_kernel.analyzer.scope import UNKNOWN_COLUMN, UNKNOWN_NAME, Relation, Scope, Visible
from hive_kernel.errors import HiveError
from hive_kernel.operators.expressions import ColumnRef, Expression
from hive_kernel.operators.nodes import UDTF, Filter, Operator, Select, SortKey, internal_name, numbered
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.model import INT


def analyze_query(context: Context, query: syntax.Query, *, is_fetched: bool = False) -> Relation:
    """`is_fetched` says that the rows go straight to the user, whose client applies the LIMIT once more."""
    source = _from(context, query.source, query.where) if query.source else sources.one_row(context)
    if query.where:
        source = source._replace(
            operator=Filter((source.operator,), Binder(context, source.scope).condition(query.where, "WHERE"))
        )
    if table_function := select_list.table_function_of(query.items):
        operator, columns = _table_function(context, source, query, table_function)
    else:
        operator, columns = _Block(context, source, query).build()
    if query.limit:
        in_two_steps = not query.order_by and (not is_fetched or bool(query.sort_by))
        operator = sorting.limited(operator, query.limit, in_two_steps=in_two_steps, is_sorted=bool(query.sort_by))
    first_of_name = {column.name: column.value for column in reversed(columns)}
    ambiguous = {column.name for column in columns if column.value != first_of_name[column.name]}
    columns = [replace(column, is_ambiguous=column.name in ambiguous) for column in columns]
    return Relation(operator, _output_scope(columns, operator.columns))


def _output_scope(columns: Sequence[Visible], values: Sequence[Expression]) -> Scope:
    return Scope(replace(column, value=value) for column, value in zip(columns, values, strict=True))


def _from(context: Context, clause: syntax.From, where: syntax.Node | None) -> Relation:
    written = [clause.first, *(join.source for join in clause.joins)]
    for at, source in enumerate(written):
        if source.alias in (earlier.alias for earlier in written[:at]):
            raise HiveError(f"Two tables here are both called {source.alias}. Give one an alias.", source.span, 10008)
    relations = [_source(context, source, at) for at, source in enumerate(written)]
    return join_sources(context, relations, clause.joins, where) if clause.joins else relations[0]


def _source(context: Context, source: syntax.TableSource | syntax.SubquerySource, position: int) -> Relation:
    """Hive visits a block's subqueries before its tables."""
    if isinstance(source, syntax.TableSource):
        return sources.scan(context, context.namespace.table(source.table), source.alias, (1, position))
    inner = analyze_query(context.inside(source.alias, (0, position)), source.query)
    columns: dict[str, Visible] = {}
    for at, column in enumerate(inner.scope.columns):
        if column.name in columns:  # Hive renames a repeated one
            column = Visible(None, internal_name(at), column.value)
        columns[column.name] = replace(column, qualifier=source.alias)
    return Relation(inner.operator, Scope(columns.values()))


def _table_function(
    context: Context, source: Relation, query: syntax.Query, node: syntax.Call
) -> tuple[Operator, list[Visible]]:
    if query.group_by or query.having or query.distinct or query.distribute_by or query.sort_by:
        message = f"{node.name} in the select list goes with no grouping or distribution. Put it in a subquery."
        raise HiveError(message, node.span, 10077 if query.group_by else None)
    binder = Binder(context, source.scope, allows_aggregates=True)
    bound, arguments, columns = select_list.bind_table_function(binder, node, query.items[0].aliases)
    operator = source.operator
    if aggregates := aggregates_in(arguments):
        grouping = Grouping(source, [], aggregates)
        operator, arguments = grouping.operator, [grouping.on_groups(argument) for argument in arguments]
    operator = UDTF((Select((operator,), numbered(arguments)),), node.name, bound)
    if query.order_by:
        output = Binder(context, Scope(columns))
        keys = [
            _sort_key(key, _by_position(context, key.value, columns, "order") or output.bind(key.value))
            for key in query.order_by
        ]
        operator = sorting.shuffle(operator, keys)
    return operator, columns


class _Block:
    """From the rows that pass WHERE to the sorted select list."""

    def __init__(self, context: Context, source: Relation, query: syntax.Query) -> None:
        self._context, self._source, self._query = context, source, query
        self._binder = Binder(context, source.scope, allows_aggregates=not query.distinct or bool(query.group_by))
        self._columns = select_list.bind_items(
            self._binder, query.items, is_grouped=query.distinct or bool(query.group_by)
        )
        self._values = [column.value for column in self._columns]  # then sort keys that are not selected
        self._output = _output_scope(
            self._columns, [ColumnRef(v.type, internal_name(at)) for at, v in enumerate(self._values)]
        )

    def build(self) -> tuple[Operator, list[Visible]]:
        query = self._query
        sort_keys = [_sort_key(key, self._sorted_value(key.value)) for key in query.order_by or query.sort_by]
        partition_by = [self._sorted_value(key) for key in query.distribute_by]
        operator, values = self._grouped()
        operator = Select(
            (operator,), numbered(values), is_star=all(isinstance(i.value, syntax.Star) for i in query.items)
        )
        if sort_keys or partition_by:
            operator = sorting.shuffle(operator, sort_keys, partition_by)
        if len(values) > len(self._columns):
            operator = Select((operator,), numbered(operator.columns[: len(self._columns)]))
        return operator, self._columns

    def _grouped(self) -> tuple[Operator, list[Expression]]:
        query, plain = self._query, Binder(self._context, self._source.scope)
        if query.distinct and query.group_by:
            raise HiveError("Hive 2.3 does not take SELECT DISTINCT with GROUP BY.", query.group_by[0].span)
        if query.having and not query.group_by:
            raise HiveError("HAVING needs a GROUP BY.", query.having.span)
        keys = [_by_position(self._context, key, self._columns, "group") or plain.bind(key) for key in query.group_by]
        if misplaced := aggregates_in(keys):
            raise HiveError("GROUP BY cannot name an aggregate.", misplaced[0].span, 10128)
        if query.distinct:
            keys = self._values
        having = [self._with_aliases(keys).condition(query.having, "HAVING")] if query.having else []
        aggregates = aggregates_in([*self._values, *having])
        if not keys and not aggregates:
            return self._source.operator, self._values
        grouping = Grouping(self._source, keys, aggregates)
        values = [grouping.on_groups(value) for value in self._values]
        return Filter((grouping.operator,), grouping.on_groups(having[0])) if having else grouping.operator, values

    def _with_aliases(self, keys: Sequence[Expression] = ()) -> Binder:
        """An alias hides a column of the same name, unless that column is a grouping key."""
        grouped = {column.name for column in self._source.scope.columns if column.value in keys}
        aliased = {item.aliases[0] for item in self._query.items if item.aliases} - grouped
        return replace(
            self._binder, aliases={column.name: column.value for column in self._columns if column.name in aliased}
        )

    def _sorted_value(self, node: syntax.Node) -> Expression:
        """Over the select list, which gains a hidden column if the key needs more than it has."""
        if self._query.order_by and (column := _by_position(self._context, node, self._output.columns, "order")):
            return column
        try:
            return Binder(self._context, self._output).bind(node)
        except HiveError as error:
            if error.code not in (UNKNOWN_NAME, UNKNOWN_COLUMN, 10128):
                raise
            value = self._with_aliases().bind(node)
            if value not in self._values:
                if self._query.distinct or not self._query.order_by:
                    raise
                self._values.append(value)
        return ColumnRef(value.type, internal_name(self._values.index(value)))


def _by_position(context: Context, node: syntax.Node, columns: Sequence[Visible], clause: str) -> Expression | None:
    """The column that ORDER BY 2 or GROUP BY 2 means."""
    if not (isinstance(node, syntax.Literal) and node.type == INT):
        return None
    setting = f"hive.{clause}by.position.alias"
    if not context.settings.enabled(setting):
        context.warn(f"{clause.upper()} BY {node.value} names a constant, not a column, unless you SET {setting}=true.")
        return None
    if not 1 <= node.value <= len(columns):
        raise HiveError(
            f"The select list has no column {node.value}.", node.span, 10220 if clause == "group" else 10221
        )
    return columns[int(node.value) - 1].value


def _sort_key(ordering: syntax.Ordering, value: Expression) -> SortKey:
    return SortKey(value, ordering.descending, ordering.nulls_first)
