"""Fields in quotes, which only OpenCSVSerde knows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from hive_kernel.storage.fit.sample import Finding, Line, Sample, quoted_field, shown, split

_OPEN_CSV = "org.apache.hadoop.hive.serde2.OpenCSVSerde"
_LONGEST_RECORD = 20  # lines


def check_line_breaks(sample: Sample) -> Iterator[Finding]:
    quote, lines = sample.quote or '"', sample.lines
    broken: list[Line] = []
    for at, line in enumerate(lines):
        if sample.width == 1 or line.text.count(quote) % 2 == 0 or line in broken:
            continue
        following = range(at + 1, min(len(lines), at + _LONGEST_RECORD))
        end = next((end for end in following if lines[end].text.count(quote) % 2), at)
        record = lines[at : end + 1]
        fields = split("\n".join(each.text for each in record), sample.separator, quote)
        is_one_row = len(fields) == sample.width and any("\n" in field and _is_quoted(field, quote) for field in fields)
        if is_one_row and any(len(sample.fields(each)) != sample.width for each in record):
            broken += record
    if broken:
        sample.set_aside(broken)
        yield Finding(
            f"a quoted field on {broken[0]} holds a line break ({shown(broken[0].text)}). Hive cannot read that with"
            " any SerDe, and makes a row of each line. Replace such line breaks in the file, or convert it to Parquet."
        )


def check_quotes(sample: Sample) -> Iterator[Finding]:
    """A value that just happens to be in quotes, such as a title, is no reason to change the SerDe."""
    if sample.quote or sample.is_whole_lines:
        return
    for quote in "\"'":
        rows = {line: split(line.text, sample.separator, quote) for line in sample.lines if quote in line.text}
        quoted = [(line, at) for line, row in rows.items() for at, field in enumerate(row) if _is_quoted(field, quote)]
        times = Counter(at for _, at in quoted)
        for line, at in quoted:
            field, plain_count = rows[line][at], len(sample.fields(line))
            hides_delimiter = re.search(sample.separator, field) and plain_count != sample.width
            has_doubled_quote = quote * 2 in field.strip()[1:-1]
            if hides_delimiter or has_doubled_quote or 2 * times[at] > len(sample.lines):
                yield _finding(sample, line, field, quote, bool(hides_delimiter))
                return


def _finding(sample: Sample, line: Line, field: str, quote: str, hides_delimiter: bool) -> Finding:
    effect = "splits them at the delimiter inside" if hides_delimiter else "keeps the quotes as part of the value"
    cause = f"it has quoted fields ({line}: {shown(field)}), and the table {effect}."
    sample.quote = quote
    if len(sample.delimiter) > 1:
        sample.lines = []
        return Finding(f"{cause} No SerDe takes both quotes and this delimiter: save the file with commas.")
    fix = sample.definition.set_serde(_OPEN_CSV, {"separatorChar": sample.delimiter, "quoteChar": quote})
    return Finding(cause, fix, "To read it as CSV, which makes every column a string")


def _is_quoted(field: str, quote: str) -> bool:
    return bool(re.fullmatch(quoted_field(quote), field.strip(" "), re.S))
