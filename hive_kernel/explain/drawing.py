"""A plan as a Graphviz diagram: stages are boxes, and rows flow from top to bottom."""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Sequence

import graphviz

from hive_kernel.errors import display_width, execution_error
from hive_kernel.explain import dataflow, labels, structure
from hive_kernel.explain.dataflow import Node
from hive_kernel.explain.tree import Line

_FONT = "Helvetica,Arial,sans-serif"
_CODE_FONT = "Menlo,Consolas,DejaVu Sans Mono,monospace"
_INK, _MUTED, _EDGE, _SHUFFLE, _BROADCAST = "#1f2937", "#4b5563", "#6b7280", "#c2410c", "#7c3aed"
_VERTEX_FILLS = {"Map": "#e8f1fd", "Red": "#fdf1e3", "Loc": "#f3eefe"}  # by the name's first letters
_BORDERS = {"TableScan": "#2563eb", "shuffle": _SHUFFLE, "broadcast": _BROADCAST}
_EDGE_STYLES = {
    "pipe": {"weight": "20"},
    "shuffle": {"color": _SHUFFLE, "fontcolor": _SHUFFLE, "penwidth": "1.8", "weight": "5"},
    "broadcast": {"color": _BROADCAST, "fontcolor": _BROADCAST, "style": "dashed"},
    "file": {"style": "dashed", "minlen": "2"},
}
_MOST_BOXES = 1000
_WRAP, _MOST_LINES = 30, 3
_CHARACTER_WIDTH = 6.1  # points, at size 10 in a monospaced font


def to_dot(sections: Sequence[Line]) -> str:
    stages, nodes = structure.stages(sections), dataflow.nodes(sections)
    if len(stages) + len(nodes) > _MOST_BOXES:
        raise execution_error(f"The plan is too large to draw: it has over {_MOST_BOXES:,} stages and operators.")
    source: str = _Drawing(stages, nodes).graph.source
    return source


class _Drawing:
    def __init__(self, stages: Sequence[structure.Stage], nodes: Sequence[Node]) -> None:
        self.graph = graphviz.Digraph(
            "plan",
            graph_attr={
                "compound": "true",
                "newrank": "true",
                "fontname": _FONT,
                "nodesep": "0.3",
                "ranksep": "0.08",
                "pad": "0.1",
            },
            node_attr={
                "shape": "box",
                "style": "rounded,filled",
                "fillcolor": "white",
                "fontname": _FONT,
                "margin": "0.08,0.03",
                "height": "0.3",
                "width": "2.7",  # room for an edge's label beside the edge
            },
            edge_attr={"fontname": _FONT, "fontsize": "9", "fontcolor": _MUTED, "color": _EDGE, "arrowsize": "0.6"},
        )
        if any(node.actual_rows is not None for node in nodes):
            self.graph.attr(label="rows: estimated/actual", labelloc="t", fontsize="10", fontcolor=_MUTED)
        self._nodes = [node for node in nodes if node.name != "ListSink" or node.inputs or node.readers]
        self._ids = {node: f"operator{at}" for at, node in enumerate(self._nodes)}
        self._clusters = {stage.name: f"cluster {at}" for at, stage in enumerate(stages)}
        self._ends = {stage.name: self._stage(stage) for stage in stages}  # the first box, and the last
        for node in self._nodes:
            for source in node.inputs:
                self._flow(source, node)
        linked = {(source.stage.name, node.stage.name) for node in self._nodes for source in node.inputs}
        for stage in stages:
            for earlier in stage.depends_on:
                if (earlier, stage.name) not in linked:
                    self._between_stages(earlier, stage.name)
            for option in stage.options:
                self._between_stages(stage.name, option, "one of")
            for backup in stage.backup:
                self._between_stages(stage.name, backup, "if it fails")

    def _stage(self, stage: structure.Stage) -> tuple[str, str]:
        own, cluster = [node for node in self._nodes if node.stage.name == stage.name], self._clusters[stage.name]
        heading = f"<<b>{_escaped(stage.name)}</b>  {_escaped(_with_mode(labels.title(stage.work), stage.work))}>"
        with self.graph.subgraph(name=cluster) as box:
            box.attr(
                label=heading,
                labeljust="l",
                fontsize="12",
                fontcolor=_INK,
                style="rounded,filled",
                color="#cbd5e1",
                fillcolor="#f8fafc",
            )
            if not own:
                work = labels.action(stage.work)
                _box(box, name := cluster.replace("cluster ", "stage"), work, labels.details(work))
                return name, name
            for at, vertex in enumerate(dict.fromkeys(node.vertex for node in own)):
                self._vertex(box, f"{cluster} {at}", [node for node in own if node.vertex is vertex])
        ends = [node for node in own if all(reader.stage is not node.stage for reader in node.readers)]
        return self._ids[own[0]], self._ids[(ends or own)[-1]]

    def _vertex(self, stage_box: graphviz.Digraph, cluster: str, nodes: Sequence[Node]) -> None:
        vertex = nodes[0].vertex
        heading = vertex.name if vertex.line is nodes[0].stage.work else _with_mode(vertex.name, vertex.line)
        heading += f" · in {vertex.union}" if vertex.union else ""
        fill = _VERTEX_FILLS.get(vertex.name[:3], "#eef2f6")
        with stage_box.subgraph(name=None if vertex.name == "Fetch" else cluster) as box:
            box.attr(label=f"<{_escaped(heading)}>", fontsize="10", fontcolor=_MUTED, color=fill, fillcolor=fill)
            for node in nodes:
                reads_files = node.name == "TableScan" and node.inputs and node.inputs[0].transport == "file"
                details = ["an earlier stage's output"] if reads_files else labels.details(node.line)
                _box(box, self._ids[node], node.line, details, _BORDERS.get(node.name) or _BORDERS.get(node.transport))

    def _flow(self, source: Node, target: Node) -> None:
        notes = [*labels.transport(source), labels.flow(source)]
        self.graph.edge(self._ids[source], self._ids[target], _note(notes), **_EDGE_STYLES[source.transport])

    def _between_stages(self, earlier: str, later: str, note: str = "") -> None:
        if earlier in self._ends and later in self._ends and earlier != later:
            borders = {"ltail": self._clusters[earlier], "lhead": self._clusters[later]}
            self.graph.edge(
                self._ends[earlier][1], self._ends[later][0], _note([note]), **_EDGE_STYLES["file"], **borders
            )


