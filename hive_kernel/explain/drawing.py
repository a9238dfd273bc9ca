"""A plan as a Graphviz diagram: stages are boxes, and rows flow from top to bottom."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import field

import graphviz

from hive_kernel.errors import execution_error
from hive_kernel.explain import dataflow, labels, palette, structure
from hive_kernel.explain.boxes import Flag, box_label, edge_label, escaped, tooltip
from hive_kernel.explain.dataflow import Node
from hive_kernel.explain.tree import Line
from hive_kernel.immutable import immutable

_FONT = "Helvetica,Arial,sans-serif"
_VERTEX_FILLS = {"Map": palette.MAP, "Red": palette.REDUCE, "Loc": palette.LOCAL}  # by the name's first letters
_BORDERS = {"TableScan": palette.SCAN, "shuffle": palette.SHUFFLE, "broadcast": palette.BROADCAST}
_EDGE_STYLES = {
    "pipe": {"weight": "20"},
    "shuffle": {"color": palette.SHUFFLE, "fontcolor": palette.SHUFFLE, "weight": "5"},
    "broadcast": {"color": palette.BROADCAST, "fontcolor": palette.BROADCAST, "style": "dashed"},
    "file": {"style": "dashed", "minlen": "2"},
}
_MOST_BOXES, _MOST_TIDY, _WIDEST_EDGE = 1000, 150, 5


@immutable
class Annotations:
    """What a notebook adds to the diagram. The mappings go by the id of an operator's line, or of a stage's work."""

    renamed: Mapping[int, Line] = field(default_factory=dict)  # the same line with real names
    flags: Mapping[int, Sequence[Flag]] = field(default_factory=dict)
    numbers: Mapping[int, int] = field(default_factory=dict)  # by which a script finds what was clicked
    collapsed: Collection[str] = ()  # stages, by name


def to_dot(sections: Sequence[Line], annotations: Annotations | None = None) -> str:
    stages, nodes, annotations = structure.stages(sections), dataflow.nodes(sections), annotations or Annotations()
    boxes = len(stages) + sum(node.stage.name not in annotations.collapsed for node in nodes)
    if boxes > _MOST_BOXES:
        raise execution_error(f"The plan is too large to draw: it has over {_MOST_BOXES:,} stages and operators.")
    graph = _Drawing(stages, nodes, annotations).graph
    if boxes > _MOST_TIDY:  # Graphviz can take a minute to straighten and curve many long edges
        graph.attr(nslimit="1", splines="line")
    source: str = graph.source
    return source


def _new_graph() -> graphviz.Digraph:
    return graphviz.Digraph(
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
            "fontname": _FONT,
            "margin": "0.08,0.03",
            "height": "0.3",
            "width": "2.7",  # room for an edge's label beside the edge
        },
        edge_attr={"fontname": _FONT, "fontsize": "9", "fontcolor": palette.MUTED, "color": palette.EDGE},
    )


class _Drawing:
    def __init__(self, stages: Sequence[structure.Stage], nodes: Sequence[Node], annotations: Annotations) -> None:
        self.graph, self._annotations = _new_graph(), annotations
        self._nodes = [node for node in nodes if node.name != "ListSink" or node.inputs or node.readers]
        self._most_rows = max((_rows(node) for node in self._nodes if node.readers), default=0)
        self._ids = {node: f"operator{at}" for at, node in enumerate(self._nodes)}
        self._clusters = {stage.name: f"cluster {at}" for at, stage in enumerate(stages)}
        by_name = {stage.name: stage for stage in stages}  # a pasted plan may repeat one
        self._ends = {name: self._stage(stage) for name, stage in by_name.items()}  # the first box, and the last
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
        name, work = cluster.replace("cluster ", "stage"), _with_mode(labels.title(stage.work), stage.work)
        if own and stage.name in self._annotations.collapsed:
            self._ids |= dict.fromkeys(own, name)
            del self._clusters[stage.name]
            style = {"color": palette.EDGE, "fillcolor": palette.STAGE, "width": "1.9", "margin": "0.1,0.06"}
            lines = [stage.work, *(node.line for node in own)]
            self._box(self.graph, name, lines, f"▸ {stage.name}", labels.summary([*map(self._shown, own)]), **style)
            return name, name
        handle = "▾ " * bool(self._annotations.numbers and own)
        with self.graph.subgraph(name=cluster) as box:
            box.attr(
                label=f"<<b>{handle}{escaped(stage.name)}</b>  {escaped(work)}>",
                labeljust="l",
                fontsize="12",
                fontcolor=palette.INK,
                style="rounded,filled",
                color=palette.STAGE_BORDER,
                fillcolor=palette.STAGE,
                **self._class(stage.work, "hive-stage-box"),
            )
            if not own:
                action = labels.action(stage.work)
                self._box(
                    box, name, [stage.work], labels.title(action), labels.details(action), tooltip=tooltip(action)
                )
                return name, name
            for at, vertex in enumerate(dict.fromkeys(node.vertex for node in own)):
                self._vertex(box, f"{cluster} {at}", [node for node in own if node.vertex is vertex])
        ends = [node for node in own if all(reader.stage is not node.stage for reader in node.readers)]
        return self._ids[own[0]], self._ids[(ends or own)[-1]]

    def _vertex(self, stage_box: graphviz.Digraph, cluster: str, nodes: Sequence[Node]) -> None:
        vertex = nodes[0].vertex
        heading = vertex.name if vertex.line is nodes[0].stage.work else _with_mode(vertex.name, vertex.line)
        heading += f" · in {vertex.union}" if vertex.union else ""
        fill = _VERTEX_FILLS.get(vertex.name[:3], palette.OTHER_SIDE)
        with stage_box.subgraph(name=None if vertex.name == "Fetch" else cluster) as box:
            box.attr(label=f"<{escaped(heading)}>", fontsize="10", fontcolor=palette.MUTED, color=fill, fillcolor=fill)
            box.attr(**self._class(nodes[0].stage.work, "hive-side-box"))
            for node in nodes:
                details = labels.node_details(node, self._shown(node))
                color = _BORDERS.get(node.name) or _BORDERS.get(node.transport, palette.BOX_BORDER)
                title = labels.title(node.line)
                self._box(box, self._ids[node], [node.line], title, details, color=color, tooltip=tooltip(node.line))

    def _box(
        self,
        graph: graphviz.Digraph,
        name: str,
        lines: Sequence[Line],
        title: str,
        details: Sequence[str],
        **style: str,
    ) -> None:
        flags = [*dict.fromkeys(flag for line in lines for flag in self._annotations.flags.get(id(line), ()))]
        style = {"color": palette.BOX_BORDER, "fillcolor": palette.BOX, **style, **self._class(lines[0], "hive-box")}
        for color, fill in (palette.TONES[flag.tone] for flag in reversed(flags)):
            style |= {"color": color, "fillcolor": fill} if fill else {}
        graph.node(name, box_label(title, details, flags), **style)

    def _class(self, line: Line, kind: str) -> dict[str, str]:
        number = self._annotations.numbers.get(id(line))
        return {} if number is None else {"class": f"{kind} hive-at-{number}"}

    def _shown(self, node: Node) -> Line:
        return self._annotations.renamed.get(id(node.line), node.line)

    def _flow(self, source: Node, target: Node) -> None:
        if self._ids[source] == self._ids[target]:
            return
        # Among a handful of rows, even the most get a thin line.
        widest = min(_WIDEST_EDGE, 1.5 * math.log10(self._most_rows + 1))
        width = 0.8 + widest * math.sqrt(_rows(source) / max(self._most_rows, 1))
        label = edge_label([*labels.transport(source, self._shown(source)), labels.flow(source)], 2 + int(width // 2))
        sizes = {"penwidth": f"{width:.1f}", "arrowsize": f"{0.6 / width**0.6:.2f}"}
        style = {"lhead": self._entrance(target), **sizes, **_EDGE_STYLES[source.transport]}
        self.graph.edge(self._ids[source], self._ids[target], label, **style)

    def _entrance(self, target: Node) -> str | None:
        """A stage with one way in takes its rows at its edge, so that the arrow does not strike out its title."""
        own = (node for node in self._nodes if node.stage is target.stage)
        starts = (node for node in own if all(each.stage is not node.stage for each in node.inputs))
        is_only = target.name == "TableScan" and list(starts) == [target]
        return self._clusters.get(target.stage.name) if is_only else None

    def _between_stages(self, earlier: str, later: str, note: str = "") -> None:
        if earlier in self._ends and later in self._ends and earlier != later:
            style = {"ltail": self._clusters.get(earlier), "lhead": self._clusters.get(later), **_EDGE_STYLES["file"]}
            self.graph.edge(self._ends[earlier][1], self._ends[later][0], edge_label([note]), arrowsize="0.6", **style)


def _rows(node: Node) -> int:
    return node.actual_rows if node.actual_rows is not None else node.estimate[0] if node.estimate else 0


def _with_mode(title: str, work: Line) -> str:
    return f"{title} · {work.get('Execution mode')}" if work.get("Execution mode") else title
