"""Lines that a RegexSerDe's pattern does not match."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hive_kernel.storage.fit.sample import Finding, Line, Sample, shown
from hive_kernel.storage.formats.textfile import MARGINS
from hive_kernel.types.model import STRING


def check_matches(sample: Sample) -> Iterator[Finding]:
    definition = sample.definition
    if not (unmatched := _unmatched(sample)):
        return
    layout, total, first = definition.layout, len(sample.lines), unmatched[0]
    cause = (
        f"input.regex does not match {len(unmatched)} of the {total} lines in the sample, such as {first}"
        f" ({shown(first.text)}), and each becomes a row of NULLs."
    )
    if 2 * len(unmatched) < total and unmatched == sample.lines[: len(unmatched)]:
        fix = definition.set_table_properties({MARGINS[0]: str(unmatched[-1].number)})
        finding = Finding(cause, fix, "If that is a header, skip it")
    else:
        finding = Finding(f"{cause} The pattern must match the whole line.")
        regex = layout.properties["input.regex"]
        repairs = {
            "In a string, each backslash must be doubled": re.sub(r"(?<![\\\w])[dswDSW](?=[+*{])", r"\\\g<0>", regex),
            "The pattern must match to the end of the line": regex + ".*",
        }
        for reason, repaired in repairs.items() if 2 * len(unmatched) >= total else ():
            fix = definition.set_serde_properties({"input.regex": repaired})
            if 2 * len(still := _unmatched(sample)) < len(unmatched):
                finding, unmatched = Finding(cause, fix, reason), still
                break
            definition.layout = layout
    sample.set_aside(unmatched)
    yield finding


def _unmatched(sample: Sample) -> list[Line]:
    groups = [column.to_list() for column in sample.decoded(dict.fromkeys(range(sample.width), STRING)).values()]
    return [line for line, *texts in zip(sample.lines, *groups, strict=True) if all(text is None for text in texts)]
