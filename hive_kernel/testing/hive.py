"""A session with the steps of a test: rows in, a script, and an assertion."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from hive_kernel.catalog.model import Table
from hive_kernel.errors import HiveError, did_you_mean, execution_error
from hive_kernel.execution.failures import as_hive_errors
from hive_kernel.interrupts.stopping import between_statements
from hive_kernel.results import Result
from hive_kernel.session import Session, last_of
from hive_kernel.syntax.tokens import quoted
from hive_kernel.syntax.type_names import type_to_text
from hive_kernel.testing.differences import difference
from hive_kernel.testing.given_rows import as_result, fitted
from hive_kernel.types.times import clock_started

P = ParamSpec("P")
T = TypeVar("T")
_FILE_NAME = re.compile(r"[^\s;]+\.(?:hql|sql|q|ddl)", re.I)
_TABLE_NAME = re.compile(r"\w+(?:\.\w+)?")
_GIVEN = "rows given to the test"  # no table has such a name
_FOR_INSERTS = {
    "hive.exec.dynamic.partition": "true",
    "hive.exec.dynamic.partition.mode": "nonstrict",
    "hive.exec.max.dynamic.partitions": "100000",
    "hive.exec.max.dynamic.partitions.pernode": "100000",
}


def _ending_here(method: Callable[P, T]) -> Callable[P, T]:
    """pytest then shows the line of the test, and none of ours."""

    @wraps(method)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        __tracebackhide__ = True
        try:
            return method(*arguments, **options)
        except HiveError as error:
            raise error.with_traceback(None) from None

    return call


class Hive(Session):
    """Rows are tuples, dicts, a Polars, pandas or Arrow table, or a `Result`."""

    @_ending_here
    def execute(self, sql: str) -> Result:
        return super().execute(sql)

    @_ending_here
    def create(self, table: str, rows: object = (), schema: str | None = None) -> None:
        """Make a table with these rows. A schema is such as "id int, tags array<string>"; a frame needs none."""
        if schema is None:
            with clock_started(self._settings):
                frame = as_result(rows)
            if frame is None:
                raise HiveError(f'{table} needs a schema, such as schema="id int, name string". Or use insert.')
            schema = ", ".join(f"{quoted(name)} {type_to_text(hive_type)}" for name, hive_type in frame._columns)
        name = ".".join(map(quoted, self._parts_of(table)))
        self.execute(f"CREATE TABLE {name} ({schema}\n) STORED AS PARQUET")  # text would not hold every value
        try:
            self.insert(table, rows)
        except HiveError:
            self.execute(f"DROP TABLE {name}")
            raise

    @_ending_here
    def insert(self, table: str, rows: object) -> None:
        """Add rows to a table. The partition columns come last, and a column that a dict or a frame lacks is NULL."""
        found = self._table(table)
        with as_hive_errors(), clock_started(self._settings):
            given = fitted(rows, [(column.name, column.type) for column in found.all_columns], found.name)
        if given._rows.is_empty():
            return
        keys = ", ".join(quoted(key.name) for key in found.partition_keys)
        into = f"{quoted(found.database)}.{quoted(found.name)}{f' PARTITION ({keys})' * bool(keys)}"
        configuration = self._settings.configuration
        before = {name: configuration[name] for name in _FOR_INSERTS}
        configuration |= _FOR_INSERTS
        try:
            list(self._execute_each(f"INSERT INTO {into} SELECT * FROM `{_GIVEN}`", frames=[(_GIVEN, given)]))
        finally:
            configuration |= before

    @_ending_here
    def run(
        self,
        script: str | os.PathLike[str],
        *,
        hivevar: Mapping[str, object] | None = None,
        hiveconf: Mapping[str, object] | None = None,
    ) -> Result:
        """Run a script, or the file of one. The variables and settings stay, as after SET."""
        is_file = not isinstance(script, str) or _FILE_NAME.fullmatch(script)
        files = (os.fspath(script),) if is_file else ()
        try:
            text = Path(script).read_text(encoding="utf-8") if is_file else str(script)
        except (OSError, UnicodeDecodeError) as error:
            raise execution_error(f"Could not read {Path(script).absolute()} as UTF-8 text: {error}.") from None
        self._settings.variables |= {name: _as_text(value) for name, value in (hivevar or {}).items()}
        for name, value in (hiveconf or {}).items():
            self._settings.untold += self._settings.set(name, _as_text(value))
        with between_statements():
            return last_of(self._execute_each(text, fill_in=lambda statement: replace(statement, files=files)))

    @_ending_here
    def assert_rows(
        self, actual: str | Result, expected: object, *, ordered: bool = False, tolerance: float = 0
    ) -> None:
        """Fail unless a table, a query or a result has just these rows. Dicts and frames compare the columns they name.

        Floats may differ by the tolerance, absolutely or relatively.
        """
        __tracebackhide__ = True
        if isinstance(actual, str) and _TABLE_NAME.fullmatch(actual):
            actual = f"SELECT * FROM {'.'.join(map(quoted, self._parts_of(actual)))}"
        result = self.execute(actual) if isinstance(actual, str) else actual
        if not (isinstance(result, Result) and result._columns):
            raise HiveError("assert_rows needs the name of a table, a query, or the Result of a query.")
        with as_hive_errors(), clock_started(self._settings):
            report = difference(result, expected, ordered, tolerance)
        if report:
            raise AssertionError("\n".join([report, *(f"Warning: {each}" for each in result.warnings)]))

    def _parts_of(self, table: str) -> tuple[str, str]:
        if not _TABLE_NAME.fullmatch(table):
            raise HiveError(f"The name of a table is such as orders or shop.orders, unlike {table!r}.")
        database, _, name = table.lower().rpartition(".")
        return database or self._inventory.current_database, name

    def _table(self, table: str) -> Table:
        found = self._inventory.table(*self._parts_of(table))
        if found is None:
            hint = did_you_mean(table.rpartition(".")[2], self._inventory.tables(self._parts_of(table)[0]))
            raise HiveError(f"Table not found: {table}.{hint}", code=10001)
        return found


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
