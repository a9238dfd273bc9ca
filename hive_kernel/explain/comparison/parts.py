"""A plan's stages and operators, without what is only a name: aliases, numbers and temporary paths."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hive_kernel.explain import dataflow, structure
from hive_kernel.explain.tree import Line
from hive_kernel.operators.nodes import PTF, GroupBy, Join, Operator, ReduceSink, TableScan

# The first choice matches a string constant, which stays as it is.
_INCIDENTAL = re.compile(
    r"""('[^']*')|(?<!\S)\S*(?:hive-staging|-(?:ext|mr)-[0-9]{5})\S*|(?<=\bStage)-[0-9]+|(?<=values__tmp__table__)[0-9]+
    |(?:(?<=\bMap)|(?<=\bReducer)|(?<=\bUnion))[ ][0-9]+\b|(?<=[A-Z]{2})_[0-9]+\b""",
    re.X,
)
_IGNORED = re.compile(
    r"(Statistics|alias|input alias|OperatorId|DagId|DagName|Edges|Local Work|Alias -> Map Local Tables"
    r"|(Truncated )?Path -> Alias|numFiles|numRows|rawDataSize|totalSize|transient_lastDdlTime)\b"
)


@dataclass(eq=False)
class Part:
    """A stage or an operator."""

    line: Line
    stage: str
    name: str
    attributes: dict[str, str]
    inputs: list[Part] = field(default_factory=list, repr=False)
    readers: list[Part] = field(default_factory=list, repr=False)
    operators: list[Part] = field(default_factory=list, repr=False)  # of a stage

    @property
    def kind(self) -> str:
        """A map join is the counterpart of a reduce join, but a map-side aggregate is not that of a final one."""
        if self.attributes.get("mode") == "hash":
            return "hash"
        return "Join" if self.name.endswith("Join Operator") and "Lateral" not in self.name else self.name


def operators_of(nodes: Sequence[dataflow.Node], *, with_subjects: bool) -> list[Part]:
    """A plan of ours knows more than its text says, such as what each scan reads."""
    parts = {node: Part(node.line, node.stage.name, node.name, _attributes(node)) for node in nodes}
    joins = [node.line.subject for node in nodes if isinstance(node.line.subject, Join)]
    positions = {id(source): str(at) for join in joins for at, source in enumerate(join.inputs)}
    for node, part in parts.items():
        # Which table's files a merge stage reads is a guess. The stages' dependencies tell.
        for reader in () if node.transport == "file" and node.line.find("Statistics") else node.readers:
            part.readers.append(parts[reader])
            parts[reader].inputs.append(part)
        part.attributes |= _unprinted(node.line.subject) if with_subjects else {}
        if with_subjects and id(node.line.subject) in positions:
            part.attributes["input of the join"] = positions[id(node.line.subject)]
    return list(parts.values())


def stages_of(sections: Sequence[Line], operators: Sequence[Part]) -> list[Part]:
    stages = structure.stages(sections)
    parts = {stage.name: Part(stage.work, stage.name, stage.work.name, _work(stage)) for stage in stages}
    for operator in operators:
        parts[operator.stage].operators.append(operator)
    for stage in stages:
        links = [(each, stage.name) for each in stage.depends_on]
        for earlier, later in links + [(stage.name, each) for each in stage.options + stage.backup]:
            if earlier in parts and later in parts:
                parts[earlier].readers.append(parts[later])
                parts[later].inputs.append(parts[earlier])
    return list(parts.values())


def _counting_lines(line: Line, operators: Sequence[Line] = ()) -> Iterator[Line]:
    """The line and those beneath it that count in a comparison, down to these operators."""
    if not (_IGNORED.match(line.text) or any(line is each for each in operators)):
        yield line
        for child in line.children:
            yield from _counting_lines(child, operators)


def neutral(text: str) -> str:
    return _INCIDENTAL.sub(lambda found: found[1] or "", text).strip()


def _value(attribute: Line) -> str:
    """With the lines beneath it."""
    texts = [attribute.value, *(line.text for line in [*_counting_lines(attribute)][1:])]
    return "; ".join(filter(None, map(neutral, texts)))


def _attributes(node: dataflow.Node) -> dict[str, str]:
    found = {line.name: _value(line) for line in structure.attributes_of(node.line) if not _IGNORED.match(line.text)}
    if "predicate" in found:
        found["predicate"] = " and ".join(sorted(_conjuncts(found["predicate"].removesuffix(" (type: boolean)"))))
    return found | ({"edge": node.edge} if node.edge else {})


def _conjuncts(condition: str) -> list[str]:
    """The parts of `((a and b) and c)`, whose order makes no other plan."""
    depth, cuts = 0, []
    for token in re.finditer(r"'[^']*'|[()]| and ", condition):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0 and token.end() < len(condition):
            return [condition]
        cuts += [token.span()] * (depth == 1 and token[0] == " and ")
    if not (cuts and condition.startswith("(") and condition.endswith(")")):
        return [condition]
    edges = [1, *(at for cut in cuts for at in cut), -1]
    return [
        each for start, end in zip(edges[::2], edges[1::2], strict=True) for each in _conjuncts(condition[start:end])
    ]


def _unprinted(operator: object) -> dict[str, str]:
    match operator:
        case TableScan():
            return _read_by(operator)
        case ReduceSink():
            late = [str(at) for at, key in enumerate(operator.keys, 1) if key.nulls_first == key.descending]
            facts = {"reducers": str(operator.reducers or ""), "keys whose NULLs are at the other end": ", ".join(late)}
            return {name: value for name, value in facts.items() if value}
        case PTF():
            return {
                "frames": ", ".join("RANGE" if each.frame.is_range else "ROWS" for each in operator.functions.values())
            }
        case Operator(origin=GroupBy(sets=[_, *_] as sets)):
            return {"grouping__id of each set": ", ".join(map(str, sorted(sets)))}
    return {}


def _read_by(scan: TableScan) -> dict[str, str]:
    found = {"table": neutral(scan.table.full_name)}
    if scan.table.partition_keys:
        found["partitions"] = ", ".join(folder.partition.name for folder in scan.folders)
    return found | ({"sample": scan.sample.span.on_one_line.upper()} if scan.sample else {})


def _work(stage: structure.Stage) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for line in _counting_lines(stage.work, [root for vertex in stage.vertices for root in vertex.roots]):
        if line is not stage.work and not line.children:
            values.setdefault(neutral(line.name), []).append(neutral(line.value))
    return {name: "; ".join(sorted(each)) for name, each in values.items()}
