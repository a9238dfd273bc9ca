"""Telling a cell's language, and changing its lines before IPython looks for a magic in them."""

from __future__ import annotations

import re

_HIVE = re.compile(r"\s*^%%hive(?=\s)(?P<line>.*)\n(?P<cell>(?s:.*))", re.M)
_PYTHON = re.compile(r"\s*%%python\s*?\n")
_LIKE_PYTHON = re.compile(r"(import (?!(?i:table|from|external)\b)\w|from [\w.]+ import |def \w+\(|print\(|\w+ = )")


def other_language(script: str) -> str | None:
    """A note for a cell of the Hive kernel that failed because it is not HiveQL."""
    if script.lstrip().startswith("!"):
        return "For a shell's commands, begin the cell with %%sh."
    if _LIKE_PYTHON.match(script.lstrip()):
        return "This looks like Python. To run it, begin the cell with %%python."
    return None


def keep_hive_as_typed(lines: list[str]) -> list[str]:
    """IPython would refuse `%%hive --file a.hql` for its empty body, and strip the blank lines of a long string."""
    if not (found := _HIVE.match("".join(lines))):
        return lines
    line, cell = found["line"].strip(), found["cell"] or "\n"
    return [f"get_ipython().run_cell_magic('hive', {line!r}, {cell!r})\n"]


keep_hive_as_typed.has_side_effects = True  # type: ignore[attr-defined]  # so a console still waits for the body


def unwrap_python(lines: list[str]) -> list[str]:
    """The rest is then an ordinary cell of IPython's. A blank line keeps the numbers in a traceback."""
    return ["\n", *lines[1:]] if lines and _PYTHON.fullmatch(lines[0]) else lines
