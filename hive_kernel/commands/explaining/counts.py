"""How many rows leave each operator of Hive's plan. Polars runs the logical operators; the phases follow from those."""

from __future__ import annotations

from functools import cache

from hive_kernel.execution import tallies
from hive_kernel.execution.joins import height_with_all_matches
from hive_kernel.execution.tracing import Flow, trace
from hive_kernel.explain.measures import HeaviestKey
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.lateral_views import LateralViewJoin
from hive_kernel.mapreduce.shuffles import FINAL_MODES, GroupByPhase
from hive_kernel.operators.nodes import (
    PTF,
    UDTF,
    Filter,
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
from hive_kernel.operators.walking import Sinks, inputs_first


class Counts:
    """Making one runs the statement, up to where it would write."""

    def __init__(self, logical: Sinks, compiled: Compiled, warnings: list[str]) -> None:
        jobs = compiled.graph.jobs()
        map_joins = {join.origin or join: big for job in jobs for join, big in job.map_joins.items()}
        self.flows = trace(logical, compiled.settings, warnings, map_joins, in_job=bool(jobs))
        self._readers, self._copies = compiled.readers, compiled.copies_sent_by
        self._flow, self._sent = cache(self._flow_of), cache(self._sent_by)
        self.rows: dict[Operator, int] = {}
        for node in inputs_first(compiled.sinks):
            self.rows[node] = self._count(node)
            if isinstance(node, Limit):
                self._stop_early(node)

    def heaviest_key(self, sink: ReduceSink) -> HeaviestKey | None:
        """There is none where rows are spread at random."""
        if not sink.partition_by or not all(key.is_deterministic for key in sink.partition_by):
            return None
        key = tallies.heaviest_key(self._sent(sink), sink.partition_by)
        return key and key._replace(rows=key.rows * self._copies(sink))

    def _count(self, node: Operator) -> int:
        match node:
            case ReduceSink():
                return self._sent(node).rows.height * self._copies(node)
            case GroupByPhase(input=ReduceSink(top=int()), keys=[_, *_]):
                return tallies.partial_groups(self._flow(node.input), node.keys).rows.height
            case Filter() if isinstance(view := self._readers[node][0], LateralViewJoin):  # in the function's branch
                return self._flow(view).rows.height
            case Join():
                return height_with_all_matches(self._flow(node).rows)
            case Limit(is_final=True):  # in mappers, each has its own, and the fetch cuts their rows down
                flow = self._flow(node.input)
                return tallies.first_rows(flow, node.offset + node.count) - tallies.first_rows(flow, node.offset)
            case TableScan() | Filter() | GroupByPhase() | Limit() | Union() | UDTF() | LateralViewJoin() | Transform():
                return self._flow(node).rows.height
        return self.rows[node.input]

    def _flow_of(self, node: Operator) -> Flow:
        """Of a shuffle or a partial aggregate, only the keys."""
        origin = node.origin or node
        if isinstance(node, ReduceSink):
            return tallies.at_reducer(self._sent(node), dict([*node.emitted.items()][: len(node.keys)]))
        if isinstance(node, GroupByPhase) and node.mode not in FINAL_MODES:
            assert isinstance(origin, GroupBy)
            return tallies.partial_groups(self._flow(node.input), node.keys, node.sets, len(origin.keys))
        if isinstance(node, Filter | Select) and isinstance(origin, GroupBy) and origin.key_filter:
            partial = self._flow(node.input)
            return tallies.passing(partial, node.predicate) if isinstance(node, Filter) else partial
        if isinstance(node, LateralViewJoin) and (condition := node.condition):
            return tallies.passing(self.flows[origin], condition)
        return self.flows[origin]

    def _sent_by(self, sink: ReduceSink) -> Flow:
        """The rows of its input that it sends. Before a LIMIT or a filter on a rank, each mapper's first."""
        flow, reader = self._flow(sink.input), self._readers[sink][0]
        if sink.top is None:
            return flow
        while isinstance(reader, Select):
            reader = self._readers[reader][0]
        if isinstance(reader, PTF):
            return tallies.top_rows(flow, sink.keys, sink.top, whole_groups=True, within=len(sink.partition_by))
        if isinstance(reader, GroupByPhase):
            return tallies.top_rows(flow, sink.keys[: len(reader.keys)], sink.top, whole_groups=True)
        return tallies.top_rows(flow, sink.keys, sink.top, whole_groups=False)

    def _stop_early(self, limit: Limit) -> None:
        """A Limit is done at the first row too many, and each operator before it learns so one row later."""
        node, most = limit.input, limit.offset + limit.count + 2
        while isinstance(node, Select | Filter | TableScan) and len(self._readers[node]) == 1:
            self.rows[node] = min(self.rows[node], tallies.first_rows(self._flow(node), most))
            if isinstance(node, Filter) and isinstance(scan := node.input, TableScan) and len(self._readers[scan]) == 1:
                self.rows[scan] = tallies.rows_read_until(self._flow(scan), node.predicate, most)
            if not isinstance(node, Select):
                return
            node, most = node.input, most + 1
