"""dfs: Hadoop's file commands, on this machine's disk."""

from __future__ import annotations

import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from hive_kernel.commands.change import Change
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, did_you_mean, execution_error, unsupported
from hive_kernel.immutable import immutable
from hive_kernel.results import Result, text_result
from hive_kernel.storage.locations import PRIVATE_FOLDER, check_removable, cluster_path, expanded, location_of, resolve
from hive_kernel.syntax.nodes import Literal
from hive_kernel.syntax.statement_nodes import Dfs
from hive_kernel.types.times import clock

_MOST_SHOWN = 256 * 2**20  # bytes, for -cat
_SYNONYMS = {"copyFromLocal": "put", "cp": "put", "copyToLocal": "get", "rmr": "rm -r", "lsr": "ls -R", "dus": "du -s"}
_OTHERS = "appendToFile checksum chgrp chmod chown count df find getmerge setrep stat tail test text touchz".split()


@immutable
class _Call:
    state: State
    flags: frozenset[str]
    words: list[Literal]

    def path(self, word: Literal) -> Path:
        return resolve(self.state.warehouse.root, word.value, word.span)

    def matches(self, words: list[Literal], *, may_be_none: bool = False) -> Iterator[Path]:
        for word in words:
            found = expanded(self.path(word))
            if not found and not may_be_none:
                raise execution_error(f"No such file or directory: {word.value}", word.span)
            yield from found

    def shown(self, path: Path) -> str:
        return cluster_path(location_of(self.state.warehouse.root, path))

    def size(self, count: int) -> str:
        power = max(count.bit_length() - 1, 0) // 10 if "-h" in self.flags else 0
        scaled = count / 1024**power
        return f"{scaled:.{int(not scaled.is_integer())}f} {' KMGTPE'[power]}".rstrip()


def dfs(state: State, statement: Dfs) -> Result:
    written = statement.words[0].value.removeprefix("-") if statement.words else ""
    name, *flags = _SYNONYMS.get(written, written).split() or [""]
    if name in _OTHERS:
        raise unsupported(f"dfs -{name}", statement.words[0].span)
    if name not in _COMMANDS:
        hint = did_you_mean(name, _COMMANDS) or f" It takes -{', -'.join(_COMMANDS)}."
        raise HiveError(f"dfs {f'has no command -{name}' if name else 'needs a command'}.{hint}")
    run, allowed, least = _COMMANDS[name]
    words = [word for word in statement.words[1:] if not word.value.startswith("-")]
    for word in (word for word in statement.words[1:] if word not in words):
        if word.value not in allowed.split():
            raise unsupported(f"dfs -{name} {word.value}", word.span)
        flags.append(word.value)
    if len(words) < least:
        raise HiveError(f"dfs -{name} needs {'a path' if least == 1 else 'a source and a target'}.")
    lines = run(_Call(state, frozenset(flags), words))
    return Result() if lines is None else text_result(["DFS Output"], [[line] for line in lines])


def _inside(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name != PRIVATE_FOLDER and path.exists())


def _all_inside(folder: Path) -> Iterator[Path]:
    for path in _inside(folder):
        yield path
        yield from _all_inside(path) if path.is_dir() and not path.is_symlink() else ()


def _list(call: _Call) -> list[str]:
    def line(path: Path) -> str:
        status, copies = path.stat(), "-" if path.is_dir() else "1"
        size = call.size(0 if path.is_dir() else status.st_size)
        changed = datetime.fromtimestamp(status.st_mtime, ZoneInfo(clock().zone)).strftime("%Y-%m-%d %H:%M")
        return f"{stat.filemode(status.st_mode)}   {copies} hive hive {size:>10} {changed} {call.shown(path)}"

    lines = []
    with call.state.reading():
        for path in call.matches(call.words):
            if not path.is_dir() or "-d" in call.flags:
                lines.append(line(path))
            elif "-R" in call.flags:
                lines += map(line, _all_inside(path))
            elif inside := _inside(path):
                lines += [f"Found {len(inside)} items", *map(line, inside)]
    return lines


def _usage(call: _Call) -> list[str]:
    """Hadoop 3 also prints the size of all replicas, and here there is one."""

    def size(path: Path) -> int:
        return sum(each.stat().st_size for each in (_all_inside(path) if path.is_dir() else [path]) if each.is_file())

    with call.state.reading():
        paths = [
            path
            for named in call.matches(call.words)
            for path in (_inside(named) if named.is_dir() and "-s" not in call.flags else [named])
        ]
        sizes = [call.size(size(path)) for path in paths]
    width = max(map(len, sizes), default=0)
    return [f"{text:<{width}}  {text:<{width}}  {call.shown(path)}" for text, path in zip(sizes, paths, strict=True)]


