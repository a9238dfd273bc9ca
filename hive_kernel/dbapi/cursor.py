"""Running statements, and handing out the last one's rows."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from hive_kernel.dbapi.exceptions import DataError, InterfaceError, ProgrammingError, Warning, translated
from hive_kernel.interrupts.stopping import between_statements
from hive_kernel.parameters.markers import Template
from hive_kernel.results import Result
from hive_kernel.session import last_of
from hive_kernel.types.importing import is_frame
from hive_kernel.types.model import BoundedText, DecimalType, HiveType

if TYPE_CHECKING:
    import pyarrow as pa

    from hive_kernel.dbapi.connection import Connection

Parameters = Sequence[object] | Mapping[str, object]
Row = tuple[Any, ...]


class Column(NamedTuple):
    name: str
    type_code: str  # Hive's type
    display_size: None
    internal_size: int | None
    precision: int | None
    scale: int | None
    null_ok: bool


class Cursor:
    """Get one from `Connection.cursor`."""

    rowcount: int
    _position: int  # of the next row
    _rows: Iterator[Row] | None  # from there on
    _table: pa.Table | None

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.arraysize = 1
        self.lastrowid = None
        self.messages: list[tuple[type[Warning], Warning]] = []
        self._is_closed = False
        self._hold(Result())

    @property
    def description(self) -> list[Column] | None:
        return [_described(*column) for column in self._result._columns] or None

    def execute(self, operation: str, parameters: Parameters | None = None) -> Self:
        """A statement or a script. Without parameters it runs as it is written."""
        return self._run(operation, None if parameters is None else [parameters])

    def executemany(self, operation: str, seq_of_parameters: Iterable[Parameters]) -> Self:
        """Nothing runs unless every set of parameters fits. The rows of an INSERT … VALUES go in one statement."""
        if is_frame(seq_of_parameters) or not isinstance(seq_of_parameters, Iterable):  # a frame yields its columns
            raise ProgrammingError("executemany needs a sequence or a mapping for each row, in a list.")
        return self._run(operation, seq_of_parameters)

    def fetchone(self) -> Row | None:
        return next(iter(self.fetchmany(1)), None)

    def fetchmany(self, size: int | None = None) -> list[Row]:
        wanted = self._wanted(self.arraysize if size is None else size)
        rows, self._rows = self._rows or islice(self._result, self._position, None), None  # an error ends an iterator
        with translated(DataError):
            taken = list(islice(rows, wanted))
        self._rows, self._position = rows, self._position + wanted
        return taken

    def fetchall(self) -> list[Row]:
        return self.fetchmany(self._result._rows.height)

    def fetch_arrow_table(self, size: int | None = None) -> pa.Table:
        """The rows that are left, or that many of them, with the types of `Result.to_arrow`."""
        wanted = self._wanted(self._result._rows.height if size is None else size)
        if self._table is None:  # as a whole, since the values decide on the unit of a timestamp
            with translated(DataError):
                self._table = self._result.to_arrow()
        self._rows, self._position = None, self._position + wanted
        return self._table.slice(self._position - wanted, wanted)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Row:
        if (row := self.fetchone()) is None:
            raise StopIteration
        return row

    def setinputsizes(self, sizes: object) -> None:
        """A literal needs no size."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """A value always comes whole."""

    def close(self) -> None:
        self._is_closed = True
        self._hold(Result())

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, script: str, parameter_sets: Iterable[Parameters] | None) -> Self:
        self._check_open()
        self._hold(Result())
        self.messages.clear()
        if not isinstance(script, str):
            raise ProgrammingError(f"A statement is a string, not {type(script).__name__}.")
        session = self.connection.session
        with translated(), between_statements():
            if parameter_sets is None:
                results = list(session._execute_each(script))
            else:
                template = Template(script, has_typed_values=session._inventory.has_typed_values)
                results = list(session._open_backend().execute_each(template.filled(parameter_sets), ()))
        self._hold(last_of(results))
        changes = [each._changed_rows for each in results if each._changed_rows is not None]
        if self.description:
            self.rowcount = self._result._rows.height
        elif changes or not results:
            self.rowcount = sum(changes)
        self.messages += [(Warning, Warning(text)) for text in self._result.warnings]
        for _, warning in self.messages:
            warnings.warn(warning, stacklevel=3)
        return self

    def _hold(self, result: Result) -> None:
        self._result, self._position, self.rowcount = result, 0, -1
        self._rows = self._table = None

    def _wanted(self, size: int) -> int:
        self._check_open()
        if not self._result._columns:
            raise ProgrammingError("There are no rows to fetch: the last statement was no query.")
        if not isinstance(size, int) or size < 0:
            raise ProgrammingError(f"The number of rows to fetch cannot be {size!r}.")
        return min(size, self._result._rows.height - self._position)

    def _check_open(self) -> None:
        self.connection._check_open()
        if self._is_closed:
            raise InterfaceError("The cursor is closed.")


def _described(name: str, hive_type: HiveType) -> Column:
    length = hive_type.length if isinstance(hive_type, BoundedText) else None
    precision, scale = (hive_type.precision, hive_type.scale) if isinstance(hive_type, DecimalType) else (None, None)
    return Column(name, str(hive_type), None, length, precision, scale, True)
