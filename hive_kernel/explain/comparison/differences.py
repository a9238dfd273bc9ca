"""What differs between two plans: in sentences, and as marks on their lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from hive_kernel.errors import HiveError
from hive_kernel.explain import dataflow, labels, structure
from hive_kernel.explain.comparison.pairing import Pairing
from hive_kernel.explain.comparison.parts import Part, neutral, operators_of, stages_of
from hive_kernel.explain.meaning.wording import clipped, listed
from hive_kernel.explain.tree import Line

Mark = Literal["only", "changed", "estimate"]
SIDES = ("first", "second")
MOST_OPERATORS = 2000


class Differences:
    """`marks`, `changes` and `places` go by the id of a line. A stage is marked on the line that names its work."""

    def __init__(self, first: Sequence[Line], second: Sequence[Line]) -> None:
        self.nodes = nodes = dataflow.nodes(first), dataflow.nodes(second)
        if max(map(len, nodes)) > MOST_OPERATORS:
            raise HiveError(f"Plans of up to {MOST_OPERATORS} operators can be compared.")
        are_ours = all(any(node.line.subject for node in side) for side in nodes)
        operators = [operators_of(side, with_subjects=are_ours) for side in nodes]
        stages = [*map(stages_of, (first, second), operators)]
        self._operators = Pairing(operators[0], operators[1], {})
        self._stages = Pairing(stages[0], stages[1], self._operators.numbers)
        self._stage_of = {each: stage for side in stages for stage in side for each in stage.operators}
        self.marks: dict[int, Mark] = {}
        self.changes: dict[int, list[str]] = {}  # the names of what differs in a stage or an operator
        self.places: dict[int, tuple[str, int]] = {}  # the same for a line and its counterpart
        self.sentences = [text for side in (0, 1) for stage in stages[side] for text in self._of_stage(stage, side)]
        for stage in (*stages[0], *stages[1]):
            self._mark_repeats(stage)

    def _of_stage(self, stage: Part, side: int) -> Iterator[str]:
        if stage in self._stages.numbers:
            yield from self._of_pair(stage, side, self._stages, "stage")
        else:
            self.marks |= {id(line): "only" for line in _work_lines(stage)}
            yield f"Only in the {SIDES[side]}: {stage.stage}, {stage.name}"
        for operator in stage.operators:
            if operator in self._operators.numbers:
                yield from self._of_pair(operator, side, self._operators, "operator")
            else:
                own = [operator.line, *(each for a in structure.attributes_of(operator.line) for each in a.walk())]
                self.marks |= {id(line): "only" for line in own}
                yield f"Only in the {SIDES[side]}: {stage.stage}, {_described(operator)}"

    def _of_pair(self, part: Part, side: int, pairing: Pairing, noun: str) -> Iterator[str]:
        """Marks the lines of this side. The first side speaks for both."""
        one, other = pair = pairing.pairs[pairing.numbers[part]]
        self.places[id(part.line)] = noun, pairing.numbers[part]
        values = {name: [each.attributes.get(name) for each in pair] for name in one.attributes | other.attributes}
        changes = {name: (a, b) for name, (a, b) in values.items() if a != b}
        if one.name != other.name:
            changes = {noun: (one.name, other.name)} | changes
        if pairing.sources(one) != pairing.sources(other) and one.name != "ListSink":
            changes["comes after"] = _inputs(one), _inputs(other)
        elif noun == "operator" and self._has_moved(one, other):
            changes["runs in"] = f"{one.stage} of the first", f"{other.stage} of the second"
        if changes:
            self.marks[id(part.line)], self.changes[id(part.line)] = "changed", [*changes]
        if noun == "stage":
            self.marks |= {id(line): "changed" for line in _work_lines(part) if neutral(line.name) in changes}
        else:
            self._mark_attributes(part, pair[1 - side], {*changes, *(["alias"] if "table" in changes else [])})
        stages = one.stage if one.stage == other.stage else f"{one.stage} → {other.stage}"
        for name, (before, after) in changes.items() if side == 0 else ():
            yield f"{stages}, {one.name}, {name}: {_shown(before, after)} → {_shown(after, before)}"

    def _has_moved(self, one: Part, other: Part) -> bool:
        """To another stage, where both plans have both stages."""
        numbers = {self._stages.numbers.get(self._stage_of[each]) for each in (one, other)}
        return len(numbers) > 1 and None not in numbers

    def _mark_attributes(self, operator: Part, other: Part, changed: set[str]) -> None:
        for attribute in structure.attributes_of(operator.line):
            if attribute.name in changed:
                self.marks |= {id(line): "changed" for line in attribute.walk()}
            elif attribute.name == "Statistics" and structure.estimate(operator.line) != structure.estimate(other.line):
                self.marks[id(attribute)] = "estimate"

    def _mark_repeats(self, stage: Part) -> None:
        """Hive prints a union, and all after it, under each of its inputs."""
        merges = [each.line for each in stage.operators if len(each.inputs) > 1]
        for line in stage.line.walk():
            if first := next((each for each in merges if each is not line and each == line), None):
                for original, repeat in zip(first.walk(), line.walk(), strict=True):
                    if id(original) in self.marks:
                        self.marks[id(repeat)] = self.marks[id(original)]
                    if id(original) in self.places:
                        self.places[id(repeat)] = self.places[id(original)]


def _work_lines(stage: Part) -> list[Line]:
    within = {id(line) for operator in stage.operators for line in operator.line.walk()}
    return [line for line in stage.line.walk() if id(line) not in within]


def _described(operator: Part) -> str:
    details = "; ".join(labels.details(operator.line))
    return f"{operator.name}: {clipped(details)}" if details else operator.name


def _inputs(part: Part) -> str | None:
    return listed(each.stage if each.stage != part.stage else _described(each) for each in part.inputs) or None


def _shown(value: str | None, other: str | None) -> str:
    """Of a value with several lines, those that the other lacks."""
    if not value:
        return "(present)" if value == "" and other is None else "(none)"
    own = [line for line in value.split("; ") if line not in (other or "").split("; ")]
    return clipped(labels.untyped("; ".join(own) or value))
