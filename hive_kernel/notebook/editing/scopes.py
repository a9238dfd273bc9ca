"""The tables and columns that are in scope at the caret."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import cache, partial
from itertools import takewhile
from typing import TYPE_CHECKING

from hive_kernel.catalog.model import Column
from hive_kernel.errors import HiveError
from hive_kernel.immutable import immutable
from hive_kernel.notebook.editing.relations import Field, Relation, field_of
from hive_kernel.syntax import drafts
from hive_kernel.syntax.drafts import Clause, Group, Item, between_commas, holds_caret, name_of, word_of
from hive_kernel.syntax.expectations import expression_of
from hive_kernel.types.model import STRING, HiveType

if TYPE_CHECKING:
    from hive_kernel.notebook.editing.schema import Schema

_SEE_ALIASES = ("HAVING", "QUALIFY", *drafts.SORTINGS)


@immutable
class Scope:
    schema: Schema
    common_tables: Mapping[str, Callable[[], Relation]] = field(default_factory=dict)
    levels: tuple[Sequence[Relation], ...] = ()  # the sources of this query, then of those around it
    selected: Sequence[Field] = ()  # where the clause can use the select list's names
    select: Sequence[Clause] = ()

    def at_caret(self, query: Group) -> Scope:
        clauses = drafts.clauses_of(query.items)
        selects = drafts.selects_of(clauses)
        select = next(each for each in selects if any(clause.has_caret for clause in each))
        at, clause = next((at, clause) for at, clause in enumerate(select) if clause.has_caret)
        outer = self._defining(clauses)
        scope = outer._reading(select[: at + 1] if clause.keyword in drafts.OF_FROM else select)
        if clause.keyword in drafts.SORTINGS and select[0].keyword in drafts.SET_OPERATORS:
            scope = replace(outer, selected=self.output_of(query), levels=((), *outer.levels))
        elif clause.keyword in _SEE_ALIASES:
            scope = replace(scope, selected=scope._output(select))
        for group in drafts.trail_of(Group("(", clause.items))[1:]:
            if group.is_query:  # only one in an expression sees the tables around it
                return (outer if clause.keyword in ("", "WITH", "FROM", "JOIN") else scope).at_caret(group)
        return replace(scope, select=select)

    def output_of(self, query: Group, names: Sequence[str] = ()) -> list[Field]:
        """Its first columns may be given other names."""
        clauses = drafts.clauses_of(query.items)
        select, scope = drafts.selects_of(clauses)[0], self._defining(clauses)
        if any(clause.keyword == "SELECT" for clause in select):
            fields = scope._reading(select)._output(select)
        else:
            inner = [item for clause in select for item in clause.items if isinstance(item, Group) and item.is_query]
            fields = scope.output_of(inner[-1]) if inner else []
        return [replace(each, name=name) for name, each in zip(names, fields, strict=False)] + fields[len(names) :]

    def relation(self, database: str | None, name: str) -> Relation | None:
        common = None if database else self.common_tables.get(name)
        return common() if common else self.schema.relation(database, name)

    def named_in(self, items: Sequence[Item]) -> tuple[Relation, Sequence[Item]]:
        """The table that the items begin with, which has no columns if it is unknown, and the items after its name."""
        length = 3 if len(items) > 2 and word_of(items[1]) == "." else 1
        *database, name = ".".join(map(name_of, items[:length:2])).split(".", 1)
        return self.relation(database[0] if database else None, name) or Relation(name, [], "table"), items[length:]

    def source(self, alias: str) -> Relation | None:
        return next((each for level in self.levels for each in level if each.name == alias), None)

    def type_of(self, expression: Sequence[Item]) -> HiveType | None:
        return next((column.type for column in self._made_by(expression)), None)

    def _made_by(self, expression: Sequence[Item]) -> list[Column]:
        names = set(map(name_of, drafts.tokens_of(expression)))
        columns: list[tuple[str, Column]] = []
        for level in (*self.levels, [Relation("", self.selected)]):
            hidden = {column.name for _, column in columns}
            for source in level:
                usable = names if source.name in names else names - hidden
                fields = (each for each in source.fields if each.name in usable)
                columns += [(source.name, Column(each.name, each.type)) for each in fields if each.type]
        with suppress(HiveError):
            return self.schema.inventory.made_by(node, columns) if (node := expression_of(expression)) else []
        return []

    def _defining(self, clauses: Sequence[Clause]) -> Scope:
        """With the queries of WITH. Each sees those before it."""
        scope = self
        for items in (
            items for clause in clauses if clause.keyword == "WITH" for items in between_commas(clause.items)
        ):
            groups = [item for item in items if isinstance(item, Group)]
            if any(map(holds_caret, items)):
                break
            if groups and (name := name_of(items[0])):
                names = list(filter(None, map(name_of, groups[0].items))) if groups[1:] else []
                find = cache(partial(scope._derived, name, groups[-1], names, "WITH query"))
                scope = replace(scope, common_tables={**scope.common_tables, name: find})
        return scope

    def _derived(self, name: str, query: Group, names: Sequence[str] = (), kind: str = "subquery") -> Relation:
        return Relation(name, replace(self, levels=(), selected=()).output_of(query, names), kind)

    def _reading(self, select: Sequence[Clause]) -> Scope:
        """With the sources of one SELECT. The right side of a semi join is seen only in its own ON."""
        sources: list[Relation] = []
        for at, clause in enumerate(select):
            if clause.keyword == "LATERAL VIEW" and not clause.has_caret:
                sources.append(replace(self, levels=(sources[:], *self.levels))._lateral_view(clause.items))
            elif clause.keyword in ("FROM", "JOIN", "ON"):
                is_semi = at and [*map(word_of, select[at - 1].items[-2:])] in (["LEFT", "SEMI"], ["LEFT", "ANTI"])
                if not is_semi or any(
                    each.has_caret and each.keyword in drafts.OF_FROM for each in select[at : at + 2]
                ):
                    for items in between_commas(clause.items)[clause.keyword == "ON" :]:
                        sources += self._sources(items)
            elif not clause.keyword:
                sources += (source for items in _modified(clause.items) for source in self._sources(items))
        return replace(self, levels=(sources, *self.levels), selected=())

    def _sources(self, items: Sequence[Item]) -> Sequence[Relation]:
        if not items:
            return []
        if not isinstance(first := items[0], Group):
            relation, rest = self.named_in(items)
        elif first.is_query:
            relation, rest = Relation("", []) if first.has_caret else self._derived("", first), items[1:]
        else:  # joins in parentheses
            return self._reading(drafts.clauses_of([*drafts.loose_tokens("FROM"), *first.items])).levels[0]
        aliases = [item for item in rest if word_of(item) not in ("AS", "TABLESAMPLE") and not isinstance(item, Group)]
        return [replace(relation, name=(aliases and name_of(aliases[0])) or relation.name)]

    def _lateral_view(self, items: Sequence[Item]) -> Relation:
        end = next((at + 1 for at, item in enumerate(items) if isinstance(item, Group)), 0)
        alias, *names = list(filter(None, map(name_of, items[end:]))) or [""]
        return Relation(alias, self._generated(items[max(end - 2, 0) : end], names), "lateral view")

    def _generated(self, call: Sequence[Item], names: Sequence[str]) -> list[Field]:
        """The columns of a table function."""
        made = cache(partial(self._made_by, call))

        def type_at(position: int) -> HiveType | None:
            return made()[position].type if position < len(made()) else None

        if names:
            return [Field(name, partial(type_at, position)) for position, name in enumerate(names)]
        return [field_of(column, "") for column in made() if column.name]

    def _output(self, select: Sequence[Clause]) -> list[Field]:
        listed = [item for clause in select if clause.keyword == "SELECT" for item in clause.items]
        if "USING" in (words := [*map(word_of, listed)]):
            return _of_script(listed[words.index("USING") + 2 :])
        listed = listed[1:] if listed and word_of(listed[0]) in ("DISTINCT", "ALL") else listed
        return [each for at, items in enumerate(between_commas(listed)) if items for each in self._item(at, items)]

    def _item(self, position: int, items: list[Item]) -> Iterator[Field]:
        *rest, last = items
        before = word_of(rest[-1]) if rest else ""
        qualifier = name_of(rest[0]) if len(rest) == 2 and before == "." else None
        sources = [each for each in self.levels[0] if qualifier in (None, each.name)] if qualifier or not rest else []
        own = [each for source in sources for each in source.fields]
        function = self.schema.inventory.functions.get(name_of(items[0]))
        if word_of(last) == "*":
            yield from own
        elif function and function.kind == "table" and isinstance(items[1:2] and items[1], Group):
            yield from self._generated(items[:2], list(filter(None, map(name_of, drafts.tokens_of(items[2:])))))
        elif found := next((each for each in own if each.name == name_of(last)), None):
            yield found
        elif name_of(last) and (not rest or before == "."):
            yield Field(name_of(last), partial(self.type_of, items))
        elif name_of(last) and (before == "AS" or _ends_an_expression(rest[-1])):
            yield Field(name_of(last), partial(self.type_of, rest[:-1] if before == "AS" else rest))
        else:
            yield Field(f"_c{position}", partial(self.type_of, items))


def _of_script(items: list[Item]) -> list[Field]:
    """From what follows its command."""
    if [*map(word_of, items[:1])] != ["AS"]:
        return [Field(name, lambda: STRING) for name in ("key", "value")]
    columns = between_commas(items[1].items if items[1:] and isinstance(items[1], Group) else items[1:])
    return [Field(name_of(each[0]), lambda: None) for each in columns if each and name_of(each[0])]


def _ends_an_expression(item: Item) -> bool:
    word = word_of(item)
    return not word or bool(name_of(item)) or word in ("END", "NULL", "TRUE", "FALSE") or word.startswith("CURRENT_")


def _modified(items: Sequence[Item]) -> Iterator[list[Item]]:
    """The target of an UPDATE, a DELETE or a MERGE, and the source of a MERGE."""
    words = [*map(word_of, items)]
    for at, word in enumerate(words if words[:1] in (["UPDATE"], ["DELETE"], ["MERGE"]) else ()):
        if word == "USING" or (at < 2 and word in ("UPDATE", "FROM", "INTO")):
            yield list(takewhile(lambda item: word_of(item) not in ("SET", "WHERE", "USING", "ON"), items[at + 1 :]))
