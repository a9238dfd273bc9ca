"""The order of the conditions that pushdown leaves after an operator. Hive keeps them in a hash map, by table."""

from __future__ import annotations

from hive_kernel.functions.nested.java_maps import FEWEST_BUCKETS, spread
from hive_kernel.operators.expressions import Expression, column_names
from hive_kernel.operators.nodes import PTF, Filter, Join, Operator
from hive_kernel.operators.walking import scans_of


def in_hives_order(conditions: list[Expression], node: Operator) -> list[Expression]:
    if isinstance(node, PTF):
        return sorted(conditions, key=lambda each: node.functions.keys().isdisjoint(column_names(each)))
    if isinstance(node, Join) and conditions[1:]:
        return sorted(conditions, key=lambda each: _bucket(tables_read(each, node), node))
    return conditions


def tables_read(condition: Expression, join: Join) -> set[Operator]:
    """Those tables and subqueries of the FROM clause."""
    return {_table_of(join, name) for name in column_names(condition)}


def _table_of(node: Operator, column: str) -> Operator:
    while isinstance(node, Filter | Join):
        at, source = node.outputs[column] if isinstance(node, Join) else (0, None)
        node, column = node.inputs[at], source.name if source else column
    return node


def _bucket(tables: set[Operator], join: Join) -> int:
    if len(tables) != 1:
        return -1
    scan = scans_of(tables)[0]
    code = 0
    for character in scan.aliases[: len(join.block) + 1][-1]:
        code = (31 * code + ord(character)) % 2**32
    return spread(code) % FEWEST_BUCKETS
