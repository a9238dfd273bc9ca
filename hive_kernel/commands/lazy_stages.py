"""The plan and the mappers of a statement that has run."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from hive_kernel.analyzer.context import Context
from hive_kernel.mapreduce import mappers_in
from hive_kernel.mapreduce.compiling import Compiled, compiled
from hive_kernel.operators.walking import Sinks, reuses_in
from hive_kernel.optimizer import optimize

if TYPE_CHECKING:
    from hive_kernel.explain.plan import Plan

_MOST_UNASKED = 2_000  # operators


class LazyStages:
    """Both come from one compilation, which is made when either is first wanted."""

    def __init__(self, sinks: Sinks, context: Context, analyze: Callable[[Context], Sinks]) -> None:
        self._settings, self.is_costly = context.settings.snapshot(), False
        self._whole: Callable[[], Sinks] = lambda: sinks
        if reuses_in(sinks):
            as_it_was = replace(context, settings=self._settings, functions=dict(context.functions), warnings=[])
            self._whole = partial(copy_context().run, _in_full, as_it_was, analyze)  # with the statement's clock
            self.is_costly = max(sink.size_as_tree for sink in sinks) > _MOST_UNASKED

    @cached_property
    def _stages(self) -> Compiled:
        return compiled(self._whole(), self._settings)

    def plan(self) -> Plan:
        from hive_kernel.commands.previews import as_plan
        from hive_kernel.mapreduce.describing import describe

        return as_plan(describe(self._stages), self._stages)

    def mappers(self) -> int:
        return mappers_in(self._stages)


def _in_full(context: Context, analyze: Callable[[Context], Sinks]) -> Sinks:
    context.forget_analysis()
    return optimize(analyze(replace(context, is_explained=True)), context.settings)
