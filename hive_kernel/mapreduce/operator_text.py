"""Each operator's lines in EXPLAIN."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from hive_kernel.analyzer.sources import DUMMY_TABLE
from hive_kernel.catalog.model import Storage, Table
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.lateral_views import LateralViewForward, LateralViewJoin
from hive_kernel.mapreduce.shuffles import GroupByPhase
from hive_kernel.mapreduce.window_text import function_definitions
from hive_kernel.operators.expressions import ColumnRef, Expression, substitute
from hive_kernel.operators.nodes import (
    PTF,
    UDTF,
    FileSink,
    Filter,
    Forward,
    GroupBy,
    Join,
    Limit,
    Operator,
    ReduceSink,
    Select,
    TableScan,
    Transform,
    Union,
)
from hive_kernel.operators.spelling import spell
from hive_kernel.settings import Settings
from hive_kernel.storage.formats import FORMATS
from hive_kernel.syntax.nodes import JoinKind, SplitSample

_RESULT_FILES = FORMATS["SEQUENCEFILE"]
INTERMEDIATE_FILES = Storage(
    _RESULT_FILES.input_format, _RESULT_FILES.output_format, "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe"
)
_JOIN_NAMES = {
    JoinKind.INNER: "Inner Join ",
    JoinKind.LEFT: "Left Outer Join",
    JoinKind.RIGHT: "Right Outer Join",
    JoinKind.FULL: "Outer Join ",
    JoinKind.SEMI: "Left Semi Join ",
    JoinKind.ANTI: "Anti Join ",
}

Attributes = Mapping[str, str | Line | None]


def line(title: str, attributes: Attributes, indent: int = 2) -> Line:
    """An attribute whose value is None is left out."""
    shown = [
        value if isinstance(value, Line) else Line(f"{name}: {value}")
        for name, value in attributes.items()
        if value is not None
    ]
    return Line(title, shown, indent)


def operator_line(node: Operator, statistics: str, settings: Settings) -> Line:
    estimate = {"Statistics": statistics}
    match node:
        case TableScan():
            per_split = _rows_per_split(node)
            return line("TableScan", {"alias": node.aliases[-1], "Row Limit Per Split": per_split, **estimate})
        case Filter():
            return line("Filter Operator", {"predicate": _typed([node.predicate]), **estimate})
        case Select():
            return line("Select Operator", {"expressions": _typed(node.values.values()), **_names(node), **estimate})
        case GroupByPhase():
            aggregations = ", ".join(map(spell, node.aggregates)) or None
            is_presorted = node.mode == "hash" and isinstance(node.origin, GroupBy) and node.origin.presorted
            attributes = {
                "aggregations": aggregations,
                "bucketGroup": "true" if is_presorted else None,
                "keys": _typed(node.keys),
                "mode": node.mode,
            }
            return line(
                "Group By Operator",
                {**attributes, **_names(node), **estimate, "pruneGroupingSetId": "true" if node.drops_id else None},
            )
        case ReduceSink():
            return _reduce_sink(node, statistics, settings)
        case Join():
            return join_line(node, statistics, in_mappers=False)
        case Limit():
            return line(
                "Limit",
                {
                    "Number of rows": str(node.count),
                    "Offset of rows": str(node.offset) if node.offset else None,
                    **estimate,
                },
            )
        case UDTF():
            outer = "true" if node.is_outer else None
            return line("UDTF Operator", {**estimate, "function name": node.name, "outer lateral view": outer})
        case Transform():
            output = _files(node.read_as.storage, title="output info:")
            return line("Transform Operator", {"command": node.command, "output info": output, **estimate})
        case LateralViewForward():
            return line("Lateral View Forward", estimate)
        case LateralViewJoin():
            return line("Lateral View Join Operator", {**_names(node), **estimate})
        case Union() | Forward():
            return line(type(node).__name__, estimate)
        case PTF():
            return line("PTF Operator", {"functions": function_definitions(node), **estimate})
    assert isinstance(node, FileSink)
    return file_output(node.target.table if node.target else None, statistics, settings)


def _rows_per_split(node: TableScan) -> str | None:
    if isinstance(node.sample, SplitSample) and node.sample.unit == "rows":
        return str(node.sample.amount)
    return "1" if node.table is DUMMY_TABLE else None


def _reduce_sink(node: ReduceSink, statistics: str, settings: Settings) -> Line:
    attributes = {
        "key expressions": _typed(key.value for key in node.keys),
        "sort order": "".join("-" if key.descending else "+" for key in node.keys) + "+" * node.has_distinct_key_twice,
        "Map-reduce partition columns": _typed(node.partition_by),
        "Statistics": statistics,
        "TopN Hash Memory Usage": str(settings.number("hive.limit.pushdown.memory.usage"))
        if node.top is not None
        else None,
        "value expressions": _typed(node.values.values()),
    }
    return line("Reduce Output Operator", attributes)


def join_line(join: Join, statistics: str, *, in_mappers: bool) -> Line:
    steps = [Line(f"{_JOIN_NAMES[step.kind]}{step.left} to {step.right}") for step in join.steps]
    attributes: Attributes = {
        "condition map": Line("condition map:", steps, indent=5),
        **_filters_and_keys(join, in_mappers),
        "nullSafes": str(list(join.null_safe)).lower() if any(join.null_safe) else None,
        **_names(join),
        "residual filter predicates": _braced(each for step in join.steps for each in step.residual) or None,
        "Statistics": statistics,
    }
    return line("Map Join Operator" if in_mappers else "Join Operator", attributes)


def hash_table_sink(join: Join) -> Line:
    return line("HashTable Sink Operator", _filters_and_keys(join, in_mappers=True))


def _filters_and_keys(join: Join, in_mappers: bool) -> Attributes:
    def shuffled(at: int) -> dict[str, Expression]:
        columns = () if in_mappers else join.inputs[at].input.columns
        return {column.name: ColumnRef(column.type, join.shuffled_as[at][column.name]) for column in columns}

    filters = [
        _braced(substitute(each, shuffled(at)) for each in join.filters_on(at)) for at in range(len(join.inputs))
    ]
    return {
        "filter predicates": _by_input("filter predicates:", filters) if any(filters) else None,
        "keys": _by_input(
            "keys:", [_typed(keys) or "" for keys in (not in_mappers and join.written_keys) or join.keys]
        ),
    }


def _by_input(title: str, texts: Iterable[str]) -> Line:
    return Line(title, [Line(f"{at} {text}") for at, text in enumerate(texts)])


def file_output(table: Table | None, statistics: str | None, settings: Settings) -> Line:
    files = table_line(table) if table else _files(_RESULT_FILES)
    return _file_output(files, statistics, settings.enabled("hive.exec.compress.output"))


def intermediate_output(settings: Settings) -> Line:
    return _file_output(_files(INTERMEDIATE_FILES), None, settings.enabled("hive.exec.compress.intermediate"))


def _file_output(files: Line, statistics: str | None, is_compressed: bool) -> Line:
    return line(
        "File Output Operator", {"compressed": str(is_compressed).lower(), "Statistics": statistics, "table": files}
    )


def table_line(table: Table) -> Line:
    return _files(table.storage, table.full_name if table.database else None)


def _files(storage: Storage, name: str | None = None, title: str = "table:") -> Line:
    formats = {"input format": storage.input_format, "output format": storage.output_format}
    return line(title, {**formats, "serde": storage.serde, "name": name}, indent=4)


def _typed(values: Iterable[Expression]) -> str | None:
    return ", ".join(f"{spell(value)} (type: {value.type})" for value in values) or None


def _braced(conditions: Iterable[Expression]) -> str:
    return " ".join(f"{{{spell(condition)}}}" for condition in conditions)


def _names(node: Operator) -> Attributes:
    return {"outputColumnNames": ", ".join(column.name for column in node.columns) or None}
