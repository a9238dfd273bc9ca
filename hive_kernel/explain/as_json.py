"""A plan in the layout of EXPLAIN FORMATTED."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hive_kernel.explain import conventions, dataflow, structure
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, VECTORIZATION, Line

_LISTS = re.compile(
    r"outputColumnNames|aggregations|aggregators|(partition |bucket |sort |new |data|partition)?[cC]olumns"
    r"|Column Types|inputFileFormats|\w+Conditions(Not)?Met"
)
_ID_PREFIXES = {
    "TableScan": "TS",
    "Filter": "FIL",
    "Select": "SEL",
    "Group By": "GBY",
    "Reduce Output": "RS",
    "File Output": "FS",
    "Limit": "LIM",
    "ListSink": "LIST_SINK",
    "Lateral View Forward": "LVF",
    "Lateral View Join": "LVJ",
    "Forward": "FOR",
    "Transform": "SCR",
    "ORC File Merge": "OFM",
    "RCFile Merge": "RFM",
}


def to_document(sections: Sequence[Line]) -> dict[str, object]:
    writer, document = _Writer(dataflow.nodes(sections)), dict[str, object]()
    for section in sections:
        if section.text == VECTORIZATION:
            document[section.name] = {line.name: _condition(line.value) for line in section.children}
        elif section.text == DEPENDENCIES:
            document[section.name] = dict(map(_dependencies, section.children))
        elif section.text == STAGE_PLANS:
            document[section.name] = {stage.value: writer.members(stage.children) for stage in section.children}
    return document


def _condition(text: str) -> object:
    return [text[1:-1]] if text.startswith("[") else {"true": True, "false": False}.get(text, text)


def _dependencies(line: Line) -> tuple[str, dict[str, str]]:
    root = {"ROOT STAGE": "TRUE"} if structure.IS_ROOT in line.text else {}
    lists = {title: ", ".join(structure.listed(line.text, phrase)) for title, phrase in structure.RELATIONS.items()}
    return line.text.partition(" ")[0], root | {title: names for title, names in lists.items() if names}


class _Writer:
    def __init__(self, nodes: Sequence[dataflow.Node]) -> None:
        self._nodes = {id(node.line): node for node in nodes}
        self._ids = {node: node.line.operator_id or f"{id_prefix(node.name)}_{at}" for at, node in enumerate(nodes)}

    def members(self, lines: Sequence[Line]) -> dict[str, object]:
        members: dict[str, object] = {}
        for key, value in (self._member(line) for line in lines if line.text != "raw input shape:"):
            earlier = members.get(key)
            members[key] = earlier + value if isinstance(earlier, list) and isinstance(value, list) else value
        return members

    def _member(self, line: Line) -> tuple[str, object]:
        text = line.text.lstrip(" ")
        if node := self._nodes.get(id(line)):
            return text, self._operator(node)
        if line.children and conventions.is_map(line):
            return text, dict(self._entry(line.name, entry) for entry in line.children if not _is_null(line, entry))
        if line.name == "condition map":
            return text, [{"": step.text} for step in line.children]
        titled = all(":" not in child.text for child in line.children)
        if line.children and titled and (line.name in conventions.OBJECT_LISTS or len(line.children) > 1):
            return text, [self.members([child]) for child in line.children]
        if line.children or ": " not in text:
            return text, self.members(line.children)
        name, _, value = text.partition(": ")
        return f"{name}:", structure.cut_at_commas(value) if _LISTS.fullmatch(name) and not value.startswith(
            "["
        ) else value

    def _entry(self, header: str, entry: Line) -> tuple[str, object]:
        if header == "Edges":
            vertex, sources = structure.edges_into(entry)
            counts = re.findall(r", (\d{1,9})\)", entry.text)  # Spark's
            edges: list[dict[str, object]] = [{"parent": source, "type": kind} for source, kind in sources]
            for edge, partitions in zip(edges, counts, strict=False):
                edge["partitions"] = int(partitions)
            return vertex, edges[0] if len(edges) == 1 else edges
        if entry.children:
            return entry.text.removesuffix(" "), self.members(entry.children)
        key, _, value = entry.text.partition(" ")
        return key, value

    def _operator(self, node: dataflow.Node) -> dict[str, object]:
        body = self.members(structure.attributes_of(node.line)) | {"OperatorId:": self._ids[node]}
        readers = [{each.line.text: self._operator(each)} for each in node.readers if node.transport == "pipe"]
        if node.name == "Reduce Output Operator" and node.readers:
            body["OutputOperators:"] = f"[{', '.join(self._ids[each] for each in node.readers)}]"
        return body | ({"children": readers if len(readers) > 1 else readers[0]} if readers else {})


def _is_null(header: Line, entry: Line) -> bool:
    """The text has such an entry without a value, and the JSON leaves it out."""
    is_cross_product = [key.text for key in header.children[:3]] == ["0 ", "1 "] and header.name == "keys"
    return is_cross_product or (
        entry.text == "columns.comments " and any(each.text.startswith("file.inputformat ") for each in header.children)
    )


def id_prefix(operator: str) -> str:
    name = operator.removesuffix(" Operator")
    return _ID_PREFIXES.get(name) or name.replace(" ", "").upper()
