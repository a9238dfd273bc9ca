"""What the checks need to know of all that comes before an operator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hive_kernel.catalog.model import ACCURATE
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.explain.meaning.wording import listed
from hive_kernel.operators.nodes import TableScan
from hive_kernel.settings import Settings

DUMMY = "_dummy_table"  # what a SELECT without FROM reads
_FAR_OFF = 10  # times
_MANY_ROWS = 1_000_000
_MULTIPLYING = ("UDTF Operator", "Lateral View Join Operator", "Union", "Transform Operator")


class Finding(NamedTuple):
    message: str
    fix: str


class Survey:
    """The steps come each after its inputs. A pasted plan has no settings."""

    def __init__(self, steps: Sequence[Step], settings: Settings | None) -> None:
        self.settings = settings
        self.scans: dict[Step, list[Step]] = {}  # of the tables that its rows come from
        self.single_rows: set[Step] = set()  # those that make at most one row
        self.after_bad_estimate: set[Step] = set()
        self._unreduced: dict[Step, set[Step]] = {}  # the scans whose rows arrive without a GROUP BY or a LIMIT
        for step in steps:
            own = [step] * (step.name == "TableScan" and step.line.get("alias") not in ("", DUMMY))
            self.scans[step] = own or [*dict.fromkeys(scan for each in step.inputs for scan in self.scans[each])]
            passed = () if _reduces(step) else step.inputs
            self._unreduced[step] = set(own).union(*(self._unreduced[each] for each in passed))
            if self._is_single_row(step):
                self.single_rows.add(step)
            if any(each in self.after_bad_estimate or is_far_off(each) for each in step.inputs):
                self.after_bad_estimate.add(step)

    def has_many_rows(self, step: Step) -> bool:
        """Whether they grow with its largest table. How many an aggregate leaves, only ANALYZE can tell."""
        largest = max(map(_bytes, self.scans[step]), default=0)
        grows = step not in self.single_rows and any(_bytes(scan) == largest for scan in self._unreduced[step])
        return grows or (step.node.actual_rows or 0) >= _MANY_ROWS

    def tables(self, step: Step) -> str:
        return listed(map(_table_name, self.scans[step]))

    def _is_single_row(self, step: Step) -> bool:
        line = step.line
        if line.get("alias") == DUMMY:
            return True
        if isinstance(scan := step.subject, TableScan):
            return scan.table.statistic("numRows") == 1 and ACCURATE in scan.table.properties
        if step.name == "Limit" and line.get("Number of rows") in ("0", "1"):
            return True
        if step.name == "Group By Operator" and not line.get("keys"):
            return True
        return step.name not in _MULTIPLYING and bool(step.inputs) and self.single_rows.issuperset(step.inputs)


def is_far_off(step: Step) -> bool:
    if step.node.estimate is None or step.node.actual_rows is None:
        return False
    fewer, more = sorted((step.node.estimate[0], step.node.actual_rows))
    return more >= _FAR_OFF * max(fewer, 1)


def _table_name(scan: Step) -> str:
    """A pasted plan shows only the alias."""
    return scan.subject.table.name if isinstance(scan.subject, TableScan) else scan.line.get("alias")


def _reduces(step: Step) -> bool:
    return step.name == "Limit" or (step.name == "Group By Operator" and step.line.get("mode") != "hash")


def _bytes(scan: Step) -> int:
    return scan.node.estimate[1] if scan.node.estimate else 0
