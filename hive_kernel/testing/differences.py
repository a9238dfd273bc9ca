"""How a result differs from the rows that a test expects."""

from __future__ import annotations

from collections import Counter
from decimal import Decimal
from numbers import Real
from typing import Any

from hive_kernel.errors import HiveError
from hive_kernel.results import Result
from hive_kernel.testing.cells import Row, Unfit, are_alike, frozen
from hive_kernel.testing.given_rows import Columns, by_column
from hive_kernel.testing.report import Report
from hive_kernel.types.export import within_pythons_years
from hive_kernel.types.model import HiveType
from hive_kernel.types.python_values import Misfit, brief, fitting

_MOST_SHOWN = 10  # of each kind
_MOST_PAIRED = 200


def difference(result: Result, rows: object, ordered: bool, tolerance: float) -> str:
    """Empty if there is none."""
    if not (isinstance(tolerance, Real | Decimal) and 0 <= float(tolerance) < 1):
        raise HiveError(f"The tolerance is also relative, so it must be from 0 to under 1, unlike {brief(tolerance)}.")
    if ordered and isinstance(rows, set | frozenset):
        raise HiveError("A set has no order. With ordered=True, give the rows in a list.")
    _, given = by_column(rows, result._columns, "the result")
    columns, notes = [result._columns[at] for at in given], dict[str, None]()
    with within_pythons_years("a date in this result"):
        actual = _rows([_frozen(result._rows[:, at].to_list(), result._columns[at][1]) for at in given])
    expected = _rows(
        [
            [_expected(each, *column, notes) for each in values]
            if isinstance(values, list)
            else _frozen(values.to_list(), column[1])
            for column, values in zip(columns, given.values(), strict=True)
        ]
    )
    if are_alike(tuple(expected), tuple(actual), tolerance):
        return ""
    lines = _other_rows(columns, expected, actual, tolerance)
    if ordered and not lines:
        lines = _other_order(columns, expected, actual, tolerance)
    return "\n".join([*lines, *list(notes)[:_MOST_SHOWN]])


def _other_rows(columns: Columns, expected: list[Row], actual: list[Row], tolerance: float) -> list[str]:
    missing, unexpected = _unmatched(expected, actual, tolerance)
    if not (missing or unexpected):
        return []
    report, matched = Report(columns, tolerance), len(actual) - len(unexpected)
    pairs = _take_pairs(missing, unexpected, tolerance)
    for pair in pairs[:_MOST_SHOWN]:
        report.add_pair("", *pair)
    for label, some in (("missing", missing), ("unexpected", unexpected)):
        for row in some[:_MOST_SHOWN]:
            report.add(label, row)
    counts = {"different": len(pairs), "missing": len(missing), "unexpected": len(unexpected)}
    found = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
    return _lines(f"The rows are not as expected: {found}, and {matched} matching.", report, max(counts.values()))


def _other_order(columns: Columns, expected: list[Row], actual: list[Row], tolerance: float) -> list[str]:
    pairs = enumerate(zip(expected, actual, strict=True), 1)
    report, moved = Report(columns, tolerance), [(n, pair) for n, pair in pairs if not are_alike(*pair, tolerance)]
    for number, pair in moved[:_MOST_SHOWN]:
        report.add_pair(f" row {number}", *pair)
    return _lines(f"The rows are as expected, but {len(moved)} are in another place.", report, len(moved))


def _lines(title: str, report: Report, most_of_a_kind: int) -> list[str]:
    ending = [f"Only the first {_MOST_SHOWN} of each kind are shown."] * (most_of_a_kind > _MOST_SHOWN)
    return [title, *report.lines(), *ending]


def _frozen(values: list[Any], hive_type: HiveType) -> list[Any]:
    return [frozen(value, hive_type) for value in values]


def _rows(columns: list[list[Any]]) -> list[Row]:
    return list(zip(*columns, strict=True))


def _expected(value: object, name: str, hive_type: HiveType, notes: dict[str, None]) -> Any:
    try:
        return frozen(fitting(hive_type)(value), hive_type)
    except Misfit as misfit:
        notes[f"In the column {name}, the expected {misfit.sentence}"] = None
        return Unfit(brief(value))


def _unmatched(expected: list[Row], actual: list[Row], tolerance: float) -> tuple[list[Row], list[Row]]:
    """The rows that each has and the other lacks. A row counts as often as it occurs."""
    wanted, got = Counter(expected), Counter(actual)
    missing, unexpected = list((wanted - got).elements()), list((got - wanted).elements())
    if not tolerance:
        return missing, unexpected
    lacking, unexpected = [], sorted(unexpected, key=_order)  # in order, a row's match is among the first
    for row in sorted(missing, key=_order):
        if (at := next((at for at, other in enumerate(unexpected) if are_alike(row, other, tolerance)), None)) is None:
            lacking.append(row)
        else:
            del unexpected[at]
    return lacking, unexpected


def _order(row: Row) -> tuple[str, list[float]]:
    return str([each for each in row if not isinstance(each, float)]), [each for each in row if isinstance(each, float)]


def _take_pairs(missing: list[Row], unexpected: list[Row], tolerance: float) -> list[tuple[Row, Row]]:
    """Removes those that are most likely one row: the same in half of the columns, or else in the first."""
    candidates = []
    for left, a in enumerate(missing[:_MOST_PAIRED]):
        for right, b in enumerate(unexpected[:_MOST_PAIRED]):
            same = [are_alike(*cells, tolerance) for cells in zip(a, b, strict=True)]
            if same[0] or 2 * sum(same) >= len(same):
                candidates.append((-sum(same), not same[0], left, right))
    partners: dict[int, int] = {}
    for *_, left, right in sorted(candidates):
        if left not in partners and right not in partners.values():
            partners[left] = right
    pairs = [(missing[left], unexpected[right]) for left, right in sorted(partners.items())]
    missing[:] = [row for at, row in enumerate(missing) if at not in partners]
    unexpected[:] = [row for at, row in enumerate(unexpected) if at not in partners.values()]
    return pairs
