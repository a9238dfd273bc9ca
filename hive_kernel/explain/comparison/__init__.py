"""The public `Comparison`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import add
from typing import TYPE_CHECKING

from hive_kernel.explain import dataflow, labels, structure
from hive_kernel.explain.comparison.differences import SIDES, Differences
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.explain.measures import RowFindings, Run

if TYPE_CHECKING:
    from hive_kernel.explain.plan import Plan


class Comparison:
    """Two plans, and their rows if they were run. Get one from `Result.comparison` or `Plan.compare`."""

    def __init__(
        self,
        first: Plan,
        second: Plan,
        runs: Sequence[Run] = (),
        rows: RowFindings | None = None,
        titles: Sequence[str] = (),
    ) -> None:
        self._differences = Differences(first._sections, second._sections)
        self._runs, self._rows = runs, rows or RowFindings(None, "")
        self._titles = titles  # each side's SQL, and what it supposes
        self.plans = first, second
        self.differences = self._differences.sentences
        self.same_plan = not self.differences
        self.same_rows = self._rows.are_same
        self.unmatched_rows = list(self._rows.unmatched[0].examples), list(self._rows.unmatched[1].examples)
        first_nodes, second_nodes = self._differences.nodes
        self.shuffled_bytes = _shuffled_bytes(first_nodes), _shuffled_bytes(second_nodes)

    def to_lines(self) -> list[str]:
        """A report: the verdict, the figures, some rows that only one side has, and the differences."""
        table = [("", *map(str.capitalize, SIDES)), *self._figures()]
        names, first, second = (max(map(len, column)) for column in zip(*table, strict=True))
        paragraphs = [
            [text for text in (self._plan_verdict(), self._rows.verdict, *self._rows.notes) if text],
            [f"{side.capitalize()}: {title}" for side, title in zip(SIDES, self._titles, strict=False)],
            [f"{name:{names}}  {a:>{first}}  {b:>{second}}" for name, a, b in table],
            *([f"{title}:", *(f"  {line}" for line in lines)] for title, lines in self._lists()),
        ]
        return [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)][1:]

    def __str__(self) -> str:
        return "\n".join(self.to_lines())

    def __repr__(self) -> str:
        return f"<Comparison: {self._plan_verdict()} {self._rows.verdict}".rstrip() + ">"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from hive_kernel.display.plans.comparison import comparison_bundle

        return comparison_bundle(self)

    def _ipython_display_(self) -> None:
        from hive_kernel.display.showing import show_comparison

        show_comparison(self)

    def _plan_verdict(self) -> str:
        if not self.same_plan:
            return "The plans differ."
        return "The plans are the same" + ", but for their estimates" * bool(self._differences.marks) + "."

    def _figures(self) -> Iterator[tuple[str, ...]]:
        nodes, runs = self._differences.nodes, self._runs
        # Where a conditional stage may choose a map join, the reduce join's shuffle is only a backup.
        bounds = ["up to " * any(stage.backup for stage in structure.stages(plan._sections)) for plan in self.plans]
        reducers = [{id(reader) for sink in _shuffles(side) for reader in sink.readers} for side in nodes]
        sizes = ["not known" if count is None else labels.size(count) for count in self.shuffled_bytes]
        yield "Shuffles", *map(add, bounds, (f"{len(side):,}" for side in reducers))
        yield "Bytes shuffled, as Hive estimates", *map(add, bounds, sizes)
        if runs:
            yield "Rows shuffled, on today's data", *map(add, bounds, (f"{run.shuffled_rows:,}" for run in runs))
            yield "Mappers", *(f"{run.mappers:,}" for run in runs)
            yield "Rows of the result", *(f"{run.rows:,}" for run in runs)

    def _lists(self) -> Iterator[tuple[str, Sequence[str]]]:
        for side, other, (total, names, examples) in zip(SIDES, SIDES[::-1], self._rows.unmatched, strict=True):
            if total:
                title = f"{counted(total, 'row')} of the {side} with no match in the {other}"
                yield title + ", such as" * (total > len(examples)), ["\t".join(names), *examples]
        if self.differences:
            yield f"{counted(len(self.differences), 'difference')} from the first plan to the second", self.differences


def _shuffles(nodes: Sequence[dataflow.Node]) -> list[dataflow.Node]:
    return [node for node in nodes if node.name == "Reduce Output Operator" and node.transport != "broadcast"]


def _shuffled_bytes(nodes: Sequence[dataflow.Node]) -> int | None:
    estimates = [sink.estimate for sink in _shuffles(nodes)]
    return sum(estimate[1] for estimate in estimates if estimate) if all(estimates) else None
