"""The names that fit where the grammar wants one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import dropwhile

from hive_kernel.explain.meaning.wording import clipped
from hive_kernel.notebook.editing import help_texts
from hive_kernel.notebook.editing.candidates import Candidate, in_case_of
from hive_kernel.notebook.editing.relations import Field, Relation, members_of
from hive_kernel.notebook.editing.scopes import Scope
from hive_kernel.operators.nodes import BLOCK_OFFSET, FILE_NAME
from hive_kernel.syntax import drafts
from hive_kernel.syntax.cursor import quoted_if_needed
from hive_kernel.syntax.drafts import Group, Item, name_of, word_of

_LONGEST_TYPE = 40  # characters beside a column in the menu


def columns(fields: Iterable[Field], qualifier: str = "") -> Iterator[Candidate]:
    lead = f"{quoted_if_needed(qualifier)}." if qualifier else ""
    for field in fields:
        text = lead + quoted_if_needed(field.name)
        yield Candidate(field.name, text, partial(_short_type, field), partial(help_texts.column, field))


def _short_type(field: Field) -> str:
    return clipped(str(field.type or "column"), _LONGEST_TYPE)


def in_expression(scope: Scope) -> Iterator[Candidate]:
    """A name that two tables share comes with its table's, and so does one of an outer query that is hidden."""
    counts = Counter(field.name for level in scope.levels[:1] for source in level for field in source.fields)
    yield from columns(f for f in scope.selected if not f.name.startswith("_c") and counts[f.name] < 2)
    for depth, level in enumerate(scope.levels):
        counts.update(field.name for source in level for field in source.fields if depth)
        for source in level:
            for field in source.fields:
                yield from columns([field], source.name if counts[field.name] > 1 else "")
        yield from aliases(scope, level)


def aliases(scope: Scope, sources: Iterable[Relation]) -> Iterator[Candidate]:
    for source in sources:
        if source.name:
            help_on = partial(help_texts.relation, source, scope.schema.inventory)
            yield Candidate(source.name, quoted_if_needed(source.name), source.kind, help_on)


def virtual_columns(scope: Scope, typed: str) -> Iterator[Candidate]:
    if any(source.kind == "table" for level in scope.levels[:1] for source in level):
        for column in (FILE_NAME, BLOCK_OFFSET):
            yield Candidate(column.name, in_case_of(typed or "A", column.name), str(column.type))


def join_conditions(scope: Scope) -> Iterator[Candidate]:
    """An equality for each name that the last table shares with an earlier one."""
    *others, last = [source for source in scope.levels[0] if source.name] or [Relation("", [])]
    names = {field.name for field in last.fields}
    for other in others:
        for name in (quoted_if_needed(field.name) for field in other.fields if field.name in names):
            text = f"{quoted_if_needed(other.name)}.{name} = {quoted_if_needed(last.name)}.{name}"
            yield Candidate(text, text, "join condition")


def members(scope: Scope, path: Sequence[Item]) -> Iterator[Candidate]:
    """What follows `path.` in an expression."""
    name = name_of(path[0]) if len(path) == 1 else ""
    source = name and (scope.source(name) if any(scope.levels) else scope.relation(None, name))  # FROM is yet to come
    return columns(source.fields if source else members_of(scope.type_of(path)))


def functions(scope: Scope, typed: str, kinds: Sequence[str]) -> Iterator[Candidate]:
    """Operators are not called by name."""
    for name, function in sorted(scope.schema.inventory.functions.items()):
        if function.kind in kinds and function.listed and function.usage.partition("(")[0] in function.names:
            yield Candidate(name, in_case_of(typed, name), "function", partial(help_texts.function, function))


def tables(scope: Scope, database: str | None, kinds: Sequence[str] = ()) -> Iterator[Candidate]:
    """Only those of which the kind ends in one of `kinds`, if any are given."""

    def help_on(name: str) -> str:
        relation = scope.relation(database, name)
        return help_texts.relation(relation, scope.schema.inventory) if relation else ""

    common = {} if database else dict.fromkeys(scope.common_tables, "WITH query")
    for name, kind in (*common.items(), *scope.schema.tables(database).items()):
        if not kinds or kind.endswith(tuple(kinds)):
            yield Candidate(name, quoted_if_needed(name), kind, partial(help_on, name))


def databases(scope: Scope, suffix: str = "") -> Iterator[Candidate]:
    for name in scope.schema.databases():
        help_on = partial(help_texts.database, name, partial(scope.schema.tables, name))
        yield Candidate(name, quoted_if_needed(name) + suffix, "database", help_on)


def windows(scope: Scope) -> Iterator[Candidate]:
    for clause in scope.select:
        for items in drafts.between_commas(clause.items) if clause.keyword == "WINDOW" else ():
            if items and (name := name_of(items[0])):
                yield Candidate(name, quoted_if_needed(name), "window")


def subject(scope: Scope) -> Relation:
    """The table that an INSERT, an ALTER or the like is about."""
    items = next((clause.items for clause in scope.select if clause.keyword == "INSERT"), scope.select[0].items)
    words = [word_of(item) for item in items]
    leads = ("TABLE", "VIEW", "INTO", "PARTITIONS", "IN", "DESC", "DESCRIBE", "FORMATTED", "EXTENDED", "IF", "NOT")
    start = 1 if words[:1] == ["UPDATE"] else next((at for at, word in enumerate(words) if word in leads), len(items))
    named = list(dropwhile(lambda item: word_of(item) in (*leads, "EXISTS"), items[start:]))
    relation, rest = scope.named_in(named)
    if "CREATE" in words[:2] and rest and isinstance(rest[0], Group):
        written = (items[0] for items in drafts.between_commas(rest[0].items) if items)
        return Relation(relation.name, [Field(name, lambda: None) for name in map(name_of, written) if name])
    return relation
