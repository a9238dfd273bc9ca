"""The operators. Columns have Hive's internal names, such as `_col3`, and keep them when others are pruned."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from hive_kernel.catalog.model import Layout, Stored, Table
from hive_kernel.errors import Span
from hive_kernel.functions.binding import BoundTable
from hive_kernel.immutable import immutable
from hive_kernel.operators.expressions import Aggregate, ColumnRef, Expression, SortKey, Window, column_names
from hive_kernel.storage.folders import Folder
from hive_kernel.syntax.definition_nodes import CreateTable
from hive_kernel.syntax.nodes import JoinKind, Sample
from hive_kernel.types.model import BIGINT, INT, STRING, StructType

Columns = tuple[ColumnRef, ...]
Matches = Literal["all", "first", "only"]  # which of a left row's matches a join keeps; a second after "only" fails

BLOCK_OFFSET, FILE_NAME, ROW_ID = VIRTUAL_COLUMNS = (
    ColumnRef(BIGINT, "BLOCK__OFFSET__INSIDE__FILE"),
    ColumnRef(STRING, "INPUT__FILE__NAME"),
    ColumnRef(StructType(("transactionid", "bucketid", "rowid"), (BIGINT, INT, BIGINT)), "ROW__ID"),
)


def internal_name(position: int) -> str:
    return f"_col{position}"


def numbered(values: Iterable[Expression]) -> dict[str, Expression]:
    return {internal_name(at): value for at, value in enumerate(values)}


def columns_for(values: Mapping[str, Expression]) -> Columns:
    return tuple(ColumnRef(value.type, name) for name, value in values.items())


@immutable(eq=False)
class Operator:
    inputs: tuple[Operator, ...]
    spans: tuple[Span, ...] = field(default=(), kw_only=True, repr=False)  # the SQL that it came from
    origin: Operator | None = field(default=None, kw_only=True, repr=False)  # what it was before `mapreduce` split it

    @property
    def input(self) -> Operator:
        return self.inputs[0]

    @cached_property
    def columns(self) -> Columns:
        return self.input.columns

    @cached_property
    def size_as_tree(self) -> int:
        """How many operators lead to it, if one that several read counts for each."""
        return 1 + sum(each.size_as_tree for each in self.inputs)


@immutable(eq=False)
class TableScan(Operator):
    """A table's rows, from its files or from memory."""

    table: Table
    aliases: tuple[str, ...]  # of the subqueries around it, then its own
    rank: tuple[int, ...]  # Hive numbers stages by visiting scans in this order
    schema: Columns  # the table's columns, its partition keys, then the virtual ones
    needed: tuple[str, ...]
    folders: tuple[Folder, ...] = ()  # the table's, or those of the partitions that are left after pruning
    sample: Sample | None = None
    pruned_by: Expression | None = None  # the condition on the partition keys, which no Filter need still hold
    pruned: int = 0  # how many partitions that left out
    is_supposed: bool = False  # under WHAT IF, where the statistics tell of files that are not there

    @property
    def parts(self) -> list[Stored]:
        """Whose statistics count. A size supposed of a table without partitions yet is the table's own."""
        is_whole = not self.table.partition_keys or (self.is_supposed and not self.pruned)
        return [folder.part for folder in self.folders] or [self.table] * is_whole

    @property
    def bytes_on_disk(self) -> int:
        if self.is_supposed:
            return sum(part.statistic("totalSize") for part in self.parts)
        return sum(file.size for folder in self.folders for file in folder.files)

    @cached_property
    def columns(self) -> Columns:
        return self.schema


@immutable(eq=False)
class Filter(Operator):
    """The input's rows for which the predicate is true; NULL drops the row."""

    predicate: Expression
    needed: frozenset[str] | None = None

    @cached_property
    def columns(self) -> Columns:
        return tuple(column for column in self.input.columns if self.needed is None or column.name in self.needed)


