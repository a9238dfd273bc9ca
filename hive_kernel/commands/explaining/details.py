"""The forms that add lines to a plan."""

from __future__ import annotations

from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.errors import unsupported
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.compiling import Compiled


def with_details(sections: list[Line], compiled: Compiled, subject: Subject) -> list[Line]:
    for form in sorted(subject.forms & {"EXTENDED", "VECTORIZATION"}):
        raise unsupported(f"EXPLAIN {form}", subject.statement.span)
    return sections
