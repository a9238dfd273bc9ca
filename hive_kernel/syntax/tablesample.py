"""The grammar of TABLESAMPLE."""

from __future__ import annotations

import re

from hive_kernel.errors import HiveError, parse_error
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import BucketSample, Sample, SplitSample


def parse_sample(cursor: Cursor) -> Sample | None:
    if not cursor.take("TABLESAMPLE"):
        return None
    cursor.expect("(")
    sample = _by_bucket(cursor) if cursor.sees("BUCKET") else _by_split(cursor)
    cursor.expect(")")
    return sample


def _by_bucket(cursor: Cursor) -> BucketSample:
    first, bucket = cursor.advance(), cursor.integer("the number of a bucket")
    cursor.expect("OUT OF")
    out_of = cursor.integer("a number of buckets")
    on = cursor.separated(lambda: parse_expression(cursor)) if cursor.take("ON") else ()
    if not 0 < out_of < 2**31:
        raise HiveError(f"OUT OF takes a number from 1 to {2**31 - 1}.", cursor.since(first))
    return BucketSample(cursor.since(first), bucket, out_of, on)


def _by_split(cursor: Cursor) -> SplitSample:
    first = cursor.peek()
    if size := re.fullmatch(r"([0-9]{1,18})([BKMG])", first.span.text.upper()):
        return SplitSample(cursor.advance().span, "bytes", int(size[1]) * 1024 ** "BKMG".index(size[2]))
    if cursor.sees("ROWS", ahead=1):
        count = cursor.integer("a number of rows")
        return SplitSample(first.span.through(cursor.advance().span), "rows", count)
    if not re.fullmatch(r"[0-9]+(\.[0-9]*)?", first.span.text):
        raise cursor.error("a sample such as 10 PERCENT, 20M, 100 ROWS or BUCKET 1 OUT OF 10")
    percent = float(cursor.advance().value)
    if unit := re.fullmatch(r"([BKMG])B?", cursor.peek().span.text.upper()):
        message = f"A size is a whole number and one letter, with no space between them, such as 20{unit[1]}."
        raise parse_error(message, first.span.through(cursor.peek().span))
    cursor.expect("PERCENT")
    if percent > 100:
        raise HiveError("A sample takes from 0 to 100 percent.", first.span)
    return SplitSample(cursor.since(first), "percent", percent)
