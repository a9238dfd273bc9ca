"""Advice that needs the counts of EXPLAIN ANALYZE."""

from __future__ import annotations

from hive_kernel.explain.advice.scans import analysis_of
from hive_kernel.explain.advice.survey import Finding, Survey, is_far_off
from hive_kernel.explain.meaning import printed
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.explain.meaning.wording import counted, listed, together
from hive_kernel.operators.nodes import TableScan

_FEWEST_ROWS = 5  # of a key that is called skewed
_SKEWS = ((0.2, 4), (0.05, 100))  # its share of the rows, and how many times the other keys' average it has


def estimate_off(step: Step, survey: Survey) -> Finding | None:
    """Only where the error begins, and only where statistics could mend it."""
    estimate, actual = step.node.estimate, step.node.actual_rows
    if not is_far_off(step) or step in survey.after_bad_estimate or not survey.scans[step]:
        return None
    assert estimate is not None and actual is not None
    is_cut_short = any(each.name == "Limit" for each in step.onwards("Select Operator", "Filter Operator"))
    if (is_cut_short and actual < estimate[0]) or not (fix := _better_statistics(step, survey)):
        return None
    subject = f"the scan of {survey.tables(step)}" if step.name == "TableScan" else f"the {step.name}"
    expected = f"{counted(estimate[0], 'row')} from {subject}"
    return Finding(f"Hive expected {expected}, and got {actual:,}. The estimates after it build on that.", fix)


def _better_statistics(step: Step, survey: Survey) -> str | None:
    tables = survey.tables(step)
    if isinstance(scan := step.subject, TableScan):
        return analysis_of(scan.table) if scan.table.rows is None and not (scan.sample or scan.is_supposed) else None
    if step.name == "TableScan":
        return f"Run ANALYZE TABLE with COMPUTE STATISTICS on the table behind {tables}."
    if keys := listed(key for side in step.real_by_input("keys") for key in side):
        guessed = f"how many rows match on {keys}"
    elif step.name == "Filter Operator":
        guessed = f"how many rows meet {listed(step.real('predicate'))}"
    elif step.name == "Group By Operator" and step.line.get("keys"):
        guessed = f"how many values {listed(step.real('keys'))} can take"
    else:
        return None
    return (
        f"Hive needs column statistics to know {guessed}."
        f" On a cluster, run ANALYZE TABLE with COMPUTE STATISTICS FOR COLUMNS on {tables}."
    )


def skewed_key(step: Step, _: Survey) -> Finding | None:
    key, total, spread = step.line.heaviest_key, step.node.actual_rows, step.line.get("Map-reduce partition columns")
    if not (key and total and step.readers) or key.rows < _FEWEST_ROWS:
        return None
    reader, others = step.readers[0], (total - key.rows) / max(key.distinct_keys - 1, 1)
    is_aggregated = reader.line.get("mode") in ("mergepartial", "final") and not _has_distinct(reader)
    if is_aggregated or not any(name in step.insight.given for name in printed.names_in(spread)):
        return None
    if not any(key.rows >= share * total and key.rows >= times * others for share, times in _SKEWS):
        return None
    named = together(step.real("Map-reduce partition columns"))
    condition = f"{named} IS NULL" if key.text == "NULL" else f"{named} = {key.text}"
    share = f"{key.rows:,} of {total:,} rows ({key.rows / total:.0%})"
    message = f"A skewed key: {share} have {condition}, and one reducer gets them all."
    return Finding(message, _spreading(reader, condition))


def _has_distinct(grouping: Step) -> bool:
    return "(DISTINCT " in grouping.line.get("aggregations")


def _spreading(reader: Step, condition: str) -> str:
    if reader.is_join and condition.endswith(" IS NULL"):
        return f"Keep the rows with {condition} out of the join, and add them back with UNION ALL if they are wanted."
    if reader.is_join:
        return f"Join the rows with {condition} on their own, by a map join, and add the others with UNION ALL."
    if _has_distinct(reader):
        return "Group by the key and the DISTINCT value together in a subquery, and then aggregate its rows by the key."
    if reader.name == "Group By Operator":
        return "SET hive.map.aggr=true;"
    if reader.name == "Forward":
        return "SET hive.multigroupby.singlereducer=false;"
    return f"Add a column to PARTITION BY or DISTRIBUTE BY, or treat the rows with {condition} apart."
