"""Marking an answer by what it does, so that any way of writing it passes. `exercises.toml` has the exercises."""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from hive_kernel.errors import HiveError
from hive_kernel.explain.meaning.wording import clipped, counted
from hive_kernel.results import Result
from hive_kernel.session import Session


class Check(NamedTuple):
    """Of the answer's last result, or of the result of `ask`."""

    ask: str = ""  # in which the table `answer` has the answer's rows
    rows_of: str = ""  # a query that gives the right rows, in any order unless it ends in an ORDER BY
    has: str = ""  # a regular expression that the lines match
    plan_has: str = ""
    plan_lacks: str = ""
    otherwise: str = ""

    def fault(self, session: Session, answer: Result) -> str:
        if not answer.schema and (not self.ask or re.search(r"\banswer\b", self.ask)):
            return "The cell should end in a statement that shows something, such as a SELECT."
        try:
            result = _asked(session, self.ask, answer) if self.ask else answer
        except HiveError as error:
            return self.otherwise or error.message
        if self.rows_of:
            is_ordered = bool(re.search(r"ORDER BY [^()]*\Z", self.rows_of))
            difference = _difference(result, session.execute(self.rows_of), is_ordered)
            return difference and f"{self.otherwise} {difference}".strip()
        if self.has:
            return "" if re.search(self.has, "\n".join(result.to_lines())) else self.otherwise
        plan = result.plan.to_text() if result.plan else ""
        is_right = plan and re.search(self.plan_has, plan) and not re.search(self.plan_lacks or "(?!)", plan)
        return "" if is_right else self.otherwise


class Exercise(NamedTuple):
    database: str
    hint: str
    moral: str  # for a right answer
    checks: Sequence[Check]
    before: str = ""  # clears away an earlier answer

    @contextmanager
    def prepared(self, session: Session) -> Iterator[None]:
        """An answer starts with the usual settings, and its own end with it."""
        try:
            session.execute(f"USE {self.database}; RESET; {self.before}")
        except HiveError as error:
            raise HiveError(f"{error.message} Run the first cells of this notebook, which make its tables.") from None
        try:
            yield
        finally:
            session.execute(f"RESET; USE {self.database}")

    def fault(self, session: Session, answer: Result) -> str:
        """The first thing that is wrong, or nothing."""
        return next(filter(None, (check.fault(session, answer) for check in self.checks)), "")


@cache
def exercises() -> dict[str, Exercise]:
    """By name: `views-2` is the second in the database `tutorial_views`."""
    written = tomllib.loads(files(__package__).joinpath("exercises.toml").read_text(encoding="utf-8"))
    return {
        name: Exercise(
            f"tutorial_{name.rpartition('-')[0]}", **fields | {"checks": [Check(**each) for each in fields["checks"]]}
        )
        for name, fields in written.items()
    }


def _asked(session: Session, query: str, answer: Result) -> Result:
    *_, result = session._execute_each(query, frames=[("answer", answer.to_polars())] if answer.schema else ())
    return result


def _difference(given: Result, wanted: Result, is_ordered: bool) -> str:
    if len(given.schema) != len(wanted.schema):
        names = ", ".join(name for name, _ in wanted.schema)
        return f"It has {counted(len(given.schema), 'column')}, and should have {len(wanted.schema)}: {names}."
    if given._rows.height != wanted._rows.height:
        return f"It has {counted(given._rows.height, 'row')}, and should have {wanted._rows.height:,}."
    ours, theirs = ([*map(_comparable, result.to_lines())] for result in (given, wanted))
    if surplus := Counter(ours) - Counter(theirs):
        line = given.to_lines()[ours.index(next(iter(surplus)))].replace("\t", ", ")
        return f"It has the right number of rows, but ({clipped(line)}) should not be among them."
    return "It has the right rows, but in another order." if is_ordered and ours != theirs else ""


def _comparable(line: str) -> tuple[str | Decimal, ...]:
    """5, 5.0 and 5.00 are the same answer."""
    return tuple(Decimal(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else text for text in line.split("\t"))
