"""Whether files fit their table. Hive reads what does not fit as NULL, and says nothing.

Each check takes a `Sample` and yields `Finding`s. It leaves the sample as it would be after its fix, so that the next
check sees no symptom of a cause that has been named.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import polars as pl

from hive_kernel.catalog.model import Partition, Stored, Table
from hive_kernel.errors import HiveError
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.fit import (
    columns,
    containers,
    delimiters,
    encodings,
    json_lines,
    margins,
    nesting,
    patterns,
    quotes,
    stored_columns,
    values,
)
from hive_kernel.storage.fit.definition import Definition
from hive_kernel.storage.fit.sample import Finding, Sample, ends_of
from hive_kernel.storage.formats import BY_POSITION, format_name
from hive_kernel.storage.serdes.json_lines import JsonSerDe
from hive_kernel.storage.serdes.patterned import ContribRegexSerDe, RegexSerDe

_SAMPLED_FILES = 3
SAMPLED_PARTITIONS = 3
_Check = Callable[[Sample], Iterator[Finding]]
_FIELD_CHECKS: tuple[_Check, ...] = (
    json_lines.check_not_json,
    delimiters.check_delimiter,
    quotes.check_line_breaks,
    quotes.check_quotes,
    margins.check_header,
    margins.check_footer,
    columns.check_order,
    columns.check_count,
    delimiters.check_padding,
    nesting.check_separators,
    values.check_values,
    margins.check_stray_lines,
)


def file_warnings(table: Table, part: Stored, files: Sequence[DataFile]) -> list[str]:
    """About the first few of `files`, which `part` holds or is about to. It never fails."""
    sampled = [file for file in files if file.size][:_SAMPLED_FILES]
    found = [(file, _findings(table, part, file)) for file in sampled]
    fixes = [{finding.fix for finding in findings} for _, findings in found]
    has_older_files = part.statistic("numFiles") > len(files)
    warnings: dict[str, str] = {}
    for file, findings in found:
        for finding in findings:
            may_harm = has_older_files or any(finding.fix not in others for others in fixes)
            warnings.setdefault(finding.fix or finding.cause, _worded(file, part, finding, may_harm))
    return list(warnings.values())


def _findings(table: Table, part: Stored, file: DataFile) -> list[Finding]:
    findings: list[Finding] = []
    with suppress(Exception, pl.exceptions.PanicException):  # advice is never worth a failed statement
        try:
            findings.extend(_checked(Definition(table, part), file))
        except (HiveError, OSError) as error:
            reason = error.message if isinstance(error, HiveError) else f"{error.strerror}."
            findings.append(Finding(f"queries will fail. {reason}"))
    return findings


def _checked(definition: Definition, file: DataFile) -> Iterator[Finding]:
    if finding := containers.other_format(definition, file) or containers.damage(definition, file):
        yield finding
    elif format_name(definition.layout.storage) in BY_POSITION:
        yield from stored_columns.check_columns(definition.layout, file)
    elif format_name(definition.layout.storage) == "TEXTFILE":
        ends = ends_of(file)
        if finding := containers.not_text(definition, file, ends.head):
            yield finding
            return
        sample = Sample(definition, ends, encodings.charset_of(definition, ends))
        checks = _FIELD_CHECKS
        if isinstance(definition.serde, JsonSerDe):
            checks = (json_lines.check_objects,)
        elif isinstance(definition.serde, RegexSerDe | ContribRegexSerDe):
            checks = (patterns.check_matches, values.check_values)
        for check in checks:
            yield from check(sample)
            if not sample.lines:
                break
        yield from encodings.check_encoding(sample)  # last, as its fix depends on the SerDe


def _worded(file: DataFile, part: Stored, finding: Finding, may_harm: bool) -> str:
    folder = f"{part.name}/" if isinstance(part, Partition) else ""
    text = f"{folder}{file.path.name}: {finding.cause.replace(str(file.path), file.path.name)}"
    if not finding.fix:
        return text
    if " PARTITION (" in finding.fix:
        text += " Later partitions need the same fix without PARTITION (…)."
    caution = ", if that suits the other files too" if may_harm and "ALTER" in finding.fix else ""
    return f"{text} {finding.purpose}{caution}: {finding.fix}"
