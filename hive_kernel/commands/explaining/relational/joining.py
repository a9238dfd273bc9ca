"""A Join as Calcite's joins."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.commands.explaining.relational.relations import Relation, Rows
from hive_kernel.commands.explaining.relational.spelling import spelt
from hive_kernel.operators.calls import conjunction, key_equality
from hive_kernel.operators.expressions import Expression, substitute
from hive_kernel.operators.nodes import (
    Join,
)
from hive_kernel.syntax.nodes import JoinKind

_HALF_JOINS = {JoinKind.SEMI: "HiveSemiJoin", JoinKind.ANTI: "HiveAntiJoin"}


def joined(join: Join, inputs: Sequence[Rows]) -> Rows:
    """Calcite joins two inputs at a time."""
    sides = [_trimmed(join, at, rows) for at, rows in enumerate(inputs)]
    relation = sides[0].relation
    for step in join.steps:
        right = sides[step.right].relation
        moved = dict(
            zip((each.name for each in right.references()), right.references(len(relation.fields)), strict=True)
        )
        sides[step.right] = Rows(right, {name: substitute(v, moved) for name, v in sides[step.right].values.items()})
        pairs = zip(join.keys[step.left], join.keys[step.right], join.null_safe, strict=True)
        conditions = [
            *(
                key_equality("<=>" if safe else "=", sides[step.left](a), sides[step.right](b), None)
                for a, b, safe in pairs
            ),
            *(sides[at](condition) for at, condition in step.filters),
            *(substitute(condition, _outputs(join, sides)) for condition in step.residual),
        ]
        terms = [("condition", spelt(conjunction(conditions))), ("joinType", step.kind.value)]
        if step.kind in _HALF_JOINS:
            relation = Relation(_HALF_JOINS[step.kind], tuple(terms), (relation, right), relation.fields)
        else:
            terms += [("matches", step.matches)] * (step.matches != "all")
            terms += [("notIn", "true")] * step.is_not_in
            terms += [("algorithm", "none"), ("cost", "not available")]
            relation = Relation("HiveJoin", tuple(terms), (relation, right), relation.fields + right.fields)
    hidden = {step.right for step in join.steps if step.kind in _HALF_JOINS}
    return Rows(
        relation, {name: v for name, v in _outputs(join, sides).items() if join.outputs[name].input not in hidden}
    )


def _trimmed(join: Join, at: int, rows: Rows) -> Rows:
    read = join.reads(at)
    return rows if isinstance(join.inputs[at], Join) else rows.only(name for name in rows.values if name in read)


def _outputs(join: Join, sides: Sequence[Rows]) -> dict[str, Expression]:
    return {name: sides[source.input](source.column) for name, source in join.outputs.items()}
