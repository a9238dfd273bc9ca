"""Lines that are no rows: a title and a header above the data, totals below, and empty lines anywhere."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from hive_kernel.storage.fit.columns import name_in
from hive_kernel.storage.fit.sample import Finding, Line, Sample, and_others, shown
from hive_kernel.storage.fit.spellings import NULL_MARKERS
from hive_kernel.storage.formats.textfile import MARGINS
from hive_kernel.syntax.cursor import quoted_if_needed
from hive_kernel.syntax.tokens import string_literal

_DEEPEST = 12  # lines that a margin may have
_USUAL_FOOTER = 3
_NUMBER_OR_DATE = re.compile(r"\W{0,3}\d[\d\W年月日TZ]*(?:[eE][+-]?\d+|[^\W\d]{1,3}|\w{3}\W\d+)?")
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|[合总總小共]\s*[计計]|汇总)\W*", re.I)
# For a header in other words than the table's, over columns of text.
_USUAL_NAME = re.compile(
    r"(\w+_)?(id|name|city|country|date|title|type|code|email|phone|address|status|category|description)"
    r"|\w{0,4}(姓名|名称|编号|序号|代码|日期|时间|城市|省份|地区|地址|性别|年龄|电话|类型|类别|状态|备注|部门|金额|数量)"
)


class _Judge:
    """Tells rows from other lines by the names of the columns, and by the fields that hold numbers or dates."""

    def __init__(self, sample: Sample) -> None:
        self._sample, columns = sample, sample.definition.columns
        self._names = {name_in(text) for column in columns for text in (column.name, column.comment) if text}
        self._empty = {
            "",
            *NULL_MARKERS,
            sample.definition.layout.properties.get("serialization.null.format", "").lower(),
        }
        rows = [cells for line in sample.lines[:50] if len(cells := sample.cells(line)) >= min(2, sample.width)]
        self._numeric: list[int] = []
        for at, column in enumerate(columns):
            values = [cells[at] for cells in rows if at < len(cells) and cells[at].lower() not in self._empty]
            numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(value)) for value in values)
            is_typed = column.type.is_numeric or column.type.is_temporal
            if 2 * numbers >= len(values) and numbers >= (1 if is_typed else 2):
                self._numeric.append(at)

    def _numbers(self, line: Line) -> list[bool]:
        """For each field that should hold one and is not empty, whether it does."""
        cells = self._sample.cells(line)
        values = [cells[at] for at in self._numeric if at < len(cells) and cells[at].lower() not in self._empty]
        return [bool(_NUMBER_OR_DATE.fullmatch(value)) for value in values]

    def has_names(self, line: Line) -> bool:
        names = [name_in(cell) for cell in self._sample.cells(line) if cell]
        if self._sample.width == 1:
            return names == [self._sample.definition.columns[0].name]
        known = {name for name in names if name in self._names or _USUAL_NAME.fullmatch(name)}
        return (
            len(names) > 1
            and 2 * len(known) >= len(names)
            and (len(known) > 1 or (not self.is_row(line) and bool(self._numeric)))
        )

    def has_words(self, line: Line) -> bool:
        """In place of every number. In a column of text, A7 may well stand among numbers."""
        cells, columns = self._sample.cells(line), self._sample.definition.columns
        may_be_code = any(
            columns[at].type.is_text and re.search(r"\d", "".join(cells[at : at + 1])) for at in self._numeric
        )
        numbers = self._numbers(line)
        return bool(numbers) and not any(numbers) and not may_be_code

    def is_row(self, line: Line) -> bool:
        filled = sum(map(bool, self._sample.cells(line)))
        return any(self._numbers(line)) and filled >= min(2, self._sample.width)

    def is_surely_row(self, line: Line) -> bool:
        """A header may hold years."""
        cells, numbers = self._sample.cells(line), self._numbers(line)
        may_be_names = all(re.fullmatch(r"(19|20)\d\d", cells[at]) for at in self._numeric if at < len(cells))
        is_full = len(cells) == self._sample.width and len(numbers) == len(self._numeric)
        is_named = any(name_in(cell) in self._names or _TOTAL.fullmatch(cell) for cell in cells)
        return is_full and all(numbers) and not may_be_names and not is_named

    def is_remark(self, line: Line) -> bool:
        """Empty, or a single field where the rows have more."""
        cells = self._sample.cells(line)
        is_lone = len(cells) == 1 < self._sample.width and not any(self._numbers(line))
        return not any(cells) or line.text.lower().startswith("sep=") or is_lone

    def is_title(self, line: Line) -> bool:
        """A spreadsheet pads it with separators."""
        return self._sample.width > 1 and not any(self._sample.cells(line)[1:]) and not any(self._numbers(line))


def check_header(sample: Sample) -> Iterator[Finding]:
    judge, skipped = _Judge(sample), sample.header_count
    top = sample.all_lines[:skipped]
    top += takewhile(sample.lines.__contains__, sample.all_lines[skipped : skipped + _DEEPEST])
    if sample.is_whole_lines:
        top = list(filter(judge.has_names, top[:1]))
    leading = list(takewhile(lambda line: not judge.is_surely_row(line), top))
    sample.header = next(filter(judge.has_names, leading), None)
    count = sample.header.number if sample.header else 0
    above_rows = list(takewhile(lambda line: not judge.is_row(line), top[count:]))
    # Words in place of numbers mark a header or a row of units, unless the rows further down have them too.
    below = [line for line in sample.lines[:-_USUAL_FOOTER] if line not in above_rows and not judge.is_remark(line)]
    worded = [line for line in above_rows if judge.has_words(line)]
    if worded and not any(judge.has_words(line) and not judge.has_names(line) for line in below):
        count = worded[-1].number
        sample.header = sample.header or next((line for line in worded if not judge.is_title(line)), None)
    # Only an empty line below it tells a title from a row with a single value.
    titles = list(takewhile(judge.is_title, top[count:]))
    if len(titles) < len(top[count:]):
        count = max([count, *(line.number for line in titles if not any(sample.cells(line)))])
    remarks = list(takewhile(judge.is_remark, top[count:]))
    count += len(remarks) if len(remarks) < len(top[count:]) and sample.width > 1 else 0
    if count > skipped:
        extra = top[skipped:count]
        sample.set_aside(extra)
        fix = sample.definition.set_table_properties({MARGINS[0]: str(count)})
        yield Finding(f"{_described(sample, extra, 'a title')}, which Hive reads as data.", fix, "To skip that")
    elif count < skipped and (lost := [line for line in top[count:skipped] if judge.is_surely_row(line)]):
        fix = sample.definition.set_table_properties({MARGINS[0]: str(lost[0].number - 1)})
        yield Finding(f"{lost[0]} looks like data, {shown(lost[0].text)}, but the table skips it as a header.", fix)


def check_footer(sample: Sample) -> Iterator[Finding]:
    """It also sets the other empty lines aside, for `check_stray_lines`."""
    if sample.is_whole_lines:
        return
    judge, skipped = _Judge(sample), sample.footer_count

    def is_footer(line: Line) -> bool:
        first = next(filter(None, sample.cells(line)), "")
        return judge.is_remark(line) or bool(_TOTAL.fullmatch(first))

    bottom = sample.lines[: -_DEEPEST - 1 : -1] if sample.ends.has_last_line and sample.width > 1 else []
    extra = list(takewhile(is_footer, bottom))[::-1]
    if extra and len(extra) < len(bottom):
        sample.set_aside(extra)
        fix = sample.definition.set_table_properties({MARGINS[1]: str(skipped + len(extra))})
        yield Finding(
            f"{_described(sample, extra, 'a footer or a total')}, which Hive reads as data.", fix, "To skip that"
        )
    elif skipped and bottom and judge.is_surely_row(last := sample.all_lines[-1]):
        fix = sample.definition.set_table_properties({MARGINS[1]: "0"})
        yield Finding(f"{last} looks like data, {shown(last.text)}, but the table skips it as a footer.", fix)
    names = sample.header and sample.cells(sample.header)
    if sample.width > 1:  # in a single column, an empty line is a NULL
        sample.stray_lines = [line for line in sample.lines if not any(cells := sample.cells(line)) or cells == names]
        sample.set_aside(sample.stray_lines)


def check_stray_lines(sample: Sample) -> Iterator[Finding]:
    """No property skips lines among the rows, so the advice is a condition on a column that every row fills."""
    if not (strays := sample.stray_lines):
        return
    cause = f"{_described(sample, strays[:1], '')}{and_others(strays)}, which Hive reads as a row."
    rows = [sample.cells(line) for line in sample.lines]
    for at, column in enumerate(sample.definition.serde.columns):
        if column.type.is_primitive and all(
            at < len(row) and row[at].lower() not in ("", *NULL_MARKERS) for row in rows
        ):
            name = quoted_if_needed(column.name)
            texts = {"", *(cells[at] for line in strays if at < len(cells := sample.cells(line)))}
            listed = ", ".join(map(string_literal, sorted(texts)))
            differs = f"<> {listed}" if len(texts) == 1 else f"NOT IN ({listed})"
            condition = f"trim({name}) {differs}" if column.type.is_text else f"{name} IS NOT NULL"
            yield Finding(cause, f"SELECT * FROM {sample.definition.name} WHERE {condition}", "To leave such rows out")
            return
    yield Finding(f"{cause} Remove such lines from the file.")


def _described(sample: Sample, lines: Sequence[Line], otherwise: str) -> str:
    def kind(line: Line) -> str:
        if not any(cells := sample.cells(line)):
            return "has only separators" if line.text.strip() else "is empty"
        if line.text.lower().startswith("sep="):
            return f"is Excel's note of the separator ({shown(line.text)})"
        if sample.header and cells == sample.cells(sample.header):
            return f"is a header ({shown(line.text)})"
        is_under_header = sample.header and line.number == sample.header.number + 1
        return f"is {'a second line of the header' if is_under_header else otherwise} ({shown(line.text)})"

    first_of_kind = {kind(line).partition(" (")[0]: line for line in reversed(lines)}
    *others, last = (f"{line} {kind(line)}" for line in lines if line in first_of_kind.values())
    return f"{', '.join(others)} and {last}" if others else last
