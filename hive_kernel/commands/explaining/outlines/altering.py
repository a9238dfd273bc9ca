"""ALTER TABLE and ALTER VIEW. Hive finds most faults in a change of columns only when it runs."""

from __future__ import annotations

from dataclasses import field

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import all_values, given_values, matching_partitions
from hive_kernel.catalog.model import Table
from hive_kernel.commands import statistics
from hive_kernel.commands.defining import altering, partitions, renaming
from hive_kernel.commands.defining.table_definitions import position_of, skew_of
from hive_kernel.commands.explaining.outlines.model import Access, Outline, of_parts, of_paths, of_table
from hive_kernel.commands.explaining.outlines.tables import dropping
from hive_kernel.errors import unsupported
from hive_kernel.immutable import immutable
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.creation import catalog_task, column_list, declared_classes, pairs, qualified
from hive_kernel.storage.formats.declared import with_file_format
from hive_kernel.syntax import definition_nodes as nodes
from hive_kernel.syntax.nodes import Name


@immutable
class _Kind:
    operation: str
    type: str
    access: Access = "exclusive"
    before_name: text.Attributes = field(default_factory=dict)
    after_name: text.Attributes = field(default_factory=dict)


def alter(context: Context, statement: nodes.AlterTable) -> Outline:
    table, wanted, spec = altering.table_to_alter(context, statement), statement.change, statement.partition
    name = qualified(statement.table, table.database)
    attributes: text.Attributes
    # A change to a partition locks that alone, which also keeps the table from being dropped.
    inputs = [of_table(table, "unlocked" if spec or isinstance(wanted, nodes.DropPartitions) else "shared")]
    match wanted:
        case nodes.ConstraintDefinition():
            raise unsupported("EXPLAIN of ADD CONSTRAINT", wanted.span)
        case nodes.Compact():
            raise unsupported("EXPLAIN of COMPACT", wanted.span)
        case nodes.DropConstraint():
            attributes = {"type": "drop constraint", "drop constraint name": wanted.name.name, "old name": name}
            return Outline("ALTERTABLE_DROPCONSTRAINT", task=catalog_task("Alter Table", "Alter Table", attributes))
        case nodes.AddPartitions():
            return _added(context, table, wanted)
        case nodes.DropPartitions():
            found = partitions.partitions_to_drop(context, table, wanted.partitions)
            return Outline("ALTERTABLE_DROPPARTS", inputs, of_parts(table, found, "exclusive"), dropping(name))
        case nodes.ExchangePartition():
            source, _ = renaming.to_exchange(context, table, wanted)
            return Outline("ALTERTABLE_EXCHANGEPARTITION", [of_table(source)], [of_table(table)])
        case nodes.ChangePartitionKey(key=key):
            position_of(table.partition_keys, Name(key.span, key.name), 10002)
            return Outline("ALTERTABLE_PARTCOLTYPE", inputs)
        case nodes.RenamePartition():
            all_values(context, table, wanted.to)
            outputs = of_parts(table, matching_partitions(context, table, spec), "exclusive")
            return Outline("ALTERTABLE_RENAMEPART", inputs, outputs)
        case nodes.SetProperties() if not wanted.properties:
            touched = matching_partitions(context, table, spec) if spec else [table]
            return Outline("ALTERTABLE_TOUCH", [of_table(table)], of_parts(table, touched, "unlocked"))
    kind, parts = _kind(context, table, statement), altering.affected_parts(context, table, statement)
    outputs = of_parts(table, parts, kind.access)
    match wanted:
        case nodes.SetLocation():
            outputs[:0] = of_paths(context, wanted.location)
        case nodes.SetBucketCount():
            inputs, outputs = [of_table(table)], []
        case nodes.AddColumns(cascade=True) | nodes.ChangeColumn(cascade=True):
            outputs += of_parts(table, context.namespace.catalog.partitions(table), "unlocked")
    attributes = {"type": kind.type, **kind.before_name, "old name": name, **kind.after_name}
    return Outline(kind.operation, inputs, outputs, catalog_task("Alter Table", "Alter Table", attributes))


def _kind(context: Context, table: Table, statement: nodes.AlterTable) -> _Kind:
    of_whole = "ALTERVIEW" if table.view else "ALTERTABLE"
    of_part = "ALTERPARTITION" if statement.partition else "ALTERTABLE"
    after: text.Attributes
    match wanted := statement.change:
        case nodes.RenameTable():
            before = {"new name": qualified(wanted.to, context.namespace.current)}
            return _Kind(f"{of_whole}_RENAME", "rename", before_name=before)
        case nodes.SetProperties():
            altering.check_unset(table, wanted)
            after = {"properties": pairs("properties:", wanted.properties)}
            if None in wanted.properties.values():
                return _Kind(f"{of_whole}_PROPERTIES", "drop props", after_name=after)
            return _Kind(f"{of_whole}_PROPERTIES", "add props", "shared", after_name=after)
        case nodes.UpdateStatistics():
            statistics.updated(table, wanted.statistics)
            operation = f"ALTERTABLE_UPDATE{'PART' if statement.partition else 'TABLE'}STATS"
            return _Kind(operation, "add props", "shared", {}, {"properties": pairs("properties:", wanted.statistics)})
        case nodes.AddColumns():
            verb, columns = "replace" if wanted.replaces else "add", {"new columns": column_list(wanted.columns)}
            return _Kind(f"ALTERTABLE_{verb.upper()}COLS", f"{verb} columns", before_name=columns)
        case nodes.ChangeColumn():
            return _Kind("ALTERTABLE_RENAMECOL", "rename column")
        case nodes.RowFormat():
            after = {"properties": pairs("properties:", wanted.properties), "deserializer library": wanted.serde}
            if wanted.serde:
                return _Kind(f"{of_part}_SERIALIZER", "add serde", after_name=after)
            return _Kind(f"{of_part}_SERDEPROPERTIES", "add serde props", "shared", after_name=after)
        case nodes.FileFormat():
            reads, writes, serde = declared_classes(wanted, with_file_format(table.storage, wanted))
            after = {"output format": writes, "deserializer library": serde}
            return _Kind(f"{of_part}_FILEFORMAT", "add fileformat", "exclusive", {"input format": reads}, after)
        case nodes.SetLocation():
            return _Kind(f"{of_part}_LOCATION", "alter location")
        case nodes.SetBucketCount():
            altering.new_buckets(table, wanted)
            return _Kind(f"{of_part}_BUCKETNUM", "alter bucket number")
        case nodes.SkewedBy() | nodes.Unset(what="SKEWED"):
            if isinstance(wanted, nodes.SkewedBy):
                skew_of(wanted, table.columns)
            return _Kind("ALTERTABLE_SKEWED", "add skew column")
    return _Kind("ALTERTABLE_CLUSTER_SORT", "add cluster sort column")


def _added(context: Context, table: Table, wanted: nodes.AddPartitions) -> Outline:
    specs, locations = [], [location for _, location in wanted.partitions]
    for spec, _ in wanted.partitions:
        all_values(context, table, spec)
        specs.append(", ".join(f"{key}={value}" for key, value in given_values(context, table, spec).items()))
    attributes = {
        "Location": ", ".join(each.value if each else "null" for each in locations),
        "Spec": ", ".join(f"{{{each}}}" for each in specs),
    }
    task = catalog_task("Add Partition", None, attributes)
    return Outline("ALTERTABLE_ADDPARTS", of_paths(context, *locations), [of_table(table)], task)
