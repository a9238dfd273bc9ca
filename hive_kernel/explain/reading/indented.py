"""Reading text that still has its indentation."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from hive_kernel.explain.reading import vocabulary, wrapping
from hive_kernel.explain.reading.limits import check_depth
from hive_kernel.explain.tree import STAGE_PLANS, Line


def is_indented(lines: Sequence[str]) -> bool:
    written = [line for line in lines if line.strip()]
    start = next((at for at, line in enumerate(written) if line.strip() == STAGE_PLANS), None)
    steps = written[:2] if start is None else written[start : start + 3]
    steps = [line for at, line in enumerate(steps) if at < 2 or not line.lstrip().startswith("Stage: ")]  # one is empty
    return all(_margin(outer) < _margin(inner) for outer, inner in pairwise(steps))


def read(lines: Sequence[str]) -> list[Line]:
    lines = wrapping.unfolded(lines)
    tree = _Tree(wrapping.is_wrapped(lines), is_double_spaced=not "".join(lines[1:2]).strip())
    for line in lines:
        tree.take(line)
    tree.finish()
    return tree.sections


class _Tree:
    """Lines that fit nowhere are loose. They go on from a literal or a broken line, or are no part of the plan."""

    def __init__(self, is_wrapped: bool, is_double_spaced: bool) -> None:
        self.sections: list[Line] = []
        self._is_wrapped, self._is_double_spaced = is_wrapped, is_double_spaced
        self._open: list[tuple[int, Line]] = []  # with their margins
        self._loose: list[str] = []

    def take(self, written: str) -> None:
        margin, text = _margin(written), written.lstrip()
        if text.rstrip() in vocabulary.SECTIONS:
            self._attach_loose(ends_stage=True)
            self.sections.append(Line(text.rstrip()))
            self._open = [(margin, self.sections[-1])]
        elif text and self._fits(margin, text):
            self._attach_loose(ends_stage=text.startswith("Stage: "))
            self._add(margin, Line(text))
        else:
            self._loose.append(written)

    def finish(self) -> None:
        """What follows the last line is prose, unless that line wants more."""
        last = self._open[-1][1]
        for piece in self._loose if self._is_wrapped else ():
            if wrapping.is_unfinished(last.text):
                last.text = wrapping.glued(last.text, piece)
        if self._is_free_text() and self._loose[-1:] == [""] and "" not in self._loose[:-1]:
            self._attach_loose(ends_stage=True)

    def _fits(self, margin: int, text: str) -> bool:
        known = vocabulary.is_known(text)
        if not known and margin > self._open[-1][0] and (self._is_free_text() or "'" in self._open[-1][1].text):
            return False
        outer = [(at, line) for at, line in self._open if at < margin]
        if not outer or (len(outer) == 1 and outer[0][1].text == STAGE_PLANS and not text.startswith("Stage: ")):
            return False
        at, parent = outer[-1]
        if parent.text.startswith("Stage: ") and parent.children:
            return False
        if any(map(str.strip, self._loose[:3])) and not (known or self._is_wrapped or self._is_free_text()):
            return at + parent.indent == margin and len(outer) > 2 and len(self._loose) < 3
        return known or not parent.children or at + parent.indent == margin or len(outer) > 2

    def _add(self, margin: int, line: Line) -> None:
        while self._open[-1][0] >= margin:
            self._open.pop()
        if self._open[-1][1].name == "serde" and line.name == "input format":  # a partition's table has no title
            self._add(self._open[-1][0], Line(""))
        at, parent = self._open[-1]
        if not parent.children:
            parent.indent = margin - at
        line.shift = margin - at - parent.indent
        parent.children.append(line)
        self._open.append((margin, line))
        check_depth(len(self._open))

    def _attach_loose(self, ends_stage: bool) -> None:
        loose, self._loose = self._loose, []
        if not loose:
            return
        last = self._open[-1][1]
        if self._is_wrapped:
            last.text = reduce(wrapping.glued, filter(str.strip, loose[: wrapping.MOST_PIECES]), last.text)
        elif "'" in last.text or self._is_free_text():
            kept = loose[:-1] if ends_stage and not loose[-1].strip() else loose  # a blank line follows each stage
            if any(map(str.strip, kept)) or (self._is_free_text() and not self._is_double_spaced):
                last.text = "\n".join([last.text, *kept])

    def _is_free_text(self) -> bool:
        in_properties = len(self._open) > 1 and self._open[-2][1].name.endswith(("roperties", "partition", "values"))
        return in_properties or bool(vocabulary.FREE_TEXT.match(self._open[-1][1].text))


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())
