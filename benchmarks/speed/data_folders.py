"""Generated data, which is kept for the next run."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path


def generated(folder: Path, fill: Callable[[Path], object]) -> Path:
    """The folder gets its name only when it is full, so a run that was cut short leaves no half of a table."""
    if not folder.exists():
        unfinished = folder.with_name(f"unfinished {folder.name}")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        fill(unfinished)
        unfinished.rename(folder)
    return folder
