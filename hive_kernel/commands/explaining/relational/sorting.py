"""Shuffles and limits, as HiveSortLimit and HiveSortExchange."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.commands.explaining.relational.relations import Rows
from hive_kernel.commands.explaining.relational.spelling import direction
from hive_kernel.operators.nodes import (
    Limit,
    ReduceSink,
)


def shuffled(sink: ReduceSink, rows: Rows) -> Rows:
    if isinstance(sink.input, Limit) and not sink.input.is_final:  # one LIMIT, which Hive runs in two steps
        return rows.selecting(sink.emitted)
    used = [*sink.emitted.values(), *sink.partition_by]
    wanted = dict.fromkeys([*(column for column in sink.input.columns if column in used), *used])
    names = {value: str(at) for at, value in enumerate(wanted)}
    rows = rows.selecting({name: value for value, name in names.items()}).only(names.values())
    if sink.partition_by or sink.reducers != 1:
        spread = f"hash[{', '.join(names[value] for value in sink.partition_by)}]" if sink.partition_by else "any"
        collation = ", ".join(f"{names[key.value]} {direction(key)}".removesuffix(" ASC") for key in sink.keys)
        relation = rows.relation.under("HiveSortExchange", {"distribution": spread, "collation": f"[{collation}]"})
    else:
        terms = {f"sort{at}": f"${names[key.value]}" for at, key in enumerate(sink.keys)}
        terms |= {f"dir{at}": direction(key) for at, key in enumerate(sink.keys)}
        relation = rows.relation.under("HiveSortLimit", terms)
    return Rows(relation, {name: rows.values[names[value]] for name, value in sink.emitted.items()})


def limited(node: Limit, rows: Rows) -> Rows:
    if not node.is_final:
        return rows
    rows = rows.as_fields()
    if rows.relation.kind != "HiveSortLimit" or rows.relation.terms[-1][0] == "fetch":
        rows = rows.only(column.name for column in node.columns)
        rows = Rows(rows.relation.under("HiveSortLimit", {}), rows.values)
    terms = (*[("offset", str(node.offset))] * bool(node.offset), ("fetch", str(node.count)))
    return Rows(replace(rows.relation, terms=rows.relation.terms + terms), rows.values)
