"""Moves of files that happen all together or not at all. `docs/warehouse.md` describes the steps."""

from __future__ import annotations

import json
import os
import shutil
import uuid
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from hive_kernel.catalog.store import Catalog
from hive_kernel.errors import execution_error
from hive_kernel.storage.locations import PRIVATE_FOLDER

_TRASH = "trash"


class Commit:
    """Changes to the catalog, and the changes of files that go with them. Nothing moves until the commit ends."""

    def __init__(self, catalog: Catalog, root: Path) -> None:
        self.catalog = catalog
        self.id = uuid.uuid4().hex
        self.copies: list[tuple[Path, Path]] = []  # to the disk of the target, since a rename cannot leave its own
        self.moves: list[tuple[Path, Path]] = []
        self.made: set[Path] = set()
        self.emptied: set[Path] = set()
        self.trash = root / PRIVATE_FOLDER / _TRASH
        self.scrap: list[Path] = []  # on other disks
        self.arrivals: dict[Path, dict[str, Path]] = defaultdict(dict)  # by folder and name, where each is now
        self._removed: set[Path] = set()
        self._disk = _disk_of(root / PRIVATE_FOLDER)

    def make_folder(self, folder: Path) -> None:
        while folder not in self.made and not folder.is_dir():
            if folder.exists():
                raise execution_error(f"{folder} is a file, and a folder is needed there.")
            self.made.add(folder)
            folder = folder.parent

    def move(self, source: Path, target: Path) -> None:
        self.make_folder(target.parent)
        self.arrivals[target.parent][target.name] = source
        if _disk_of(source.parent) != _disk_of(target.parent):
            self.copies.append((source, copy := self._hidden_beside(target)))
            self.remove(source)
            source = copy
        self.moves.append((source, target))

    def remove(self, path: Path) -> None:
        if os.path.lexists(path) and path not in self._removed:
            if path.suffix == ".ipynb":
                raise execution_error(f"{path} is a notebook, which no statement may remove or replace.")
            self._removed.add(path)
            is_near = _disk_of(path.parent) == self._disk
            self.moves.append((path, self.trash / str(len(self.moves)) if is_near else self._hidden_beside(path)))

    def removes(self, path: Path) -> bool:
        return path in self._removed

    def remove_if_empty(self, folder: Path) -> None:
        self.emptied.add(folder)

    def _hidden_beside(self, path: Path) -> Path:
        self.scrap.append(path.with_name(f".hive-staging-{self.id}-{len(self.scrap)}"))
        return self.scrap[-1]


class Journal:
    """Used only under the catalog's exclusive lock. Each step can be done again after a crash in the middle of it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._draft, self._pending, self._idle = (
            root / PRIVATE_FOLDER / name for name in ("journal.draft", "journal.json", "journal.idle")
        )

    def exists(self) -> bool:
        return any(path.exists() for path in (self._draft, self._pending, self._idle))

    def carry_out(self, commit: Commit) -> None:
        if not (commit.moves or commit.made or commit.emptied):
            return
        paths = {"moves": commit.moves, "made": [*commit.made], "emptied": [*commit.emptied], "scrap": commit.scrap}
        self._draft.write_text(json.dumps({"id": commit.id, **paths}, default=self._portable))
        self._draft.replace(self._idle)
        for folder in (commit.trash, *sorted(commit.made)):
            folder.mkdir(exist_ok=True)
        for source, copy in commit.copies:
            (shutil.copytree if source.is_dir() else shutil.copyfile)(source, copy)
        self._idle.replace(self._pending)  # only now: the undo takes a missing source for a move that was made
        for source, target in commit.moves:
            if os.path.lexists(target):
                raise execution_error(f"{target} is in the way.")
            source.rename(target)
        commit.catalog.set_last_commit(commit.id)

    def settle(self, catalog: Catalog) -> None:
        """Undo the moves if the catalog lacks their commit, and then clear up."""
        self._draft.unlink(missing_ok=True)
        if self._pending.exists():
            journal = _read(self._pending)
            for move in reversed(journal["moves"]) if journal["id"] != catalog.last_commit() else ():
                source, target = (self._root / path for path in move)
                if os.path.lexists(target) and not os.path.lexists(source):
                    target.rename(source)
            self._pending.replace(self._idle)  # once the scrap is gone, undoing again would take old files for new
        if self._idle.exists():
            journal = _read(self._idle)
            for path in (Path(PRIVATE_FOLDER, _TRASH), *journal.get("scrap", ())):
                delete(self._root / path)
            unwanted = journal.get("emptied" if journal["id"] == catalog.last_commit() else "made", ())
            for folder in sorted(unwanted, reverse=True):
                with suppress(OSError):
                    (self._root / folder).rmdir()
            self._idle.unlink()

    def _portable(self, path: Path) -> str:
        return (path.relative_to(self._root) if path.is_relative_to(self._root) else path).as_posix()


def _read(journal: Path) -> Any:
    try:
        return json.loads(journal.read_text())
    except ValueError:
        raise execution_error(
            f"The journal {journal} is damaged, so the last write may be half done. Check the files of its table, and"
            f" those in {journal.with_name(_TRASH)}, and then remove the journal."
        ) from None


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def _disk_of(folder: Path) -> int:
    return next(each for each in (folder, *folder.parents) if each.exists()).stat().st_dev
