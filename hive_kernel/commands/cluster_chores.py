"""The statements that serve a cluster and change no rows. Each is checked, and says what it leaves undone."""

from __future__ import annotations

from contextlib import suppress

from hive_kernel.analyzer.partition_specs import given_values, matching_partitions, one_partition
from hive_kernel.analyzer.targets import check_has_files
from hive_kernel.catalog.names import column_called
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, Span
from hive_kernel.results import Result, text_result
from hive_kernel.storage.formats import format_name
from hive_kernel.storage.locations import resolve
from hive_kernel.syntax import script_nodes as nodes


def resources(state: State, statement: nodes.Resources) -> Result:
    """The paths are a cluster's, so they need not exist."""
    action, kind = statement.words.split()
    added, given = state.resources.get(kind, ()), statement.paths
    if action == "LIST":
        return text_result(["resource"], [[path] for path in added if path in (given or added)])
    if action == "ADD":
        state.resources[kind] = tuple(dict.fromkeys((*added, *given)))
        if kind == "FILE":
            for path in given:
                _add_file(state, path, statement.span)
        else:
            state.warnings.append(f"{statement.words} only notes the path. Nothing is loaded, as there is no JVM here.")
    else:
        state.resources[kind] = tuple(path for path in added if path not in (given or added))
        kept = state.resources.get("FILE", ())
        state.added_files = {path: local for path, local in state.added_files.items() if path in kept}
    return Result()


def _add_file(state: State, written: str, span: Span) -> None:
    """It is read when a script runs, so an edit needs no new ADD FILE."""
    state.added_files.pop(written, None)
    with suppress(HiveError, OSError):  # a cluster's path, or one that we may not see
        if (path := resolve(state.warehouse.root, written, span)).exists():
            state.added_files[written] = path
    if written not in state.added_files:
        state.warnings.append(f"ADD FILE only notes the path {written}, as there is no such file on this machine.")


def access_control(state: State, statement: nodes.AccessControl) -> Result:
    state.warnings.append(f"{statement.words} has no effect here, where there are no roles or privileges.")
    return Result()


def analyze_columns(state: State, statement: nodes.AnalyzeColumns) -> Result:
    with state.reading() as namespace:
        table, spec = namespace.table(statement.table), statement.partition
        given = given_values(state.context(namespace), table, spec)
        names_one = all(given.get(key.name) for key in table.partition_keys)
        if spec and names_one and not matching_partitions(state.context(namespace), table, spec):
            raise HiveError(f"{table.name} has no such partition.", spec.span, 30007)
    known = {column.name: column for column in table.columns}
    for column in statement.columns:
        if column.name in (key.name for key in table.partition_keys):
            raise HiveError(f"{column.name} is a partition column, and has no statistics.", column.span, 30012)
        column_called(column, known, table, 10002)
    state.warnings.append(f"{statement.words} has no effect here, where plans use only the statistics of tables.")
    return Result()


def concatenate(state: State, statement: nodes.Concatenate) -> Result:
    with state.reading() as namespace:
        table, spec, span = namespace.table(statement.table), statement.partition, statement.table.span
        check_has_files(table, span)
        if table.partition_keys and not spec:
            raise HiveError(f"{table.name} is partitioned, so CONCATENATE needs a PARTITION.", span)
        part = one_partition(state.context(namespace), table, spec) if spec else table
    if format_name(part.storage) != "ORC" or part.buckets.count > 0:
        raise HiveError("CONCATENATE takes only ORC files that are not buckets.", span)
    state.warnings.append("CONCATENATE leaves the files as they are here. INSERT OVERWRITE would merge them.")
    return Result()
