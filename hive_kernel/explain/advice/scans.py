"""Advice on how a table is read."""

from __future__ import annotations

import re

from hive_kernel.catalog.model import ACCURATE, Table
from hive_kernel.explain.advice.survey import DUMMY, Finding, Survey
from hive_kernel.explain.meaning import printed
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.explain.meaning.wording import counted, listed
from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import is_call
from hive_kernel.operators.nodes import TableScan
from hive_kernel.storage.files import data_files
from hive_kernel.storage.folders import Folder
from hive_kernel.syntax.cursor import quoted_if_needed
from hive_kernel.syntax.tokens import string_literal


def no_partition_pruned(step: Step, survey: Survey) -> Finding | None:
    scan = step.subject
    if not (isinstance(scan, TableScan) and len(scan.folders) > 1 and survey.settings):
        return None
    keys = [key.name for key in scan.table.partition_keys]
    lists_partitions = set(scan.needed) <= set(keys) and _wants_only_distinct_values(step)
    if _is_pruned_on_purpose(scan) or scan.sample or lists_partitions or _is_glance(step):
        return None
    message = f"All {counted(len(scan.folders), 'partition')} of {scan.table.name} are read"
    filters = [each.line.get("predicate") for each in step.onwards("Filter Operator")]
    is_mentioned = any(name in keys for predicate in filters for name in printed.names_in(predicate))
    if is_mentioned and not survey.settings.enabled("hive.optimize.ppd"):
        return Finding(f"{message}, because hive.optimize.ppd=false turns pruning off.", "SET hive.optimize.ppd=true;")
    default = survey.settings["hive.exec.default.partition.name"]
    value = max((folder.partition.values[0] for folder in scan.folders), key=lambda each: (each != default, each))
    is_number = scan.table.partition_keys[0].type.is_numeric and value != default
    example = f"{step.insight.made[keys[0]]} = {value if is_number else string_literal(value)}"
    if is_mentioned:
        return Finding(
            f"{message}: the condition on {listed(keys)} also depends on something else, so it rules none out.",
            f"Add, with AND, a condition on {listed(keys)} and constants alone, such as {example}.",
        )
    return Finding(
        f"{message}, because no condition on {listed(keys)} reaches the scan.",
        f"Filter on the partition column where the table is read, such as {example}.",
    )


def _is_pruned_on_purpose(scan: TableScan) -> bool:
    """A join adds a test for NULL of its own accord."""
    conditions = conjuncts(scan.pruned_by) if scan.pruned_by else []
    return any(each.span or not is_call(each, "isnotnull") for each in conditions)


def _wants_only_distinct_values(scan: Step) -> bool:
    """Such as max(dt), which is how one finds the partition to ask for."""
    groupings = [step for step in scan.onwards("Select Operator") if step.name == "Group By Operator"]
    aggregates = [each for step in groupings for each in printed.split(step.line.get("aggregations"))]
    return bool(groupings) and all(re.match(r"m(ax|in)\(|\w+\(DISTINCT ", each) for each in aggregates)


def _is_glance(scan: Step) -> bool:
    """A LIMIT with nothing before it that drops or shuffles rows stops the scan early."""
    return any(step.name == "Limit" for step in scan.onwards("Select Operator"))


def missing_statistics(step: Step, _: Survey) -> Finding | None:
    if step.name != "TableScan" or not step.readers or _is_glance(step):  # ANALYZE TABLE's own scan has no reader
        return None
    if not isinstance(scan := step.subject, TableScan):
        return _missing_from_text(step)
    if scan.is_supposed or not (uncounted := sum(map(_is_uncounted, scan.folders))):
        return None
    table = scan.table
    subject = f"{counted(uncounted, 'partition')} of {table.name}" if table.partition_keys else table.name
    return Finding(f"Hive has no row count for {subject}, so the plan's estimates are guesses.", analysis_of(table))


def _is_uncounted(folder: Folder) -> bool:
    """Files that were copied into its folder are in no statistic at all."""
    part = folder.part
    if part.statistic("numRows") or part.statistic("totalSize"):
        return not (part.statistic("numRows") or ACCURATE in part.properties)
    return any(file.size for file in data_files(folder.path))


def _missing_from_text(scan: Step) -> Finding | None:
    """PARTIAL without bytes is how Hive shows an empty table."""
    alias, statistics = scan.line.get("alias"), scan.line.get("Statistics")
    is_partial = "Basic stats: PARTIAL" in statistics and bool(scan.node.estimate and scan.node.estimate[1])
    if alias in ("", DUMMY) or not (is_partial or "Basic stats: NONE" in statistics):
        return None
    lack = "lacks some statistics" if is_partial else "has no statistics, or is empty"
    return Finding(
        f"The table that the query calls {alias} {lack}.",
        f"Run ANALYZE TABLE with COMPUTE STATISTICS on the table behind {alias}.",
    )


def analysis_of(table: Table) -> str:
    keys = ", ".join(quoted_if_needed(key.name) for key in table.partition_keys)
    name = ".".join(map(quoted_if_needed, (table.database, table.name)))
    return f"ANALYZE TABLE {name}{f' PARTITION ({keys})' * bool(keys)} COMPUTE STATISTICS;"
