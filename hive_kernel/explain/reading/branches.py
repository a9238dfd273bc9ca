"""Which operator reads which, when only their order is known.

Each reads the one before it. After a sink comes a new scan, or another branch of some operator above.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from hive_kernel.explain import structure
from hive_kernel.explain.reading.limits import check_depth, check_parts
from hive_kernel.explain.reading.vocabulary import SINKS
from hive_kernel.explain.tree import Line

_READS = ("predicate", "expressions", "aggregations", "keys", "key expressions", "value expressions")
_KEEPS_ROWS = ("Select Operator", "Reduce Output Operator", "File Output Operator", "Lateral View Forward", "Union")
_GATHERING = re.compile(r"Event Operator|Pruning Sink|compute_stats|compute_bit_vector|bloom_filter")
_COLUMN = re.compile(r"(?<![\w.])_col\d+")


def linked(operators: Sequence[Line]) -> list[Line]:
    """The roots."""
    check_parts(sum(operator.name in SINKS for operator in operators))
    roots: list[Line] = []
    path: list[Line] = []
    for at, operator in enumerate(operators):
        if operator.name == "TableScan" or ":" in operator.text:
            path = []
        elif path and path[-1].name in SINKS:
            path = path[: _fork(path[:-1], operator, operators[at + 1 : at + 3]) + 1]
        (path[-1].children if path else roots).append(operator)
        path.append(operator)
        check_depth(len(path))
    return roots


def _fork(path: Sequence[Line], operator: Line, following: Sequence[Line]) -> int:
    """The place on the path of the operator whose columns and rows suit the new branch best."""
    columns: list[set[str]] = []
    for each in path:
        own = each.get("outputColumnNames")
        columns.append(set(own.split(", ")) if own else columns[-1] if columns else set())
    reads = " ".join(line.text for each in operator.children if each.name in _READS for line in each.walk())
    starts_view = [each.name for each in following[:1]] == ["UDTF Operator"]
    # A branch that gathers statistics or prunes partitions reads what the sink before it reads.
    gathers = any(_GATHERING.search(each.name + each.get("aggregations")) for each in following)

    def rank(at: int) -> tuple[int, ...]:
        parent, readers = path[at], structure.operators_under(path[at])
        if parent.name == "Lateral View Forward":
            return (1 if len(readers) == 1 and starts_view else -1,)
        is_fork = parent.name in ("Forward", "Demux Operator")
        suits = is_fork, _has_columns(columns[at], reads), _has_rows(parent, operator)
        return 0, *suits, len(readers) > 1, *([at] if gathers else [readers[0].name == operator.name, -at])

    return max(range(len(path)), key=rank, default=-1)


def _has_columns(columns: set[str], reads: str) -> bool:
    """A table's own columns, which Hive does not list, are not called _col0."""
    if wanted := set(_COLUMN.findall(reads)):
        return wanted <= columns
    return not (columns and all(map(_COLUMN.fullmatch, columns))) or not re.search(r"[a-z_]\w* (\(type|[<=>])", reads)


def _has_rows(parent: Line, operator: Line) -> bool:
    given, rows = structure.estimate(parent), structure.estimate(operator)
    return not (given and rows) or (rows[0] == given[0] if operator.name in _KEEPS_ROWS else rows[0] <= given[0])
