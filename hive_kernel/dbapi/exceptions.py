"""The exceptions of PEP 249, and which of them a `HiveError` becomes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from hive_kernel.errors import HiveError


class Warning(UserWarning):
    """One of a result's warnings."""


class Error(HiveError):
    def __init__(self, message: str = "") -> None:
        super().__init__(message, kind=type(self).__name__)


class InterfaceError(Error):
    """The connection or the cursor is closed."""


class DatabaseError(Error):
    pass


class DataError(DatabaseError):
    """Python or Arrow cannot hold a value of the result."""


class OperationalError(DatabaseError):
    """A statement failed as it ran, or the server is out of reach."""


class IntegrityError(DatabaseError):
    """A row breaks a constraint."""


class InternalError(DatabaseError):
    pass


class ProgrammingError(DatabaseError):
    """A statement or its parameters were refused."""


class NotSupportedError(DatabaseError):
    """Hive or hive-kernel lacks it."""


_BY_KIND: dict[str, type[Error]] = {
    "ParseException": ProgrammingError,
    "SemanticException": ProgrammingError,
    "Unsupported": NotSupportedError,
}


@contextmanager
def translated(into: type[Error] | None = None) -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except HiveError as error:
        ours = (into or _class_of(error))(error.message)
        vars(ours).update(vars(error))
        raise ours from None


def _class_of(error: HiveError) -> type[Error]:
    breaks_constraint = error.message.startswith("A row breaks the constraint")
    return _BY_KIND.get(error._kind, IntegrityError if breaks_constraint else OperationalError)
