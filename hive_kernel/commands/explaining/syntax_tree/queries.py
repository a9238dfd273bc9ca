"""The trees of queries. To Hive each is an INSERT, into a temporary file unless it names a target."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from hive_kernel.commands.explaining.syntax_tree import written
from hive_kernel.commands.explaining.syntax_tree.clauses import script
from hive_kernel.commands.explaining.syntax_tree.expressions import Expressions
from hive_kernel.commands.explaining.syntax_tree.written import Tree, after, before, is_word, last_names, within
from hive_kernel.syntax import nodes
from hive_kernel.syntax.nodes import UNNAMED, JoinKind, Query, SetOperation

Parts = tuple[Tree, list[Tree]]  # a query's FROM, and the clauses that follow its target

_TO_USER = ("TOK_DESTINATION", ("TOK_DIR", "TOK_TMP_FILE"))
_JOINS = {
    JoinKind.INNER: "TOK_JOIN",
    JoinKind.LEFT: "TOK_LEFTOUTERJOIN",
    JoinKind.RIGHT: "TOK_RIGHTOUTERJOIN",
    JoinKind.FULL: "TOK_FULLOUTERJOIN",
    JoinKind.SEMI: "TOK_LEFTSEMIJOIN",
    JoinKind.ANTI: "TOK_LEFTANTISEMIJOIN",
}
_GROUPINGS = {"ROLLUP": "TOK_ROLLUP_GROUPBY", "CUBE": "TOK_CUBE_GROUPBY", "GROUPING SETS": "TOK_GROUPING_SETS"}
_SAMPLE_UNITS = {"percent": "TOK_PERCENT", "rows": "TOK_ROWCOUNT", "bytes": "TOK_LENGTH"}


class Queries:
    """For one statement, in which it numbers the subqueries that Hive adds around set operations."""

    def __init__(self) -> None:
        self.expressions = Expressions(self.tree)
        self._numbers = count(1)

    def tree(self, query: Query) -> Tree:
        return _whole(self.common_tables(query.common_tables), self.parts(query))

    def common_tables(self, tables: Sequence[nodes.CommonTable]) -> Tree:
        def defined(table: nodes.CommonTable) -> Tree:
            heading = written.names(replace(table.span, end=table.query.span.start))
            columns = ("TOK_TABCOLNAME", *heading[1 : len(table.columns) + 1]) if table.columns else None
            return ("TOK_SUBQUERY", self.tree(table.query), heading[0], columns)

        return ("TOK_CTE", *map(defined, tables)) if tables else None

    def parts(self, query: Query) -> Parts:
        match query.source:
            case nodes.From(first=nodes.SubquerySource(query=SetOperation() as operation)):
                source, clauses = self._combined(operation)
                if not is_word(after(query.span), ")") and (query.limit or _is_sorted(query)):
                    source, clauses = self._all_of(_whole(None, (source, clauses)))
            case nodes.From(first=nodes.SubquerySource(query=Query() as inner, alias=alias)) if alias == UNNAMED:
                source, clauses = self.parts(inner)
            case _:
                source, clauses = self._from(query.source) if query.source else None, self._clauses(query)
        limit = query.limit and [token.span.text for token in within(query.limit.span)[1::2]]
        if query.limit and limit and written.find(query.limit.span, "OFFSET"):
            limit.reverse()
        sorting = self.expressions.sorting(query.distribute_by, query.order_by or query.sort_by)
        return source, [*clauses, *sorting, ("TOK_LIMIT", *limit) if limit else None]

    def _combined(self, operation: SetOperation) -> Parts:
        tree = self._chain(operation)
        return self._all_of(tree, is_distinct=_is_distinct_union(operation))

    def _chain(self, operation: SetOperation) -> Tree:
        """Without the SELECT that ends it. UNION DISTINCT is a SELECT DISTINCT of UNION ALL."""
        first, *others = operation.queries
        earlier = first.source and first.source.first
        if (
            isinstance(earlier, nodes.SubquerySource)
            and isinstance(earlier.query, SetOperation)
            and after(first.span).span.start == operation.span.start
        ) and not _is_distinct_union(earlier.query):
            tree = self._chain(earlier.query)
        else:
            tree = self.tree(first)
        quantifier = "ALL" if operation.keeps_duplicates or operation.operator == "UNION" else "DISTINCT"
        for operand in others:
            tree = (f"TOK_{operation.operator}{quantifier}", tree, self.tree(operand))
        return tree

    def _all_of(self, rows: Tree, *, is_distinct: bool = False) -> Parts:
        select = ("TOK_SELECTDI" if is_distinct else "TOK_SELECT", ("TOK_SELEXPR", "TOK_SETCOLREF"))
        return ("TOK_FROM", ("TOK_SUBQUERY", rows, f"__u{next(self._numbers)}")), [select]

    def _clauses(self, query: Query) -> list[Tree]:
        def condition(label: str, value: nodes.Node | None) -> Tree:
            return (label, self.expressions.tree(value)) if value else None

        hint = within(query.hints[0].span)[0].value if query.hints else None
        items: list[Tree] = [
            ("TOK_SELEXPR", self.expressions.tree(item.value), *last_names(item.span, len(item.aliases)))
            for item in query.items
        ]
        if query.transform:
            values = self.expressions.each([item.value for item in query.items])
            items = [("TOK_SELEXPR", script(query.transform, values))]
        source = query.source
        late_views = [view for view in source.lateral_views if view.span.start >= source.span.end] if source else []
        windows = [
            ("TOK_WINDOWDEF", written.text(before(each.span, 2)), self.expressions.window(each))
            for _, each in query.windows
        ]
        return [
            ("TOK_SELECTDI" if query.distinct else "TOK_SELECT", hint, *items),
            self._with_views(None, late_views),
            condition("TOK_WHERE", query.where),
            self._grouping(query),
            condition("TOK_HAVING", query.having),
            (before(query.windows[0][1].span, 3).span.text, *windows) if windows else None,
            condition("TOK_QUALIFY", query.qualify),
        ]

    def _grouping(self, query: Query) -> Tree:
        keys, sets = self.expressions.each(query.group_by), query.grouping_sets
        if sets is None:
            return ("TOK_GROUPBY", *keys) if keys else None
        listed = [("TOK_GROUPING_SETS_EXPRESSION", *self.expressions.each(each)) for each in sets.sets]
        return (_GROUPINGS[sets.kind], *keys, *listed)

    def _from(self, source: nodes.From) -> Tree:
        tree = self._source(source.first)
        for join in source.joins:
            label = "TOK_CROSSJOIN" if is_word(within(join.span)[0], "CROSS") else _JOINS[join.kind]
            using = ("TOK_TABCOLNAME", *(written.name(each.span) for each in join.using)) if join.using else None
            joined = self._source(join.source)
            tree = (label, tree, joined, self.expressions.tree(join.condition) if join.condition else using)
        return ("TOK_FROM", self._with_views(tree, (v for v in source.lateral_views if v.span.start < source.span.end)))

    def _with_views(self, tree: Tree, views: Iterable[nodes.LateralView]) -> Tree:
        for view in views:
            alias, *columns = last_names(view.span, 1 + len(view.columns))
            item = ("TOK_SELEXPR", self.expressions.tree(view.function), *columns, ("TOK_TABALIAS", alias))
            tree = ("TOK_LATERAL_VIEW_OUTER" if view.is_outer else "TOK_LATERAL_VIEW", ("TOK_SELECT", item), tree)
        return tree

    def _source(self, source: nodes.TableSource | nodes.SubquerySource) -> Tree:
        last = within(source.span)[-1]
        if isinstance(source, nodes.SubquerySource):
            assert isinstance(source.query, Query)
            return ("TOK_SUBQUERY", self.tree(source.query), written.text(last))
        has_alias = last.span.start >= source.table.span.end and not is_word(last, ")")
        sample = self._sample(source.sample) if source.sample else None
        return ("TOK_TABREF", written.table_name(source.table), sample, written.text(last) if has_alias else None)

    def _sample(self, sample: nodes.Sample) -> Tree:
        if isinstance(sample, nodes.SplitSample):
            return ("TOK_TABLESPLITSAMPLE", _SAMPLE_UNITS[sample.unit], written.name(sample.span))
        return ("TOK_TABLEBUCKETSAMPLE", str(sample.bucket), str(sample.out_of), *self.expressions.each(sample.on))


def _whole(common_tables: Tree, parts: Parts) -> Tree:
    return ("TOK_QUERY", common_tables, parts[0], ("TOK_INSERT", _TO_USER, *parts[1]))


def _is_distinct_union(operation: SetOperation) -> bool:
    return operation.operator == "UNION" and not operation.keeps_duplicates


def _is_sorted(query: Query) -> bool:
    return bool(query.order_by or query.distribute_by or query.sort_by)
