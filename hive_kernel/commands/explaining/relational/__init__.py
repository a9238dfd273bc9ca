"""EXPLAIN CBO: our rule-based plan, in the layout in which Hive 4 prints Calcite's."""

from __future__ import annotations

from hive_kernel.commands.explaining.relational.translating import translated
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.errors import unsupported
from hive_kernel.results import Result, explain_result


def relational(subject: Subject) -> Result:
    span = subject.statement.span
    for form in sorted(subject.forms & {"COST", "JOINCOST", "FORMATTED"}):
        raise unsupported(f"EXPLAIN CBO with {form}", span)
    if not subject.sinks:
        raise unsupported("EXPLAIN CBO of a statement without a query", span)
    lines = [line for sink in subject.sinks for line in translated(sink).lines()]
    return explain_result(["CBO PLAN:", *lines, ""])
