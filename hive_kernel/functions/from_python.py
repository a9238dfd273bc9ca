"""A function record made from a function in Python."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import polars as pl

from hive_kernel.errors import HiveError, execution_error
from hive_kernel.functions.binding import Argument, Bound
from hive_kernel.functions.registry import BY_CAUSE, FUNCTIONS, Function, named
from hive_kernel.immutable import immutable
from hive_kernel.interrupts.threads import ending_with_its_query
from hive_kernel.on_demand import np
from hive_kernel.types.batches import per_batch
from hive_kernel.types.export import exported, within_pythons_years
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import ArrayType, HiveType, MapType, StructType, UnionType
from hive_kernel.types.python_values import Misfit, brief, column_of, fitted_column, fitting
from hive_kernel.types.staging import where_reached

_ANY_NUMBER = 2**31


@immutable(eq=False)
class PythonFunction:
    """As it was registered. CREATE FUNCTION may give it other names."""

    function: Callable[..., Any]
    returns: HiveType
    is_by_column: bool
    deterministic: bool
    java_class: str

    def called(self, name: str) -> Function:
        own = name.upper() if name in FUNCTIONS else name  # or the rules would take it for the built-in that it hides
        counts, parameters = _parameters(self.function)
        summary = " ".join((inspect.getdoc(self.function) or "").partition("\n\n")[0].split())
        about = f"A Python function{f' in place of {self.java_class}' * bool(self.java_class)}. Returns {self.returns}."
        return Function(
            "scalar",
            (own,),
            partial(self._bind, name),
            counts,
            f"{summary} {about}".lstrip(),
            f"{own}({parameters})",
            None,
            BY_CAUSE,
            spell=named(name),
            deterministic=self.deterministic,
            java_class=self.java_class,
        )

    def _bind(self, name: str, *arguments: Argument) -> Bound:
        calls = _Calls(self, name, [each.type for each in arguments])

        def build(*values: pl.Expr) -> pl.Expr:
            rows = where_reached(pl.int_range(pl.len()))  # with constants alone, Polars would make one call for all
            return per_batch(calls.where_reached, polars_type(self.returns), rows, *values)

        return Bound(self.returns, build, uses_arguments_once=True, calls_python=True)


@immutable(eq=False)
class _Calls:
    """Those of one place in a statement."""

    registered: PythonFunction
    name: str
    types: Sequence[HiveType]

    def where_reached(self, numbers: pl.Series, *batch: pl.Series) -> pl.Series:
        """A row that does not come to the call has no number."""
        marks = numbers >= 0
        rows = pl.DataFrame({str(at): column for at, column in enumerate([marks, *batch])})
        reached = rows.drop_nulls("0") if marks.has_nulls() else rows
        if reached.is_empty():
            return pl.Series(dtype=polars_type(self.registered.returns)).clear(len(marks))
        answers = self._by_column(reached) if self.registered.is_by_column else self._by_distinct_row(reached)
        return answers.gather(marks.cum_sum() - 1) if marks.has_nulls() else answers

    def _by_distinct_row(self, rows: pl.DataFrame) -> pl.Series:
        """Polars takes 0.0 and -0.0 for one value, so floats are not compared."""
        if not (self.registered.deterministic and all(t.is_primitive and not t.is_floating for t in self.types)):
            return self._by_row(rows)
        distinct = rows.unique(maintain_order=True)
        answers = self._by_row(distinct)
        if distinct.height == rows.height:
            return answers
        places = rows.join(distinct.with_row_index(), rows.columns, "left", nulls_equal=True, maintain_order="left")
        return answers.gather(places["index"])

    def _by_row(self, rows: pl.DataFrame) -> pl.Series:
        function, fit = self.registered.function, fitting(self.registered.returns)
        with within_pythons_years(f"an argument of {self.name}"):
            columns = list(map(_values, self._arguments(rows, truncate=True), self.types))

        def answer(arguments: tuple[Any, ...]) -> Any:
            try:
                return fit(function(*arguments))
            except (Exception, SystemExit) as error:
                raise self._failure(map(brief, arguments), error) from None

        each_row = zip(*columns, strict=True) if columns else [()] * rows.height
        return column_of(ending_with_its_query(lambda: list(map(answer, each_row))), self.registered.returns)

    def _by_column(self, rows: pl.DataFrame) -> pl.Series:
        columns, returns = self._arguments(rows, truncate=False), self.registered.returns
        try:
            answers = self.registered.function(*columns)
            if not isinstance(answers, pl.Series | list | np.ndarray):
                raise Misfit(f"a Series is needed, not {type(answers).__name__}")
            if len(answers) != rows.height:
                raise Misfit(f"it has {len(answers)} values for {rows.height} rows")
            if isinstance(answers, list):
                return column_of(list(map(fitting(returns), answers)), returns)
            return fitted_column(pl.Series(answers), returns)
        except (Exception, SystemExit) as error:
            raise self._failure((brief(column.head(7).to_list()) for column in columns), error) from None

    def _arguments(self, rows: pl.DataFrame, truncate: bool) -> list[pl.Series]:
        columns = zip(rows.get_columns()[1:], self.types, strict=True)
        return [exported(column, hive_type, truncate=truncate) for column, hive_type in columns]

    def _failure(self, arguments: Iterable[str], error: BaseException) -> HiveError:
        call = f"{self.name}({', '.join(arguments)})"
        if isinstance(error, Misfit):
            return execution_error(f"The Python function {call} gave a wrong result: {error.sentence}")
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename != __file__]
        place = f" ({frames[0].filename}, line {frames[0].lineno})" if frames else ""
        return execution_error(f"The Python function {call} raised {type(error).__name__}: {error}{place}")


def _values(column: pl.Series, hive_type: HiveType) -> list[Any]:
    values = column.to_list()
    return [_with_dicts(value, hive_type) for value in values] if "map<" in str(hive_type) else values


def _with_dicts(value: Any, hive_type: HiveType) -> Any:
    """One NULL key in a batch has made a list of entries of each of its maps."""
    if value is None:
        return None
    match hive_type:
        case MapType():
            pairs = value.items() if isinstance(value, dict) else (entry.values() for entry in value)
            return {key: _with_dicts(mapped, hive_type.value) for key, mapped in pairs}
        case ArrayType():
            return [_with_dicts(item, hive_type.element) for item in value]
        case StructType():
            return dict(zip(value, map(_with_dicts, value.values(), hive_type.types), strict=True))
        case UnionType():
            return _with_dicts(value, hive_type.as_struct)
    return value


def _parameters(function: Callable[..., Any]) -> tuple[range, str]:
    """How many arguments it takes, and their names."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # some functions in C do not tell
        return range(_ANY_NUMBER), "..."
    least, most, usage = 0, 0, ""
    for each in parameters:
        written, is_needed = f"{', ' * bool(usage)}{each.name}", each.default is each.empty
        if each.kind == each.VAR_POSITIONAL:
            most, usage = _ANY_NUMBER, f"{usage}{written}..."
        elif each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            least, most, usage = least + is_needed, most + 1, usage + (written if is_needed else f"[{written}]")
        elif each.kind == each.KEYWORD_ONLY and is_needed:
            raise HiveError(f"HiveQL passes arguments by position, and {each.name} can only be given by name.")
    return range(least, most + 1), usage
