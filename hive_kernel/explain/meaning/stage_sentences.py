"""What a stage does, from its text."""

from __future__ import annotations

from hive_kernel.explain.meaning.wording import listed
from hive_kernel.explain.structure import Stage
from hive_kernel.explain.tree import Line

_STATISTICS = "Stores in the catalog how many rows and bytes the table has."
_VERBS = {
    **{verb: f"{verb}s" for verb in ("Create", "Drop", "Alter", "Add", "Show", "Describe")},
    "Truncate": "Empties",
}
_NAMING = ("name", "table", "table name", "TableName", "old name")
_FIXED = {
    "": "Hive prints nothing about this stage, as it does for many changes to the catalog.",
    "Map Reduce Local Work": "Reads the small side of a map join into hash tables, on the client, before the job runs.",
    "Tez": "Runs a graph of tasks on Tez, which pass rows to each other without a job for each shuffle.",
    "Spark": "Runs a graph of tasks on Spark, which pass rows to each other without a job for each shuffle.",
    "Stats-Aggr Operator": _STATISTICS,
    "Stats Work": _STATISTICS,
    "Partial Scan Statistics": _STATISTICS,
    "Column Stats Work": "Stores in the catalog each column's range, NULLs and number of distinct values.",
    "Dependency Collection": "Waits until all the rows are written, so that no files move before then.",
    "Merge File Operator": "Merges small files without decoding their rows.",
}


def stage_action(stage: Stage) -> str:
    work, sides = stage.work, {vertex.name for vertex in stage.vertices}
    match work.name:
        case "Map Reduce" if "Reduce" in sides:
            return "Runs a job: mappers read the input, a shuffle sorts their rows, and reducers finish them."
        case "Map Reduce":
            return "Runs a job of mappers alone, with no shuffle."
        case "Conditional Operator":
            return f"Looks at the sizes of files as the query runs, and then chooses among {listed(stage.options)}."
        case "Fetch Operator":
            limit = work.get("limit")
            rows = f"at most {limit} of the rows" if limit.isdecimal() else "the rows"
            if any(line.name == "TableScan" for line in work.walk()):
                return f"Reads the table in the client, and returns {rows}."
            return f"Returns {rows} to the client."
        case "Move Operator":
            return _move(work)
        case "Stats Work" if work.find("Column Stats Desc"):
            return f"{_STATISTICS[:-1]}, and each column's range, NULLs and number of distinct values."
        case "Add Columns" | "Replace Columns":
            return f"Changes the columns of {work.get('table name') or 'the table'} in the catalog. It needs no job."
    return _FIXED.get(work.name) or _in_catalog(work)


def _in_catalog(work: Line) -> str:
    verb, _, noun = work.name.removesuffix(" Operator").partition(" ")
    if verb not in _VERBS:
        return ""
    name = next((line.value for line in work.walk() if line.name in _NAMING and line.value), "")
    if verb in ("Show", "Describe"):
        return f"Looks up {name or 'the answer'} in the catalog, and writes what it finds to a file. It needs no job."
    return f"{_VERBS[verb]} the {f'{noun.lower()} {name}'.strip()}. It works on the catalog, and needs no job."


def _move(work: Line) -> str:
    if table := work.find("table"):  # the user-level layout does not say whether it overwrites
        return f"Moves the written files into {table.get('name') or 'the table'}."
    if not (tables := work.find("tables")):
        return f"Moves the written files to {(work.find('files') or work).get('destination') or 'their place'}."
    name = (tables.find("table") or tables).get("name") or "the table"
    keys = [line.text.strip().partition(" ") for line in (tables.find("partition") or Line("")).children]
    spec = ", ".join(f"{key}={value}" if value else key for key, _, value in keys)
    place = f"the partition{'s' * any(not value for *_, value in keys)} ({spec}) of {name}" if keys else name
    old = "in place of" if tables.get("replace") == "true" else "beside"
    return f"Moves the written files into {place}, {old} the old ones."
