"""From the paths that statements name to folders on this machine, and back."""

from __future__ import annotations

import glob
import os
import re
from pathlib import Path, PurePosixPath

from hive_kernel.errors import HiveError, Span, unsupported

_CLUSTER_WAREHOUSE = PurePosixPath("/user/hive/warehouse")
_LATER_WAREHOUSES = ("/warehouse/tablespace/managed/hive", "/warehouse/tablespace/external/hive")  # of Hive 3 and 4
SCRATCH = "/tmp/hive"  # in plans alone; a cluster has a folder for each session beneath it
PRIVATE_FOLDER = ".hive-kernel"  # no table can have this name
_URI = re.compile(r"(?:(?P<scheme>[a-z][a-z0-9+.-]+):(?://[^/]*)?(?=/))?(?P<path>.*)", re.I | re.S)


def resolve(root: Path, written: str, span: Span) -> Path:
    """/user/hive/warehouse, on any cluster, names ours. Any other path is this machine's, as in Hive's local mode."""
    uri = _URI.fullmatch(written)
    if not uri or not written or "\0" in written:
        raise HiveError("This is no path.", span)
    path = PurePosixPath(re.sub("^/+", "/", os.path.normpath(uri["path"])))
    if warehouse := next(filter(path.is_relative_to, (str(_CLUSTER_WAREHOUSE), *_LATER_WAREHOUSES)), None):
        local = root / path.relative_to(warehouse)
    elif (uri["scheme"] or "file").lower() in ("file", "pfile"):
        local = Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111
    else:
        raise unsupported(f"A path on {uri['scheme']} outside {_CLUSTER_WAREHOUSE}", span)
    if PRIVATE_FOLDER in local.resolve().parts:
        raise HiveError(f"{PRIVATE_FOLDER} holds the catalog, and no statement may name it.", span)
    return local


def expanded(pattern: Path) -> list[Path]:
    """The path itself if it exists, and otherwise those that it matches."""
    if os.path.lexists(pattern):
        return [pattern]
    base = next(parent for parent in pattern.parents if parent.exists())  # whose own name is no pattern
    found = (base / name for name in glob.glob(str(pattern.relative_to(base)), root_dir=base))  # noqa: PTH207
    return sorted(path for path in found if PRIVATE_FOLDER not in path.parts)


def location_of(root: Path, path: Path) -> str:
    """As the catalog holds it."""
    for inner, outer in ((path, root), (path.resolve(), root.resolve())):
        if inner.is_relative_to(outer):
            return "/".join(inner.relative_to(outer).parts)
    return path.as_posix()


def cluster_path(location: str) -> str:
    return str(_CLUSTER_WAREHOUSE / location)


def treasure_in(root: Path, folder: Path, *, deep: bool = False) -> str | None:
    """What the folder holds that no statement may remove."""
    folder = folder.resolve()
    for name, path in (("the notebook", Path.cwd()), ("the home folder", Path.home()), ("the warehouse", root)):
        if path.resolve().is_relative_to(folder):
            return name
    notebook = next(folder.glob("**/*.ipynb" if deep else "*.ipynb"), None)
    return f"the notebook {notebook.name}" if notebook else None


def check_removable(
    root: Path, folder: Path, span: Span | None = None, *, deep: bool = False, advice: str = ""
) -> None:
    if treasure := treasure_in(root, folder, deep=deep):
        remedy = f"Use another folder{f', or {advice}' if advice else ''}."
        raise HiveError(f"{folder} holds {treasure}, so no statement may remove its files. {remedy}", span)


def check_spelling(folder: Path, top: Path) -> None:
    """On a disk that ignores case, the partitions k=a and k=A would share their files."""
    for level in (folder, *folder.parents):
        ignores_case = top in level.parents and level.exists() and level.with_name(level.name.swapcase()).exists()
        if ignores_case and level not in level.parent.iterdir():
            raise HiveError(f"This disk cannot tell the folder {level} from one that differs only in case.")
