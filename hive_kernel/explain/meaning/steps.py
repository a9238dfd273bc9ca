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
    insight: Insight = field(default_factory=Insight)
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
        return real_expressions(self.line.get(attribute), self.insight.given)

    def real_by_input(self, attribute: str) -> list[list[str]]:
        sides = structure.by_input(self.line, attribute)
        return [real_expressions(text, self.insight.given, f"{at} ") for at, text in enumerate(sides)]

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


def real_expressions(text: str, names: Names, prefix: str = "") -> list[str]:
    return [clipped(bare(printed.renamed(each, names, prefix))) for each in printed.split(text)]


def _texts(attribute: Line) -> Iterator[tuple[str, str]]:
    for line in attribute.walk():
        number, _, text = line.text.partition(" ")
        yield (f"{number} ", text) if number.isdecimal() else ("", line.value)


def steps(sections: Sequence[Line], planner: Planner | None) -> list[Step]:
    """Each after its inputs."""
    found = {node: Step(node) for node in dataflow.nodes(sections)}
    for node, step in found.items():
        step.inputs, step.readers = [found[each] for each in node.inputs], [found[each] for each in node.readers]
    _link_as_planned(list(found.values()))
    ordered = list(_inputs_first(list(found.values())))
    for step in ordered:
        if planner:
            step.insight = planner.of_operator(step.node.stage.name, step.line)
        else:
            step.insight = traced(step.node, {each.node: each.insight.made for each in step.inputs})
    return ordered


def _link_as_planned(all_steps: Sequence[Step]) -> None:
    """The text only suggests what crosses from one stage to the next. The planner knows."""
    printed_as = {step.subject: step for step in reversed(all_steps)}
    for step in all_steps:
        if step.subject:  # the shuffle of a map join's big input is not printed
            sources = (printed_as.get(each) or printed_as.get(each.input) for each in step.subject.inputs)
            step.inputs = [source for source in sources if source]


def _inputs_first(all_steps: Sequence[Step]) -> Iterator[Step]:
    """Without recursion, since a pasted plan may be of any length. One that goes round in a circle is cut."""
    seen, done = set[Step](), set[Step]()
    pending = [(step, False) for step in reversed(all_steps)]
    while pending:
        step, is_ready = pending.pop()
        if is_ready:
            step.inputs = [each for each in step.inputs if each in done]
            done.add(step)
            yield step
        elif step not in seen:
            seen.add(step)
            pending += [(step, True), *((each, False) for each in reversed(step.inputs))]
