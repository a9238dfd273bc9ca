"""A PTF's function definitions in EXPLAIN."""

from __future__ import annotations

from hive_kernel.explain.tree import Line
from hive_kernel.functions.binding import BoundWindow
from hive_kernel.operators.expressions import SortKey, Window
from hive_kernel.operators.nodes import PTF, Operator
from hive_kernel.operators.spelling import spell
from hive_kernel.operators.walking import behind_scripts
from hive_kernel.types.model import DecimalType

# Java's class for each aggregate, after GenericUDAF. Most are the capitalized name and Evaluator.
_EVALUATORS = {
    "collect_list": "MkCollection",
    "collect_set": "MkCollection",
    "variance": "Variance",
    "var_samp": "VarianceSample",
    "stddev_samp": "StdSample",
    "corr": "Correlation",
    "covar_pop": "Covariance",
    "covar_samp": "CovarianceSample",
    "percentile": "Bridge",
    **dict.fromkeys(["std", "stddev", "stddev_pop"], "Std"),
}


def function_definitions(ptf: PTF) -> Line:
    sorting = next(iter(ptf.functions.values()))
    source = [Line("input alias: ptf_0"), _shape(ptf.input), Line("type: WINDOWING")]
    table = [
        Line("input alias: ptf_1"),
        Line("name: windowingtablefunction"),
        Line(f"order by: {', '.join(map(_sort_key, sorting.order_by))}"),
        *[_shape(ptf)] * (ptf in behind_scripts([ptf])),  # the pruning of columns would have taken it away
        Line(f"partition by: {', '.join(map(spell, sorting.partition_by))}"),
        Line("raw input shape:"),
        Line("window functions:", [_definition(*pair) for pair in ptf.functions.items()], indent=4),
    ]
    definitions = [Line("Input definition", source), Line("Windowing table definition", table)]
    return Line("Function definitions:", definitions, indent=4)


def _shape(node: Operator) -> Line:
    return Line("output shape: " + ", ".join(f"{column.name}: {column.type}" for column in node.columns))


def _sort_key(key: SortKey) -> str:
    return f"{spell(key.value)} {'DESC' if key.descending else 'ASC'} NULLS {'FIRST' if key.nulls_first else 'LAST'}"


def _definition(alias: str, window: Window) -> Line:
    own = window.bound if isinstance(window.bound, BoundWindow) else None
    arguments = [key.value for key in window.order_by] if own and own.ranks else window.operands
    texts = [
        f"alias: {alias}",
        arguments and f"arguments: {', '.join(map(spell, arguments))}",
        f"name: {window.function.name}",
        f"window function: GenericUDAF{_evaluator(window)}",
        f"window frame: {_boundary(window.frame.start, 'PRECEDING')}~{_boundary(window.frame.end, 'FOLLOWING')}",
        window.distinct and "isDistinct: true",
        own and not own.has_frame and "isPivotResult: true",
        not own and not arguments and "isStar: true",
    ]
    return Line("window function definition", [Line(text) for text in texts if isinstance(text, str)])


def _evaluator(window: Window) -> str:
    name, is_decimal = window.function.name, isinstance(window.type, DecimalType)
    if isinstance(window.bound, BoundWindow):
        return f"{window.bound.evaluator}Evaluator"
    if name == "sum":
        return f"Sum{'HiveDecimal' if is_decimal else 'Long' if window.type.is_integer else 'Double'}"
    if name == "avg":
        return f"AverageEvaluator{'Decimal' if is_decimal else 'Double'}"
    return f"{_EVALUATORS.get(name) or name.title().replace('_', '')}Evaluator"


def _boundary(distance: int | None, unbounded: str) -> str:
    if distance is None:
        return f"{unbounded}(MAX)"
    return f"{'PRECEDING' if distance < 0 else 'FOLLOWING'}({abs(distance)})" if distance else "CURRENT"
