"""What an operator does, from its text and its real names."""

from __future__ import annotations

import re
from collections.abc import Callable

from hive_kernel.explain.meaning import printed
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.explain.meaning.wording import bare, counted, listed, together
from hive_kernel.explain.tree import Line

_COLUMN = re.compile(r"(?!null$|true$|false$)[^\W\d][\w.]*")
_JOIN_KINDS = {
    "Inner": "keeps the rows that match",
    "Left Outer": "keeps every row on the left, beside NULLs where nothing matches",
    "Right Outer": "keeps every row on the right, beside NULLs where nothing matches",
    "Outer": "keeps every row on either side, beside NULLs where nothing matches",
    "Full Outer": "keeps every row on either side, beside NULLs where nothing matches",
    "Left Semi": "keeps each row on the left that has a match, once",
    "Anti": "keeps the rows on the left that have no match",
}
_MODES = {
    "hash": "Computes {} for {} in a hash table, over this task's rows only.",
    "complete": "Computes {} for {}, in one step.",
    "partial1": "Computes {} for {}, over the rows that reach this reducer only.",
    "partials": "Merges the partial results of {} for {} that reach this reducer.",
    "partial2": "Merges the partial results of {} for {} that reach this reducer.",
    "mergepartial": "Merges the partial results of {} into one row for {}.",
    "final": "Merges the partial results of {} into one row for {}.",
}
_PRUNES = "Sends these values to another scan, which skips the other partitions."
_FIXED = {
    "Union": "Passes on the rows of all its inputs, one after another.",
    "ListSink": "Hands the rows to the client.",
    "Lateral View Forward": "Sends each row down two branches: one keeps it, and the other makes rows from it.",
    "Lateral View Join Operator": "Sets each row beside every row that the table function made from it.",
    "Forward": "Hands the rows of one shuffle to each of the operators that read it.",
    "RCFile Merge Operator": "Copies the blocks of small RCFiles into one, without decoding their rows.",
    "ORC File Merge Operator": "Copies the stripes of small ORC files into one, without decoding their rows.",
    "Extract": "Unpacks the rows that the shuffle delivers.",
    "Demux Operator": "Sorts out the rows of a shuffle that several operators share.",
    "Mux Operator": "Lines up rows from several operators of this reducer for the next.",
    "Dynamic Partitioning Event Operator": _PRUNES,
    "Spark Partition Pruning Sink Operator": _PRUNES,
}


def action(step: Step) -> str:
    """Nothing for an operator that we do not know."""
    if step.is_join:
        return _join(step)
    if step.name.endswith("HashTable Sink Operator"):
        return "Loads these rows into a hash table by their join key, of which every mapper gets a copy."
    return _DESCRIBED[step.name](step) if step.name in _DESCRIBED else _FIXED.get(step.name, "")


def _scan(step: Step) -> str:
    if alias := step.line.get("alias"):
        return f"Reads the table that the query calls {alias}."
    if step.node.vertex.name == "Fetch":  # in the user-level layout
        return "Reads a table, which the plan does not name."
    return "Reads the file that an earlier stage wrote."


def _filter(step: Step) -> str:
    condition = listed(step.real("predicate"))
    return (
        "Drops every row: its condition is never true."
        if condition == "false"
        else f"Keeps the rows where {condition}."
    )


def _select(step: Step) -> str:
    written, real = printed.split(step.line.get("expressions")), step.real("expressions")
    if not written:
        outputs = printed.split(step.line.get("outputColumnNames"))
        return f"Makes {listed(outputs)}, from what the plan does not show." if outputs else "Passes the rows on."
    passed = [value for value, text in zip(real, written, strict=True) if _COLUMN.fullmatch(text)]
    if computed := [value for value in real if value not in passed]:
        return f"Computes {listed(computed)}{f', and passes on {listed(passed)}' * bool(passed)}."
    return f"Passes on {listed(passed)}."


def _group_by(step: Step) -> str:
    line, made = step.line, step.insight.made
    keys, aggregates, mode = step.real("keys"), step.real("aggregations"), line.get("mode")
    outputs = printed.split(line.get("outputColumnNames"))
    if line.get("pruneGroupingSetId") == "true" and len(outputs) < len(keys + aggregates):
        outputs.insert(len(keys) - 1, "")
    if len(outputs) == len(keys + aggregates):
        real = [bare(made.get(name, own)) for name, own in zip(outputs, keys + aggregates, strict=True)]
        keys, aggregates = real[: len(keys)], real[len(keys) :]
    if not aggregates:
        extent = ", among this task's rows only" * (mode == "hash" or mode.startswith("partial"))
        return f"Keeps one row for each {together(keys)}{extent}."
    groups = f"each {together(keys)}" if keys else "all the rows"
    reads_rows = mode == "final" and "(VALUE." not in line.get("aggregations")  # of a sorted table
    return _MODES.get("complete" if reads_rows else mode, "Computes {} for {}.").format(listed(aggregates), groups)


