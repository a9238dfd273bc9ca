"""The Java classes of Hive's own functions, to which CREATE FUNCTION can give further names."""

# By how their names begin. The function's name follows =, unless it is the rest of the class's in lower case.
_CLASSES = {
    "UDAF": "Percentile",
    "UDF": """
        Acos Ascii Asin Atan Base64 Bin Chr Conv Cos Cosh Crc32 DateFloorDay=floor_day DateFloorHour=floor_hour
        DateFloorMinute=floor_minute DateFloorMonth=floor_month DateFloorQuarter=floor_quarter
        DateFloorSecond=floor_second DateFloorWeek=floor_week DateFloorYear=floor_year DayOfMonth DayOfWeek Degrees
        E Exp FindInSet=find_in_set FromUnixTime=from_unixtime Hex Hour Json=get_json_object Ln Log Log10 Log2 Md5
        Minute Month OPBitShiftLeft=shiftleft OPBitShiftRight=shiftright OPBitShiftRightUnsigned=shiftrightunsigned
        PI ParseUrl=parse_url Radians Rand RegExpExtract=regexp_extract RegExpReplace=regexp_replace Repeat Replace
        Reverse Second Sha1 Sign Sin Sinh Space Sqrt Substr Tan Tanh UUID Unbase64 Unhex Version WeekOfYear Year""",
    "generic.GenericUDAF": """
        Average=avg BinarySetFunctions$RegrAvgX=regr_avgx BinarySetFunctions$RegrAvgY=regr_avgy
        BinarySetFunctions$RegrCount=regr_count BinarySetFunctions$RegrIntercept=regr_intercept
        BinarySetFunctions$RegrR2=regr_r2 BinarySetFunctions$RegrSXX=regr_sxx BinarySetFunctions$RegrSXY=regr_sxy
        BinarySetFunctions$RegrSYY=regr_syy BinarySetFunctions$RegrSlope=regr_slope CollectList=collect_list
        CollectSet=collect_set ContextNGrams=context_ngrams Correlation=corr Count Covariance=covar_pop
        CovarianceSample=covar_samp CumeDist=cume_dist DenseRank=dense_rank FirstValue=first_value
        HistogramNumeric=histogram_numeric Lag LastValue=last_value Lead Max Min NTile PercentRank=percent_rank
        PercentileApprox=percentile_approx PercentileCont=percentile_cont PercentileDisc=percentile_disc Rank
        RowNumber=row_number Std StdSample=stddev_samp Sum Variance VarianceSample=var_samp nGrams""",
    "generic.GenericUDF": """
        Abs AddMonths=add_months AesDecrypt=aes_decrypt AesEncrypt=aes_encrypt Array ArrayContains=array_contains
        ArrayDistinct=array_distinct ArrayExcept=array_except ArrayIntersect=array_intersect ArrayJoin=array_join
        ArrayMax=array_max ArrayMin=array_min ArrayRemove=array_remove ArraySlice=array_slice ArrayUnion=array_union
        AssertTrue=assert_true BRound Cbrt Ceil CharacterLength=character_length Coalesce Concat ConcatWS=concat_ws
        CurrentDatabase=current_database CurrentDate=current_date CurrentSchema=current_schema
        CurrentTimestamp=current_timestamp CurrentUser=current_user Date=to_date DateAdd=date_add DateDiff
        DateFormat=date_format DateSub=date_sub Decode Elt Encode ExtractUnion=extract_union Factorial Field Floor
        FormatNumber=format_number FromUnixTime=from_unixtime FromUtcTimestamp=from_utc_timestamp Greatest Hash If
        InFile=in_file InitCap Instr LTrim Lag LastDay=last_day Lead Least Length Levenshtein Locate
        LoggedInUser=logged_in_user Lower Lpad Map MapKeys=map_keys MapValues=map_values Mask
        MaskFirstN=mask_first_n MaskHash=mask_hash MaskLastN=mask_last_n MaskShowFirstN=mask_show_first_n
        MaskShowLastN=mask_show_last_n MonthsBetween=months_between MurmurHash=murmur_hash NamedStruct=named_struct
        NextDay=next_day Nullif Nvl OctetLength=octet_length PosMod=pmod Power Printf Quarter Quote RTrim Reflect
        Reflect2 Round Rpad Sentences Sha2 Size SortArray=sort_array SortArrayByField=sort_array_by Soundex Split
        StringToMap=str_to_map Struct SubstringIndex=substring_index ToIntervalDayTime=interval_day_time
        ToIntervalYearMonth=interval_year_month ToUnixTimeStamp=to_unix_timestamp ToUtcTimestamp=to_utc_timestamp
        Translate Trim Trunc TypeOf Union=create_union UnixTimeStamp=unix_timestamp Upper WidthBucket=width_bucket""",
    "generic.GenericUDTF": "Explode Inline JSONTuple=json_tuple ParseUrlTuple=parse_url_tuple PosExplode Stack",
    "generic.UDF": "CurrentDB=current_database",
    "xml.GenericUDF": "XPath",
    "xml.UDF": """
        XPathBoolean=xpath_boolean XPathDouble=xpath_double XPathFloat=xpath_float XPathInteger=xpath_int
        XPathLong=xpath_long XPathShort=xpath_short XPathString=xpath_string""",
}
BUILT_IN_CLASSES = {
    f"org.apache.hadoop.hive.ql.udf.{start}{entry.partition('=')[0]}": entry.rpartition("=")[2].lower()
    for start, entries in _CLASSES.items()
    for entry in entries.split()
}
