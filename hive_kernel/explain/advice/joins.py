"""Advice on a join's keys."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.explain import structure
from hive_kernel.explain.advice.survey import Finding, Survey
from hive_kernel.explain.meaning.insight import Names
from hive_kernel.explain.meaning.sentences import join_kinds
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.explain.meaning.typed import real
from hive_kernel.explain.meaning.wording import bare, listed
from hive_kernel.operators.expressions import Cast, Expression, column_names
from hive_kernel.operators.nodes import Join, TableScan
from hive_kernel.types.model import DOUBLE, STRING, VOID, HiveType

_BETWEEN_JOINS = ("Filter Operator", "File Output Operator", "TableScan", "Reduce Output Operator")
_DOUBLE_RISK = "long numbers that differ can match, and text that is no number becomes NULL"


def cross_product(step: Step, survey: Survey) -> Finding | None:
    keys = structure.by_input(step.line, "keys")
    if not (step.is_join and keys) or any(keys) or _is_look_up(step):
        return None
    sides = [each for each in step.inputs if each not in survey.single_rows]
    if len(keys) - (len(step.inputs) - len(sides)) < 2:
        return None
    named = list(dict.fromkeys(name for each in sides if (name := survey.tables(each))))
    pairs = f"every row from {' meets every row from '.join(named)}" if named[1:] else "it tries every pair of rows"
    place = ", on one reducer" * (step.name == "Join Operator")  # Tez can spread it
    message = f"This join is a cross product: it has no key, so {pairs}{place}."
    if link := _linking_table(step, survey):
        return Finding(
            message, f"Hive joins tables in the order of FROM. Name {link} between the two, as it links them."
        )
    example = _shared_column(sides, survey)
    return Finding(
        message,
        f"Add an equality between the two sides to ON{f', such as {example}' * bool(example)}."
        " A condition with <, OR or LIKE is no key, and is tested on every pair.",
    )


def _linking_table(cross: Step, survey: Survey) -> str:
    """The table of the next join, if its keys come from both sides of this one."""
    for later in cross.onwards(*_BETWEEN_JOINS):
        if isinstance(join := later.subject, Join) and later is not cross and isinstance(cross.subject, Join):
            outputs = cross.subject.outputs
            if len({outputs[name].input for name in column_names(*join.keys[0]) if name in outputs}) > 1:
                return survey.tables(later.inputs[-1]) if join.block == cross.subject.block else ""
    return ""


def _is_look_up(step: Step) -> bool:
    """Such a join answers a subquery, and makes no more rows than it is given."""
    if isinstance(step.subject, Join):
        return all(each.matches != "all" or each.kind.hides_right for each in step.subject.steps)
    return all(kind in ("Left Semi", "Anti") for kind in join_kinds(step.line))


def _shared_column(sides: Sequence[Step], survey: Survey) -> str:
    """An equality of two tables' columns that have the same name and type."""
    if len(sides) < 2:
        return ""
    left, right = (
        {
            (column.name, column.type): scan.insight.made[column.name]
            for scan in survey.scans[side]
            if isinstance(scan.subject, TableScan) and len(scan.subject.aliases) == 1
            for column in scan.subject.table.all_columns
        }
        for side in (sides[0], sides[-1])
    )
    return next((f"{left[column]} = {right[column]}" for column in left if column in right), "")


def join_key_types(step: Step, _: Survey) -> Finding | None:
    if not step.is_join:
        return None
    if not isinstance(join := step.subject, Join):
        return _converted_in_text(step)
    for matched in zip(*(join.written_keys or join.keys), strict=True):
        families = {
            _family(key.type): (real(key, _of_input(step, at)), key.type)
            for at, key in enumerate(map(_as_written, matched))
            if key.type != VOID
        }
        if len(keys := list(families.values())) > 1:
            return _mismatch(keys[0], keys[1], matched[0].type)
    return None


def _of_input(join: Step, at: int) -> Names:
    return {name.partition(" ")[2]: each for name, each in join.insight.given.items() if name.startswith(f"{at} ")}


def _as_written(key: Expression) -> Expression:
    """A cast that Hive adds has no SQL of its own."""
    return key.arguments[0] if isinstance(key, Cast) and key.span == key.arguments[0].span else key


def _family(kind: HiveType) -> str:
    """Within one, converting a value does not change what it equals."""
    return "text" if kind.is_text else "exact" if kind.is_numeric and not kind.is_floating else kind.name


def _mismatch(first: tuple[str, HiveType], second: tuple[str, HiveType], common: HiveType) -> Finding:
    (cast, cast_type), (kept, kept_type) = sorted((first, second), key=lambda key: _preference(key[1]))
    has_text = cast_type.is_text or kept_type.is_text
    risk = _DOUBLE_RISK if common == DOUBLE and has_text else "values may match or miss where you do not expect it"
    types = f"{first[0]} is {first[1]}, but {second[0]} is {second[1]}"
    target = STRING if kept_type.is_text else kept_type
    return Finding(
        f"The join key {types}. Hive compares them as {common}, so {risk}.",
        f"Store both as one type, or say which you mean: CAST({cast} AS {target}) = {kept}.",
    )


def _preference(kind: HiveType) -> int:
    """The key that comes first is the one to cast: an integer to text, but text to a date or a decimal."""
    return 0 if kind.is_integer else 1 if kind.is_text else 2 if kind.name in ("double", "timestamp") else 3


def _converted_in_text(join: Step) -> Finding | None:
    """The text shows the cast, but not who wrote it. One to a wider integer or a decimal does no harm."""
    sides = join.real_by_input("keys")  # Hive 4 casts in a Select before the join
    shuffled = [each.real("key expressions") for each in join.inputs if each.line.get("key expressions")]
    keys = [key for side in (shuffled if len(shuffled) == len(sides) else sides) for key in side]
    if not (names := listed(filter(None, map(_made_double, keys)))):
        return None
    return Finding(
        f"The join converts {names} to double, as Hive does with keys of different types. Then {_DOUBLE_RISK}.",
        "Store both keys as one type, or CAST one of them to the other's type in ON.",
    )


def _made_double(key: str) -> str:
    """The operand, if the whole key is a cast to double."""
    bracketed = key.removeprefix("UDFToDouble")
    return bare(bracketed) if key != bracketed != bare(bracketed) else ""
