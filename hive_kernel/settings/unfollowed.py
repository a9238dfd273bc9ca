"""What to say of a setting that has no effect here. Most only tune a cluster, and need no word."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from hive_kernel.errors import did_you_mean

# Those that can change Hive's rows, names or refusals, each with the value under which Hive does as we do.
_ASSUMED = {
    "hive.autogen.columnalias.prefix.includefuncname": "false",
    "hive.autogen.columnalias.prefix.label": "_c",
    "hive.cli.print.escape.crlf": "false",
    "hive.compat": "0.12",
    "hive.constraint.notnull.enforce": "true",
    "hive.create.as.acid": "false",
    "hive.create.as.external.legacy": "false",
    "hive.create.as.insert.only": "false",
    "hive.datetime.formatter": "SIMPLE",
    "hive.datetime.formatter.resolver.style": "LENIENT",
    "hive.ddl.output.format": "text",
    "hive.decode.partition.name": "false",
    "hive.default.nulls.last": "false",
    "hive.default.serde": "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
    "hive.default.storage.handler.class": "",
    "hive.display.partition.cols.separately": "true",
    "hive.enforce.bucketing": "true",
    "hive.enforce.bucketmapjoin": "false",
    "hive.enforce.sorting": "true",
    "hive.enforce.sortmergebucketmapjoin": "false",
    "hive.exec.orc.skip.corrupt.data": "false",
    "hive.exec.schema.evolution": "true",
    "hive.external.table.purge.default": "false",
    "hive.fetch.output.serde": "org.apache.hadoop.hive.serde2.DelimitedJSONSerDe",
    "hive.io.exception.handlers": "",
    "hive.masking.algo": "",
    "hive.merge.cardinality.check": "true",
    "hive.metastore.limit.partition.request": "-1",
    "hive.metastore.partition.name.whitelist.pattern": "",
    "hive.metastore.warehouse.dir": "",
    "hive.optimize.bi.enabled": "false",
    "hive.optimize.metadataonly": "false",
    "hive.outerjoin.supports.filters": "true",
    "hive.output.file.extension": "",
    "hive.parquet.date.proleptic.gregorian": "",
    "hive.parquet.date.proleptic.gregorian.default": "",
    "hive.parquet.timestamp.legacy.conversion.enabled": "true",
    "hive.parquet.write.int64.timestamp": "false",
    "hive.query.result.fileformat": "SequenceFile",
    "hive.query.timeout.seconds": "0",
    "hive.remove.orderby.in.subquery": "false",
    "hive.script.operator.truncate.env": "false",
    "hive.security.authorization.enabled": "false",
    "hive.strict.managed.tables": "false",
    "hive.strict.timestamp.conversion": "false",
    "hive.support.sql11.reserved.keywords": "true",
    "hive.table.parameters.default": "",
    "hive.test.mode": "false",
    "hive.use.googleregex.engine": "false",
    "mapred.input.pathFilter.class": "",
    "mapred.linerecordreader.maxlength": "",
    "mapreduce.input.linerecordreader.line.maxlength": "",
    "mapreduce.input.pathFilter.class": "",
}


def warnings_about(name: str, value: str, followed: Iterable[str]) -> list[str]:
    if (assumed := _ASSUMED.get(name)) is not None:
        warning = f"{name}={value} can change what Hive does, but statements here run as if it were"
        return [f"{warning} {assumed or 'not set'}."] * (value.lower() != assumed.lower())
    if not name.lower().startswith("hive."):  # Hadoop's own names may differ by little more than min and max
        suggestion = did_you_mean(name, followed, cutoff=0.96)
        return [f"The setting {name} has no effect here.{suggestion}"] * bool(suggestion)
    if name in _hive_names():
        return []
    if suggestion := did_you_mean(name, _hive_names(), cutoff=0.85):
        return [f"The setting {name} has no effect here.{suggestion}"]
    return [f"The setting {name} has no effect here, and is not one of Hive's own."]


@cache
def _hive_names() -> frozenset[str]:
    """Those of the releases from 1.2 to 4.1."""
    return frozenset(files(__package__).joinpath("names.txt").read_text(encoding="utf-8").split())
