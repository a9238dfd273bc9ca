"""EXPLAIN LOCKS."""

from __future__ import annotations

from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.errors import unsupported
from hive_kernel.results import Result


def locks(subject: Subject) -> Result:
    raise unsupported("EXPLAIN LOCKS", subject.statement.span)
