"""What the Hive CLI does around the statements of a script: SOURCE, EXIT, and going on after a failure."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from hive_kernel.errors import HiveError, Source, execution_error
from hive_kernel.results import Result
from hive_kernel.settings import Settings
from hive_kernel.syntax.script import split_script
from hive_kernel.syntax.script_nodes import Exit, SourceFile

Outcome = Result | Exit | SourceFile
# The first would have succeeded on a cluster, so the rest of the script may depend on it.
_NEVER_IGNORED = ("Unsupported", "Connection Error")


def each_result(statements: Iterable[Source], settings: Settings, run: Callable[[Source], Outcome]) -> Iterator[Result]:
    pending = deque(statements)
    while pending:
        try:
            result = run(pending.popleft())
            if isinstance(result, Exit):
                return
            if isinstance(result, SourceFile):
                pending.extendleft(reversed(_sourced(result)))
                continue
        except HiveError as error:
            # As in Hive, the last statement decides whether the script has failed.
            if error._kind in _NEVER_IGNORED or not pending or not settings.enabled("hive.cli.errors.ignore"):
                raise
            result = Result()
            result.warnings, result._has_failed = [f"The script goes on after this failure. {error}"], True
        result.warnings, settings.untold = [*settings.untold, *result.warnings], []
        yield result


def _sourced(statement: SourceFile) -> list[Source]:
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
