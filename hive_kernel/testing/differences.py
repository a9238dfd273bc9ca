"""How a result differs from the rows that a test expects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from hive_kernel.errors import HiveError, display_width
from hive_kernel.results import Result
from hive_kernel.testing.cells import Unfit, are_alike, frozen, shown
from hive_kernel.testing.given_rows import Columns, by_column
from hive_kernel.types.model import HiveType
from hive_kernel.types.python_values import Misfit, brief, fitting

Row = tuple[Any, ...]
_MOST_SHOWN = 10  # of each kind
_MOST_PAIRED = 200
_WIDEST = 60  # characters of a value


def difference(result: Result, rows: object, ordered: bool, tolerance: float) -> str:
    """Empty if there is none."""
    if not tolerance >= 0:
        raise HiveError(f"The tolerance cannot be {tolerance}.")
    _, given = by_column(rows, result._columns, "the result")
    columns, notes = [result._columns[at] for at in given], dict[str, None]()
    try:
        actual = _rows([_frozen(result._rows[:, at].to_list(), result._columns[at][1]) for at in given])
    except (ValueError, OverflowError) as error:
        raise HiveError(f"Python cannot hold a date in this result ({error}): cast it to string.") from None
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
    table, (missing, unexpected) = _Table(columns, tolerance), _unmatched(expected, actual, tolerance)
    if missing or unexpected:
        matched = len(actual) - len(unexpected)
        pairs = _take_pairs(missing, unexpected, tolerance)
        counts = {"different": len(pairs), "missing": len(missing), "unexpected": len(unexpected)}
        found = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
        title = f"The rows are not as expected: {found}, and {matched} matching."
        for pair in pairs[:_MOST_SHOWN]:
            table.add_pair("", *pair)
        for label, some in (("missing", missing), ("unexpected", unexpected)):
            for row in some[:_MOST_SHOWN]:
                table.add(label, row)
        is_cut = max(counts.values()) > _MOST_SHOWN
    elif ordered:
        moved = [
            (n, *pair)
            for n, pair in enumerate(zip(expected, actual, strict=True), 1)
            if not are_alike(*pair, tolerance)
        ]
        title, is_cut = f"The rows are as expected, but {len(moved)} are in another place.", len(moved) > _MOST_SHOWN
        for number, wanted, got in moved[:_MOST_SHOWN]:
            table.add_pair(f" row {number}", wanted, got)
    else:
        return ""
    ending = [f"Only the first {_MOST_SHOWN} of each kind are shown."] * is_cut
    return "\n".join([title, *table.lines(), *ending, *list(notes)[:_MOST_SHOWN]])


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


class _Table:
    def __init__(self, columns: Columns, tolerance: float) -> None:
        self._columns, self._tolerance = columns, tolerance
        self._rows = [["", *(name for name, _ in columns)]]

    def add(self, label: str, row: Row) -> None:
        self._rows.append([label, *map(_clipped, self._texts(row))])

    def add_pair(self, place: str, expected: Row, actual: Row) -> None:
        above, below, marks = [f"expected{place}"], [f"actual{place}"], [""]
        for a, b, *texts in zip(expected, actual, self._texts(expected), self._texts(actual), strict=True):
            is_same = are_alike(a, b, self._tolerance)
            parting = next((at for at, (x, y) in enumerate(zip(*texts, strict=False)) if x != y), min(map(len, texts)))
            start = 0 if is_same or parting < _WIDEST - 10 else parting - _WIDEST // 2
            above.append(_clipped(texts[0], start))
            below.append(_clipped(texts[1], start))
            marks.append("" if is_same else "^" * max(display_width(above[-1]), display_width(below[-1])))
        self._rows += [above, below, marks]

    def lines(self) -> Iterator[str]:
        widths = [max(map(display_width, column)) for column in zip(*self._rows, strict=True)]
        for row in self._rows:
            cells = (text + " " * (width - display_width(text)) for text, width in zip(row, widths, strict=True))
            yield "  ".join(cells).rstrip()

    def _texts(self, row: Row) -> Sequence[str]:
        return [shown(value, hive_type) for value, (_, hive_type) in zip(row, self._columns, strict=True)]


def _clipped(text: str, start: int = 0) -> str:
    return "…" * bool(start) + text[start : start + _WIDEST] + "…" * (len(text) > start + _WIDEST)
