"""Putting HiveQL's completion and help before Python's. The rest of the package is imported at the first request."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from IPython.core.completer import CompletionContext, SimpleCompletion, SimpleMatcherResult, context_matcher
from IPython.core.interactiveshell import InteractiveShell

if TYPE_CHECKING:
    from hive_kernel.notebook.magics import HiveMagics

Reply = dict[str, Any]


def attach(shell: InteractiveShell, *, is_default: bool = False) -> None:
    """`is_default` says that a cell without a magic is HiveQL.

    A kernel's own handlers are wrapped, because IPython has no hook for help that sees the cell, and a matcher that
    finds nothing, as in a string, cannot keep Python's matches away.
    """
    editor = _Editor(shell, is_default)
    if kernel := getattr(shell, "kernel", None):
        kernel.do_complete = partial(editor.complete, kernel.do_complete)
        kernel.do_inspect = partial(editor.inspect, kernel.do_inspect)
    else:
        shell.Completer.custom_matchers.append(editor.match)


class _Editor:
    def __init__(self, shell: InteractiveShell, is_default: bool) -> None:
        self._shell, self._is_default = shell, is_default

    @property
    def _magics(self) -> HiveMagics:
        magics: HiveMagics = self._shell.magics_manager.registry["HiveMagics"]
        return magics

    def complete(self, in_python: Callable[[str, int], Reply], code: str, cursor_pos: int | None) -> Reply:
        from hive_kernel.notebook.editing.cells import hiveql_at, offer_in

        end = len(code) if cursor_pos is None else cursor_pos
        if not (text := hiveql_at(code, end, self._is_default)):
            return in_python(code, end)
        if text.python is not None:
            return in_python(text.python.rjust(end), end)
        typed, candidates = offer_in(text, self._magics)
        start = end - len(typed)
        types = [{"start": start, "end": end, "text": each.text, "type": each.label} for each in candidates]
        return {
            "status": "ok",
            "matches": [each.text for each in candidates],
            "cursor_start": start,
            "cursor_end": end,
            "metadata": {"_jupyter_types_experimental": types},
        }

    def inspect(self, in_python: Callable[..., Reply], code: str, cursor_pos: int, *details: Any, **more: Any) -> Reply:
        from hive_kernel.notebook.editing.cells import help_in, hiveql_at

        text = hiveql_at(code, cursor_pos, self._is_default)
        if not text or text.python is not None:
            return in_python(code, cursor_pos, *details, **more)
        found = help_in(text, self._magics)
        return {"status": "ok", "found": bool(found), "data": {"text/plain": found} if found else {}, "metadata": {}}

    @context_matcher(priority=1000)  # type: ignore[untyped-decorator]
    def match(self, context: CompletionContext) -> SimpleMatcherResult:
        """For IPython in a terminal."""
        from hive_kernel.notebook.editing.cells import hiveql_at, offer_in

        lines = context.full_text.split("\n")[: context.cursor_line]
        text = hiveql_at(context.full_text, sum(map(len, lines)) + len(lines) + context.cursor_position, False)
        typed, candidates = offer_in(text, self._magics) if text and text.python is None else ("", [])
        completions = [SimpleCompletion(each.text, type=each.label) for each in candidates]
        return {"completions": completions, "matched_fragment": typed, "suppress": True, "ordered": True}
