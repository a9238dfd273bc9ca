"""A whole script explained in place of run."""

from __future__ import annotations

from hive_kernel.commands import run
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.results import Result
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.definition_nodes import CreateMacro, DropMacro
from hive_kernel.syntax.nodes import Node, Query
from hive_kernel.syntax.sample_tables import CreateSampleTables
from hive_kernel.syntax.script_nodes import AnalyzeColumns, Concatenate, Unplanned

# These change no table, and later plans may depend on them.
_RUN = (
    *(nodes.Set, nodes.Reset, nodes.Use, CreateMacro, DropMacro, nodes.Explain, Unplanned),
    *(nodes.ShowDatabases, nodes.ShowTables, nodes.ShowPartitions, nodes.ShowFiles, nodes.ShowCreateTable),
    *(nodes.ShowColumns, nodes.ShowProperties, nodes.ShowFunctions, nodes.ShowActivity),
    *(nodes.DescribeDatabase, nodes.DescribeTable, nodes.DescribeFunction),
)


class Rehearsal:
    def __init__(self) -> None:
        self._caveat = ""

    def explain(self, state: State, statement: Node) -> Result:
        """`state` is a copy, which SET and USE may change."""
        try:
            result = _explained(state, statement)
        except HiveError as error:
            if self._caveat:
                error.add_note(self._caveat)
            raise
        if self._caveat and isinstance(statement, Query | nodes.Insert):
            state.warnings.append(self._caveat)
        is_skipped = isinstance(statement, CreateSampleTables) or not isinstance(statement, (Query, *_RUN))
        if is_skipped and not self._caveat:
            place = " of ".join([f"line {statement.span.line}", *statement.span.source.files[-1:]])
            self._caveat = f"The statement on {place} was not run, so the tables are as before it."
        return result


def _explained(state: State, statement: Node) -> Result:
    if isinstance(statement, nodes.Dfs):
        return Result(note="dfs has no plan, and was not run")
    if isinstance(statement, CreateSampleTables):
        return Result(note=f"{statement.words} has no plan, and was not run")
    if isinstance(statement, nodes.Modify):
        return Result(note=f"{statement.verb} has no plan here, and was not run")
    if isinstance(statement, AnalyzeColumns | Concatenate):  # an INSERT that was not run may make their partition
        return Result(note=f"{statement.words} has no plan here, and was not run")
    if not isinstance(statement, _RUN):
        statement = nodes.Explain(statement.span, statement, frozenset())
    return run(state, statement)
