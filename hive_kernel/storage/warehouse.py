"""Reading the warehouse, staging new files in it, and committing them."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hive_kernel.activity import current_activity
from hive_kernel.catalog import store
from hive_kernel.catalog.store import Catalog
from hive_kernel.errors import HiveError
from hive_kernel.storage.commits import Commit, Journal, delete
from hive_kernel.storage.locations import PRIVATE_FOLDER


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._catalog_file = root / PRIVATE_FOLDER / "catalog.sqlite"
        self._staging = root / PRIVATE_FOLDER / "staging"
        self._journal = Journal(root)
        self._has_started = False

    @contextmanager
    def reading(self) -> Iterator[Catalog]:
        """No table changes while this is open."""
        if not self._has_started and self._abandoned():
            self._settle()
        self._has_started = True
        while True:
            with self._transaction(write=False) as catalog:
                if not self._journal.exists():
                    yield catalog
                    return
            self._settle()

    @contextmanager
    def committing(self) -> Iterator[Commit]:
        """Nobody else reads or writes while this is open."""
        try:
            with self._transaction(write=True) as catalog:
                self._settle_in(catalog)
                commit = Commit(catalog, self.root)
                yield commit
                self._journal.carry_out(commit)
                current_activity().is_committing = True
        finally:
            if self._journal.exists():
                with suppress(OSError, HiveError):  # the outcome stands, and the next statement clears up
                    self._settle()

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder for new files. Its lock tells other sessions that its owner is alive."""
        folder = self._staging / uuid.uuid4().hex
        lock = _lock_of(folder)
        try:
            with self.reading() if self._catalog_file.exists() else self._transaction(write=True):
                lock.acquire()  # while nobody clears up
            folder.mkdir()
            yield folder
        finally:
            is_needed = self._journal.exists()  # an undo that is still to come must find the files where they were
            if not is_needed:
                delete(folder)
            lock.release()
            delete(Path(lock.lock_file))

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Catalog]:
        if write:
            self._catalog_file.parent.mkdir(parents=True, exist_ok=True)
        activity = current_activity()
        activity.is_waiting = True
        with store.transaction(self._catalog_file, write=write) as catalog:
            activity.is_waiting = False
            yield catalog

    def _settle(self) -> None:
        with self._transaction(write=True) as catalog:
            self._settle_in(catalog)

    def _settle_in(self, catalog: Catalog) -> None:
        """Under the write lock, a journal can only belong to a commit that has ended, well or badly."""
        self._journal.settle(catalog)
        for folder in self._abandoned():
            delete(folder)
            delete(folder.with_suffix(".lock"))

    def _abandoned(self) -> list[Path]:
        found = []
        for folder in {path.with_suffix("") for path in self._staging.glob("*")}:
            with suppress(Timeout, PermissionError), _lock_of(folder).acquire(blocking=False):
                found.append(folder)
        return found


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), thread_local=False)
