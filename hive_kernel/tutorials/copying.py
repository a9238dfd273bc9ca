"""`hive-kernel tutorials DIR`."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path


def copy_tutorials(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="hive-kernel tutorials", description="Copy the tutorials to a folder. No file there is replaced."
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    folder = parser.parse_args(arguments).folder.expanduser()
    notebooks = {each.name: each for each in files("hive_tutorials").iterdir() if each.name.endswith(".ipynb")}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in sorted(notebooks):
            print(_copied(notebooks[name].read_bytes(), folder / name))
    except OSError as error:
        print(f"Could not copy the tutorials: {error}", file=sys.stderr)
        return 1
    print(f"Begin with: jupyter lab {shlex.quote(str(folder / min(notebooks)))}")
    return 0


def _copied(notebook: bytes, target: Path) -> str:
    try:
        with target.open("xb") as file:
            file.write(notebook)
    except FileExistsError:
        is_same = target.is_file() and target.read_bytes() == notebook
        return f"Kept {target}" + ", which differs from ours. For a fresh copy, move it away." * (not is_same)
    return f"Wrote {target}"
