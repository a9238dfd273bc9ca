"""A shuffle and a PTF for each way in which a query's windows partition and sort its rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hive_kernel.analyzer.rows import Rows
from hive_kernel.operators.expressions import ColumnRef, Expression, SortKey, Window, rewrite, substitute, walk
from hive_kernel.operators.nodes import PTF, GroupBy, ReduceSink, Select, numbered, shuffle_names


def windows_in(expressions: Iterable[Expression]) -> list[Window]:
    """Those with OVER. A lag or lead without it is computed with the function in whose arguments it stands."""
    parts = (part for each in expressions for part in walk(each))
    return list(dict.fromkeys(part for part in parts if isinstance(part, Window) and part.partition_by))


def last_window_names(expressions: Sequence[Expression]) -> dict[Window, str]:
    """Those of the last PTF. A later shuffle renames the others."""
    groups = _groups(windows_in(expressions))
    return {window: name for name, window in groups[-1].items()} if groups else {}


def add_windows(rows: Rows, expressions: Sequence[Expression]) -> None:
    for group in _groups(windows_in(expressions)):
        _add_group(rows, {name: rows.local(window) for name, window in group.items()})


def _groups(windows: Sequence[Window]) -> list[dict[str, Window]]:
    """A window that reads another comes after it."""
    groups: dict[object, dict[str, Window]] = {}
    for at, window in sorted(enumerate(windows), key=lambda pair: _depth(pair[1])):
        sorting = _depth(window), window.partition_by, window.order_by
        groups.setdefault(sorting, {})[f"{window.function.name}_window_{at}"] = window
    return list(groups.values())


def _depth(window: Window) -> int:
    return max((_depth(inner) + 1 for inner in windows_in(window.arguments)), default=0)


def _add_group(rows: Rows, windows: dict[str, Expression]) -> None:
    first, source = next(iter(windows.values())), rows.operator
    assert isinstance(first, Window)
    # A repeated key keeps its first place, and takes its last direction.
    keys = {key.value: key for key in (*map(SortKey, first.partition_by), *first.order_by)}
    results = source.columns[len(source.keys) :] if isinstance(source, GroupBy) else ()  # these travel twice
    places = shuffle_names(source, [None if key in results else key for key in keys])
    values: dict[str, Expression] = {places[c.name]: c for c in source.columns if places[c.name].startswith("VALUE")}
    spans = tuple(window.span for window in windows.values() if window.span)
    sink = ReduceSink((source,), tuple(keys.values()), first.partition_by, values, spans=spans)
    restored = Select((sink,), numbered(ColumnRef(column.type, places[column.name]) for column in source.columns))
    renamed = {old.name: new for old, new in zip(source.columns, restored.columns, strict=True)}
    functions = {name: w for name, each in windows.items() if isinstance(w := substitute(each, renamed), Window)}
    ptf = PTF((restored,), functions, spans=spans)
    computed = {window: ColumnRef(window.type, name) for name, window in functions.items()}
    rows.extend(
        Select.star(ptf),
        lambda each: rewrite(
            substitute(each, renamed), lambda part: computed.get(part) if isinstance(part, Window) else None
        ),
    )
