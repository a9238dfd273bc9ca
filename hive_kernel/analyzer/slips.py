"""Warnings for conditions that Hive takes without a word, and that quietly match nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hive_kernel.analyzer.literals import WRITTEN_FORMS
from hive_kernel.functions.comparisons import COMPARISONS
from hive_kernel.operators.expressions import Constant, Expression, cast_to, is_call
from hive_kernel.syntax.nodes import Call
from hive_kernel.syntax.tokens import string_literal
from hive_kernel.types.model import DATE, STRING, TIMESTAMP, VOID, HiveType

NOT_IN_NULL = "NOT IN is never true where its values include a NULL. Leave the NULLs out, or use NOT EXISTS."
_BARE_DATE = re.compile(r"\d{4}([-/])\d\d?(\1\d\d?)?")
_MOST_OPERANDS = 20  # a list after IN may have thousands


def slips_in(name: str, node: Call, operands: Sequence[Expression]) -> Iterator[str]:
    if name == "not" and operands and is_call(operands[0], "in"):
        items = operands[0].arguments[1:]
        if any(item.is_constant and item.type.is_primitive and item.value is None for item in items):
            yield NOT_IN_NULL
    if name not in (*COMPARISONS, "between", "in"):
        return
    operands = operands[:_MOST_OPERANDS]
    if name in ("=", "<>") and any(isinstance(each, Constant) and each.type == VOID for each in operands):
        yield f"{node.name} NULL is never true, not even of a NULL. Write IS {'NOT ' * (name == '<>')}NULL."
    if any(each.type.is_text or each.type in (DATE, TIMESTAMP) for each in operands):
        bare = (each.span.text for each in node.arguments[:_MOST_OPERANDS] if _BARE_DATE.fullmatch(each.span.text))
        if text := next(bare, None):
            yield f"Without quotes, {text} is arithmetic and no date. Write '{text}'."
    for subject in operands if name in COMPARISONS else operands[:1]:
        if subject.type in (DATE, TIMESTAMP) and (text := _unreadable(subject.type, operands)) is not None:
            form = WRITTEN_FORMS[subject.type]
            yield f"Hive cannot read {string_literal(text[:40])} as a {subject.type}, to compare it. Write '{form}'."


def _unreadable(wanted: HiveType, operands: Sequence[Expression]) -> str | None:
    texts = (each for each in operands if isinstance(each, Constant) and each.type == STRING)
    return next((each.value for each in texts if each.value is not None and cast_to(each, wanted).value is None), None)
