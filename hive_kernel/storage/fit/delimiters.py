"""What stands between the fields: another delimiter than the table's, or spaces beside it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hive_kernel.storage.fit.sample import Finding, Line, Sample, shown, split
from hive_kernel.storage.serdes.delimited import DelimitedSerDe
from hive_kernel.storage.serdes.multi_delimit import MultiDelimitSerDe
from hive_kernel.storage.serdes.open_csv import OpenCsvSerDe
from hive_kernel.syntax.cursor import quoted_if_needed
from hive_kernel.types.model import BINARY

_REGEX_SERDE = "org.apache.hadoop.hive.serde2.RegexSerDe"
_MULTI_SERDE = "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe"
_SPACES = "  "  # stands for any run of them
_USUAL = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "'|'", "\x01": r"'\001'", "，": "full-width commas"}
# These are common inside values, so they must give just the table's number of fields.
_RARE = {" ": "spaces", _SPACES: "runs of spaces", **{each: f"'{each}'" for each in "；、:^~#"}}
_LINES_TRIED = 40
_MOST_GROUPS = 40  # a pattern with many more is too slow to advise
_BY_PATTERN = "To read it by a pattern, which rules out INSERT"


class _Fit(NamedTuple):
    """Shares of the lines."""

    exact: float  # with a field for each column
    steady: float  # with the commonest number of fields, other than one


def check_delimiter(sample: Sample) -> Iterator[Finding]:
    lines = [line for line in sample.lines if line.text.strip()][:_LINES_TRIED]
    if sample.width == 1 or not lines or (found := _better_delimiter(sample, lines)) is None:
        return
    written, used = sample.written_delimiter, sample.delimiter
    example = next(line for line in [*lines[1:], lines[0]] if len(split(line.text, _pattern(found), "")) > 1)
    expected = r"'\001', Hive's default" if used == "\x01" else shown(used)
    if found == "\t" and written in ("t", "/t", r"\t"):
        expected += r". A tab is written '\t'"
    elif found == written:
        expected = "only a single byte as a delimiter"
    elif len(written.encode()) > 1 and not written.lstrip("+-").isdigit() and used != written:
        expected += f", a single byte of {shown(written)}"
    name = (_USUAL | _RARE).get(found, shown(found))
    cause = f"its fields are separated by {name} ({example}: {shown(example.text)}), but the table takes {expected}."
    sample.delimiter, sample.separator = found, _pattern(found)
    definition, serde = sample.definition, sample.definition.serde
    if len(found) == 1 and isinstance(serde, OpenCsvSerDe):
        yield Finding(cause, definition.set_serde_properties({"separatorChar": found}))
    elif len(found.encode()) == 1 or (isinstance(serde, MultiDelimitSerDe) and found != _SPACES):
        yield Finding(cause, definition.set_serde_properties({"field.delim": found}))
    elif _suits_a_pattern(sample):  # MultiDelimitSerDe is in a jar that a cluster may lack
        yield Finding(cause, _read_by_pattern(sample, padding=" *" * (found == _SPACES)), _BY_PATTERN)
    elif found != _SPACES:
        yield Finding(cause, definition.set_serde(_MULTI_SERDE, {"field.delim": found}))
    else:
        sample.lines = []
        yield Finding(f"{cause} Save it with tabs, and load that in its place.")


def _better_delimiter(sample: Sample, lines: Sequence[Line]) -> str | None:
    def fit(delimiter: str) -> _Fit:
        texts = [line.text.strip() if delimiter == _SPACES else line.text for line in lines]
        counts = Counter(len(split(text, _pattern(delimiter), '"')) for text in texts)
        steady = max((times for count, times in counts.items() if count > 1), default=0)
        return _Fit(counts[sample.width] / len(lines), steady / len(lines))

    used = sample.delimiter
    is_half_a_character = (
        not used.isascii() and sample.charset == "utf-8" and type(sample.definition.serde) is DelimitedSerDe
    )
    own = _Fit(0, 0) if is_half_a_character else fit(used)
    if used.isalnum() or used in "/\\":  # probably a slip, however well it happens to fit
        own = _Fit(own.exact * 0.9, 0)
    if own.exact == 1:
        return None
    runs = Counter(run for line in lines for run in re.findall(r"""[^\w\s"',;.()\[\]{}-]{2,4}""", line.text))
    others = [*_USUAL, sample.written_delimiter, *(run for run, _ in runs.most_common(1)), *_RARE]
    fits = {each: fit(each) for each in others if not each.isalnum() and (each != used or is_half_a_character)}
    is_absent = own.steady < 0.5 and own.exact < 0.5
    plausible = [
        each
        for each, (exact, steady) in fits.items()
        if (exact > own.exact and exact >= 0.5 and (each not in _RARE or (is_absent and exact > 0.7)))
        or (each in _USUAL and is_absent and steady > max(own.steady, 0.3))
    ]
    return max(plausible, key=lambda each: (each not in _RARE, fits[each]), default=None)


def check_padding(sample: Sample) -> Iterator[Finding]:
    """A space at one end of a few values is ordinary in free text."""
    if sample.is_whole_lines or not isinstance(sample.definition.serde, DelimitedSerDe | OpenCsvSerDe):
        return
    rows = [(line, sample.fields(line)) for line in sample.lines]
    for at, column in enumerate(sample.definition.columns):
        filled = [(line, fields[at]) for line, fields in rows if at < len(fields) and fields[at].strip()]
        padded = [(line, text) for line, text in filled if text != text.strip(" ")]
        if column.type.name == "char":  # Hive itself pads these on the right
            padded = [(line, text.rstrip(" ")) for line, text in padded if text[0] == " "]
        elif column.type.is_floating or column.type.name in ("decimal", "timestamp"):  # Hive trims these
            continue
        is_usual = 2 * len(padded) > len(filled)
        examples = padded if is_usual else [(line, text) for line, text in padded if text[0] == text[-1] == " "]
        if not examples or (sample.quote and sample.quote in examples[0][1]):
            continue
        (line, text), name = examples[0], quoted_if_needed(column.name)
        cause = f"{line} has spaces around a value of {column.name}, {shown(text)}, and Hive does not trim them."
        if is_usual and not sample.quote and _suits_a_pattern(sample):
            yield Finding(cause, _read_by_pattern(sample, padding=" *"), _BY_PATTERN)
            return
        if column.type.is_text:
            yield Finding(cause, f"SELECT trim({name}) AS {name} FROM {sample.definition.name}", "To trim them")
            return


def _pattern(delimiter: str) -> str:
    return " +" if delimiter == _SPACES else re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", delimiter)


def _suits_a_pattern(sample: Sample) -> bool:
    types = [column.type for column in sample.definition.columns]
    return len(types) <= _MOST_GROUPS and all(each.is_primitive and each != BINARY for each in types)


def _read_by_pattern(sample: Sample, padding: str) -> str:
    """Fields may be missing or left over, as with a delimiter. A pattern that cannot fail never backtracks far."""
    between = _pattern(sample.delimiter)
    between = between if sample.delimiter == _SPACES else padding + between + padding
    if sample.delimiter == _SPACES:
        sample.separator = r"(?<=\S) +(?=\S)"
    regex = padding + "(.*?)" + f"(?:{between}(.*?))?" * (sample.width - 1) + f"(?:{between}.*)?" + padding
    return sample.definition.set_serde(_REGEX_SERDE, {"input.regex": regex})
