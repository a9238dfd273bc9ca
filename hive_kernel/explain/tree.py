"""A plan as a tree of lines. It keeps operators and attributes that it knows nothing about."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from hive_kernel.explain.measures import HeaviestKey

VECTORIZATION, DEPENDENCIES, STAGE_PLANS = "PLAN VECTORIZATION:", "STAGE DEPENDENCIES:", "STAGE PLANS:"


@dataclass
class Line:
    text: str
    children: list[Line] = field(default_factory=list)
    indent: int = 2  # of its children, beyond its own; Hive's layout is not regular
    subject: object = field(default=None, compare=False, repr=False)  # the stage or operator, in a plan of ours
    heaviest_key: HeaviestKey | None = field(default=None, compare=False)  # of a shuffle, after ANALYZE
    operator_id: str = field(default="", compare=False, repr=False)  # such as RS_3, where Hive's output had it
    shift: int = field(default=0, compare=False, repr=False)  # how far it stands to the right of its first sibling
    printed_as: str = field(default="", compare=False, repr=False)  # the user-level text that a section was made from

    @property
    def name(self) -> str:
        return self.text.partition(":")[0].strip()

    @property
    def value(self) -> str:
        return self.text.partition(":")[2].strip()

    def find(self, name: str) -> Line | None:
        return next((child for child in self.children if child.name == name), None)

    def get(self, name: str) -> str:
        """An attribute's value, or the empty string."""
        child = self.find(name)
        return child.value if child else ""

    def walk(self) -> Iterator[Line]:
        """This line and all beneath it, as they are printed."""
        yield self
        for child in self.children:
            yield from child.walk()

    def lines(self, margin: int = 0) -> Iterator[str]:
        yield " " * (margin if self.text else margin - 2) + self.text  # Hive's place for a missing title
        for child in self.children:
            yield from child.lines(margin + self.indent + child.shift)


def to_lines(sections: Iterable[Line]) -> list[str]:
    """A blank line follows each section and each stage."""
    lines: list[str] = []
    for section in sections:
        if section.printed_as:
            return section.printed_as.split("\n")
        if section.text == STAGE_PLANS:
            lines += [
                section.text,
                *(line for stage in section.children for line in [*stage.lines(section.indent), ""]),
            ]
        else:
            lines += [*section.lines(), ""]
    return lines
