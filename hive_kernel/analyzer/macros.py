"""CREATE TEMPORARY MACRO: a function record made from an expression."""

from __future__ import annotations

from dataclasses import field, replace
from functools import cached_property

import polars as pl

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.scope import Scope, Visible
from hive_kernel.errors import HiveError
from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.registry import BY_CAUSE, Function
from hive_kernel.immutable import immutable
from hive_kernel.operators.expressions import ColumnRef, Expression, column_names, substitute
from hive_kernel.syntax.definition_nodes import CreateMacro
from hive_kernel.types.casts import can_cast


@immutable
class _Given(Expression):
    """An argument, computed once however often the body mentions it."""

    computed: pl.Expr = field(compare=False)

    @cached_property
    def is_constant(self) -> bool:
        return False

    def _build(self) -> pl.Expr:
        return self.computed


def macro(context: Context, statement: CreateMacro) -> Function:
    parameters = [ColumnRef(each.type, each.name) for each in statement.parameters]
    binder = Binder(
        replace(context, functions=dict(context.functions)), Scope(Visible(None, p.name, p) for p in parameters)
    )
    body = binder.bind(statement.body)
    for at, each in enumerate(statement.parameters):
        if each.name in (earlier.name for earlier in parameters[:at]):
            raise HiveError(f"Two parameters are both called {each.name}.", each.span)
        if each.name not in column_names(body):
            raise HiveError(f"A macro must use each of its parameters, and {each.name} is not used.", each.span)

    def build(*values: pl.Expr) -> pl.Expr:
        given = {each.name: _Given(each.type, value) for each, value in zip(parameters, values, strict=True)}
        return substitute(binder.bind(statement.body), given).to_polars()  # afresh, as it may read the clock

    def bind(*arguments: Argument) -> Bound:
        for each, argument in zip(parameters, arguments, strict=True):
            require(can_cast(argument.type, each.type), str(each.type), argument)
        return Bound(body.type, build, [each.type for each in parameters])

    return Function(
        "scalar",
        (statement.name,),
        bind,
        range(len(parameters), len(parameters) + 1),
        f"A temporary macro for {statement.body.span.text}",
        f"{statement.name}({', '.join(f'{each.name} {each.type}' for each in parameters)})",
        None,
        BY_CAUSE,
        deterministic=body.is_deterministic,
    )
