"""The forms that add lines to a plan."""

from __future__ import annotations

from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.extended import extend
from hive_kernel.mapreduce.vectorization import ENABLED, lines


def with_details(sections: list[Line], compiled: Compiled | None, subject: Subject) -> list[Line]:
    """A statement that reads no rows is not compiled."""
    forms, settings = subject.forms, subject.context.settings
    if "ONLY" in forms and not settings.enabled(ENABLED):
        return [lines.heading(settings)]
    if compiled and "VECTORIZATION" in forms:
        lines.annotate(sections, compiled, forms)
        if forms & {"EXPRESSION", "DETAIL"} and settings.enabled(ENABLED):
            subject.context.warn("Left out of this plan: the Java class and scratch column of each vector expression.")
    if compiled and "EXTENDED" in forms:
        extend(sections, compiled)
    if "ONLY" in forms:
        lines.keep_only_vectorization(sections, forms)
    return [lines.heading(settings), *sections] if "VECTORIZATION" in forms else sections
