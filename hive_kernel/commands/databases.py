"""CREATE DATABASE, DROP DATABASE and USE."""

from __future__ import annotations

import re

from hive_kernel.catalog.model import DEFAULT_DATABASE, Database
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, Span, execution_error
from hive_kernel.results import Result
from hive_kernel.syntax.statement_nodes import CreateDatabase, DropDatabase, Use


def check_name(name: str, span: Span) -> None:
    """The name becomes a folder's."""
    if not re.fullmatch(r"[a-z0-9_]{1,128}", name):
        raise HiveError(
            "The name of a database or a table takes up to 128 ASCII letters, digits and underscores.", span
        )


def use(state: State, statement: Use) -> Result:
    with state.reading() as namespace:
        state.database = namespace.database(statement.name).name
    return Result(note=f"Using the database {state.database}")


def create(state: State, statement: CreateDatabase) -> Result:
    name = statement.name.name
    check_name(name, statement.name.span)
    with state.committing() as (_, commit):
        if commit.catalog.database(name):
            if statement.if_not_exists:
                return Result(note=f"The database {name} already exists")
            raise execution_error(f"The database {name} already exists.", statement.name.span)
        commit.catalog.put_database(Database(name, f"{name}.db", statement.comment, statement.properties))
        (state.warehouse.root / f"{name}.db").mkdir(exist_ok=True)
    return Result(note=f"Created the database {name}")


def drop(state: State, statement: DropDatabase) -> Result:
    name, span = statement.name.name, statement.name.span
    with state.committing() as (namespace, commit):
        if statement.if_exists and not commit.catalog.database(name):
            return Result()
        database = namespace.database(statement.name)
        if name == DEFAULT_DATABASE:
            raise execution_error("The default database cannot be dropped.", span)
        if commit.catalog.table_names(name) and not statement.cascade:
            raise execution_error(f"The database {name} is not empty. Add CASCADE to drop its tables too.", span)
        commit.catalog.drop_database(name)
        commit.remove(state.warehouse.root / database.location)
    return Result(note=f"Dropped the database {name}")
