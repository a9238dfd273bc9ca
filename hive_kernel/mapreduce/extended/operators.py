"""What EXTENDED adds to the operators that write no file."""

from __future__ import annotations

from collections import Counter, defaultdict

from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.annotating import java, put
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.extended.files import from_script
from hive_kernel.mapreduce.graph import Job
from hive_kernel.operators.expressions import is_call
from hive_kernel.operators.nodes import Filter, Join, Operator, ReduceSink, TableScan, Transform
from hive_kernel.syntax.nodes import BucketSample, JoinKind


def extend_operator(line: Line, job: Job | None, compiled: Compiled) -> None:
    match node := line.subject:
        case _ if line.text == "TableScan":
            put(line, {"GatherStats": "false"})
        case Filter():
            sample = _sample(node)
            put(line, {"isSamplingPred": java(sample)}, "predicate")
            if sample and not sample.on:  # it goes by the table's own buckets
                put(line, {"sampleDesc": f"BUCKET {sample.bucket} OUT OF {sample.out_of}"}, "Statistics")
        case Join():
            _extend_join(line, node, job)
        case Transform() if output := line.find("output info"):
            put(output, {"properties": from_script(node.read_as).property_lines()}, "serde")
        case ReduceSink():
            reader = compiled.readers[node][0]
            if isinstance(reader, Join) and line.text == "HashTable Sink Operator":
                _extend_join(line, reader, job)
            else:
                _extend_shuffle(line, node, reader, compiled)


def _sample(node: Filter) -> BucketSample | None:
    """A sample's filter is an ordinary one once a WHERE has been merged into it."""
    sample = node.input.sample if isinstance(node.input, TableScan) else None
    return sample if isinstance(sample, BucketSample) and is_call(node.predicate, "=") else None


def _extend_shuffle(line: Line, sink: ReduceSink, reader: Operator, compiled: Compiled) -> None:
    put(line, {"null sort order": "".join("a" if key.nulls_first else "z" for key in sink.keys)}, "sort order")
    attributes = {
        "tag": str(reader.inputs.index(sink) if isinstance(reader, Join) else -1),
        "TopN": None if sink.top is None else str(sink.top),
    }
    put(line, attributes, "TopN Hash Memory Usage", "value expressions")
    put(line, {"auto parallelism": "false"})


def _extend_join(line: Line, join: Join, job: Job | None) -> None:
    put(line, {"filter mappings": _filter_mappings(join)}, "filter predicates")
    if job and join in job.map_joins:
        put(line, {"Position of Big Table": str(job.map_joins[join])}, "residual filter predicates", "Statistics")


def _filter_mappings(join: Join) -> Line | None:
    """For each input that an outer join filters: each input that it is joined with, and the number of conditions."""
    pairs: dict[int, list[int]] = defaultdict(list)
    for step in join.steps:
        if step.kind in (JoinKind.LEFT, JoinKind.RIGHT, JoinKind.FULL):
            for at, count in Counter(at for at, _ in step.filters).items():
                pairs[at] += [step.left if at == step.right else step.right, count]
    return Line("filter mappings:", [Line(f"{at} {pairs[at]}") for at in sorted(pairs)]) if pairs else None
