"""Constraints as DESCRIBE and SHOW CREATE TABLE print them: keys as in Hive 2.3, and others as in later releases."""

from __future__ import annotations

from collections.abc import Iterator

from hive_kernel.catalog.model import Constraint, Table
from hive_kernel.syntax.tokens import quoted
from hive_kernel.syntax.type_names import type_to_text

_TITLES = {
    "PRIMARY KEY": "Primary Key",
    "FOREIGN KEY": "Foreign Keys",
    "UNIQUE": "Unique Constraints",
    "NOT NULL": "Not Null Constraints",
    "DEFAULT": "Default Constraints",
    "CHECK": "Check Constraints",
}


def formatted_lines(table: Table) -> Iterator[list[str]]:
    """The fields of each line."""
    for kind, own in _by_kind(table):
        yield from ([], [f"# {_TITLES[kind]}"], ["Table:", table.full_name])
        for each in own:
            yield ["Constraint Name:", each.name]
            if kind == "PRIMARY KEY":
                yield ["Column Names:", *each.columns]
            elif kind == "NOT NULL":
                yield from (["Column Name:", *each.columns], [])
            else:
                yield from ([f"{name}:{value}" for name, value in facts.items()] for facts in _facts(each))
                yield []


def extended_lines(table: Table) -> Iterator[str]:
    def listed(each: Constraint) -> str:
        columns = (", ".join(f"{name}: {value}" for name, value in facts.items()) for facts in _facts(each))
        return f" {{Constraint Name: {each.name}, {', '.join(f'({column})' for column in columns)}}}"

    for kind, own in _by_kind(table):
        if kind == "PRIMARY KEY":
            yield f"Primary Key for {table.full_name}:[{','.join(own[0].columns)}], Constraint Name: {own[0].name}"
        else:
            yield f"{_TITLES[kind]} for {table.full_name}:[{','.join(map(listed, own))}]"


def alterations(table: Table, name: str) -> Iterator[str]:
    """The statements that bring back those which act on new rows."""
    types = {column.name: type_to_text(column.type) for column in table.all_columns}
    for each in filter(lambda each: each.is_enabled, table.constraints):
        if each.kind == "CHECK":
            yield f"ALTER TABLE {name} ADD CONSTRAINT {quoted(each.name)} CHECK ({each.text})"
        else:
            column, rule = each.columns[0], f"CONSTRAINT {quoted(each.name)} {each.kind} {each.text}".rstrip()
            yield f"ALTER TABLE {name} CHANGE COLUMN {quoted(column)} {quoted(column)} {types[column]} {rule}"


def _by_kind(table: Table) -> list[tuple[str, list[Constraint]]]:
    ordered = sorted(table.constraints, key=lambda each: each.name)
    return [(kind, own) for kind in _TITLES if (own := [each for each in ordered if each.kind == kind])]


def _facts(constraint: Constraint) -> Iterator[dict[str, object]]:
    for at, column in enumerate(constraint.columns or ["null"]):
        facts: dict[str, object] = {"Parent Column Name": constraint.parents[at]} if constraint.parents else {}
        facts["Column Name"] = column
        if constraint.text:
            facts[f"{constraint.kind.title()} Value"] = constraint.text
        elif constraint.kind != "NOT NULL":
            facts["Key Sequence"] = at + 1
        yield facts
