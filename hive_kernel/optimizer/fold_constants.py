"""Compute what is constant, and carry constants down the DAG, those that a filter establishes too."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from dataclasses import replace

from hive_kernel.operators.calls import FALSE, TRUE, conjunction, conjuncts
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, cast_to, is_call, with_arguments
from hive_kernel.operators.nodes import (
    Filter,
    GroupBy,
    Join,
    Limit,
    Operator,
    ReduceSink,
    Reuse,
    Select,
    Union,
    numbered,
)
from hive_kernel.operators.walking import Sinks, rebuild
from hive_kernel.optimizer.narrow_decimals import narrow_decimals
from hive_kernel.optimizer.simplification import simplify, without_implied_null_tests
from hive_kernel.settings import Settings
from hive_kernel.syntax.nodes import JoinKind
from hive_kernel.types.model import DATE, DOUBLE, FLOAT, STRING, DecimalType, HiveType

Constants = Mapping[str, Constant]
_DIGITS_TOLD_APART = {FLOAT: 6, DOUBLE: 15, STRING: 15}  # of a decimal that is compared with each


def fold_constants(sinks: Sinks, _: Settings) -> Sinks:
    known: dict[Operator, Constants] = {}

    def fold(node: Operator, original: Operator) -> Operator:
        folded, known[original] = _fold(node, [known[each] for each in original.inputs])
        return folded

    return rebuild(sinks, fold)


def _fold(node: Operator, given: list[Constants]) -> tuple[Operator, Constants]:
    """The folded operator, and which of its columns are constant."""
    match node:
        case Filter():
            return _fold_filter(node, given[0])
        case Select():
            values = _simplified(node.values, given[0])
            is_same = all(map(operator.is_, values.values(), node.values.values()))
            return node if is_same else replace(node, values=values), _constants_in(values)
        case GroupBy() if not node.sets:  # a set that leaves a constant key out makes it NULL
            has_constant = any(
                key.is_constant or (isinstance(key, ColumnRef) and key.name in given[0]) for key in node.keys
            )
            keys = tuple(simplify(key, given[0]) if has_constant else key for key in node.keys)
            aggregates = tuple(
                with_arguments(each, [narrow_decimals(value, given[0]) for value in each.arguments])
                for each in node.aggregates
            )
            is_same = not has_constant and aggregates == node.aggregates
            grouping = node if is_same else replace(node, keys=keys, aggregates=aggregates)
            return grouping, constant_keys(grouping)
        case ReduceSink():
            sink = replace(
                node,
                keys=tuple(key._replace(value=simplify(key.value, given[0])) for key in node.keys),
                partition_by=tuple(simplify(key, given[0]) for key in node.partition_by),
                values=_simplified(node.values, given[0]),
            )
            return sink, _constants_in(sink.emitted)
        case Join() if all(step.kind in (JoinKind.INNER, JoinKind.SEMI) for step in node.steps):
            all_keys = tuple(
                tuple(simplify(key, own) for key in keys) for keys, own in zip(node.keys, given, strict=True)
            )
            passed = {name: given[at][c.name] for name, (at, c) in node.outputs.items() if c.name in given[at]}
            return replace(node, keys=all_keys, written_keys=node.written_keys or node.keys), passed
        case Union():
            return node, {
                name: value for name, value in given[0].items() if all(each.get(name) == value for each in given)
            }
        case Limit() | Reuse():
            return node, given[0]
    return node, {}


def constant_keys(node: GroupBy) -> Constants:
    conditions = conjuncts(node.key_filter) if node.key_filter else []
    return {
        **_constants_in(numbered(node.keys)),
        **dict(pair for each in conditions for pair in established_by(each).items()),
    }


def _fold_filter(node: Filter, given: Constants) -> tuple[Operator, Constants]:
    predicate = simplify(narrow_decimals(node.predicate, given), given, in_filter=True)
    conditions = [condition for condition in conjuncts(predicate) if condition != TRUE]
    if not conditions:
        return node.input, given
    if any(isinstance(condition, Constant) for condition in conditions):
        return replace(node, predicate=FALSE), given
    constants = {**given, **{name: value for each in conditions for name, value in established_by(each).items()}}
    return replace(node, predicate=conjunction(without_implied_null_tests(conditions))), constants


def established_by(condition: Expression) -> dict[str, Constant]:
    """The column that has one value in all the rows that pass."""
    if (
        is_call(condition, "isnull")
        and isinstance(column := condition.arguments[0], ColumnRef)
        and column.type.is_primitive
    ):
        return {column.name: Constant(column.type, None)}
    if is_call(condition, "="):
        for column, value in (condition.arguments, condition.arguments[::-1]):
            if isinstance(column, ColumnRef) and isinstance(value, Constant) and _fixes(value, column.type):
                return {column.name: Constant(column.type, cast_to(value, column.type).value, span=value.span)}
    return {}


def _fixes(value: Constant, column: HiveType) -> bool:
    """Whether only one value of the column equals the constant. Many strings equal the number 1."""
    constant = value.type
    if isinstance(column, DecimalType) and column.precision <= _DIGITS_TOLD_APART.get(constant, 0):
        return cast_to(value, column).value is not None  # '1d' is a double, but no decimal
    are_exact = all(each.is_integer or isinstance(each, DecimalType) for each in (constant, column))
    return constant == column or are_exact or (column == DATE and constant == STRING)


def _simplified(values: Mapping[str, Expression], constants: Constants) -> dict[str, Expression]:
    return {name: simplify(narrow_decimals(value, constants), constants) for name, value in values.items()}


def _constants_in(values: Mapping[str, Expression]) -> Constants:
    return {name: value for name, value in values.items() if isinstance(value, Constant)}
