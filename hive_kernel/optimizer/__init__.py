"""Hive's rule-based optimizer. Each rule is a pure function, and runs once for each place that it has in `RULES`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hive_kernel.operators.walking import Sinks
from hive_kernel.optimizer.copy_join_filters import copy_join_filters
from hive_kernel.optimizer.fold_constants import fold_constants
from hive_kernel.optimizer.gather_equalities import gather_equalities
from hive_kernel.optimizer.merge_neighbours import merge_neighbours
from hive_kernel.optimizer.prune_columns import prune_columns
from hive_kernel.optimizer.prune_partitions import prune_partitions
from hive_kernel.optimizer.push_predicates import push_predicates
from hive_kernel.optimizer.remove_identities import remove_identities
from hive_kernel.optimizer.require_partition_filters import require_partition_filters
from hive_kernel.optimizer.share_groupings import share_groupings
from hive_kernel.optimizer.use_sorted_files import use_sorted_files
from hive_kernel.settings import Settings

Rule = tuple[Callable[[Sinks, Settings], Sinks], str | None]  # with the setting that turns it off
# In Hive's order.
RULES: tuple[Rule, ...] = (
    (share_groupings, "hive.multigroupby.singlereducer"),
    (gather_equalities, "hive.optimize.point.lookup"),
    (copy_join_filters, "hive.optimize.ppd"),
    (fold_constants, "hive.optimize.constant.propagation"),
    (push_predicates, "hive.optimize.ppd"),
    (fold_constants, "hive.optimize.constant.propagation"),
    (require_partition_filters, None),
    (prune_partitions, "hive.optimize.ppd"),
    (use_sorted_files, "hive.map.aggr"),
    (prune_columns, None),
    (merge_neighbours, None),
    (remove_identities, "hive.optimize.remove.identity.project"),
)


def optimize(sinks: Sinks, settings: Settings, rules: Sequence[Rule] = RULES) -> Sinks:
    for rule, switch in rules:
        if switch is None or settings.enabled(switch):
            sinks = rule(sinks, settings)
    return sinks
