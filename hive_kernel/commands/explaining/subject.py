"""The statement that an EXPLAIN is about."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cached_property

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.sinks import to_new_table, to_targets, to_user
from hive_kernel.commands.defining.table_definitions import defined_table
from hive_kernel.commands.explaining.counts import Counts
from hive_kernel.commands.explaining.sizes import SupposedTable, resized
from hive_kernel.immutable import immutable
from hive_kernel.mapreduce.compiling import Compiled, compiled
from hive_kernel.operators.walking import Sinks
from hive_kernel.optimizer import optimize
from hive_kernel.syntax.definition_nodes import CreateTable
from hive_kernel.syntax.nodes import Node, Query
from hive_kernel.syntax.statement_nodes import Insert


@immutable
class Subject:
    context: Context
    statement: Node
    forms: frozenset[str]
    sizes: Mapping[str, SupposedTable] = field(default_factory=dict)  # by the table's full name

    @cached_property
    def compiled(self) -> Compiled:
        return compiled(self.sinks, self.context.settings.snapshot())

    @cached_property
    def counts(self) -> Counts:
        """Asking runs the statement, without its writes."""
        return Counts(self.sinks, self.compiled, self.context.warnings)

    @cached_property
    def sinks(self) -> Sinks:
        """Its optimized operators. There are none if it reads no rows."""
        context = replace(self.context, is_explained=True)
        match self.statement:
            case Query() as query:
                sinks = to_user(context, query)
            case Insert() as insert:
                sinks = to_targets(context, insert)
            case CreateTable(query=Query()) as creation if not (
                creation.if_not_exists and context.namespace.find_table(creation.table)
            ):
                sinks = to_new_table(context, creation, defined_table(context, creation))
            case _:
                return ()
        return optimize(resized(sinks, self.sizes), context.settings)