def _cat(call: _Call) -> list[str]:
    with call.state.reading():
        paths = list(call.matches(call.words))
        if sum(path.stat().st_size for path in paths) > _MOST_SHOWN:
            raise execution_error(f"dfs -cat shows up to {_MOST_SHOWN // 2**20} MB. Query the table with a LIMIT.")
        text = b"".join(path.read_bytes() for path in paths).decode(errors="replace")
    return text.removesuffix("\n").split("\n") if text else []


def _make_folders(call: _Call) -> None:
    """With their parents, even without -p: this machine lacks those that a cluster has."""
    with call.state.committing() as change:
        for word in call.words:
            if call.path(word).exists() and "-p" not in call.flags:
                raise execution_error(f"{word.value} exists. With -p, that is no error.", word.span)
            change.files.make_folder(call.path(word))


def _destinations(call: _Call) -> dict[Path, Path]:
    """Each target, and its source."""
    sources, target = list(call.matches(call.words[:-1])), call.path(call.words[-1])
    if not target.is_dir() and (sources[1:] or call.words[-1].value.endswith("/") or not target.parent.is_dir()):
        raise execution_error(
            f"The folder for {call.words[-1].value} does not exist. dfs -mkdir makes it.", call.words[-1].span
        )
    places = {target / source.name if target.is_dir() else target: source for source in sources}
    for place, source in places.items():
        if source.resolve() in (place.resolve(), *place.resolve().parents):
            raise execution_error(f"{call.shown(source)} cannot go inside itself.")
        if len(places) < len(sources) or place.is_dir() or (place.exists() and "-f" not in call.flags):
            raise execution_error(f"{call.shown(place)} exists.")
    return places


def _copy(call: _Call) -> None:
    if len(call.words) == 1:  # -get, to the current folder
        call.words.append(Literal(call.words[0].span, call.words[0].type, "."))
    with call.state.warehouse.staging() as staging, call.state.committing() as change:
        for at, (place, source) in enumerate(_destinations(call).items()):
            if source.is_dir():
                check_removable(change.root, source)  # or the staging folder might be copied into itself
            (shutil.copytree if source.is_dir() else shutil.copyfile)(source, staging / str(at))
            change.files.remove(place)
            change.files.move(staging / str(at), place)


def _move(call: _Call) -> None:
    with call.state.committing() as change:
        reach = _reach(change)
        for place, source in _destinations(call).items():
            _check_reach(change.root, reach, source)
            change.files.move(source, place)


def _remove(call: _Call) -> list[str]:
    with call.state.committing() as change:
        paths = list(call.matches(call.words, may_be_none="-f" in call.flags))
        named, reach = set(paths), _reach(change)
        for path in paths:
            if path.is_dir() and not {"-r", "-R"} & call.flags:
                raise execution_error(f"{call.shown(path)} is a directory. -r removes it with all that it holds.")
            _check_reach(change.root, reach, path)
            if named.isdisjoint(path.parents):
                change.files.remove(path)
    return [f"Deleted {call.shown(path)}" for path in paths]


def _reach(change: Change) -> set[Path]:
    """The warehouse, and the folders of all tables and partitions."""
    return {change.root.resolve(), *((change.root / location).resolve() for location in change.catalog.locations())}


def _check_reach(root: Path, reach: set[Path], path: Path) -> None:
    """A script that was written for a cluster's /data must not empty this machine's."""
    check_removable(root, path, deep=True)
    path, temporary = path.parent.resolve() / path.name, Path(tempfile.gettempdir()).resolve()
    is_within = not reach.isdisjoint((path, *path.parents))
    if path.suffix == ".ipynb" or not (
        is_within or temporary in path.parents or Path("/tmp").resolve() in path.parents
    ):
        raise HiveError(
            f"dfs removes only data in the warehouse, in a table's folder or under {temporary}, not {path}."
        )


# Each with its options, and the least number of paths.
_COMMANDS: dict[str, tuple[Callable[[_Call], list[str] | None], str, int]] = {
    "ls": (_list, "-R -h -d", 1),
    "du": (_usage, "-h -s", 1),
    "cat": (_cat, "", 1),
    "mkdir": (_make_folders, "-p", 1),
    "put": (_copy, "-f", 2),
    "get": (_copy, "-f", 1),
    "mv": (_move, "", 2),
    "rm": (_remove, "-r -R -f -skipTrash", 1),
}
