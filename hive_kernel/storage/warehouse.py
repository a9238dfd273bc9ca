"""The warehouse's folders, and changing files and catalog together or not at all."""

from __future__ import annotations

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hive_kernel.catalog import store
from hive_kernel.catalog.store import Catalog

_PRIVATE_FOLDER = ".hive-kernel"  # no table can have this name


class Commit:
    """Changes to the catalog, and the moves of files that go with them."""

    def __init__(self, catalog: Catalog, trash: Path) -> None:
        self.catalog = catalog
        self.moves: list[tuple[Path, Path]] = []
        self._trash = trash

    def move(self, source: Path, target: Path) -> None:
        self.moves.append((source, target))

    def remove(self, path: Path) -> None:
        if path.exists():
            self.move(path, self._trash / str(len(self.moves)))


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._private = root / _PRIVATE_FOLDER
        self._catalog_file = self._private / "catalog.sqlite"
        self._journal = self._private / "journal.json"
        self._trash = self._private / "trash"

    @contextmanager
    def reading(self) -> Iterator[Catalog]:
        """No table changes while this is open."""
        while True:
            with store.transaction(self._catalog_file, write=False) as catalog:
                if not self._journal.exists():
                    yield catalog
                    return
            self._settle()

    @contextmanager
    def committing(self) -> Iterator[Commit]:
        """Write the moves down, make them, and commit the catalog. `_settle_in` undoes moves without a commit."""
        self._private.mkdir(parents=True, exist_ok=True)
        try:
            with store.transaction(self._catalog_file, write=True) as catalog:
                self._settle_in(catalog)
                commit = Commit(catalog, self._trash)
                yield commit
                if commit.moves:
                    self._make_moves(commit)
        finally:
            if self._journal.exists():
                self._settle()

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder for new files, on the same disk as the tables."""
        folder = self._private / "staging" / uuid.uuid4().hex
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _make_moves(self, commit: Commit) -> None:
        commit_id = uuid.uuid4().hex
        moves = [[path.relative_to(self.root).as_posix() for path in move] for move in commit.moves]
        draft = self._journal.with_suffix(".draft")
        draft.write_text(json.dumps({"id": commit_id, "moves": moves}))
        draft.replace(self._journal)
        for source, target in commit.moves:
            _rename(source, target)
        commit.catalog.set_last_commit(commit_id)

    def _settle(self) -> None:
        with store.transaction(self._catalog_file, write=True) as catalog:
            self._settle_in(catalog)

    def _settle_in(self, catalog: Catalog) -> None:
        """Under the write lock, a journal can only belong to a commit that has ended, well or badly."""
        if not self._journal.exists():
            return
        journal = json.loads(self._journal.read_text())
        if journal["id"] != catalog.last_commit():
            for source, target in reversed(journal["moves"]):
                if (self.root / target).exists() and not (self.root / source).exists():
                    _rename(self.root / target, self.root / source)
        shutil.rmtree(self._trash, ignore_errors=True)
        self._journal.unlink()


def _rename(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
