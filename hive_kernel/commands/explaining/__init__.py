"""EXPLAIN, with a module for each form that has a layout of its own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from hive_kernel.commands.explaining.authorization import authorization
from hive_kernel.commands.explaining.comparing import compare
from hive_kernel.commands.explaining.dependency import dependencies
from hive_kernel.commands.explaining.locks import locks
from hive_kernel.commands.explaining.logical import logical
from hive_kernel.commands.explaining.plans import planned
from hive_kernel.commands.explaining.relational import relational
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.commands.explaining.syntax_tree import syntax_tree
from hive_kernel.commands.explaining.what_if import require_read, supposed, supposing
from hive_kernel.commands.state import State
from hive_kernel.errors import unsupported
from hive_kernel.mapreduce import mappers_in
from hive_kernel.results import Result, explain_result, plan_result
from hive_kernel.syntax.statement_nodes import Compare, Explain, Modify

# Of several forms in one statement, Hive prints the first of these.
_OWN_LAYOUTS: dict[str, Callable[[Subject], Result]] = {
    "CBO": relational,
    "LOGICAL": logical,
    "AUTHORIZATION": authorization,
    "DEPENDENCY": dependencies,
    "LOCKS": locks,
    "AST": syntax_tree,
}


def explain(state: State, statement: Explain) -> Result:
    if isinstance(statement.statement, Modify):
        raise unsupported(f"EXPLAIN of {statement.statement.verb}", statement.span)
    with state.reading() as namespace:
        if isinstance(statement.statement, Compare):
            for form in sorted(statement.forms & {*_OWN_LAYOUTS, "FORMATTED"}):
                raise unsupported(f"EXPLAIN {form} COMPARE", statement.span)
            return compare(state, namespace, statement, statement.statement)
        with supposing(state.context(namespace), statement) as subject:
            require_read(statement.suppositions, subject)
            for form, layout in _OWN_LAYOUTS.items():
                if form in subject.forms:
                    return layout(subject)
            plan = planned(subject)
    result = explain_result([plan.to_json()]) if "FORMATTED" in subject.forms else plan_result(plan)
    result._make_plan = lambda: plan
    if subject.sinks:
        result._count_mappers = partial(mappers_in, subject.compiled)
    if statement.suppositions:
        mappers = f"; number of mappers: {result.mappers:,}" * bool(result.mappers)
        result._note = f"What if {supposed(statement.suppositions, subject)}{mappers}"
    return result
