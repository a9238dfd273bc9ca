"""Arrays, maps and structs whose items are separated otherwise than the table says."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from hive_kernel.storage.fit.sample import Finding, Sample, shown
from hive_kernel.storage.serdes.delimited import DelimitedSerDe
from hive_kernel.storage.serdes.separators import separator_character
from hive_kernel.types.model import STRING, MapType, StructType

# What is separated, the properties that may say by what, their default, and the likely characters.
_LEVELS = (
    ("items", ("colelction.delim", "collection.delim"), "\x02", "\x02,|;:#&"),
    ("keys and values", ("mapkey.delim",), "\x03", "\x03:="),
)


def check_separators(sample: Sample) -> Iterator[Finding]:
    definition = sample.definition
    nested = {at: column for at, column in enumerate(definition.columns) if not column.type.is_primitive}
    if not nested or type(definition.serde) is not DelimitedSerDe:
        return
    texts = sample.decoded(dict.fromkeys(nested, STRING))
    values = {at: [(line, text) for line, text in zip(sample.lines, texts[at], strict=True) if text] for at in nested}
    for at, found in list(values.items()):
        if found and all(text[0] + text[-1] in ("[]", "{}") for _, text in found):
            cause = (
                f"{nested[at].name} is in brackets ({found[0][0]}: {shown(found[0][1])}), which Hive does not remove."
            )
            yield Finding(cause, definition.set_type(at, STRING), "To keep the text, for get_json_object or split")
            del values[at]
    for level, (what, names, default, likely) in enumerate(_LEVELS):
        properties = definition.layout.properties
        used = separator_character(next(filter(None, map(properties.get, names)), default))
        columns = {at: found for at, found in values.items() if level == 0 or isinstance(nested[at].type, MapType)}
        if not used.isascii() or any(used in text for found in columns.values() for _, text in found):
            continue
        for other, at in product(likely, columns):
            if (level, other) == (0, ":") and not isinstance(nested[at].type, StructType):
                continue  # it is more likely part of a map's entry, a time or a URL
            holding = [(line, text) for line, text in columns[at] if other in text]
            if holding and 2 * len(holding) >= len(columns[at]):
                cause = (
                    f"the {what} of {nested[at].name} are separated by {shown(other)} ({holding[0][0]}:"
                    f" {shown(holding[0][1])}), but the table takes {shown(used)}."
                )
                yield Finding(cause, definition.set_serde_properties({names[0]: other}))
                break