@immutable(eq=False)
class Select(Operator):
    """One row of values for each row of the input."""

    values: Mapping[str, Expression]
    is_star: bool = False  # SELECT *, whose estimated size is its input's
    pruned: Mapping[str, Expression] = field(default_factory=dict)  # Hive's estimate still counts these

    @staticmethod
    def star(source: Operator) -> Select:
        return Select((source,), {column.name: column for column in source.columns}, is_star=True)

    @cached_property
    def columns(self) -> Columns:
        return columns_for(self.values)


@immutable(eq=False)
class GroupBy(Operator):
    """The keys and aggregates of each group. `mapreduce` splits it into a map and a reduce phase."""

    keys: tuple[Expression, ...]
    aggregates: tuple[Aggregate, ...] = ()
    sets: tuple[int, ...] = ()  # each grouping set's grouping__id, for which the last key stands
    is_map_only: bool = False  # thins out the right side of a semi join
    is_reduce_only: bool = False  # its rows come from a shuffle that it shares with others
    key_filter: Expression | None = None  # on its own computed keys; mappers apply it before the shuffle
    presorted: Literal["in each file", "whole"] | None = None  # how each group lies together in the table

    @property
    def distinct_values(self) -> list[Expression]:
        """The arguments of its DISTINCT aggregates, which a shuffle sorts by after the keys."""
        return [value for each in self.aggregates if each.distinct for value in each.arguments]

    @cached_property
    def columns(self) -> Columns:
        return columns_for(numbered([*self.keys, *self.aggregates]))


@immutable
class JoinStep:
    """How input `right` joins what came before. Its keys are matched with those of input `left`."""

    kind: JoinKind
    left: int
    right: int
    # Conditions on one input's columns, by input. A row that fails one matches nothing, but an outer join keeps it.
    filters: tuple[tuple[int, Expression], ...] = ()
    residual: tuple[Expression, ...] = ()  # on the join's own columns, for a pair of rows to match
    matches: Matches = "all"
    warning: str | None = None  # given if the right input has a row or, for a semi join, has none
    is_not_in: bool = False  # a NULL key on the left is unknown, and is dropped if the right input has a row


class JoinSource(NamedTuple):
    input: int
    column: ColumnRef


@immutable(eq=False)
class Join(Operator):
    """Two or more inputs that share their keys, so that one shuffle serves all."""

    keys: tuple[tuple[Expression, ...], ...]  # for each input
    null_safe: tuple[bool, ...]  # for each key
    steps: tuple[JoinStep, ...]
    outputs: Mapping[str, JoinSource]
    # Where each input's columns travel in the shuffle, such as VALUE._col2. Fixed before any is pruned.
    shuffled_as: tuple[Mapping[str, str], ...] = field(repr=False)
    block: tuple[str, ...]  # the aliases of the subqueries around it
    written_keys: tuple[tuple[Expression, ...], ...] = ()  # before constants were folded into them

    @cached_property
    def columns(self) -> Columns:
        return tuple(ColumnRef(source.column.type, name) for name, source in self.outputs.items())

    def filters_on(self, position: int) -> list[Expression]:
        return [condition for step in self.steps for at, condition in step.filters if at == position]

    def carried(self, position: int) -> list[str]:
        """The columns of an input that the join itself needs, beside its keys."""
        passed = [source.column for source in self.outputs.values() if source.input == position]
        return column_names(*passed, *self.filters_on(position))

    def reads(self, position: int) -> list[str]:
        return list(dict.fromkeys([*column_names(*self.keys[position]), *self.carried(position)]))


@immutable(eq=False)
class ReduceSink(Operator):
    """The input's rows, sorted by the keys. We run as if there were one reducer."""

    keys: tuple[SortKey, ...]
    partition_by: tuple[Expression, ...]
    values: Mapping[str, Expression]
    key_prefix: str = "KEY.reducesinkkey"
    reducers: int | None = None  # if the query fixes their number, as ORDER BY does at one
    has_distinct_key_twice: bool = False  # a DISTINCT aggregate reads only keys of the group, yet adds one to the sort
    top: int | None = None  # mappers send only this many rows, as no more are wanted

    @cached_property
    def emitted(self) -> dict[str, Expression]:
        return {f"{self.key_prefix}{at}": key.value for at, key in enumerate(self.keys)} | dict(self.values)

    @cached_property
    def columns(self) -> Columns:
        return columns_for(self.emitted)


