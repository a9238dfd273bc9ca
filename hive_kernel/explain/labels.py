"""The words on a plan's diagram: the few that tell most about each operator and edge."""

from __future__ import annotations

import re

from hive_kernel.explain import structure
from hive_kernel.explain.tree import Line

_TYPE = re.compile(r" \(type: (?:[^()]|\([^()]*\))*\)")
# The attributes to show, in order, each with the word that introduces it.
_SHOWN = {
    "alias": "",
    "predicate": "",
    "expressions": "",
    "function name": "",
    "aggregations": "",
    "keys": "by ",
    "key expressions": "key ",
    "Number of rows": "rows: ",
    "mode": "mode: ",
}


def title(operator: Line) -> str:
    return operator.name.removesuffix(" Operator")


def details(operator: Line) -> list[str]:
    found = [word + untyped(operator.get(name)) for name, word in _SHOWN.items() if operator.get(name)]
    if conditions := operator.find("condition map"):
        found += [re.sub(r" ?\d+ to \d+$", "", conditions.children[0].text)] if conditions.children else []
    if (keys := operator.find("keys")) and keys.children:
        sides = [untyped(side.text.partition(" ")[2]) for side in keys.children]
        found.append(f"on {' = '.join(sides)}" if any(sides) else "no keys: a cross product")
    if operator.name == "PTF Operator":
        found += _windows(operator)
    if operator.name == "TableScan" and not operator.get("alias"):
        found.append("an earlier stage's output")
    if operator.name == "Fetch Operator":
        found.append(f"{operator.get('limit').replace('-1', 'all')} rows to the client")
    table = (operator.find("tables") or operator).find("table")
    return found + ([table.get("name")] if table and table.get("name") else [])


def _windows(ptf: Line) -> list[str]:
    definitions = ptf.find("Function definitions")
    table = definitions and definitions.find("Windowing table definition")
    if not (table and (functions := table.find("window functions"))):
        return []
    names = ", ".join(function.get("name") for function in functions.children)
    return [
        names,
        *(
            f"{clause} {table.get(clause).replace(' NULLS FIRST', '').replace(' NULLS LAST', '')}"
            for clause in ("partition by", "order by")
        ),
    ]


def flow(operator: Line) -> str:
    """How much leaves an operator."""
    estimate = structure.estimate(operator)
    return f"{estimate[0]:,} row{'s' * (estimate[0] != 1)} · {size(estimate[1])}" if estimate else ""


def shuffle(sink: Line) -> str:
    keys = untyped(sink.get("Map-reduce partition columns"))
    return f"shuffle by {keys}" if keys else "shuffle"


def untyped(text: str) -> str:
    return _TYPE.sub("", text)


def size(count: float) -> str:
    for unit in ("B", "KB", "MB", "GB", "TB"):
        if count < 1024 or unit == "TB":
            break
        count /= 1024
    return f"{count:,.0f} B" if unit == "B" else f"{count:,.1f} {unit}"
