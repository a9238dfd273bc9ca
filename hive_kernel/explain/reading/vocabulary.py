"""The names in Hive's plans, by which a line is known when its indentation is gone."""

from __future__ import annotations

import re

from hive_kernel.explain import conventions
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, VECTORIZATION, Line


def _names(text: str) -> frozenset[str]:
    return frozenset(name.strip() for name in text.split(","))


SECTIONS = (VECTORIZATION, DEPENDENCIES, STAGE_PLANS)
SINKS = _names("""Reduce Output Operator, File Output Operator, ListSink, HashTable Sink Operator, Dummy Store,
    Spark HashTable Sink Operator, Dynamic Partitioning Event Operator, Spark Partition Pruning Sink Operator""")
OPERATORS = SINKS | _names("""TableScan, Filter Operator, Select Operator, Group By Operator, Join Operator, Limit,
    Map Join Operator, Merge Join Operator, Sorted Merge Bucket Map Join Operator, Union, Forward, Extract,
    Lateral View Forward, Lateral View Join Operator, UDTF Operator, PTF Operator, Transform Operator, Mux Operator,
    Demux Operator, Top N Key Operator, ORC File Merge Operator, RCFile Merge Operator""")
_WORKS = _names("""Map Reduce, Map Reduce Local Work, Tez, Spark, Fetch Operator, Move Operator, Conditional Operator,
    Stats-Aggr Operator, Stats Work, Column Stats Work, Dependency Collection, Merge File Operator, Create Table,
    Create View, Drop Table""")
# Titles that stand only beneath certain headers.
HOLDERS = {
    "Partition": ("Path -> Partition", "Partition Description"),
    "window function definition": ("window functions",),
    **dict.fromkeys(
        ("Input definition", "Windowing table definition", "Partition table definition"), ("Function definitions",)
    ),
}
TITLES = OPERATORS | _WORKS | HOLDERS.keys() | set(SECTIONS)

_FILES = _names("input format, output format, properties, jobProperties, serde, name")
OF_OPERATOR = _names("""alias, filterExpr, Row Limit Per Split, Statistics, Statistics Aggregation Key Prefix, tag,
    GatherStats, predicate, isSamplingPred, sampleDesc, expressions, outputColumnNames, aggregations, keys, mode,
    bucketGroup, pruneGroupingSetId, minReductionHashAggr, grouping sets, key expressions, value expressions, TopN,
    sort order, null sort order, Map-reduce partition columns, TopN Hash Memory Usage, auto parallelism, numBuckets,
    bucketingVersion, compressed, GlobalTableId, directory, NumFilesPerFileSink, Static Partition Specification,
    Stats Publishing Key Prefix, table, TotalFiles, MultiFileSpray, Write Type, Dp Sort State, condition map, top n,
    condition expressions, filter predicates, filter mappings, residual filter predicates, nullSafes, handleSkewJoin,
    input vertices, Estimated key counts, Position of Big Table, BucketMapJoin, HybridGraceHashJoin, Number of rows,
    DynamicPartitionHashJoin, Offset of rows, function name, outer lateral view, Function definitions, command,
    Map-side function, output info, Target column, Target Input, Target Vertex, Partition key expr, properties,
    probeDecodeDetails, buckets included, Pruned Column Paths""")
OF_WORK = _names("""Map Operator Tree, Reduce Operator Tree, Execution mode, LLAP IO, Local Work, Path -> Alias,
    Path -> Partition, Truncated Path -> Alias, Needs Tagging, Map Vectorization, Reduce Vectorization, Split Sample,
    MergeJoin Vectorization, Sampling, merge level, input format, Vertex""")
_DEFINITION = _names("""input alias, name, order by, partition by, raw input shape, output shape, type, arguments,
    window functions, transforms raw input, referenced columns""")
