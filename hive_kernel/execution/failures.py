"""Making ours those errors of Polars and of the system that nothing nearer has explained."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from hive_kernel.errors import HiveError, Span, execution_error

_RECURSION_LIMIT = 12_000  # frames enough for the deepest statement that the parser takes


@contextmanager
def as_hive_errors(statement: Span | None = None) -> Iterator[None]:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    try:
        yield
    except HiveError as error:
        raise error._at(statement) from None
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise execution_error(str(error).partition("\n")[0], statement) from error
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        raise execution_error(f"{error.strerror or error}{place}", statement) from error
    except UnicodeError as error:
        raise execution_error(f"The text is not valid Unicode: {error}.") from None
    except RecursionError:
        raise HiveError("The statement nests too deeply.", statement) from None
