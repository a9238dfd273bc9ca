"""A GroupBy as a HiveAggregate, whose keys and arguments are fields, with the keys in the order of its input."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.catalog.model import Column
from hive_kernel.commands.explaining.relational.relations import Relation, Rows
from hive_kernel.operators.nodes import (
    GroupBy,
)


def aggregated(node: GroupBy, rows: Rows) -> Rows:
    names = [column.name for column in node.columns]
    if node.is_map_only:
        return rows.selecting(dict(zip(names, node.keys, strict=True)))
    keys = node.keys[:-1] if node.sets else node.keys
    source, places = rows.with_fields([*keys, *(value for each in node.aggregates for value in each.arguments)])
    of_keys, of_arguments = places[: len(keys)], iter(places[len(keys) :])
    group = sorted(set(of_keys))
    terms = {"group": _braced(group)}
    if node.sets:
        sets = [sorted(at for bit, at in enumerate(reversed(of_keys)) if not each >> bit & 1) for each in node.sets]
        terms["groups"] = f"[{', '.join(map(_braced, sorted(sets, key=lambda each: [*each, len(source.fields)])))}]"
    for at, each in enumerate(node.aggregates):
        arguments = ", ".join(f"${next(of_arguments)}" for _ in each.arguments)
        terms[f"agg#{at}"] = f"{each.function.name}({'DISTINCT ' * each.distinct}{arguments})"
    fields = [source.fields[at] for at in group]
    fields += [Column(f"$f{at}", each.type) for at, each in enumerate(node.aggregates, len(group))]
    if node.sets:
        terms["GROUPING__ID"] = "GROUPING__ID()"
        fields.append(Column("GROUPING__ID", node.keys[-1].type))
    relation = Relation("HiveAggregate", tuple(terms.items()), (source,), tuple(fields))
    made = relation.references()
    values = [*(made[group.index(at)] for at in of_keys), *made[-1:] * bool(node.sets), *made[len(group) :]]
    return Rows(relation, dict(zip(names, values, strict=False)))


def _braced(positions: Sequence[int]) -> str:
    return f"{{{', '.join(map(str, positions))}}}"