# The attributes of lines that are neither operators nor work.
ATTRIBUTES = {
    "table": _FILES,
    "output info": _FILES,
    "": _FILES,
    "Partition": _FILES | _names("base file name, partition values"),
    "tables": _names("partition, replace, source, table, Write Type, micromanaged table"),
    "files": _names("hdfs directory, source, destination"),
    "Move Operator": _names("tables, files"),
    "Fetch Operator": _names("limit, Partition Description, Processor Tree"),
    "Tez": _names("DagId, DagName, Edges, Vertices"),
    "Spark": _names("DagName, Edges, Vertices"),
    "Stats Work": _names("Basic Stats Work, Column Stats Desc"),
    "Map Reduce Local Work": _names(
        "Alias -> Map Local Tables, Alias -> Map Local Operator Tree, Bucket Mapjoin Context"
    ),
    "Input definition": _DEFINITION,
    "Windowing table definition": _DEFINITION,
    "Partition table definition": _DEFINITION,
    "window function definition": _names(
        "alias, arguments, name, window function, window frame, isPivotResult, isDistinct, isStar"
    ),
    "Create Table": _names("columns, input format, output format, partition columns, serde name, name"),
    STAGE_PLANS[:-1]: _names("Stage"),
}
_VECTORIZATION = _names("""enabled, className, native, nativeConditionsMet, nativeConditionsNotMet, vectorized,
    enabledConditionsMet, enabledConditionsNotMet, enableConditionsMet, enableConditionsNotMet, inputFileFormats""")
ALL_ATTRIBUTES = OF_OPERATOR.union(OF_WORK, _VECTORIZATION, *ATTRIBUTES.values())

VERTEX = re.compile(r"(Map|Reducer|Union) \d+ ?|(File Merge|Spark Merge File Work) ?")
ATTRIBUTE = re.compile(r"[A-Za-z#][\w >-]{0,60}:( |$)", re.A)
TITLE = re.compile(r"[A-Z][A-Za-z-]*( [A-Za-z-]+){0,5} ?", re.A)
# How the lines begin in the maps where that is fixed.
ENTRIES = {
    **dict.fromkeys(conventions.NUMBERED, re.compile(r"\d{1,3}( |$)")),
    "condition map": re.compile(r"(Inner|Left|Right|Full|Outer|Anti|Unique)\b"),
    "Edges": re.compile(r"(Map|Reducer|Union) \d+ <-"),
    "Vertices": re.compile(rf"({VERTEX.pattern})$"),
    DEPENDENCIES[:-1]: re.compile(r"Stage-\d+( \w| ,| \[| ?$)"),
}
FREE_TEXT = re.compile(r"(comment|\w+ (text|delimiter)|columns|partition columns|Spec|[Ll]ocation|destination): ")
_SPELLINGS = {name.replace(" ", ""): name for name in (*TITLES, *(f"{each}:" for each in ALL_ATTRIBUTES))}
_NAME = re.compile(r"[^:[]*?(:|(?= ?\[)|$)")


def respelled(start: str, end: str) -> str:
    """The whole line if the two pieces break a known name, as in a deeply indented line. Otherwise nothing."""
    name = _NAME.match(end)
    is_broken = name and start.strip() and name[0].strip()
    whole = name and is_broken and _SPELLINGS.get((start + name[0]).replace(" ", ""))
    return whole + end[name.end() :] if name and whole else ""


def is_known(text: str) -> bool:
    name, colon, value = text.partition(":")
    is_title = text.rstrip() in TITLES or bool(VERTEX.fullmatch(text))
    return is_title or (bool(colon) and name in ALL_ATTRIBUTES and value[:1] in " ")


def restore_trailing_spaces(parent: Line) -> None:
    """Hive puts a space before a value even when that is empty."""
    is_map = conventions.is_map(parent)
    for line in parent.children:
        is_bare_key = is_map and (line.children or " " not in line.text)
        if (is_bare_key or line.text.endswith("sort order:")) and not line.text.endswith(" "):
            line.text += " "
        restore_trailing_spaces(line)
