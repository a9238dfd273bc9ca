"""The settings that we follow: their defaults, their older names, and the values that they take."""

from __future__ import annotations

import re
import zoneinfo
from collections.abc import Mapping

TYPE_GUARD = "hive.metastore.disallow.incompatible.col.type.changes"
# The settings that change what we do. Any other is stored and can be read back.
DEFAULTS: Mapping[str, str] = {
    "hive.auto.convert.join": "true",
    "hive.auto.convert.join.noconditionaltask": "true",
    "hive.auto.convert.join.noconditionaltask.size": "10000000",
    "hive.cbo.enable": "false",
    "hive.cli.errors.ignore": "false",
    "hive.cli.print.header": "false",
    "hive.compute.query.using.stats": "true",
    "hive.default.fileformat": "TextFile",
    "hive.default.fileformat.managed": "none",
    "hive.error.on.empty.partition": "false",
    "hive.exec.compress.intermediate": "false",
    "hive.exec.compress.output": "false",
    "hive.exec.default.partition.name": "__HIVE_DEFAULT_PARTITION__",
    "hive.exec.drop.ignorenonexistent": "true",
    "hive.exec.dynamic.partition": "true",
    "hive.exec.dynamic.partition.mode": "strict",
    "hive.exec.max.created.files": "100000",
    "hive.exec.max.dynamic.partitions": "1000",
    "hive.exec.max.dynamic.partitions.pernode": "100",
    "hive.exec.script.allow.partial.consumption": "false",
    "hive.fetch.task.conversion": "more",
    "hive.fetch.task.conversion.threshold": "1073741824",
    "hive.fileformat.check": "true",
    "hive.groupby.orderby.position.alias": "false",
    "hive.groupby.position.alias": "false",
    "hive.groupby.skewindata": "false",
    "hive.input.format": "org.apache.hadoop.hive.ql.io.CombineHiveInputFormat",
    "hive.insert.into.external.tables": "true",
    "hive.int.timestamp.conversion.in.seconds": "false",
    "hive.lazysimple.extended_boolean_literal": "false",
    "hive.limit.pushdown.memory.usage": "0.1",
    "hive.limit.query.max.table.partition": "-1",
    "hive.local.time.zone": "UTC",
    "hive.map.aggr": "true",
    "hive.map.groupby.sorted": "true",
    "hive.mapjoin.smalltable.filesize": "25000000",
    "hive.merge.mapfiles": "true",
    "hive.merge.mapredfiles": "false",
    TYPE_GUARD: "true",
    "hive.msck.path.validation": "throw",
    "hive.multigroupby.singlereducer": "true",
    "hive.new.job.grouping.set.cardinality": "30",
    "hive.optimize.constant.propagation": "true",
    "hive.optimize.point.lookup": "true",
    "hive.optimize.point.lookup.min": "31",
    "hive.optimize.ppd": "true",
    "hive.optimize.reducededuplication": "true",
    "hive.optimize.reducededuplication.min.reducer": "4",
    "hive.optimize.remove.identity.project": "true",
    "hive.orderby.position.alias": "true",
    "hive.parquet.timestamp.skip.conversion": "true",
    "hive.resultset.use.unique.column.names": "false",
    "hive.sample.seednumber": "0",
    "hive.stats.autogather": "true",
    "hive.strict.checks.bucketing": "true",
    "hive.strict.checks.cartesian.product": "false",
    "hive.strict.checks.large.query": "false",
    "hive.strict.checks.no.partition.filter": "false",
    "hive.strict.checks.offset.no.orderby": "false",
    "hive.strict.checks.orderby.no.limit": "false",
    "hive.strict.checks.type.safety": "false",
    "hive.support.quoted.identifiers": "column",
    "hive.transform.escape.input": "false",
    "hive.txn.ext.locking.enabled": "false",
    "hive.txn.strict.locking.mode": "true",
    "hive.typecheck.on.insert": "true",
    "hive.variable.substitute": "true",
    "hive.vectorized.adaptor.usage.mode": "all",
    "hive.vectorized.execution.enabled": "false",
    "hive.vectorized.execution.reduce.enabled": "true",
    "hive.vectorized.use.row.serde.deserialize": "false",
    "hive.vectorized.use.vector.serde.deserialize": "true",
    "hive.vectorized.use.vectorized.input.format": "true",
    "mapreduce.input.fileinputformat.input.dir.recursive": "false",
    "mapreduce.input.fileinputformat.split.maxsize": "256000000",
    "mapreduce.output.fileoutputformat.compress.codec": "org.apache.hadoop.io.compress.DefaultCodec",
    "mapreduce.output.fileoutputformat.compress.type": "RECORD",
    "orc.force.positional.evolution": "false",
}
OLD_NAMES = {
    "mapred.input.dir.recursive": "mapreduce.input.fileinputformat.input.dir.recursive",
    "mapred.max.split.size": "mapreduce.input.fileinputformat.split.maxsize",
    "mapred.output.compression.codec": "mapreduce.output.fileoutputformat.compress.codec",
    "mapred.output.compression.type": "mapreduce.output.fileoutputformat.compress.type",
}
FOLLOWED = (*DEFAULTS, *OLD_NAMES, "hive.mapred.mode")
TRUTHS = ("true", "false")
_CHOICES = {
    "hive.fetch.task.conversion": ("none", "minimal", "more"),
    "hive.msck.path.validation": ("throw", "skip", "ignore"),
    "hive.support.quoted.identifiers": ("none", "column"),
    "hive.vectorized.adaptor.usage.mode": ("none", "chosen", "all"),
}


def choices_of(name: str) -> tuple[str, ...]:
    """The values that a setting takes, if they are few."""
    return TRUTHS if DEFAULTS.get(name) in TRUTHS else _CHOICES.get(name, ())


def fault_in(name: str, value: str) -> str | None:
    """Why a value means nothing to a setting that we follow."""
    expected = _unmet_expectation(name, value) if name in DEFAULTS else None
    return expected and f"{name} takes {expected}, not '{value}'."


def _unmet_expectation(name: str, value: str) -> str | None:
    default = DEFAULTS[name]
    if name == "hive.local.time.zone":
        return None if zone_named(value) in zoneinfo.available_timezones() else "a time zone such as Asia/Shanghai"
    if choices := choices_of(name):
        return None if value.lower() in choices else " or ".join(choices)
    if re.fullmatch(r"-?[\d.]+", default):
        exponent = r"(e[+-]?\d+)?" * ("." in default)
        return None if re.fullmatch(rf"[+-]?(\d{{1,20}}(\.\d*)?|\.\d+){exponent}[fd]?", value, re.I) else "a number"
    return None


def zone_named(value: str) -> str:
    """Java also takes an offset such as GMT+8, whose sign the names under Etc reverse. LOCAL is Hive 3's default."""
    if offset := re.fullmatch(r"(?:GMT|UTC)?([+-]\d\d?)(?::?00)?", value):
        return f"Etc/GMT{-int(offset[1]):+}"
    return "UTC" if value.upper() == "LOCAL" else value
