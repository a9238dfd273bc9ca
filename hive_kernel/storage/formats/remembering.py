"""Keeping what files' footers say for as long as the files stay as they are. No rows are kept."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")
_COARSEST_CLOCK = 2 * 10**9  # nanoseconds, within which a file system may give two changes the same time


def while_unchanged(most: int) -> Callable[[Callable[_Arguments, _Answer]], Callable[_Arguments, _Answer]]:
    """Keeps the `most` latest answers of a function whose first argument is a path, or a tuple of paths."""

    def decorated(function: Callable[..., _Answer]) -> Callable[_Arguments, _Answer]:
        @lru_cache(most)
        def kept(_versions: Hashable, *arguments: Hashable) -> _Answer:
            return function(*arguments)

        @wraps(function)
        def answer(paths: Path | tuple[Path, ...], *others: Hashable) -> _Answer:
            states = [path.stat() for path in (paths if isinstance(paths, tuple) else [paths])]
            if time.time_ns() - max(state.st_ctime_ns for state in states) < _COARSEST_CLOCK:
                return function(paths, *others)
            return kept(tuple((it.st_ino, it.st_size, it.st_mtime_ns, it.st_ctime_ns) for it in states), paths, *others)

        return cast(Callable[_Arguments, _Answer], answer)

    return decorated
