"""Functions that look beyond their arguments: at the session, at a file, or at chance."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import polars as pl

from hive_kernel.errors import HiveError
from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.parameters import TEXT, check, not_void
from hive_kernel.functions.registry import BY_CAUSE, BY_COUNT, generic, scalar
from hive_kernel.on_demand import np
from hive_kernel.syntax.variables import user_name
from hive_kernel.types.buffers import rows_as_binary
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BOOLEAN, STRING

_database: ContextVar[str] = ContextVar("database")


@contextmanager
def database_in_use(name: str) -> Iterator[None]:
    token = _database.set(name)
    try:
        yield
    finally:
        _database.reset(token)


def _constant(text: str | None) -> Bound:
    return Bound(STRING, lambda *_: literal(text, STRING))


@generic("current_database", example=("current_database()", "default"))
def current_database() -> Bound:
    """The database that USE has chosen."""
    return _constant(_database.get())


@generic("current_schema", example=("current_schema()", "default"), since="4.0")
def current_schema() -> Bound:
    """The same as current_database."""
    return current_database()


@generic("current_user", example=("current_user() is not null", "true"), errors=BY_COUNT)
def current_user() -> Bound:
    """The name under which you are logged in to this machine."""
    return _constant(user_name())


@generic("logged_in_user", example=("logged_in_user()", "NULL"), errors=BY_COUNT)
def logged_in_user() -> Bound:
    """The name given on connecting to a server. As in the Hive CLI, there is none."""
    return _constant(None)


@scalar("version", takes=[], returns=STRING, example=("split(version(), ' ')[0]", "2.3.9"))
def version() -> pl.Expr:
    """The Hive release whose answers are given, and after a space, what gives them."""
    return pl.lit("2.3.9 hive-kernel")


@generic("typeof", example=("typeof(1.5 * 2)", "decimal(4,1)"), since="4.0")
def typeof(x: Argument) -> Bound:
    """The name of the type of x."""
    return _constant(str(x.type))


@scalar("uuid", takes=[], returns=STRING, example=("length(uuid())", "36"), deterministic=False)
def uuid() -> pl.Expr:
    """A random UUID, different for each row."""

    def draw(rows: pl.Series) -> pl.Series:
        data = np.random.default_rng().integers(0, 256, (len(rows), 16), np.uint8)
        data[:, 6], data[:, 8] = data[:, 6] & 0x0F | 0x40, data[:, 8] & 0x3F | 0x80  # version 4, the usual variant
        return rows_as_binary(data).bin.encode("hex").str.replace("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-")

    return pl.int_range(pl.len()).map_batches(draw, pl.String, is_elementwise=True)


@generic("in_file", example=("in_file('a', '/dev/null')", "false"), errors=BY_CAUSE)
def in_file(s: Argument, path: Argument) -> Bound:
    """Whether s is one of the lines of a local file."""
    check(not_void(TEXT), s)
    require(path.type == STRING and path.is_constant and path.value is not None, "a constant string", path)
    try:
        content = Path(path.value.removeprefix("file://")).read_text(encoding="utf-8")
    except (OSError, ValueError) as error:
        raise HiveError(f"in_file cannot read {path.value}: {getattr(error, 'strerror', error)}.") from None
    lines = pl.Series(content.removesuffix("\n").split("\n") if content else [], dtype=pl.String).implode()
    return Bound(BOOLEAN, lambda text, _: text.is_in(lines), uses_arguments_once=True)
