"""Why an operator cannot work on batches, in Hive's words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hive_kernel.mapreduce.graph import Job
from hive_kernel.mapreduce.lateral_views import LateralViewForward
from hive_kernel.mapreduce.shuffles import GroupByPhase
from hive_kernel.mapreduce.vectorization.adaptor import adapted, is_chosen, is_known
from hive_kernel.operators.expressions import Aggregate, Call, ColumnRef, Constant, Expression, Field, is_call
from hive_kernel.operators.nodes import UDTF, VIRTUAL_COLUMNS, Filter, Join, Operator, ReduceSink, Select, Transform
from hive_kernel.operators.spelling import spell
from hive_kernel.settings import Settings
from hive_kernel.types.conversion import common_type
from hive_kernel.types.model import VOID

_ADAPTOR = "hive.vectorized.adaptor.usage.mode"
_MOMENTS = ("avg", "variance", "var_pop", "var_samp", "std", "stddev", "stddev_pop", "stddev_samp")
_TYPE_NAMES = {GroupByPhase: "GROUPBY", Join: "MAPJOIN"}
# Java's class, after GenericUDF, for the functions that make nested values.
_CLASSES = {
    "array": "Array",
    "coalesce": "Coalesce",
    "create_union": "Union",
    "if": "If",
    "index": "Index",
    "map": "Map",
    "map_keys": "MapKeys",
    "map_values": "MapValues",
    "named_struct": "NamedStruct",
    "sentences": "Sentences",
    "sort_array": "SortArray",
    "split": "Split",
    "str_to_map": "StringToMap",
    "struct": "Struct",
    "when": "When",
}


class Computed(NamedTuple):
    role: str  # what Hive calls the expression's place in its operator
    value: Expression

    @property
    def filters(self) -> bool:
        return self.role in ("Predicate", "Filter")


def computed(node: Operator, job: Job) -> list[Computed]:
    """An operator's expressions, in the order in which Hive checks them."""
    roles: list[tuple[str, list[Expression]]] = []
    match node:
        case Filter():
            roles = [("Predicate", [node.predicate])]
        case Select():
            roles = [("Select", [*node.values.values()])]
        case ReduceSink():
            keys = [key.value for key in node.keys]
            roles = [("Key", keys), ("Partition", [*node.partition_by]), ("Value", [*node.values.values()])]
        case GroupByPhase():
            roles = [("Key", [*node.keys])]
            for each in node.aggregates:
                name = "Aggregation Function"
                roles += [(name, [each]), (f"{name} UDF {each.function.name} parameter", [*each.arguments])]
        case Join():
            big = job.map_joins[node]
            roles = [("Filter", node.filters_on(big)), ("Key", [*node.keys[big]])]
            for role, at in (("Value", big), ("Small Table", 0 if big else 1)):
                roles.append((role, [source.column for source in node.outputs.values() if source.input == at]))
    return [Computed(role, value) for role, values in roles for value in values]


def obstacle(node: Operator, job: Job, settings: Settings) -> str | None:
    if isinstance(node, UDTF):
        return "UDTF Operator (UDTF) not supported"
    if isinstance(node, Transform):
        return "Transform Operator (SCRIPT) not supported"
    if isinstance(node, LateralViewForward):
        return "Lateral View Forward (LATERALVIEWFORWARD) not supported"
    kind = _TYPE_NAMES.get(type(node), type(node).__name__.upper())
    for each in computed(node, job):
        for issue in _all_issues(each, settings[_ADAPTOR].lower()):
            return f"{each.role} expression for {kind} operator: {issue}"
    # Hive gives no reason for an outer join's condition on both sides.
    return "Unknown" if isinstance(node, Join) and any(step.residual for step in node.steps) else None


def emits_rows(node: object) -> bool:
    """A batch cannot hold the struct that is the partial result of an average, so what follows it goes row by row."""
    return isinstance(node, GroupByPhase) and any(each.function.name in _MOMENTS for each in node.aggregates)


def _all_issues(each: Computed, adaptor_mode: str) -> Iterator[str]:
    if isinstance(each.value, Aggregate):
        yield from _aggregate_issues(each.value)
        return
    if each.value.type == VOID and not each.filters:
        yield _unsupported_type(each.value)
    yield from _issues(each.value)
    for value, filters in adapted(each.value, each.filters) if adaptor_mode != "all" else ():
        if not is_known(value):
            yield f"UDF {_in_java(value)} not supported"
        elif adaptor_mode == "none" or not is_chosen(value, filters):
            yield (
                f"Could not vectorize expression (mode = {'FILTER' if filters else 'PROJECTION'}): {_in_java(value)}"
                f" because {_ADAPTOR}={adaptor_mode}"
            ) + " and the UDF wasn't one of the chosen ones" * (adaptor_mode == "chosen")


def _aggregate_issues(aggregate: Aggregate) -> Iterator[str]:
    name = aggregate.function.name
    if name not in ("count", "min", "max", "sum", *_MOMENTS):
        yield f"UDF {name} not supported"
    lacking = {"count": "", "min": "binary", "max": "binary", "sum": "string varchar char timestamp"}
    for value in aggregate.arguments[:1]:
        if value.type.name in lacking.get(name, "string varchar char").split():
            yield (
                "Vectorization of aggreation should have succeeded org.apache.hadoop.hive.ql.metadata.HiveException: "
                f'Vector aggregate not implemented: "{name}" for type: "{value.type.name.upper()} '
                "(UDAF evaluator mode = PARTIAL1)"
            )


def _issues(value: Expression) -> Iterator[str]:
    if isinstance(value, ColumnRef) and value in VIRTUAL_COLUMNS:
        yield f"Virtual columns not supported ({value.name})"
    if not value.type.is_primitive:
        yield _unsupported_type(value)
    if is_call(value, "in") and value.arguments[0].type.name == "struct":
        return
    for argument in value.arguments:
        yield from _issues(argument)
    if is_call(value, "in"):
        yield from _list_issues(*value.arguments)
    if is_call(value, "if") and any(each.type == VOID for each in value.arguments):
        yield "java.lang.RuntimeException: Unexpected primitive type category VOID"


def _list_issues(sought: Expression, *listed: Expression) -> Iterator[str]:
    common = common_type(each.type for each in (sought, *listed))
    if common and common.name != sought.type.name:
        types = f"Column type is {sought.type} but the common type is {common}"
        yield f"Cannot vectorize IN() - casting a column is not supported. {types}"
    if not all(each.is_constant for each in listed):
        yield "Vectorizing IN expression only supported for constant values"
    if sought.type.is_text and not all(each.type.is_text or each.type == VOID for each in listed):
        yield "Expected constant argument of type string"


def _unsupported_type(value: Expression) -> str:
    return f"Data type {value.type} of {_in_java(value)} not supported"


def _in_java(value: Expression) -> str:
    """As Java prints Hive's object. Any other call is spelt as in a plan."""
    match value:
        case ColumnRef():
            return f"Column[{value.name}]"
        case Constant():
            return f"Const {value.type} {value.value if value.type.is_text else spell(value).removesuffix('L')}"
        case Field():
            return f"{_in_java(value.arguments[0])}.{value.name}"
        case Call() if value.function.name in _CLASSES:
            return f"GenericUDF{_CLASSES[value.function.name]}({', '.join(map(_in_java, value.arguments))})"
    return spell(value)
