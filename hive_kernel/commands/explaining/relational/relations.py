"""Calcite's operators, whose columns go by position."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from hive_kernel.catalog.model import Column
from hive_kernel.commands.explaining.relational.spelling import spelt
from hive_kernel.immutable import immutable
from hive_kernel.operators.expressions import ColumnRef, Expression, substitute


@immutable
class Relation:
    kind: str
    terms: tuple[tuple[str, str], ...]
    inputs: tuple[Relation, ...]
    fields: tuple[Column, ...]

    def references(self, start: int = 0) -> list[ColumnRef]:
        return [ColumnRef(field.type, f"${at}") for at, field in enumerate(self.fields, start)]

    def under(self, kind: str, terms: Mapping[str, str]) -> Relation:
        """An operator that keeps these fields."""
        return Relation(kind, tuple(terms.items()), (self,), self.fields)

    def projected(self, values: Sequence[Expression]) -> Relation:
        if values == self.references():
            return self
        names = [self.fields[position(v)].name if isinstance(v, ColumnRef) else f"$f{n}" for n, v in enumerate(values)]
        fields = tuple(Column(name, value.type) for name, value in zip(_unique(names), values, strict=True))
        terms = tuple((field.name, spelt(value)) for field, value in zip(fields, values, strict=True))
        return Relation("HiveProject", terms, (self,), fields)

    def named(self, names: Sequence[str]) -> Relation:
        """The names go to the nearest HiveProject, if only sorts stand above it."""
        if names == [field.name for field in self.fields] and self.kind != "HiveTableScan":
            return self
        if self.kind.startswith("HiveSort"):
            return replace(self, inputs=(self.inputs[0].named(names),))
        if self.kind == "HiveProject":
            return replace(self, terms=tuple(zip(names, (value for _, value in self.terms), strict=True)))
        return self.under("HiveProject", {name: f"${at}" for at, name in enumerate(names)})

    def lines(self, margin: str = "") -> Iterator[str]:
        yield f"{margin}{self.kind}({', '.join(f'{name}=[{value}]' for name, value in self.terms)})"
        for each in self.inputs:
            yield from each.lines(f"{margin}  ")


@immutable
class Rows:
    """An operator's columns as values over a relation. They become a HiveProject only when something needs that."""

    relation: Relation
    values: Mapping[str, Expression]

    @classmethod
    def of(cls, relation: Relation, names: Iterable[str]) -> Rows:
        return cls(relation, dict(zip(names, relation.references(), strict=False)))

    def __call__(self, value: Expression) -> Expression:
        return substitute(value, self.values)

    def selecting(self, values: Mapping[str, Expression]) -> Rows:
        source = self if _are_fields(values.values()) else self.as_fields()
        return Rows(source.relation, {name: source(value) for name, value in values.items()})

    def as_fields(self) -> Rows:
        """With nothing left to compute."""
        return self if _are_fields(self.values.values()) else self.only(self.values)

    def only(self, names: Iterable[str]) -> Rows:
        """Over a relation that has just these columns."""
        names = list(names)
        return Rows.of(self.relation.projected([self.values[name] for name in names]), names) if names else self

    def with_fields(self, values: Sequence[Expression]) -> tuple[Relation, list[int]]:
        """A relation in which each of these values is a field, and their positions."""
        wanted = list(self.selecting({str(at): value for at, value in enumerate(values)}).values.values())
        relation = self.relation if _are_fields(values) else self.as_fields().relation
        if _are_fields(wanted):
            return relation, [*map(position, wanted)]
        distinct = list(dict.fromkeys(wanted))
        return relation.projected(distinct), [*map(distinct.index, wanted)]


def position(reference: Expression) -> int:
    assert isinstance(reference, ColumnRef)
    return int(reference.name[1:])


def _are_fields(values: Iterable[Expression]) -> bool:
    return all(isinstance(value, ColumnRef) for value in values)


def _unique(names: Sequence[str]) -> Iterator[str]:
    """A name that comes again is numbered: id, id0."""
    for at, name in enumerate(names):
        earlier = names[:at].count(name)
        yield f"{name}{earlier - 1}" if earlier else name
