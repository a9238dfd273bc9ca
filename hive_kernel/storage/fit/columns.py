"""Other fields than the table has columns: in another order, more of them, or fewer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from hive_kernel.catalog.model import Column
from hive_kernel.storage.fit.sample import Finding, Sample, and_others, shown
from hive_kernel.types.model import STRING

_WIDEST = 1000  # columns that a statement may spell out


def name_in(cell: str) -> str:
    """A header's word as a column would be named."""
    return re.sub(r"\W+", "_", cell.lower()).strip("_")


def check_order(sample: Sample) -> Iterator[Finding]:
    if not sample.header:
        return
    columns, names = sample.definition.columns, [name_in(cell) for cell in sample.cells(sample.header)]
    by_name = {name_in(text): column for column in columns for text in (column.comment, column.name) if text}
    named = {at: by_name[name] for at, name in enumerate(names) if name in by_name and names.count(name) == 1}
    moved = [at for at, column in named.items() if columns.index(column) != at]
    if not moved or len(set(named.values())) < len(named):
        return
    ordered: list[Column] = []
    for at, name in enumerate(names):
        is_renamed = at < len(columns) and columns[at] not in named.values()
        ordered.append(named.get(at) or (columns[at] if is_renamed else _new_column(name, at, [*columns, *ordered])))
    missing = [column for column in columns if column not in ordered]
    column = named[moved[0]]
    cause = (
        f"its header ({sample.header}) has {column.name} as field {moved[0] + 1}, but it is column"
        f" {columns.index(column) + 1} of the table, and Hive goes by the order alone."
    )
    if missing:
        cause += f" The file has no {', '.join(column.name for column in missing)}."
    yield Finding(cause, sample.definition.replace_columns([*ordered, *missing]))
    sample.missing_count = len(missing)


def check_count(sample: Sample) -> Iterator[Finding]:
    if sample.is_whole_lines:
        return
    columns, width = sample.definition.columns, sample.width - sample.missing_count

    def counted(cells: Sequence[str]) -> int:
        """Nothing is lost with empty fields at the end."""
        is_harmless = len(cells) > width and (sample.takes_rest or not any(cells[width:]))
        return width if is_harmless else len(cells)

    counts = {line: counted(sample.cells(line)) for line in sample.lines}
    usual = Counter(len(sample.fields(line)) for line in sample.lines).most_common(1)[0][0]
    if sample.header and len(sample.fields(sample.header)) == width < usual:
        usual = width  # so the values hold delimiters
    if not (odd := [line for line, count in counts.items() if count != width]):
        return
    line = next((line for line in odd if counts[line] == usual), odd[0])
    count = counts[line]
    amounts = f"{count} field{'s' * (count > 1)} for {width} column{'s' * (width > 1)}"
    cause = f"{line}, {shown(line.text)}, has {amounts}{and_others(odd)}"
    if width < count == usual <= _WIDEST:
        names = [*map(name_in, sample.cells(sample.header) if sample.header else []), *[""] * count]
        added: list[Column] = []
        for at in range(width, count):
            added.append(_new_column(names[at], at, [*columns, *added]))
        yield Finding(f"{cause}, so Hive drops the rest.", sample.definition.add_columns(added), "To keep them")
    elif count > width:
        yield Finding(f"{cause}. If a value holds the delimiter, save the file with quotes or another delimiter.")
    elif count == usual > 1:
        cause += f", so {', '.join(column.name for column in columns[count:])} will be NULL."
        yield Finding(cause, sample.definition.replace_columns(columns[:count]), "If the file lacks just the last")
    else:
        yield Finding(f"{cause}, so the others will be NULL. Look for a lost delimiter, or a line break in a value.")
    sample.set_aside(odd)  # their values may be in the wrong columns


def _new_column(name: str, at: int, others: Sequence[Column]) -> Column:
    name = name if re.fullmatch(r"[a-z][a-z0-9_]*", name) else f"field_{at + 1}"
    while name in (column.name for column in others):
        name += "_"
    return Column(name, STRING)
