"""A server's plans: of EXPLAIN, of a query that has run, under WHAT IF, and side by side."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from hive_kernel.backends.hiveserver2.server import Server
from hive_kernel.commands.explaining.same_rows import compare_tables
from hive_kernel.errors import HiveError, Source, Span, execution_error, unsupported
from hive_kernel.execution.differences import Typed
from hive_kernel.explain.comparison import Comparison
from hive_kernel.explain.measures import RowFindings
from hive_kernel.explain.plan import Plan
from hive_kernel.results import Result, explain_result
from hive_kernel.syntax.remote_statements import OwnExplain, Side, is_analyzed, only_reads
from hive_kernel.syntax.statement_nodes import SupposedSize

_IN_FULL = {"hive.explain.user": "false"}  # on Tez, the default leaves out most of what advice needs
_NOT_RUN = RowFindings(None, "Neither was run. EXPLAIN ANALYZE COMPARE runs both, and compares their rows.")


def with_plan(server: Server, query: Source) -> Result:
    """The plan is asked for when it is wanted, and only while the session is as the query found it."""
    changes = server.changes

    def plan() -> Plan:
        if server.changes != changes:
            raise execution_error("Later statements may have changed the server's plan. EXPLAIN asks for it anew.")
        return _plan_of(server, query.text, {})

    result = server.execute(query)
    result._make_plan = plan if server.is_hive else None
    return result


def explain(server: Server, statement: Source | OwnExplain, settings: Mapping[str, str], prefix: str = "") -> Result:
    if isinstance(statement, OwnExplain):
        result = _own(server, statement, settings)
        for name in sorted({name for side in statement.sides for name in _settings_of(side)}):
            if server.look_up(f"SET {name}") == [(f"{name} is undefined",)]:
                result.warnings.append(f"The server has no value for {name}. If it is misspelt, it changes nothing.")
        return result
    if settings and not server.is_hive:  # Spark ignores the settings of a single statement
        raise unsupported(f"A plan under supposed settings, on {server.product},")
    result = server.execute(statement, settings, prefix=prefix, is_limited=False)
    if not server.is_hive:
        result.warnings.append(f"This is a plan of {server.product}. Only Hive's are drawn and explained.")
        return result
    with suppress(HiveError):  # as of EXPLAIN DEPENDENCY, which has no stages
        plan = Plan.parse(text := "\n".join(result.to_lines()))
        result._make_plan, result._is_plan = lambda: plan, not text.startswith("{")
    return result


def _own(server: Server, own: OwnExplain, settings: Mapping[str, str]) -> Result:
    sides = [(side.text, {**settings, **_settings_of(side)}) for side in own.sides]
    if len(sides) == 1:
        [(text, settings)] = sides
        result = explain(server, Source(" ".join(["EXPLAIN", *own.forms, text])), settings)
        result._note = f"What if {_in_words(own.sides[0])}"
        return result
    if not server.is_hive:
        raise unsupported(f"EXPLAIN COMPARE on {server.product}")
    for form in set(own.forms) - {"ANALYZE"}:
        raise unsupported(f"EXPLAIN {form} COMPARE on a server")
    if any(is_analyzed(text) for text, _ in sides):
        raise unsupported("ANALYZE inside the parentheses of COMPARE")
    first, second = (_plan_of(server, *side) for side in sides)
    rows = _rows(server, sides) if own.forms else _NOT_RUN
    comparison = Comparison(first, second, rows=rows, titles=[*map(_title, own.sides)])
    result = explain_result(comparison.to_lines())
    result.comparison = comparison
    return result


def _rows(server: Server, sides: list[tuple[str, dict[str, str]]]) -> RowFindings:
    if not all(only_reads(text) for text, _ in sides):
        return RowFindings(None, "Neither was run, as a comparison never writes.")
    results = [server.execute(Source(text), settings) for text, settings in sides]
    if any(result._is_cut for result in results):
        return RowFindings(None, f"The rows were not compared, as there are more than {server.max_rows:,}.")
    names = [[name for name, _ in result._columns] for result in results]
    found, _ = compare_tables(names, [Typed(each._rows, [kind for _, kind in each._columns]) for each in results])
    return found._replace(notes=(*found.notes, "This is one run of each, and the order of rows was not compared."))


def _plan_of(server: Server, text: str, settings: Mapping[str, str]) -> Plan:
    return Plan.parse("\n".join(line for (line,) in server.look_up(f"EXPLAIN {text}", {**_IN_FULL, **settings})))


def _settings_of(side: Side) -> dict[str, str]:
    settings = {}
    for each in side.suppositions:
        if isinstance(each, SupposedSize):
            message = "A server plans only for its real sizes. COPY TABLE … TO LOCAL, and suppose another size there."
            raise HiveError(message, each.span, kind="Unsupported")
        settings[each.name] = each.value or ""
    return settings


def _title(side: Side) -> str:
    supposes = f" (what if {_in_words(side)})" if side.suppositions else ""
    return Span(Source(side.text), 0, len(side.text)).on_one_line + supposes


def _in_words(side: Side) -> str:
    return ", ".join(f"{name}={value}" for name, value in _settings_of(side).items())
