"""What each setting does, in Markdown. Help shows these sentences, and so do the tables of the manual."""

ON_QUERIES = {
    "hive.local.time.zone": "The zone of `from_unixtime`, `unix_timestamp` and `current_timestamp`",
    "hive.int.timestamp.conversion.in.seconds": (
        "Whether an integer cast to timestamp counts seconds, and not milliseconds"
    ),
    "hive.groupby.position.alias": "Whether a number in GROUP BY names a column",
    "hive.orderby.position.alias": "Whether a number in ORDER BY names a column",
    "hive.groupby.orderby.position.alias": (
        "Whether a number names a column in GROUP BY and in ORDER BY, whatever their own settings say"
    ),
    "hive.resultset.use.unique.column.names": "Calls a result's column `t.id` in place of `id`",
    "hive.support.quoted.identifiers": (
        "With `none`, backticks in the select list hold a regular expression for column names"
    ),
    "hive.cbo.enable": (
        "Takes HAVING without GROUP BY, and an aggregate of a key under grouping sets, as Hive then does. Plans"
        " stay rule-based."
    ),
    "hive.cli.print.header": "Prints column names on the command line",
    "hive.cli.errors.ignore": "Lets a script go on after a failure, which becomes a warning",
    "hive.variable.substitute": "Whether `${…}` is replaced",
    "hive.exec.script.allow.partial.consumption": "Whether the script of a TRANSFORM may leave rows unread",
    "hive.transform.escape.input": "Escapes tabs, line breaks and backslashes on their way to and from a script",
}
ON_TABLES = {
    "hive.default.fileformat": "The format of a table made without STORED AS",
    "hive.default.fileformat.managed": "Unless it is `none`, the format of a managed table made without STORED AS",
    "hive.fileformat.check": "Whether LOAD DATA refuses a file of another format",
    "hive.stats.autogather": "Whether INSERT counts its rows",
    "hive.exec.dynamic.partition": "Whether rows can choose their partition",
    "hive.exec.dynamic.partition.mode": (
        "With `strict`, one partition key must still have a value; with `nonstrict`, rows can choose them all"
    ),
    "hive.exec.max.dynamic.partitions": "The most partitions in one INSERT",
    "hive.exec.max.dynamic.partitions.pernode": (
        "The most partitions from one node. There is one node, and as in Hive it lets one more through."
    ),
    "hive.exec.default.partition.name": "The partition for NULL",
    "hive.typecheck.on.insert": "Whether a value in PARTITION is converted to its key's type",
    "hive.msck.path.validation": "With `skip` or `ignore`, MSCK passes over folders that are no partitions",
    "hive.metastore.disallow.incompatible.col.type.changes": "Refuses an ALTER that narrows a column",
    "hive.strict.checks.bucketing": (
        "Refuses LOAD DATA into buckets. `hive.mapred.mode`, if it is set, decides instead."
    ),
    "mapreduce.input.fileinputformat.split.maxsize": "The bytes of a split",
    "hive.input.format": "With any but the default, files are not combined into splits",
    "hive.sample.seednumber": "The split at which a sample by size starts",
    "mapreduce.input.fileinputformat.input.dir.recursive": "Reads the folders inside a table's",
    "hive.exec.compress.output": "Compresses new text files and SequenceFiles",
    "mapreduce.output.fileoutputformat.compress.codec": "The codec of compressed output",
    "mapreduce.output.fileoutputformat.compress.type": (
        "Whether a compressed SequenceFile is compressed by record or by block"
    ),
    "hive.lazysimple.extended_boolean_literal": "Reads `T`, `F`, `1` and `0` as booleans",
    "orc.force.positional.evolution": "Reads ORC columns by position",
    "hive.parquet.timestamp.skip.conversion": "Leaves the timestamps of other tools' Parquet files in their zone",
}
ON_CHECKS = {
    "hive.strict.checks.cartesian.product": (
        "Refuses a join without an equality, as NOT IN and a scalar subquery may need too"
    ),
    "hive.strict.checks.no.partition.filter": "Refuses a read of a partitioned table without a condition on its keys",
    "hive.strict.checks.orderby.no.limit": "Refuses ORDER BY without LIMIT",
    "hive.strict.checks.large.query": (
        "Refuses ORDER BY without LIMIT, and a read of a partitioned table without a condition on its keys"
    ),
    "hive.strict.checks.offset.no.orderby": "Refuses an offset in LIMIT without ORDER BY",
    "hive.strict.checks.type.safety": (
        "Refuses to compare a bigint with a string or a double, except as the keys of a join"
    ),
    "hive.limit.query.max.table.partition": (
        "Unless it is negative, the most partitions that a statement may read of one table"
    ),
    "hive.exec.max.created.files": "The most files from one INSERT",
    "hive.error.on.empty.partition": (
        "Fails an INSERT whose rows should choose their partitions, if there are no rows"
    ),
    "hive.exec.drop.ignorenonexistent": (
        "Whether DROP without IF EXISTS passes over a missing table, view, partition, function or macro"
    ),
    "hive.insert.into.external.tables": "Whether INSERT may write to an external table",
}
ON_PLANS = {
    "hive.map.aggr": (
        "Whether mappers aggregate too: `hash` then `mergepartial`, in place of `complete` alone. Grouping sets"
        " need it."
    ),
    "hive.groupby.skewindata": "A second job for each GROUP BY",
    "hive.vectorized.execution.enabled": (
        "`Execution mode: vectorized` on the jobs that [can be vectorized](explain-details.md#vectorization)"
    ),
    "hive.vectorized.use.vectorized.input.format": "Whether a job that reads ORC or Parquet can be vectorized",
    "hive.vectorized.use.vector.serde.deserialize": "Whether a job that reads delimited text can be vectorized",
    "hive.vectorized.use.row.serde.deserialize": (
        "Whether a job can be vectorized that reads neither ORC, Parquet nor delimited text"
    ),
    "hive.vectorized.adaptor.usage.mode": (
        "Which functions without a vector form a vectorized job may call: `all`, `chosen` or `none`"
    ),
    "hive.vectorized.execution.reduce.enabled": (
        "A condition in EXPLAIN VECTORIZATION; on MapReduce no reducer is vectorized"
    ),
    "hive.auto.convert.join": "Makes a join with a small table a map join",
    "hive.auto.convert.join.noconditionaltask": "Map joins without a conditional stage",
    "hive.auto.convert.join.noconditionaltask.size": (
        "The most bytes of small tables in a map join without a conditional stage"
    ),
    "hive.mapjoin.smalltable.filesize": "The most bytes of small tables in a conditional map join",
    "hive.fetch.task.conversion": "Which queries need no job",
    "hive.fetch.task.conversion.threshold": "The bytes of input above which such a query needs a job after all",
    "hive.compute.query.using.stats": "Answers `count(*)` from statistics, without a job",
    "hive.limit.pushdown.memory.usage": "Above 0, mappers keep only the top rows for a LIMIT",
    "hive.merge.mapfiles": "The stages that merge an INSERT's files, after a job without reducers",
    "hive.merge.mapredfiles": "The stages that merge an INSERT's files, after a job with reducers",
    "hive.optimize.ppd": "The rule that moves filters towards the scans",
    "hive.optimize.constant.propagation": "The rule that folds constants",
    "hive.optimize.remove.identity.project": "The rule that removes a Select which changes nothing",
    "hive.optimize.reducededuplication": "One shuffle for two on the same keys",
    "hive.optimize.reducededuplication.min.reducer": (
        "Two shuffles stay apart if one would have fewer reducers than this"
    ),
    "hive.optimize.point.lookup": "IN in place of an OR of many equalities",
    "hive.optimize.point.lookup.min": "The number of equalities from which an OR becomes IN",
    "hive.multigroupby.singlereducer": "One shuffle for the targets of an INSERT that group alike",
    "hive.map.groupby.sorted": "No shuffle for a GROUP BY on a table's sorted buckets",
    "hive.new.job.grouping.set.cardinality": "A second job for more grouping sets than this",
    "hive.exec.compress.intermediate": "`compressed: true` between jobs",
    "hive.txn.ext.locking.enabled": "Whether EXPLAIN LOCKS lists external tables",
    "hive.txn.strict.locking.mode": "Whether EXPLAIN LOCKS gives INSERT INTO an exclusive lock",
}
EFFECTS = ON_QUERIES | ON_TABLES | ON_CHECKS | ON_PLANS
