"""Reading the plans that Hive printed, however they were copied."""

from __future__ import annotations

from hive_kernel.errors import HiveError
from hive_kernel.explain import structure, tree


def read_plan(text: str) -> list[tree.Line]:
    titles = (tree.DEPENDENCIES, tree.STAGE_PLANS)
    sections = [section for section in tree.from_lines(text.splitlines()) if section.text.strip() in titles]
    if not structure.stages(sections):
        message = "This is no plan: it needs a line STAGE PLANS:, with indented stages beneath it."
        raise HiveError(message, kind="ParseException")
    return sections
