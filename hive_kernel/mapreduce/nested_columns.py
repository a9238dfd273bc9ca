"""The fields of struct columns that a scan reads, where it need not read the whole column."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hive_kernel.operators.expressions import ColumnRef, Expression, Field
from hive_kernel.operators.nodes import Filter, GroupBy, Operator, Select, TableScan
from hive_kernel.types.model import StructType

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
            yield from (*_read_from(reader, readers), *_paths(reader.predicate))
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
        base = value.arguments[0]
        yield from _paths(base, (value.name, *fields) if isinstance(base.type, StructType) else ())
    else:
        yield from (path for argument in value.arguments for path in _paths(argument))
