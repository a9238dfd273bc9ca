"""One query, clause by clause, and the queries within it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hive_kernel.analyzer import common_tables, misplaced_names, set_operations, sorting, sources, table_functions
from hive_kernel.analyzer.block import Block
from hive_kernel.analyzer.context import CONDITIONS, SUBQUERIES, TABLES, VIEWS, Context, Input
from hive_kernel.analyzer.correlation import INVALID_SUBQUERY, Correlation, Subquery
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.joins import equalities, join_sources
from hive_kernel.analyzer.repeats import use_of_name
from hive_kernel.analyzer.rows import Rows
from hive_kernel.analyzer.sampling import sampled
from hive_kernel.analyzer.scope import Relation, Scope, Visible
from hive_kernel.analyzer.strictness import check_order
from hive_kernel.analyzer.subqueries import keep_where
from hive_kernel.analyzer.transforms import transformed
from hive_kernel.analyzer.views import view_rows
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.operators.calls import conjunction, conjuncts
from hive_kernel.operators.expressions import Expression
from hive_kernel.operators.nodes import Operator, internal_name
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.model import BOOLEAN


def analyze_query(context: Context, query: syntax.Query, *, is_fetched: bool = False) -> Relation:
    """`is_fetched` says that the rows go straight to the user, whose client applies the LIMIT once more."""
    context = common_tables.defining(context, query.common_tables)
    correlation, lets_names_repeat = Correlation(), is_fetched and _only_passes_on(query)
    with misplaced_names.aliases_of(query):
        source = _filtered(context, _from(context, query, None, lets_names_repeat), query, None, correlation)
        return _after_where(context, source, query, correlation, is_fetched)


def analyze_branches(context: Context, source: syntax.From, queries: Sequence[syntax.Query]) -> Iterator[Relation]:
    """The queries of an INSERT with several targets, which all read the same rows."""
    shared = _from(context, syntax.Query(source.span, (), source), None)
    for query in queries:
        if not query.source or query.source.first is not source.first:
            raise unsupported("A set operation in an INSERT with several targets", query.span)
        rows, correlation = shared, Correlation()
        for view in query.source.lateral_views[len(source.lateral_views) :]:
            rows = table_functions.lateral_view(context, rows, view)
        with misplaced_names.aliases_of(query):
            rows = _after_where(context, _filtered(context, rows, query, None, correlation), query, correlation, False)
        yield rows


def _only_passes_on(query: syntax.Query) -> bool:
    is_star = len(query.items) == 1 and isinstance(query.items[0].value, syntax.Star) and not query.hints
    does_more = query.group_by or query.having or query.order_by or query.sort_by or query.distribute_by
    return is_star and not (does_more or query.transform) and not (query.source and query.source.joins)


def _filtered(
    context: Context, source: Relation, query: syntax.Query, outer: Binder | None, lifted: Correlation
) -> Relation:
    if not query.where:
        return source
    keys = equalities(query.where) if outer else []
    binder = Binder(context, source.scope, outer=outer, subquery=_subquery, join_keys=keys)
    condition, rows = binder.condition(query.where, "WHERE"), Rows(source.operator)
    if query.source and query.source.lateral_views:
        table_functions.warn_of_subqueries(context, source, query.source, condition)
    if staying := lifted.lift(conjuncts(condition)) if outer else [condition]:
        keep_where(context, rows, conjunction(staying))
    lifted.carried = [rows.local(value) for value in lifted.carried]
    return Relation(rows.operator, source.scope.over([rows.local(column.value) for column in source.scope.columns]))


def _after_where(
    context: Context, source: Relation, query: syntax.Query, correlation: Correlation, is_fetched: bool
) -> Relation:
    check_order(context, query)
    columns: Sequence[Visible]
    if query.transform:
        if correlation.conditions:
            raise unsupported("A script in a correlated subquery", query.transform.span)
        unsorted = replace(query, order_by=(), distribute_by=(), sort_by=())
        sent, _ = Block(Binder(context, source.scope), source.operator, unsorted, correlation).build()
        made = transformed(context, sent, query.transform)
        operator, columns = _sorted(context, made, query), made.scope.columns
    elif node := table_functions.table_function_of(context, query):
        if correlation.conditions:
            raise unsupported(f"{node.name} in a correlated subquery", node.span)
        made = table_functions.selected(context, source, node, query)
        operator, columns = _sorted(context, made, query), made.scope.columns
    else:
        operator, columns = Block(
            Binder(context, source.scope, subquery=_subquery), source.operator, query, correlation
        ).build()
    if query.limit:
        in_two_steps = not query.order_by and (not is_fetched or bool(query.sort_by))
        operator = sorting.limited(operator, query.limit, in_two_steps=in_two_steps, is_sorted=bool(query.sort_by))
    return Relation(operator, Scope(columns).over(operator.columns))


def _sorted(context: Context, rows: Relation, query: syntax.Query) -> Operator:
    """The rows that a script or a table function has made."""

    def value(node: syntax.Node) -> Expression:
        column = sorting.by_position(context, node, rows.scope.columns, "order") if query.order_by else None
        if column and query.transform:
            raise HiveError("ORDER BY cannot count the columns of a script. Use their names.", node.span, 10221)
        return column or Binder(context, rows.scope).bind(node)

    return sorting.as_asked(
        rows.operator,
        query,
        [sorting.sort_key(key, value(key.value)) for key in query.order_by or query.sort_by],
        [value(key) for key in query.distribute_by],
    )


def _subquery(outer: Binder, node: syntax.Subquery) -> Subquery:
    number, query, correlation = outer.context.count("subquery"), node.query, Correlation(node.kind)
    context = common_tables.defining(outer.context.inside(f"sq_{number}", (CONDITIONS, number)), query.common_tables)
    with misplaced_names.outside(node, outer):
        source = _filtered(context, _from(context, query, outer), query, outer, correlation)
        if correlation.conditions:
            if query.limit and not (node.kind == "exists" and query.limit.count and not query.limit.offset):
                raise unsupported("LIMIT in a correlated subquery", query.limit.span)
            query = replace(query, limit=None)
        rows = _after_where(context, source, query, correlation, is_fetched=False).operator
    if node.kind == "exists" and correlation.on_no_rows is not None:
        message = "An aggregate without GROUP BY always gives a row, so this EXISTS would always be true."
        raise HiveError(message, query.span, INVALID_SUBQUERY)
    if node.kind != "exists" and (width := len(rows.columns) - len(correlation.carried)) != 1:
        advice = " To match several, use EXISTS or LEFT SEMI JOIN." * (node.kind == "in")
        raise HiveError(f"This subquery must select one column, not {width}.{advice}", query.span)
    arguments = (*correlation.outside, *([outer.bind(node.operand)] if node.operand else []))
    result = rows.columns[0].type if node.kind == "scalar" else BOOLEAN
    return Subquery(result, node, rows, correlation, arguments=arguments, span=node.span)


def _from(context: Context, query: syntax.Query, outer: Binder | None, lets_names_repeat: bool = False) -> Relation:
    given = query.source
    written = [given.first, *(join.source for join in given.joins)] if given else []
    aliases = [source.alias for source in written]
    for at, source in enumerate(written):
        if source.alias in aliases[:at]:
            raise HiveError(f"Two tables here are both called {source.alias}. Give one an alias.", source.span, 10008)
    for hint in query.hints:
        for table in sorted(set(hint.tables) - set(aliases)):
            context.warn(f"The hint {hint.name} names {table}, but no table here is called so.")
    if not given:
        return sources.one_row(context)
    relations = [_source(context, source, at, lets_names_repeat) for at, source in enumerate(written)]
    if given.joins:
        return join_sources(context, relations, given.joins, query.where, outer)
    rows = relations[0]
    for view in given.lateral_views:
        rows = table_functions.lateral_view(context, rows, view)
    return rows


def _source(
    context: Context, source: syntax.TableSource | syntax.SubquerySource, position: int, lets_names_repeat: bool
) -> Relation:
    """Hive visits a block's subqueries first, then its views and WITH queries, then its tables."""
    inside = context.inside(
        source.alias, (SUBQUERIES if isinstance(source, syntax.SubquerySource) else VIEWS, position)
    )
    match source:
        case syntax.SubquerySource(query=syntax.Query() as query):
            rows = analyze_query(inside, query)
        case syntax.SubquerySource(query=syntax.SetOperation() as operation):
            rows = _set_operation(inside, operation, lets_names_repeat)
        case syntax.TableSource() if found := common_tables.look_up(inside, source.table):
            common, seen = found
            rows = _with_column_names(use_of_name(seen, common.span, lambda: analyze_query(seen, common.query)), common)
        case syntax.TableSource():
            table = context.table(source.table)
            context.respell(source.table.span, (table.database, table.name))
            context.inputs.append(Input((context.rank, position), table, context.views))
            if not table.view:
                rows = sources.scan(context, table, source.alias, (TABLES, position), (source.span,))
                return sampled(context, rows, source.sample) if source.sample else rows
            rows = view_rows(inside, table, source.table.span, analyze_query)
    if isinstance(source, syntax.TableSource) and source.sample:
        context.warn(f"Hive ignores TABLESAMPLE on {source.table.name}, which is no table, and returns all its rows.")
    if not lets_names_repeat:
        _refuse_repeated_names(rows, source)
    return _called(source.alias, rows)


