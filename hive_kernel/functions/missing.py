"""Names that are no misspellings, though there is no such function here."""

# Hive 2.3.9 has these for its own use. A call is refused by name.
MISSING_FUNCTIONS = frozenset(
    """$sum0 bloom_filter cardinality_violation compute_stats ewah_bitmap ewah_bitmap_and ewah_bitmap_empty
    ewah_bitmap_or get_splits in_bloom_filter internal_interval matchpath noop noopstreaming noopwithmap
    noopwithmapstreaming replicate_rows sq_count_check windowingtablefunction""".split()
)

# Those of MySQL, Oracle, Presto and Spark, by what does their work in Hive.
_INSTEAD = {
    "nvl(x, default)": "ifnull",
    "if(condition, a, b)": "iif",
    "current_timestamp": "now getdate sysdate",
    "current_date": "curdate today",
    "concat_ws(',', collect_list(s))": "group_concat string_agg listagg wm_concat",
    "collect_list(x)": "array_agg",
    "size(items)": "cardinality array_length",
    "explode(items)": "unnest",
    "length(s)": "len",
    "instr(s, part)": "charindex strpos",
    "split(s, ',')[0]": "split_part",
    "s RLIKE pattern": "regexp_like",
    "get_json_object(s, '$.name')": "json_extract json_extract_scalar json_value",
    "date_format(d, 'yyyy-MM-dd')": "to_char strftime",
    "from_unixtime(unix_timestamp(s, 'dd/MM/yyyy'))": "str_to_date date_parse to_timestamp",
    "trunc(d, 'MM')": "date_trunc",
    "unix_timestamp(d) - unix_timestamp(earlier)": "timestampdiff",
    "CAST(s AS double)": "to_number try_cast",
    "count(if(condition, 1, NULL))": "count_if",
    "count(DISTINCT x)": "approx_distinct approx_count_distinct",
    "percentile(x, 0.5)": "median",
    "rand()": "random",
}
FOREIGN_FUNCTIONS = {name: own for own, names in _INSTEAD.items() for name in names.split()}
