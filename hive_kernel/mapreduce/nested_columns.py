"""The fields of struct columns that a scan reads, where it need not read the whole column."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hive_kernel.operators.expressions import ColumnRef, Expression, Field, is_call
from hive_kernel.operators.nodes import Filter, GroupBy, Operator, Select, TableScan

Path = tuple[str, ...]


def pruned_paths(scan: TableScan, readers: Mapping[Operator, list[Operator]]) -> list[str]:
    if all(column.type.is_primitive for column in scan.table.columns):
        return []
    paths = list(dict.fromkeys(_read_from(scan, readers)))
    columns = [path[0] for path in paths]
    shortest = [path for path in paths if not any(path[:length] in paths for length in range(1, len(path)))]
    return [".".join(path) for path in sorted(shortest, key=lambda path: columns.index(path[0])) if path[1:]]


def _read_from(node: Operator, readers: Mapping[Operator, list[Operator]]) -> Iterator[Path]:
    for reader in readers[node]:
        if isinstance(reader, Filter):
            yield from (*_paths(reader.predicate), *_read_from(reader, readers))
        elif isinstance(reader, Select) and reader.is_star and isinstance(readers[reader][0].origin, GroupBy):
            yield from _read_from(reader, readers)
        elif isinstance(reader, Select):
            yield from (path for value in reader.values.values() for path in _paths(value))
        elif isinstance(grouping := reader.origin, GroupBy):
            yield from (path for value in (*grouping.keys, *grouping.aggregates) for path in _paths(value))
        else:
            yield from ((column.name,) for column in node.columns)


def _paths(value: Expression, fields: Path = ()) -> Iterator[Path]:
    if isinstance(value, ColumnRef):
        yield (value.name, *fields)
    elif isinstance(value, Field):
        yield from _paths(value.arguments[0], (value.name, *fields))
    else:
        for at, argument in enumerate(value.arguments):
            yield from _paths(argument, fields if is_call(value, "index") and at == 0 else ())