def _set_operation(context: Context, operation: syntax.SetOperation, lets_names_repeat: bool) -> Relation:
    number = context.count("set operation")
    if operation.operator != "UNION":
        context.plan_caveats.append(
            f"Hive plans {operation.operator} only with its cost-based optimizer. This plan is ours."
        )
    operands = [
        analyze_query(context.in_operand(number, at, len(operation.queries)), q)
        for at, q in enumerate(operation.queries)
    ]
    # Hive selects the first side's columns by name if it can, and otherwise with *.
    is_named = all(i.aliases or isinstance(i.value, syntax.Name | syntax.Dot) for i in operation.queries[0].items)
    if not lets_names_repeat or (is_named and not _repeated_names(operands[0])):
        for operand, query in zip(operands, operation.queries, strict=True):
            _refuse_repeated_names(operand, query)
    return set_operations.combine(operation, operands)


def _repeated_names(rows: Relation) -> list[str]:
    return [name for name, count in Counter(column.name for column in rows.scope.columns).items() if count > 1]


def _refuse_repeated_names(rows: Relation, node: syntax.Node) -> None:
    for name in _repeated_names(rows):
        raise HiveError(f"This has more than one column called {name}. Give them different aliases.", node.span, 10007)


def _with_column_names(rows: Relation, table: syntax.CommonTable) -> Relation:
    columns = rows.scope.columns
    if len(table.columns) > len(columns):
        raise HiveError(f"{table.name} names {len(table.columns)} columns, but selects {len(columns)}.", table.span)
    named = [Visible(None, name, column.value) for name, column in zip(table.columns, columns, strict=False)]
    return Relation(rows.operator, Scope([*named, *columns[len(named) :]]))


def _called(alias: str, rows: Relation) -> Relation:
    columns: dict[str, Visible] = {}
    for at, column in enumerate(rows.scope.columns):
        if column.name in columns:  # Hive renames a repeated one
            column = Visible(None, internal_name(at), column.value)
        columns[column.name] = replace(column, qualifier=alias)
    return Relation(rows.operator, Scope(columns.values()))