def _with_mode(title: str, work: Line) -> str:
    return f"{title} · {work.get('Execution mode')}" if work.get("Execution mode") else title


def _box(graph: graphviz.Digraph, name: str, line: Line, details: Sequence[str], border: str | None = None) -> None:
    attributes = [text for each in structure.attributes_of(line) for text in each.lines()]
    tooltip = "\\n".join(graphviz.escape(_printable(text[:500])) for text in attributes[:20])
    tooltip = graphviz.nohtml(html.escape(tooltip or graphviz.escape(_printable(line.name[:500])), quote=False))
    graph.node(name, _label(line, details), color=border or "#94a3b8", tooltip=tooltip)


def _note(texts: Sequence[str]) -> str:
    lines = [textwrap.shorten(text, 2 * _WRAP, placeholder="…") for text in texts if text]
    return "<" + "".join(f'  {_escaped(line)}<br align="left"/>' for line in lines) + ">" if lines else ""


def _label(operator: Line, details: Sequence[str]) -> str:
    rows = [f'<tr><td><font point-size="11" color="{_INK}"><b>{_escaped(labels.title(operator))}</b></font></td></tr>']
    for detail in details:
        for line in textwrap.wrap(detail[:500], _WRAP, max_lines=_MOST_LINES, placeholder=" …"):
            # Without a Chinese font, Graphviz would measure Chinese text at half its width.
            width = round(display_width(line) * _CHARACTER_WIDTH)
            font = f'face="{_CODE_FONT}" point-size="10" color="{_MUTED}"'
            rows.append(f'<tr><td width="{width}"><font {font}>{_escaped(line)}</font></td></tr>')
    return f'<<table border="0" cellspacing="0" cellpadding="1">{"".join(rows)}</table>>'


def _printable(text: str) -> str:
    """XML allows no control characters."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _escaped(text: str) -> str:
    """Graphviz expands \\N and the like even in an HTML label."""
    return html.escape(_printable(text[:500])).replace("\\", "\\\\") or " "