def _reduce_output(step: Step) -> str:
    keys, spread = step.real("key expressions"), step.real("Map-reduce partition columns")
    if step.node.transport == "broadcast":
        return "Sends these rows to the tasks of a map join, which hold them in a hash table."
    signs = step.line.get("sort order").ljust(len(keys))
    ordered = [key + " DESC" * (sign == "-") for key, sign in zip(keys, signs, strict=False)]
    if not (spread or step.line.find("sort order")):  # the user-level layout shows no keys
        return "Sends the rows on, with no column to spread them over the reducers by."
    if not spread:
        return f"Sends the rows to be sorted by {together(ordered)}." if keys else "Sends all the rows to one reducer."
    if spread == ["rand()"]:
        return f"Sends each row to a reducer at random{f', sorted by {together(ordered)}' * bool(keys)}."
    order = f", sorted by {together(ordered)}" * (bool(keys) and ordered != spread)
    if all(each.isdecimal() for each in spread):
        return f"Sends all the rows to one reducer{order}."
    return f"Sends the rows with the same {together(spread)} to the same reducer{order}."


def join_kinds(join: Line) -> list[str]:
    """Such as Left Outer."""
    return [line.text.partition(" Join")[0] for line in (join.find("condition map") or Line("")).children]


def _join(step: Step) -> str:
    kinds, sides = set(join_kinds(step.line)), step.real_by_input("keys")
    keeps = f", and {_JOIN_KINDS[min(kinds)]}" if len(kinds) == 1 and kinds <= _JOIN_KINDS.keys() else ""
    place = "in the mappers" if "Map Join" in step.name else "in the reducer"
    if sides and not any(sides):
        return f"Has no key, so it tries every pair of rows {place}{keeps * (kinds != {'Inner'})}."
    keys = listed(" = ".join(matched) for matched in zip(*sides, strict=False))
    return f"Joins {f'on {keys} ' * bool(keys)}{place}{keeps}."


def _limit(step: Step) -> str:
    count, offset = step.line.get("Number of rows"), step.line.get("Offset of rows")
    rows = counted(int(count), "row") if re.fullmatch(r"\d{1,30}", count) else "a number of rows"
    return f"Skips {offset} and then stops after {rows}." if offset else f"Stops after {rows}."


def _top_keys(step: Step) -> str:
    keys, spread = together(step.real("keys")), step.real("Map-reduce partition columns")
    within = f" for each {together(spread)}" if spread else ""
    return f"Drops early the rows that cannot be among the first {step.line.get('top n')} by {keys}{within}."


def _file_output(step: Step) -> str:
    table = step.line.find("table") or Line("")
    if table.get("name"):
        return f"Writes the rows to files, which a later stage moves into {table.get('name')}."
    if _has_column_statistics(step):
        return "Writes the statistics of the columns to a file, for a later stage to store in the catalog."
    if "LazyBinary" in table.get("serde"):
        return "Writes the rows to a temporary file for the next job."
    return "Writes the statement's result to files."


def _has_column_statistics(sink: Step) -> bool:
    """Hive 4 gathers them on a branch of every INSERT."""
    groupings = (grouping for select in sink.inputs for grouping in select.inputs)
    return any("compute_bit_vector" in each.line.get("aggregations") for each in groupings)


def _ptf(step: Step) -> str:
    windows = [line for line in step.line.walk() if line.get("window function")]
    names = listed(step.insight.made.get(each.get("alias"), each.get("name")) for each in windows)
    return f"Computes {names or 'window functions'}, holding the sorted rows of one window partition at a time."


def _udtf(step: Step) -> str:
    arguments = listed(value for source in step.inputs for value in source.real("expressions"))
    outer = ", or one row of NULLs if it makes none" * (step.line.get("outer lateral view") == "true")
    return f"Makes rows with {step.line.get('function name')} from {arguments or 'each row'}{outer}."


def _transform(step: Step) -> str:
    script = f"the command {command}" if (command := step.line.get("command")) else "a script"
    return f"Pipes the rows through {script}, and makes a row of each line that it prints."


_DESCRIBED: dict[str, Callable[[Step], str]] = {
    "TableScan": _scan,
    "Filter Operator": _filter,
    "Select Operator": _select,
    "Group By Operator": _group_by,
    "Reduce Output Operator": _reduce_output,
    "Limit": _limit,
    "Top N Key Operator": _top_keys,
    "File Output Operator": _file_output,
    "PTF Operator": _ptf,
    "UDTF Operator": _udtf,
    "Transform Operator": _transform,
}
