"""EXPLAIN LOCKS: what Hive 4's DbTxnManager would ask for, with its default settings."""

from __future__ import annotations

from hive_kernel.analyzer.sources import DUMMY_TABLE
from hive_kernel.commands.explaining.dependency import json_result
from hive_kernel.commands.explaining.outlines import outline_of
from hive_kernel.commands.explaining.outlines.model import Entity, of_database
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.results import Result, explain_result
from hive_kernel.settings import Settings
from hive_kernel.syntax.definition_nodes import DropTable

_TITLE = "LOCK INFORMATION:"


def locks(subject: Subject) -> Result:
    outline, settings, statement = outline_of(subject), subject.context.settings, subject.statement
    read_in_parts = {each.name.rpartition("@")[0] for each in outline.inputs if each.partition}
    inputs, outputs = [each for each in outline.inputs if each.name not in read_in_parts], list(outline.outputs)
    if isinstance(statement, DropTable) and not statement.is_view:  # new in Hive 4
        database = statement.table.database or subject.context.namespace.current
        outputs[:0] = [of_database(database)] if subject.context.namespace.catalog.database(database) else []
    lines = [f"{_name(each)} -> {_lock(each, settings)}" for each in inputs + outputs if _is_locked(each, settings)]
    if "FORMATTED" in subject.forms:
        return json_result({_TITLE: f"[{', '.join(lines)}]"})
    return explain_result([_TITLE, *lines])


def _is_locked(entity: Entity, settings: Settings) -> bool:
    table = entity.table
    if entity.access == "unlocked" or (table and (table.view or table.is_temporary or table is DUMMY_TABLE)):
        return False
    return not (table and table.is_external) or settings.enabled("hive.txn.ext.locking.enabled")


def _name(entity: Entity) -> str:
    return ".".join(filter(None, [entity.table.full_name if entity.table else entity.database, entity.partition]))


def _lock(entity: Entity, settings: Settings) -> str:
    """Readers of a transactional table do not see half of an INSERT, so it need not keep them out."""
    if entity.access == "append" and entity.table:
        is_transactional = entity.table.is_transactional
        return (
            "EXCLUSIVE" if settings.enabled("hive.txn.strict.locking.mode") and not is_transactional else "SHARED_READ"
        )
    return "EXCLUSIVE" if entity.access == "exclusive" else "SHARED_READ"
