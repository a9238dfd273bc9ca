"""EXPLAIN VECTORIZATION: its heading, each job's summary, and what ONLY leaves of a plan."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from hive_kernel.explain.structure import operators_under
from hive_kernel.explain.tree import STAGE_PLANS, VECTORIZATION, Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.annotating import java, put, stage_works
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.graph import Job
from hive_kernel.mapreduce.vectorization import ENABLED, Verdict, verdict
from hive_kernel.mapreduce.vectorization.adaptor import adapted
from hive_kernel.mapreduce.vectorization.obstacles import computed, emits_rows
from hive_kernel.mapreduce.vectorization.operator_lines import ON_TEZ, annotate_operators, batch_context, conditions
from hive_kernel.settings import Settings

_REDUCERS = "hive.vectorized.execution.reduce.enabled"
_BY_OPERATOR = {"OPERATOR", "EXPRESSION", "DETAIL"}


def heading(settings: Settings) -> Line:
    is_on = settings.enabled(ENABLED)
    condition = "enabledConditionsMet" if is_on else "enabledConditionsNotMet"
    return text.line(VECTORIZATION, {"enabled": java(is_on), condition: f"[{ENABLED} IS {java(is_on)}]"})


def annotate(sections: Sequence[Line], compiled: Compiled, forms: Set[str]) -> None:
    settings = compiled.settings
    options = {option for stage in compiled.graph.in_order() for option in stage.options}  # Hive passes these over
    for stage, line in stage_works(sections):
        job, found = stage.work, None
        if isinstance(job, Job) and settings.enabled(ENABLED) and stage not in options:
            found = verdict(job, compiled)
            put(line, {"map": _mappers(job, found, "DETAIL" in forms)}, "Local Work", "Reduce Operator Tree")
        if forms & _BY_OPERATOR:
            annotate_operators(line, found, with_columns="OPERATOR" not in forms)
        if found and line.find("Reduce Operator Tree"):
            checks = conditions("enableConditions", {_REDUCERS: settings.enabled(_REDUCERS), ON_TEZ: False})
            reducers = text.line("Reduce Vectorization:", {"enabled": "false", **checks}, indent=4)
            put(line, {"reduce": reducers}, "Reduce Operator Tree")


def _mappers(job: Job, found: Verdict, with_context: bool) -> Line:
    met, unmet, formats = found.reading
    runs = bool(found.operators)
    adapts = (any(adapted(each.value, each.filters)) for node in found.operators for each in computed(node, job))
    attributes: text.Attributes = {
        "enabled": java(not unmet),
        **conditions("enabledConditions", dict.fromkeys(met, True) | dict.fromkeys(unmet, False)),
        "groupByVectorOutput": java(not any(map(emits_rows, found.operators))) if runs else None,
        "inputFileFormats": ", ".join(formats) or None,
        "allNative": "false" if runs else None,  # on MapReduce, no operator that ends a mapper is native
        "notVectorizedReason": found.obstacle,
        "usesVectorUDFAdaptor": java(any(adapts)) if runs else None,
        "vectorized": None if unmet else java(runs),
        "rowBatchContext": batch_context(job.inputs[0].first) if runs and with_context else None,
    }
    return text.line("Map Vectorization:", attributes, indent=4)


def keep_only_vectorization(sections: Sequence[Line], forms: Set[str]) -> None:
    for stage in (line for section in sections if section.text == STAGE_PLANS for line in section.children):
        stage.children = [work for work in stage.children if work.text.startswith(("Map Reduce", "Fetch"))]
        for work in stage.children:
            trees = ("Map Operator Tree", "Reduce Operator Tree") if forms & _BY_OPERATOR else ()
            kept = ("Execution mode", "Map Vectorization", "Reduce Vectorization", *trees)
            work.children = [line for line in work.children if line.name in kept]
            for tree in filter(None, map(work.find, trees)):
                tree.children = list(_remains(tree, 0))


def _remains(line: Line, margin: int) -> Iterator[Line]:
    """The operators' titles go, and their Vectorization blocks stay as far in as they were."""
    for operator in operators_under(line):
        for block in operator.children:
            if block.name.endswith(" Vectorization"):
                yield replace(block, shift=margin + 2)
        yield from _remains(operator, margin + 2)
