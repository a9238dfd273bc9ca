"""Tables and partitions as the JSON that the catalog holds. A field that is absent has its default."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, TypeVar

from hive_kernel.catalog.model import Buckets, Column, Constraint, Skew, Storage, Stored, View
from hive_kernel.errors import HiveError
from hive_kernel.syntax.type_names import type_from_text, type_to_text
from hive_kernel.types.model import HiveType

AnyStored = TypeVar("AnyStored", bound=Stored)
_CONSTRAINTS = "hive-kernel.constraints"  # a property, since a release that does not know them refuses a new field


def encode(stored: Stored) -> str:
    if _CONSTRAINTS in stored.properties:
        raise HiveError(f"The property {_CONSTRAINTS} is the catalog's own. Use ADD CONSTRAINT.")
    fields = {name: value for name, value in vars(stored).items() if value is not None}
    if constraints := fields.pop("constraints", ()):
        fields["properties"] = {**stored.properties, _CONSTRAINTS: json.dumps(constraints, default=vars)}
    return json.dumps(fields, default=lambda part: type_to_text(part) if isinstance(part, HiveType) else vars(part))


def decode(kind: type[AnyStored], text: str) -> AnyStored:
    fields = json.loads(text)
    if constraints := fields.get("properties", {}).pop(_CONSTRAINTS, None):
        fields["constraints"] = json.loads(constraints)
    return kind(**{name: _DECODERS.get(name, _frozen)(value) for name, value in fields.items()})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _record(kind: type) -> Callable[[dict[str, Any]], Any]:
    return lambda fields: kind(**{name: _frozen(value) for name, value in fields.items()})


def _columns(columns: list[dict[str, Any]]) -> tuple[Column, ...]:
    return tuple(Column(each["name"], type_from_text(each["type"]), each["comment"]) for each in columns)


_DECODERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["columns", "partition_keys"], _columns),
    "storage": _record(Storage),
    "buckets": _record(Buckets),
    "skew": _record(Skew),
    "view": _record(View),
    "constraints": lambda records: tuple(map(_record(Constraint), records)),
}
