"""Hive's operators and functions: one record for each, in a module for each family."""

# ruff: noqa: F401 (importing a family registers its functions)
from hive_kernel.functions import comparisons, conditionals, environment, reflection, table_functions, windows
from hive_kernel.functions.aggregates import basic, moments, ngrams, percentiles
from hive_kernel.functions.binary import digests, encodings, murmur
from hive_kernel.functions.dates import date_arithmetic, date_parts, date_texts, intervals, time_zones
from hive_kernel.functions.nested import arrays, collections, unions
from hive_kernel.functions.numbers import arithmetic, bases, mathematics, rounding, trigonometry, truncation
from hive_kernel.functions.registry import FUNCTIONS
from hive_kernel.functions.text import (
    json,
    like,
    masks,
    number_patterns,
    patterns,
    printf,
    searching,
    strings,
    urls,
    words,
    xpath,
)

__all__ = ["FUNCTIONS"]
