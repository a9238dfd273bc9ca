"""Stages and their dependencies. Numbers are given out in Hive's order, and a dropped stage leaves a gap."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple

from hive_kernel.operators.nodes import Join, Operator, TableScan, Target

Step = Literal["load", "statistics", "merge", "move", "create"]


class MapInput(NamedTuple):
    """A table's scan, or the first operator that reads an earlier stage's output."""

    alias: str
    first: Operator
    writer: Operator | None = None  # whose rows the earlier stage left

    @property
    def size(self) -> int | None:
        """In bytes on disk. Hive does not know it for a stage's output, nor where no partition is left."""
        scan = self.first
        return scan.bytes_on_disk if isinstance(scan, TableScan) and scan.parts else None


@dataclass
class Job:
    inputs: list[MapInput] = field(default_factory=list)
    reducer: Operator | None = None
    ends_before: set[Operator] = field(default_factory=set)  # these read its output in a later job
    map_joins: dict[Join, int] = field(default_factory=dict)  # the position of each one's big input
    hashed: list[MapInput] = field(default_factory=list)  # their small inputs


class LocalWork(NamedTuple):
    """Builds the hash tables for a job's map joins."""

    job: Job


class Fetch(NamedTuple):
    limit: int | None
    scan: TableScan | None = None  # if no job runs, and the client reads the table itself


class TableWork(NamedTuple):
    """What follows the job that writes a table."""

    step: Step
    target: Target


@dataclass(eq=False)
class Stage:
    number: int
    work: Job | LocalWork | Fetch | TableWork | None  # None for a conditional stage
    parents: list[Stage] = field(default_factory=list)
    children: list[Stage] = field(default_factory=list)
    options: list[Stage] = field(default_factory=list)  # one of which a conditional stage runs
    backup: Stage | None = None

    @property
    def name(self) -> str:
        return f"Stage-{self.number}"

    @property
    def job(self) -> Job | None:
        """The one that it runs, or builds the hash tables for."""
        if isinstance(self.work, LocalWork):
            return self.work.job
        return self.work if isinstance(self.work, Job) else None

    def then(self, child: Stage) -> Stage:
        if child not in self.children:
            self.children.append(child)
            child.parents.append(self)
        return child

    def detach(self, child: Stage) -> None:
        self.children.remove(child)
        child.parents.remove(self)


class StageGraph:
    def __init__(self) -> None:
        self.roots: list[Stage] = []
        self.fetch: Stage | None = None
        self._numbers = count()

    def new(self, work: Job | LocalWork | Fetch | TableWork | None) -> Stage:
        return Stage(next(self._numbers), work)

    def put_in_place_of(self, old: Stage, new: Stage) -> None:
        """Make `new` wait for what `old` waited for."""
        for parent in list(old.parents):
            parent.detach(old)
            parent.then(new)
        if old in self.roots:
            self.roots.remove(old)
            self.roots += [new] * (not new.parents and new not in self.roots)
        if new.parents and new in self.roots:
            self.roots.remove(new)

    def in_order(self) -> list[Stage]:
        """Depth first, as EXPLAIN lists them, without the fetch."""
        seen: dict[Stage, None] = {}

        def visit(stage: Stage) -> None:
            if stage not in seen:
                seen[stage] = None
                for following in stage.options or stage.children:
                    visit(following)

        for root in self.roots:
            visit(root)
        return list(seen)

    def jobs(self) -> list[Job]:
        return [stage.work for stage in self.in_order() if isinstance(stage.work, Job)]

    def last_first(self) -> list[Stage]:
        """Each stage after all that follow it."""
        seen: dict[Stage, None] = {}

        def visit(stage: Stage) -> None:
            if stage not in seen:
                for following in [child for each in stage.options or [stage] for child in each.children]:
                    visit(following)
                seen.update(dict.fromkeys([*stage.options, stage]))

        for root in self.roots:
            visit(root)
        return list(seen)
