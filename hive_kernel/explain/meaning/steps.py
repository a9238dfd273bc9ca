"""A plan's operators, each with all that is known about it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hive_kernel.explain import dataflow, structure
from hive_kernel.explain.meaning import printed
from hive_kernel.explain.meaning.insight import Insight, Names, Planner
from hive_kernel.explain.meaning.tracing import traced
from hive_kernel.explain.meaning.wording import bare, clipped
from hive_kernel.explain.tree import Line
from hive_kernel.operators.nodes import Operator


@dataclass(eq=False)
class Step:
    node: dataflow.Node
    insight: Insight
    inputs: list[Step] = field(default_factory=list, repr=False)
    readers: list[Step] = field(default_factory=list, repr=False)

    @property
    def line(self) -> Line:
        return self.node.line

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def subject(self) -> Operator | None:
        """In a plan of ours."""
        return self.line.subject if isinstance(self.line.subject, Operator) else None

    @property
    def is_join(self) -> bool:
        return self.line.find("condition map") is not None

    def real(self, attribute: str) -> list[str]:
        """The attribute's expressions, with real names where they are known."""
        return _real(self.line.get(attribute), self.insight.given)

    def real_by_input(self, attribute: str) -> list[list[str]]:
        sides = structure.by_input(self.line, attribute)
        return [_real(text, self.insight.given, f"{at} ") for at, text in enumerate(sides)]

    def reads(self) -> Names:
        """Those of the names that it is given which its text mentions."""
        mentioned = [
            prefix + name
            for attribute in structure.attributes_of(self.line)
            if attribute.name not in ("outputColumnNames", "Statistics", "table")
            for prefix, text in _texts(attribute)
            for name in printed.names_in(text)
        ]
        return {name: self.insight.given[name] for name in mentioned if name in self.insight.given}

    def onwards(self, *passing: str) -> Iterator[Step]:
        """The operators after it, as far as the first that is not one of these, or a fork."""
        step, seen = self, {self}
        while len(step.readers) == 1 and step.readers[0] not in seen:
            seen.add(step := step.readers[0])
            yield step
            if step.name not in passing:
                return


def _real(text: str, names: Names, prefix: str = "") -> list[str]:
    return [clipped(bare(printed.renamed(each, names, prefix))) for each in printed.split(text)]


def _texts(attribute: Line) -> Iterator[tuple[str, str]]:
    for line in attribute.walk():
        number, _, text = line.text.partition(" ")
        yield (f"{number} ", text) if number.isdecimal() else ("", line.value)


def steps(sections: Sequence[Line], planner: Planner | None) -> list[Step]:
    """Each after its inputs."""
    found: dict[dataflow.Node, Step] = {}
    for node in _inputs_first(dataflow.nodes(sections)):
        inputs = [found[each] for each in node.inputs if each in found]
        if planner:
            insight = planner.of_operator(node.stage.name, node.line)
        else:
            insight = traced(node, {each.node: each.insight.made for each in inputs})
        found[node] = Step(node, insight, inputs)
    for node, step in found.items():
        step.readers = [found[each] for each in node.readers]
    _link_as_planned(list(found.values()))
    return list(found.values())


def _inputs_first(nodes: Sequence[dataflow.Node]) -> Iterator[dataflow.Node]:
    """Without recursion, since a pasted plan may be of any length, and may go round in a circle."""
    seen: set[dataflow.Node] = set()
    pending = [(node, False) for node in reversed(nodes)]
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            yield node
        elif node not in seen:
            seen.add(node)
            pending += [(node, True), *((each, False) for each in reversed(node.inputs))]


def _link_as_planned(all_steps: Sequence[Step]) -> None:
    """The text only suggests what crosses from one stage to the next. The planner knows."""
    latest: dict[Operator, Step] = {}
    for step in all_steps:
        if subject := step.subject:
            # The streamed input of a map join has a shuffle that is not printed.
            sources = (latest.get(each) or latest.get(each.inputs[0]) for each in subject.inputs if each.inputs)
            if step.is_join or not step.inputs or not step.inputs[0].subject:
                step.inputs = [source for source in sources if source] or step.inputs
            latest[subject] = step
