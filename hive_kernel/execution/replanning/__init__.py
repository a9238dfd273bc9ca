"""Operators that give the same rows sooner. Only Polars gets them; EXPLAIN keeps Hive's."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import cast

from hive_kernel.execution.replanning.implied_conditions import with_implied_conditions
from hive_kernel.execution.replanning.join_graphs import graph_of
from hive_kernel.execution.replanning.join_order import joined
from hive_kernel.execution.replanning.null_checks import without_null_checks
from hive_kernel.execution.replanning.row_order import as_one_sort
from hive_kernel.execution.replanning.subqueries import with_cheaper_subqueries
from hive_kernel.operators.nodes import Operator, ReduceSink
from hive_kernel.operators.walking import Sinks, consumers, with_inputs


def replanned(sinks: Sinks) -> Sinks:
    shared = {node for node, readers in consumers(sinks).items() if len(readers) > 1}

    @cache
    def replan(node: Operator) -> Operator:
        node = as_one_sort(node, shared) if isinstance(node, ReduceSink) else node
        graph = graph_of(node, shared)
        if graph is None:
            return with_inputs(node, [replan(each) for each in node.inputs])
        graph.conditions = with_implied_conditions(graph.conditions, graph.members)
        required = graph.required_keys()
        graph.members = [replace(each, rows=without_null_checks(each, required, shared)) for each in graph.members]
        graph = with_cheaper_subqueries(graph, shared)
        graph.members = [replace(member, rows=replan(member.rows)) for member in graph.members]
        return joined(graph)

    return cast(Sinks, tuple(map(replan, sinks)))
