"""CREATE, ALTER and DROP DATABASE, and USE."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.catalog.model import DEFAULT_DATABASE, Database
from hive_kernel.catalog.names import check_name
from hive_kernel.commands.change import location_in
from hive_kernel.commands.state import State
from hive_kernel.commands.writing.removal import discard_table
from hive_kernel.errors import execution_error
from hive_kernel.results import Result
from hive_kernel.syntax.definition_nodes import AlterDatabase, CreateDatabase, DropDatabase
from hive_kernel.syntax.statement_nodes import Use


def use(state: State, statement: Use) -> Result:
    with state.reading() as namespace:
        state.database = namespace.database(statement.name).name
    return Result(note=f"Using the database {state.database}")


def create(state: State, statement: CreateDatabase) -> Result:
    name = statement.name.name
    check_name(name, statement.name.span)
    with state.committing() as change:
        if change.catalog.database(name):
            if statement.if_not_exists:
                return Result(note=f"The database {name} already exists")
            raise execution_error(f"The database {name} already exists.", statement.name.span)
        location = location_in(change.context, statement.location) if statement.location else f"{name}.db"
        change.catalog.put_database(Database(name, location, statement.comment, statement.properties))
        change.files.make_folder(change.root / location)
    return Result(note=f"Created the database {name}")


def alter(state: State, statement: AlterDatabase) -> Result:
    with state.committing() as change:
        database = change.namespace.database(statement.name)
        change.catalog.put_database(replace(database, properties={**database.properties, **statement.properties}))
    return Result(note=f"Altered the database {database.name}")


def drop(state: State, statement: DropDatabase) -> Result:
    name, span = statement.name.name, statement.name.span
    with state.committing() as change:
        if statement.if_exists and not change.catalog.database(name):
            return Result()
        database = change.namespace.database(statement.name)
        if name == DEFAULT_DATABASE:
            raise execution_error("The default database cannot be dropped.", span)
        functions = [function for function in state.functions if function.startswith(f"{name}.")]
        if functions and not statement.cascade:
            raise execution_error(f"The function {functions[0]} is still there. Add CASCADE to drop it too.", span)
        for table_name in change.catalog.table_names(name):
            if not statement.cascade:
                raise execution_error(f"The database {name} is not empty. Add CASCADE to drop its tables too.", span)
            while table := change.catalog.table(name, table_name):  # a temporary table may hide another
                discard_table(change, table)
        change.catalog.drop_database(name)
        change.files.remove_if_empty(change.root / database.location)
    for function in functions:
        del state.functions[function]
    return Result(note=f"Dropped the database {name}")
