"""SOURCE: the statements of another file, in place of this one."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from hive_kernel.errors import Source, execution_error
from hive_kernel.syntax.script import split_script
from hive_kernel.syntax.script_nodes import SourceFile


def sourced(statement: SourceFile) -> list[Source]:
    """As in Hive, a relative path starts at the current folder, and not at the file that names it."""
    path, around = Path(statement.path), statement.span.source.files
    try:
        if not path.is_file():
            raise execution_error(f"SOURCE needs a file, and {statement.path} is none.", statement.span)
        if any(map(path.samefile, around)):
            chain = " -> ".join((*around, statement.path))
            raise execution_error(f"A file cannot SOURCE itself: {chain}.", statement.span)
        script = path.read_text(encoding="utf-8")
    except (OSError, UnicodeDecodeError) as error:
        raise execution_error(f"Could not read {statement.path} as UTF-8 text: {error}.", statement.span) from None
    return [replace(each, files=(*around, statement.path)) for each in split_script(script)]
