"""JSON that is not one object a line, and such objects in a table of delimited fields."""

from __future__ import annotations

import json
from codecs import BOM_UTF8
from collections.abc import Iterator

from hive_kernel.storage.fit.sample import Finding, Line, Sample, shown

_JSON_SERDE = "org.apache.hive.hcatalog.data.JsonSerDe"
_REWRITE = "JsonSerDe needs one object on each line. Rewrite the file so, and load that in its place."


def check_objects(sample: Sample) -> Iterator[Finding]:
    if not sample.header_count and sample.ends.head.removeprefix(BOM_UTF8).lstrip().startswith(b"["):
        yield Finding(f"it is a JSON array, but {_REWRITE}")
    elif line := next((line for line in sample.lines if _object_on(line) is None), None):
        what = f"is not one whole JSON object ({shown(line.text)})" if line.text.strip() else "is empty"
        yield Finding(f"{line} {what}, but {_REWRITE}")
    else:
        columns = sample.definition.columns
        keys = {key.lower(): None for line in sample.lines for key in _object_on(line) or ()}
        if keys and not any(column.name in keys or f"_col{at}" in keys for at, column in enumerate(columns)):
            yield Finding(f"no column is named as one of its keys ({shown(', '.join(keys))}), so all will be NULL.")
        sample.decoded({at: column.type for at, column in enumerate(columns)})  # fails as a query would


def check_not_json(sample: Sample) -> Iterator[Finding]:
    lines = sample.lines
    if sample.width > 1 and lines and all(_object_on(line) for line in lines):
        sample.lines = []
        cause = (
            f"its lines are JSON objects ({lines[0]}: {shown(lines[0].text)}), but the table takes delimited fields."
        )
        yield Finding(
            cause, sample.definition.set_serde(_JSON_SERDE, {}), "To read them, with hive-hcatalog-core on a cluster"
        )


def _object_on(line: Line) -> dict[str, object] | None:
    try:
        value = json.loads(line.text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
