"""CREATE SAMPLE TABLES."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from tempfile import mkdtemp

from hive_kernel.activity import current_activity
from hive_kernel.analyzer.context import Context
from hive_kernel.catalog.model import Table
from hive_kernel.commands.defining.table_definitions import defined_table
from hive_kernel.commands.sample_tables.draws import Draws
from hive_kernel.commands.sample_tables.tables import SAMPLES, Sample
from hive_kernel.commands.state import State
from hive_kernel.commands.writing import removal
from hive_kernel.commands.writing.delivering import Batch, deliver
from hive_kernel.errors import HiveError, Source, did_you_mean, execution_error
from hive_kernel.explain.meaning.wording import counted, listed
from hive_kernel.operators.nodes import Target
from hive_kernel.results import Result
from hive_kernel.storage.files import data_files
from hive_kernel.storage.folders import nested_files
from hive_kernel.storage.formats.interface import Extent
from hive_kernel.syntax.definition_nodes import CreateTable
from hive_kernel.syntax.sample_tables import CreateSampleTables
from hive_kernel.syntax.statements import parse_statement

_MARK = "hive-kernel.sample"  # its name and time of making, which a renamed table or a copy does not share
_USUAL_ROWS, _ROWS_AT_ONCE = 10_000, 100_000


def create(state: State, statement: CreateSampleTables) -> Result:
    samples, size = _chosen(statement), statement.rows or _USUAL_ROWS
    if statement.rows and all(sample.count(1) == sample.count(10**6) for sample in samples):
        state.warnings.append(f"The size of {listed(sample.name for sample in samples)} is fixed.")
    with state.reading() as namespace:
        for sample in samples:  # to refuse before the work
            _place(state.context(namespace), sample, statement)
    with state.warehouse.staging() as staging:
        current_activity().staging = staging
        written = [_written(sample, size, statement.seed, Path(mkdtemp(dir=staging))) for sample in samples]
        with state.committing() as change:
            for sample, batches in zip(samples, written, strict=True):
                table, earlier = _place(change.context, sample, statement)
                if earlier:
                    removal.discard_table(change, earlier)
                change.catalog.put_table(table.touched())
                deliver(change, Target(table, "table", overwrite=True), batches)
    made = ", ".join(f"{sample.name} ({counted(sample.count(size), 'row')})" for sample in samples)
    return Result(note=f"Created in {state.database}: {made}")


def _chosen(statement: CreateSampleTables) -> list[Sample]:
    for name in statement.names:
        if name.name not in SAMPLES:
            advice = did_you_mean(name.name, SAMPLES) or f" They are {', '.join(SAMPLES)}."
            raise HiveError(f"There is no sample table {name.name}.{advice}", name.span)
    return [SAMPLES[name] for name in dict.fromkeys(each.name for each in statement.names) or SAMPLES]


def _place(context: Context, sample: Sample, statement: CreateSampleTables) -> tuple[Table, Table | None]:
    """The new table, and the earlier sample that it replaces."""
    creation = parse_statement(Source(sample.definition), [])
    assert isinstance(creation, CreateTable)
    table, earlier = defined_table(context, creation), context.namespace.find_table(creation.table)
    folder, advice = context.warehouse.root / table.location, "USE another database, or name the tables that you want."
    if earlier and (earlier.properties.get(_MARK) != _mark(earlier) or earlier.is_external):
        message = f"{earlier.full_name} is your own, and a sample will not replace it. {advice}"
        raise execution_error(message, statement.span)
    if not (earlier and earlier.location == table.location) and (data_files(folder) or nested_files(folder)):
        raise execution_error(f"{folder} holds files, and a sample will not replace them. {advice}", statement.span)
    return table.with_properties({_MARK: _mark(table)}), earlier


def _mark(table: Table) -> str:
    return f"{table.full_name} {table.created}"


def _written(sample: Sample, size: int, seed: int, folder: Path) -> list[Batch]:
    """A file for each partition."""
    counts: Counter[tuple[str, ...]] = Counter()
    for start in range(0, total := sample.count(size), _ROWS_AT_ONCE):
        rows = sample.rows(Draws(seed, range(start, min(start + _ROWS_AT_ONCE, total)), size))
        keys = [sample.partition_key] if sample.partition_key else []
        parts = rows.partition_by(keys, as_dict=True, include_key=False) if keys else {(): rows}
        for values, part in parts.items():
            (path := folder.joinpath(*values, "000000_0")).parent.mkdir(exist_ok=True)
            with path.open("ab") as file:
                part.write_csv(file, include_header=False, separator="\t", null_value="\\N", quote_style="never")
            counts[values] += part.height
        current_activity().rows_written += rows.height
    paths = {values: folder.joinpath(*values, "000000_0") for values in counts}
    return [Batch(at, [path], Extent(counts[at], path.stat().st_size - counts[at])) for at, path in paths.items()]
