"""The words on a plan's diagram: the few that tell most about each operator and edge."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from hive_kernel.explain import structure
from hive_kernel.explain.dataflow import Node
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.explain.tree import Line

_TYPE = re.compile(r" \(type: (?:[^()]|\([^()]*\))*\)")
_USUAL_NULLS = re.compile(r"(?<= ASC) NULLS FIRST|(?<= DESC) NULLS LAST")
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
    "Offset of rows": "skips ",
    "top n": "top ",
    "mode": "mode: ",
    "command": "",
    "Target Input": "prunes ",
    "name": "",
    "table name": "",
}
_ROUTINE = ("TableScan", "Select", "Reduce Output", "File Output", "ListSink")
_EDGES = {"ONE_TO_ONE_EDGE": "task to task", "XPROD_EDGE": "every pair of parts", "CUSTOM_EDGE": "bucket to bucket"}


def title(line: Line) -> str:
    return line.name.removesuffix(" Operator")


def details(operator: Line) -> list[str]:
    found = [word + untyped(operator.get(name)) for name, word in _SHOWN.items() if operator.get(name)]
    if conditions := operator.find("condition map"):
        found += dict.fromkeys(re.sub(r" ?\d+ to \d+$", "", step.text) for step in conditions.children)
    if keys := structure.by_input(operator, "keys"):
        found.append(f"on {' = '.join(map(untyped, keys))}" if any(keys) else "no keys: a cross product")
    conditions_too = [*structure.by_input(operator, "filter predicates"), operator.get("residual filter predicates")]
    found += [f"and {text[1:-1].replace('} {', ' and ')}" for text in conditions_too if text.startswith("{")]
    if operator.name in ("Select Operator", "TableScan") and not found:  # a user-level plan has only the names
        found += filter(None, [operator.get("outputColumnNames")])
    if operator.name == "PTF Operator":
        found += _windows(operator)
    if operator.name == "Fetch Operator":
        found.append(f"{operator.get('limit').replace('-1', 'all')} rows to the client")
    if operator.name == "Conditional Operator":
        found.append("chooses while the query runs")
    if table := (operator.find("tables") or operator).find("table"):
        found += filter(None, [table.get("name") or table.value])
    if files := operator.find("files"):
        folder = files.get("destination").rpartition("/")[2]
        found.append("to a staging folder" if folder.startswith("-ext-") else f"to …/{folder}")
    return found


def node_details(node: Node, line: Line) -> list[str]:
    reads_files = node.name == "TableScan" and node.inputs and node.inputs[0].transport == "file"
    return ["an earlier stage's output"] if reads_files else details(line)


def summary(lines: Sequence[Line]) -> list[str]:
    """The details of a stage that is drawn as one box."""
    tables = dict.fromkeys(line.get("alias") for line in lines if line.name == "TableScan")
    kinds = Counter(title(line) for line in lines if title(line) not in _ROUTINE)
    does = ", ".join(kind + f" ×{count}" * (count > 1) for kind, count in kinds.items())
    reads = ", ".join(filter(None, tables))
    return [text for text in (reads and f"reads {reads}", does, counted(len(lines), "operator")) if text]


def action(work: Line) -> Line:
    """A stage that changes the catalog has a header, and the change beneath that."""
    is_header = work.text.endswith(":") and len(work.children) == 1 and ":" not in work.children[0].text
    return work.children[0] if is_header else work


def _windows(ptf: Line) -> list[str]:
    definitions = ptf.find("Function definitions")
    table = definitions and definitions.find("Windowing table definition")
    if not (table and (functions := table.find("window functions"))):
        return []
    names = ", ".join(function.get("name") for function in functions.children)
    return [names, *(f"{clause} {_USUAL_NULLS.sub('', table.get(clause))}" for clause in ("partition by", "order by"))]


def flow(source: Node) -> str:
    """How much leaves an operator."""
    if not source.estimate:
        return ""
    (rows, volume), actual = source.estimate, source.actual_rows
    if actual is None:
        return f"{counted(rows, 'row')} · {size(volume)}"
    return f"{counted(actual, 'row')} (est. {rows:,})"


def transport(sink: Node, line: Line) -> list[str]:
    """How rows cross from one task to another, and Hive's own word for that."""
    keys = untyped(line.get("Map-reduce partition columns"))
    shuffle = _EDGES.get(sink.edge, f"shuffle by {keys}" if keys else "shuffle")
    return [{"shuffle": shuffle, "broadcast": _EDGES.get(sink.edge, "broadcast")}.get(sink.transport, ""), sink.edge]


def untyped(text: str) -> str:
    return _TYPE.sub("", text)


def size(count: float) -> str:
    for unit in ("B", "KB", "MB", "GB", "TB"):
        if count < 1024 or unit == "TB":
            break
        count /= 1024
    return f"{count:,.0f} B" if unit == "B" else f"{count:,.1f} {unit}"
