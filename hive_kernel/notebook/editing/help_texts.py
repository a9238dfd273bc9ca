"""The help on each kind of thing. It is plain text, which a tooltip, a menu's panel and a terminal all show."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from hive_kernel.backends.inventory import Inventory
from hive_kernel.catalog.model import Table
from hive_kernel.errors import display_width
from hive_kernel.explain.labels import size
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.functions.registry import Function
from hive_kernel.notebook.editing.effects import EFFECTS, ON_PLANS
from hive_kernel.notebook.editing.relations import Field, Relation
from hive_kernel.settings import Settings
from hive_kernel.settings.defaults import DEFAULTS, OLD_NAMES, choices_of
from hive_kernel.storage.formats import FORMATS

_MOST_FOLDERS = 200  # listed to find a table's size
_WIDEST_TYPE = 24  # that the comments are aligned behind


def function(found: Function) -> str:
    notes = [found.help, found.since and f"Since Hive {found.since}.", found.changed]
    notes += [f"Also: {', '.join(found.names[1:])}."] if found.names[1:] else []
    example = found.example and f"SELECT {found.example[0]};\n→ {found.example[1]}"
    return _paragraphs(found.usage, " ".join(filter(None, notes)), example)


def column(field: Field) -> str:
    return _paragraphs(f"{field.name} {field.type or ''}".rstrip(), field.comment, field.origin)


def relation(found: Relation, inventory: Inventory) -> str:
    table = found.table if found.kind in ("table", "view") else None
    if not table:
        return _paragraphs(f"{found.name}: {found.kind}", _listed(found.fields)) if found.fields else ""
    kind = f"{'temporary ' * table.is_temporary}{'external ' * table.is_external}{found.kind}"
    own, keys = found.fields[: len(table.columns)], found.fields[len(table.columns) :]
    buckets = table.buckets
    return _paragraphs(
        ", ".join([f"{table.full_name}: {kind}", *(_extent(table, inventory) if table.location else ())]),
        table.properties.get("comment"),
        _listed(own),
        f"Partitioned by\n{_listed(keys)}" if keys else None,
        f"{counted(buckets.count, 'bucket')} by {', '.join(buckets.columns)}" if buckets.count > 0 else None,
        f"AS {table.view.original}" if table.view else None,
    )


def _extent(table: Table, inventory: Inventory) -> Iterable[str]:
    yield from (name for name, known in FORMATS.items() if known.input_format == table.storage.input_format)
    parts = inventory.parts(table)
    if table.partition_keys:
        yield counted(len(parts), "partition")
    if len(parts) > _MOST_FOLDERS or len(sizes := list(filter(None, map(inventory.size, parts)))) < len(parts):
        return
    if all(each.rows is not None for each in sizes):
        yield counted(sum(each.rows or 0 for each in sizes), "row")
    if files := sum(each.files for each in sizes):
        yield f"{size(sum(each.bytes for each in sizes))} in {counted(files, 'file')}"


def _listed(fields: Sequence[Field]) -> str:
    name_width = max((display_width(each.name) for each in fields), default=0)
    types = [str(each.type or "") for each in fields]
    type_width = max((len(each) for each in types if len(each) <= _WIDEST_TYPE), default=0)
    lines = (
        f"  {each.name}{' ' * (name_width - display_width(each.name))}  {its:{type_width}}  {each.comment or ''}"
        for each, its in zip(fields, types, strict=True)
    )
    return "\n".join(map(str.rstrip, lines))


def database(name: str, tables: Callable[[], Iterable[str]]) -> str:
    return _paragraphs(f"{name}: database", ", ".join(tables()))


def setting(name: str, settings: Settings) -> str:
    name = OLD_NAMES.get(name, name)
    if name not in DEFAULTS:
        return variable(name, settings.configuration.get(name, ""))
    effect = re.sub(r"`|\[|\]\(.*?\)", "", EFFECTS[name]).removesuffix(".")
    choices = choices_of(name)
    return _paragraphs(
        f"{name}={settings[name]}",
        f"{effect}.{' It changes only the plan.' * (name in ON_PLANS)}",
        f"Default: {DEFAULTS[name]}" + f"\nValues: {', '.join(choices)}" * bool(choices),
    )


def variable(name: str, value: str) -> str:
    return f"{name}={value}"


def _paragraphs(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))
