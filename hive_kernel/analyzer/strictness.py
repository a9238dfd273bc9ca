"""The strict checks that a query's text decides. They refuse nothing unless a setting asks."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.views import ViewError
from hive_kernel.errors import HiveError, Span
from hive_kernel.functions.binding import WRONG_ARGUMENTS
from hive_kernel.operators.expressions import Expression
from hive_kernel.syntax.nodes import Query
from hive_kernel.types.model import BIGINT, DOUBLE, STRING

_OFFSETS = "hive.strict.checks.offset.no.orderby"  # Hive 4's, and so no part of Hive 2's strict mode


def check_order(context: Context, query: Query) -> None:
    settings = context.settings
    if query.order_by and not query.limit and (why := settings.is_strict_about("orderby.no.limit", "large.query")):
        raise _refusal(context, "ORDER BY needs a LIMIT", why, query.order_by[0].span)
    if query.limit and query.limit.offset and not query.order_by and settings.enabled(_OFFSETS):
        raise _refusal(context, "An offset needs an ORDER BY", f"{_OFFSETS}=true", query.limit.span)


def check_cross_product(context: Context, span: Span) -> None:
    if why := context.settings.is_strict_about("cartesian.product"):
        raise _refusal(context, "A cross product, which is a join without an equality, is refused", why, span)


def check_comparison(context: Context, operands: Sequence[Expression], span: Span) -> None:
    types = [operand.type for operand in operands]
    is_lossy = BIGINT in types and (STRING in types or DOUBLE in types)
    if is_lossy and (why := context.settings.is_strict_about("type.safety")):
        raise _refusal(context, f"Comparing {types[0]} with {types[1]} needs a CAST", why, span, WRONG_ARGUMENTS)


def _refusal(context: Context, rule: str, why: str, span: Span, code: int | None = None) -> HiveError:
    if context.views:
        return ViewError(f"{rule} while {why}, and that holds in the view {context.views[-1].full_name} too.", span)
    return HiveError(f"{rule} while {why}.", span, code)
