"""The stages of a statement that reads no rows."""

from __future__ import annotations

from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.errors import unsupported
from hive_kernel.explain.tree import Line


def definition_sections(subject: Subject) -> list[Line]:
    span = subject.statement.span
    raise unsupported(f"EXPLAIN {span.text.split()[0].upper()}", span)
