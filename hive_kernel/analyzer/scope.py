"""The names that an expression can use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.immutable import immutable
from hive_kernel.operators.expressions import Expression
from hive_kernel.operators.nodes import Operator
from hive_kernel.syntax.nodes import UNNAMED, Name, Star

UNKNOWN_NAME, UNKNOWN_COLUMN = 10004, 10002
_NAMES_SHOWN = 12


class UnknownNameError(HiveError):
    def __init__(self, message: str, name: Name, code: int) -> None:
        super().__init__(message, name.span, code)
        self.name = name


@immutable
class Visible:
    qualifier: str | None
    name: str
    value: Expression
    is_virtual: bool = False  # * leaves it out
    is_merged: bool = False  # USING has paired it with another, and the bare name stands for both

    @property
    def full_name(self) -> tuple[str | None, str]:
        return None if self.qualifier == UNNAMED else self.qualifier, self.name

    def holding(self, value: Expression) -> Visible:
        return Visible(self.qualifier, self.name, value, self.is_virtual, self.is_merged)

    def answers_to(self, qualifier: str | None) -> bool:
        return qualifier == self.qualifier if qualifier else not self.is_merged


class Scope:
    def __init__(self, columns: Iterable[Visible], *, of_join_condition: bool = False) -> None:
        # Hive's error numbers depend on the clause.
        self._unknown_alias = 10009 if of_join_condition else UNKNOWN_NAME
        self._ambiguous = 10008 if of_join_condition else None
        self.columns = tuple(columns)

    @cached_property
    def qualifiers(self) -> set[str]:
        return {column.qualifier for column in self.columns if column.qualifier}

    @cached_property
    def _by_name(self) -> dict[str, list[Visible]]:
        found = defaultdict(list)
        for column in self.columns:
            found[column.name].append(column)
        return found

    def has(self, name: str) -> bool:
        return name in self._by_name

    def is_shared(self, name: str) -> bool:
        """Whether several tables answer to it."""
        return sum(column.answers_to(None) for column in self._by_name.get(name, ())) > 1

    def is_merged(self, name: str) -> bool:
        return any(column.is_merged for column in self._by_name.get(name, ()))

    def over(self, values: Iterable[Expression]) -> Scope:
        """The same names for other values."""
        return Scope(column.holding(value) for column, value in zip(self.columns, values, strict=True))

    def resolve(self, name: Name, qualifier: str | None = None) -> Expression:
        return replace(self.find(name, qualifier).value, span=name.span)

    def find(self, name: Name, qualifier: str | None = None) -> Visible:
        found = [column for column in self._by_name.get(name.name, ()) if column.answers_to(qualifier)]
        if not found:
            raise self._unknown(name, qualifier)
        if any(column.qualifier != found[0].qualifier and column.value != found[0].value for column in found):
            choices = " or ".join(f"{column.qualifier}.{name.name}" for column in found if column.qualifier)
            raise HiveError(
                f"The column {name.name} is ambiguous.{f' Write {choices}.' if choices else ''}",
                name.span,
                self._ambiguous,
            )
        return found[-1]  # of two aliases alike, Hive takes the later

    def expand(self, star: Star) -> list[Visible]:
        if star.qualifier and star.qualifier not in self.qualifiers:
            suggestion = did_you_mean(star.qualifier, self.qualifiers)
            raise HiveError(f"Invalid table alias {star.qualifier}.{suggestion}", star.span, 10009)
        chosen = [
            column for column in self.columns if star.qualifier in (None, column.qualifier) and not column.is_virtual
        ]
        if not chosen:
            raise HiveError("* needs a FROM clause.", star.span)
        return [Visible(column.qualifier, column.name, replace(column.value, span=star.span)) for column in chosen]

    def unknown_qualifier(self, name: Name) -> HiveError:
        """For a word before a dot that is neither a table nor a column."""
        listed = f" The tables are {', '.join(sorted(self.qualifiers))}." if self.qualifiers else ""
        hint = did_you_mean(name.name, [*self.qualifiers, *self._by_name]) or listed
        return UnknownNameError(f"Invalid table alias {name.name}.{hint}", name, self._unknown_alias)

    def _unknown(self, name: Name, qualifier: str | None) -> HiveError:
        names = list(
            dict.fromkeys(c.name for c in self.columns if qualifier in (None, c.qualifier) and not c.is_virtual)
        )
        listed = f" The columns are {', '.join(names[:_NAMES_SHOWN])}{', …' if names[_NAMES_SHOWN:] else '.'}"
        hint = did_you_mean(name.name, names) or (listed if names else "")
        if not set(name.name).isdisjoint("?+*|"):
            hint = " For a regular expression in backticks, SET hive.support.quoted.identifiers=none."
        if qualifier:
            return HiveError(f"Invalid column reference {qualifier}.{name.name}.{hint}", name.span, UNKNOWN_COLUMN)
        return UnknownNameError(
            f"Invalid table alias or column reference {name.name}.{hint}", name, self._unknown_alias
        )


class Relation(NamedTuple):
    """An operator, and the names by which a query knows its columns."""

    operator: Operator
    scope: Scope
