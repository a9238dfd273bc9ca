"""The tables, views and partitions that a statement's queries read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from hive_kernel.analyzer.context import VIEWS, Context
from hive_kernel.commands.explaining.outlines.model import Entity, of_parts, of_table
from hive_kernel.operators.walking import Sinks, scans_of

Rank = tuple[int, ...]
_STEP = 2  # what a view or a subquery in FROM adds to the length of a rank


def entities_read(context: Context, sinks: Sinks = ()) -> list[Entity]:
    """The tables and views that the analysis has met, then the partitions that the scans are left with."""
    inputs = sorted(context.inputs, key=lambda each: each.order)
    views = {(*rank, VIEWS, at): of_table(table).name for (rank, at), table, _ in inputs if table.view}
    uses = [(of_table(table), rank) for (rank, _), table, _ in inputs]
    scans = [scan for scan in scans_of(sinks) if scan.table.partition_keys]
    for scan in sorted(scans, key=lambda each: each.rank):
        uses += [(entity, scan.rank) for entity in of_parts(scan.table, [folder.part for folder in scan.folders])]
    found: dict[str, Entity] = {}
    for entity, rank in uses:
        known = found.get(entity.name, entity).parents
        found[entity.name] = replace(entity, parents=tuple(dict.fromkeys([*known, *_parent(rank, views)])))
    return list(found.values())


def _parent(rank: Rank, views: Mapping[Rank, str]) -> list[str]:
    """Hive follows the views inwards from the outermost, but no further than a subquery."""
    depths = [depth for depth in range(len(rank) + 1) if rank[:depth] in views]
    return [views[rank[:depth]] for depth in depths if depth + _STEP not in depths][:1]
