"""An operator's line as it would read with real names in place of `_col0`."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.explain import structure
from hive_kernel.explain.meaning import printed
from hive_kernel.explain.meaning.steps import Step, real_expressions
from hive_kernel.explain.tree import Line
from hive_kernel.operators.nodes import TableScan

_EXPRESSIONS = (
    *("predicate", "expressions", "keys", "key expressions", "value expressions", "Map-reduce partition columns"),
    *("partition by", "order by", "arguments"),
)


def with_real_names(step: Step) -> Line:
    """It has the operator's attributes, and not its readers."""

    def renamed(attribute: Line) -> Line:
        if attribute.name == "alias" and isinstance(scan := step.subject, TableScan):
            return replace(attribute, text=f"alias: {' '.join(dict.fromkeys([scan.table.name, attribute.value]))}")
        if attribute.name == "aggregations":
            return replace(attribute, text=f"aggregations: {', '.join(_aggregates(step))}")
        if attribute.name in _EXPRESSIONS and attribute.value:
            real = real_expressions(attribute.value, step.insight.given)
            return replace(attribute, text=f"{attribute.name}: {', '.join(real)}")
        if attribute.name == "keys":
            sides = [Line(f"{at} {', '.join(keys)}") for at, keys in enumerate(step.real_by_input("keys"))]
            return replace(attribute, children=sides)
        if attribute.name == "filter predicates":
            texts = enumerate(structure.by_input(step.line, attribute.name))
            sides = [Line(f"{at} {printed.renamed(text, step.insight.given, f'{at} ')}") for at, text in texts]
            return replace(attribute, children=sides)
        if attribute.name == "residual filter predicates":  # these read the join's own columns
            return replace(attribute, text=f"{attribute.name}: {printed.renamed(attribute.value, step.insight.made)}")
        return replace(attribute, children=list(map(renamed, attribute.children)))

    return replace(step.line, children=list(map(renamed, structure.attributes_of(step.line))))


def _aggregates(step: Step) -> list[str]:
    """A reducer's count(VALUE._col0) is the query's count(*), and not a count of that."""
    written, outputs = (printed.split(step.line.get(name)) for name in ("aggregations", "outputColumnNames"))
    if len(outputs) < len(written):
        return written
    return [step.insight.made.get(name, text) for name, text in zip(outputs[::-1], written[::-1], strict=False)][::-1]
