"""A statement as Hive compiles it: explicit shuffles, stages and estimates."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from hive_kernel.immutable import immutable
from hive_kernel.mapreduce.estimates import Estimate, estimate
from hive_kernel.mapreduce.fetching import plan_without_job
from hive_kernel.mapreduce.graph import StageGraph
from hive_kernel.mapreduce.map_joins import convert_joins
from hive_kernel.mapreduce.merge_shuffles import merge_shuffles
from hive_kernel.mapreduce.shuffles import GroupByPhase, add_shuffles
from hive_kernel.mapreduce.stages import add_table_creation, cut_into_stages
from hive_kernel.mapreduce.top_rows import mark_top_rows
from hive_kernel.operators.nodes import Operator, ReduceSink, TableScan
from hive_kernel.operators.walking import Sinks, consumers, inputs_first
from hive_kernel.optimizer import Rule, optimize
from hive_kernel.optimizer.merge_neighbours import merge_neighbours
from hive_kernel.optimizer.remove_identities import remove_identities
from hive_kernel.settings import Settings

# Those of Hive's rules that need to see the shuffles.
_RULES: tuple[Rule, ...] = (
    (merge_shuffles, "hive.optimize.reducededuplication"),
    (merge_neighbours, None),
    (remove_identities, "hive.optimize.remove.identity.project"),
    (mark_top_rows, None),
)


@immutable
class Compiled:
    sinks: Sinks  # with the shuffles; each operator's `origin` is the one that Polars runs for it
    graph: StageGraph
    settings: Settings

    @cached_property
    def readers(self) -> Mapping[Operator, list[Operator]]:
        return consumers(self.sinks)

    @cached_property
    def estimates(self) -> Mapping[Operator, Estimate]:
        return estimate(self.sinks)

    def copies_sent_by(self, sink: ReduceSink) -> int:
        """A row is sent once for each DISTINCT aggregate."""
        reader = self.readers[sink][0]
        return sum(each.distinct for each in reader.aggregates) or 1 if isinstance(reader, GroupByPhase) else 1


def compiled(sinks: Sinks, settings: Settings) -> Compiled:
    fetch = plan_without_job(sinks, settings)
    sinks = optimize(add_shuffles(sinks, settings), settings, _RULES)
    if fetch:
        graph, scan = StageGraph(), inputs_first(sinks)[0]
        graph.fetch = graph.new(fetch._replace(scan=scan) if fetch.scan and isinstance(scan, TableScan) else fetch)
    else:
        graph = cut_into_stages(sinks, settings)
        convert_joins(graph, settings)
        add_table_creation(graph)
    return Compiled(sinks, graph, settings)
