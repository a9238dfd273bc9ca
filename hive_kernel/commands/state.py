"""What a session remembers from one statement to the next."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path

from hive_kernel.analyzer.context import Context
from hive_kernel.catalog.model import DEFAULT_DATABASE, Table
from hive_kernel.catalog.names import Namespace, Visitors
from hive_kernel.commands.change import Change
from hive_kernel.functions import FUNCTIONS
from hive_kernel.functions.registry import Function
from hive_kernel.settings import Settings
from hive_kernel.storage.warehouse import Warehouse


@dataclass
class State:
    warehouse: Warehouse
    settings: Settings
    database: str = DEFAULT_DATABASE
    warnings: list[str] = field(default_factory=list)  # of the statement that is running
    functions: ChainMap[str, Function] = field(default_factory=lambda: ChainMap({}, FUNCTIONS))  # the user's come first
    stand_ins: dict[str, Callable[[str], Function]] = field(default_factory=dict)  # by Java class; each takes a name
    temporary: dict[tuple[str, str], Table] = field(default_factory=dict)
    resources: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the paths of ADD JAR, FILE and ARCHIVE
    added_files: dict[str, Path] = field(default_factory=dict)  # where those of ADD FILE are on this machine
    visitors: Visitors | None = None  # of the statement that is running
    _values_tables: Iterator[int] = field(default_factory=lambda: count(1))
    _leases: ExitStack = field(default_factory=ExitStack)

    def context(self, namespace: Namespace) -> Context:
        session = self.settings, self.functions, self.warnings, self._values_tables, tuple(self.added_files.values())
        return Context(self.warehouse, namespace, *session)

    def understudy(self) -> State:
        """A copy in which SET, USE, ADD and new functions leave this one as it is."""
        settings, functions, resources = deepcopy(self.settings), self.functions.copy(), dict(self.resources)
        return replace(
            self, settings=settings, functions=functions, resources=resources, added_files={**self.added_files}
        )

    @cached_property
    def scratch(self) -> Path:
        """The folder of the temporary tables. Ask for it before taking a lock on the catalog."""
        return self._leases.enter_context(self.warehouse.staging())

    def close(self) -> None:
        self._leases.close()

    @contextmanager
    def reading(self) -> Iterator[Namespace]:
        with self.warehouse.reading() as catalog:
            catalog.temporary = self.temporary
            yield Namespace(catalog, self.database, self.visitors)

    @contextmanager
    def committing(self) -> Iterator[Change]:
        with self.warehouse.committing() as commit:
            commit.catalog.temporary = dict(self.temporary)
            yield Change(self.context(Namespace(commit.catalog, self.database, self.visitors)), commit)
        self.temporary = commit.catalog.temporary
