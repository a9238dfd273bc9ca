"""Reading text whose indentation is lost: each line goes beneath the nearest one that can hold it."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.explain import conventions
from hive_kernel.explain.reading import branches, vocabulary, wrapping
from hive_kernel.explain.reading.limits import check_depth, check_tree
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, Line

_ALIASED_TREES = ("Alias -> Map Local Operator Tree", "Alias -> Map Operator Tree")


def read(lines: Sequence[str]) -> list[Line]:
    tree = _Tree()
    for text in wrapping.mended(lines):
        if not tree.take(Line(text.rstrip())) and tree.has_last_stage():
            break
    for holder in tree.operator_trees:
        holder.children = branches.linked(holder.children)
    check_tree(tree.sections)
    for section in tree.sections:
        vocabulary.restore_trailing_spaces(section)
        for line in section.children:
            conventions.set_indents(line)
    return tree.sections


class _Tree:
    """The operators of a tree are at first all siblings."""

    def __init__(self) -> None:
        self.sections: list[Line] = []
        self.operator_trees: list[Line] = []
        self._open: list[Line] = []

    def has_last_stage(self) -> bool:
        counts = {section.text: len(section.children) for section in self.sections}
        return counts.get(STAGE_PLANS, -1) >= counts.get(DEPENDENCIES, 1)

    def take(self, line: Line) -> bool:
        """False if it can be no part of a plan."""
        if line.text in vocabulary.SECTIONS:
            self.sections.append(line)
            self._open = [line]
            return True
        if not self._open or (level := self._level(line)) is None:
            return False
        del self._open[level + 1 :]
        parent = self._open[-1]
        if parent.name == "Partition" and line.name == "input format" and parent.find("serde"):
            parent.children.append(parent := Line(""))  # a partition's table has no title
            self._open.append(parent)
        if self._holds_operators(level) and not parent.children:
            self.operator_trees.append(parent)
        parent.children.append(line)
        self._open.append(line)
        check_depth(len(self._open))
        return True

    def _level(self, line: Line) -> int | None:
        """Which of the open lines is its parent."""
        levels, top = range(len(self._open) - 1, -1, -1), self._open[-1]
        is_attribute = vocabulary.ATTRIBUTE.match(line.text)
        if line.text.startswith("Stage: "):
            return 0
        if len(self._open) == 2 and top.name == "Stage":
            return 1
        if (owner := next((at for at in levels if self._owns(at, line)), None)) is not None:
            return owner
        if top.text == "ListSink":
            return None
        if not is_attribute and not vocabulary.is_known(line.text):
            for at in levels:
                if conventions.is_map(each := self._open[at]) and each.name not in vocabulary.ENTRIES:
                    return at
        if not (is_attribute or vocabulary.TITLE.fullmatch(line.text)):
            return None
        if self._awaits_lines(len(self._open) - 1) and not conventions.is_map(top):
            return levels[0]
        holds = self._takes_any_attribute if is_attribute else self._holds_operators
        return next(filter(holds, levels), None)

    def _owns(self, at: int, line: Line) -> bool:
        parent = self._open[at]
        if parent.text.endswith(":") and (entry := vocabulary.ENTRIES.get(parent.name)):
            return bool(entry.match(line.text))
        if line.text in vocabulary.OPERATORS:
            return self._holds_operators(at)
        if line.text in vocabulary.HOLDERS:
            return self._header(at) in vocabulary.HOLDERS[line.text] and not conventions.is_map(parent)
        if not vocabulary.ATTRIBUTE.match(line.text) or (": " in parent.text and parent.name != "Stage"):
            return False
        if at and self._holds_operators(at - 1):
            return line.name in vocabulary.OF_OPERATOR or (
                line.name.endswith("Vectorization") and line.name not in vocabulary.OF_WORK
            )
        if parent.name in ("Map Reduce", "Merge File Operator") or self._header(at) == "Vertices":
            return line.name in vocabulary.OF_WORK and not conventions.is_map(parent)
        repeats = parent.find(line.name) and not (
            parent.name == "Partition" and line.name == "input format" and not parent.find("")
        )
        return line.name in vocabulary.ATTRIBUTES.get(parent.name, ()) and not repeats

    def _header(self, at: int) -> str:
        """A line's name, or for the key of a map, that map's."""
        return self._open[at - 1 if at and conventions.is_map(self._open[at - 1]) else at].name

    def _holds_operators(self, at: int) -> bool:
        line = self._open[at]
        return line.name in conventions.OPERATOR_TREES or (
            self._header(at) in _ALIASED_TREES and not conventions.is_map(line)
        )

    def _awaits_lines(self, at: int) -> bool:
        line = self._open[at]
        is_key = at > 0 and self._open[at - 1].name in conventions.NESTING
        return is_key or (line.text.endswith(":") and line.name not in ("raw input shape", "Basic Stats Work"))

    def _takes_any_attribute(self, at: int) -> bool:
        line = self._open[at]
        if at and (conventions.is_map(self._open[at - 1]) or self._open[at - 1].name == "condition map"):
            return self._open[at - 1].name in ("Vertices", "Split Sample")
        if not line.text.endswith(":"):
            return bool(line.text) and ":" not in line.text and at > 1
        is_closed = conventions.is_map(line) or line.name in (
            "table",
            "condition map",
            STAGE_PLANS[:-1],
            DEPENDENCIES[:-1],
        )
        return not is_closed and bool(line.children) and ":" in line.children[0].text