@immutable(eq=False)
class Forward(Operator):
    """Hands a shuffle's rows to several readers."""


@immutable(eq=False)
class Reuse(Forward):
    """Rows that another part of the statement reads too, where Hive would plan them afresh. No plan shows it."""


@immutable(eq=False)
class Limit(Operator):
    """At most `count` rows, after skipping `offset`."""

    count: int
    offset: int = 0
    is_final: bool = True  # otherwise each task has its own, and a final Limit follows


@immutable(eq=False)
class UDTF(Operator):
    """The rows that a table function makes from the input's columns."""

    name: str
    bound: BoundTable
    is_outer: bool = False  # in a LATERAL VIEW OUTER

    @cached_property
    def columns(self) -> Columns:
        return tuple(ColumnRef(*pair) for pair in zip(self.bound.types, self.bound.names, strict=True))


@immutable(eq=False)
class Transform(Operator):
    """A row for each line that a script prints, when it is given a line for each row of the input."""

    command: str
    sent_as: Layout
    read_as: Layout
    names: tuple[str, ...]  # that the query gives its columns
    files: tuple[Path, ...]  # those of ADD FILE

    @cached_property
    def columns(self) -> Columns:
        return tuple(ColumnRef(column.type, column.name) for column in self.read_as.columns)


@immutable(eq=False)
class LateralView(Operator):
    """Each row of the input beside each row that a table function makes from it."""

    name: str
    bound: BoundTable
    arguments: tuple[Expression, ...]
    passed: Mapping[str, Expression]
    made: Columns
    is_outer: bool  # a row from which it makes nothing comes out beside NULLs

    @cached_property
    def columns(self) -> Columns:
        return (*columns_for(self.passed), *self.made)


@immutable(eq=False)
class PTF(Operator):
    """Window functions over rows that arrive sorted by the partition and the order that they all share."""

    functions: Mapping[str, Window]

    @cached_property
    def columns(self) -> Columns:
        return (*columns_for(self.functions), *self.input.columns)


@immutable(eq=False)
class Union(Operator):
    """The rows of all its inputs, each of which has these columns."""

    schema: Columns
    is_pruned: bool = False

    @cached_property
    def columns(self) -> Columns:
        return self.schema


class Check(NamedTuple):
    """A row for which the condition is false stops the statement. It has the table's own names for the columns."""

    condition: Expression
    message: str


@immutable
class Target:
    """Where rows are written. A directory is described as a table that the catalog never learns of."""

    table: Table
    kind: Literal["table", "new table", "directory", "local directory"] = "table"
    overwrite: bool = True
    static_values: tuple[str, ...] = ()  # of the first partition keys; the others are the last columns of the rows
    if_not_exists: bool = False
    creation: CreateTable | None = None  # of a new table
    checks: tuple[Check, ...] = ()


@immutable(eq=False)
class FileSink(Operator):
    """The end of a statement: rows for a target, or for the user if there is none."""

    names: tuple[str, ...]
    target: Target | None = None
    limit: int | None = None  # of the outermost query


def shuffle_names(source: Operator, keys: Iterable[Expression | None]) -> dict[str, str]:
    """A column that is a key travels as that key, and the others as numbered values. So do all of a script's."""
    columns, keys = source.columns, () if isinstance(source, Transform) else keys
    positions = {key: at for at, key in reversed(list(enumerate(keys)))}
    values = (f"VALUE.{internal_name(at)}" for at in range(len(columns)))
    return {c.name: f"KEY.reducesinkkey{positions[c]}" if c in positions else next(values) for c in columns}
