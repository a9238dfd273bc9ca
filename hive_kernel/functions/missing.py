"""The functions that Hive 2.3.9 has and we do not, so that a call is refused by name and not as a misspelling."""

MISSING_FUNCTIONS = frozenset(
    """acos add_months aes_decrypt aes_encrypt array_contains ascii asin assert_true atan base64 bin
    bloom_filter bround cardinality_violation cbrt char_length character_length chr collect_list collect_set
    compute_stats context_ngrams conv corr cos covar_pop covar_samp crc32 create_union cume_dist
    current_database current_user date_format dayofweek decode degrees dense_rank e elt encode ewah_bitmap
    ewah_bitmap_and ewah_bitmap_empty ewah_bitmap_or exp extract_union factorial field find_in_set
    first_value floor_day floor_hour floor_minute floor_month floor_quarter floor_second floor_week
    floor_year format_number from_utc_timestamp get_splits greatest grouping hash hex histogram_numeric
    in_bloom_filter in_file initcap inline instr internal_interval java_method json_tuple lag last_day
    last_value lead least levenshtein ln locate log log10 log2 logged_in_user lpad map_keys map_values mask
    mask_first_n mask_hash mask_last_n mask_show_first_n mask_show_last_n matchpath md5 months_between
    next_day ngrams noop noopstreaming noopwithmap noopwithmapstreaming ntile nullif octet_length
    parse_url_tuple percent_rank percentile percentile_approx pi pmod posexplode printf quarter radians rank
    reflect reflect2 regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy
    regr_syy replace replicate_rows row_number rpad sentences sha sha1 sha2 shiftleft shiftright
    shiftrightunsigned sign sin sort_array sort_array_by soundex sq_count_check stack std stddev stddev_pop
    stddev_samp str_to_map substring_index tan to_utc_timestamp translate trunc unbase64 unhex uuid var_pop
    var_samp variance version windowingtablefunction xpath xpath_boolean xpath_double xpath_float xpath_int
    xpath_long xpath_number xpath_short xpath_string""".split()
)
