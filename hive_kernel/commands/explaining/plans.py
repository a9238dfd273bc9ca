"""The forms that print stages."""

from __future__ import annotations

from hive_kernel.commands.explaining.analysis import with_counts
from hive_kernel.commands.explaining.definitions import definition_sections
from hive_kernel.commands.explaining.details import with_details
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.commands.previews import as_plan
from hive_kernel.explain.plan import Plan
from hive_kernel.mapreduce.describing import describe
from hive_kernel.mapreduce.omissions import omissions


def planned(subject: Subject) -> Plan:
    if not subject.sinks:
        return Plan(with_details(definition_sections(subject), None, subject))
    stages = subject.compiled
    for caveat in (*subject.context.plan_caveats, *omissions(subject.sinks, stages.settings)):
        subject.context.warn(caveat)
    sections = describe(stages)
    if "ANALYZE" in subject.forms:
        sections = with_counts(sections, subject)
    return as_plan(with_details(sections, stages, subject), stages)
