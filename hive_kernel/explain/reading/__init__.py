"""Reading the plans that Hive printed, however they were copied. Every layout becomes the lines of plain EXPLAIN."""

from __future__ import annotations

from collections.abc import Iterator

from hive_kernel.explain.reading import flattened, from_json, indented, pasting, user_level
from hive_kernel.explain.reading.limits import check_length, check_tree, refusal
from hive_kernel.explain.reading.vocabulary import restore_trailing_spaces
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, Line


def read_plan(text: str) -> list[Line]:
    """The first plan in the text."""
    for sections in read_plans(text):
        return sections
    raise refusal("This is no plan: it needs a line STAGE PLANS: with stages beneath it, or the JSON of one.")


def read_plans(text: str) -> Iterator[list[Line]]:
    check_length(text)
    for pasted in pasting.plans_in(text):
        sections = _read(pasted)
        check_tree(sections)
        for section in sections if pasted.was_boxed else ():
            restore_trailing_spaces(section)
        has_nothing_to_do = sections == [Line(DEPENDENCIES), Line(STAGE_PLANS)]
        if has_nothing_to_do or any(section.children for section in sections if section.text != DEPENDENCIES):
            yield sections


def _read(pasted: pasting.Pasted) -> list[Line]:
    if pasted.layout == "json":
        return from_json.read("".join(pasted.lines))
    if pasted.layout == "user":
        return user_level.read(pasted.lines)
    return indented.read(pasted.lines) if indented.is_indented(pasted.lines) else flattened.read(pasted.lines)
