"""`%%exercise` and `%%chart`. Both run their HiveQL as `%%hive` does, in the notebook's session."""

from __future__ import annotations

import re
import statistics
import time
from html import escape

import polars as pl
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, cell_magic, magics_class, no_var_expand
from IPython.display import display

from hive_kernel.display import markup
from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.notebook.magics import HiveMagics
from hive_kernel.notebook.options import usage_error
from hive_kernel.notebook.tracebacks import without_traceback
from hive_kernel.results import Result
from hive_kernel.tutorials import charts
from hive_kernel.tutorials.exercises import Exercise, exercises

_RUNS, _UNANSWERED = 3, "No answer yet."
_COMMENT = re.compile(r"^[ \t]*--(.*)$", re.M)


@magics_class
class TutorialMagics(Magics):
    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        shell.input_transformers_cleanup.append(_with_a_body)

    @no_var_expand
    @cell_magic
    def exercise(self, line: str, cell: str) -> None:
        """Run the cell's HiveQL as the answer to the named exercise, and say whether it is right."""
        with without_traceback():
            if not (exercise := exercises().get(name := line.strip())):
                raise usage_error(f"There is no exercise '{name}'.{did_you_mean(name, exercises())}")
            verdict, remarks = self._marked(exercise, cell)
        colour = {"Correct.": "#16a34a", "Not yet.": "#f59e0b"}.get(verdict, "#94a3b8")
        style = f"border-left:4px solid {colour};padding:4px 10px;margin:4px 0"
        html = "".join(
            f"<pre>{escape(each)}</pre>" if "\n" in each else f"<div>{escape(each)}</div>" for each in remarks
        )
        if verdict == _UNANSWERED:  # Run All must not give the exercise away
            html = f"<details><summary>Hint</summary>{escape(exercise.hint)}</details>"
        shown = markup.output(f'<div style="{style}"><b>{verdict}</b>{html}</div>')
        display({"text/html": shown, "text/plain": "\n".join([verdict, *remarks])}, raw=True)

    @no_var_expand
    @cell_magic
    def chart(self, line: str, cell: str) -> None:
        """Draw a picture that is saved with the notebook.

        %%chart            The query's first column names the bars, and each other column is a panel of them.
        %%chart positions  Its first column names a strip, and the second puts a mark on that strip.
        %%chart times      Each comment line names the HiveQL under it, which is run three times for its median time.
        """
        with without_traceback():
            match line.strip():
                case "":
                    picture = charts.bars(self._rows(cell))
                case "positions":
                    picture = charts.strips(self._rows(cell))
                case "times":
                    picture = charts.bars(self._times(cell))
                case other:
                    raise usage_error(f"%%chart takes positions, times or nothing, but not '{other}'.")
        display(picture, raw=True)

    @property
    def _hive(self) -> HiveMagics:
        magics: HiveMagics = self.shell.magics_manager.registry["HiveMagics"]
        return magics

    def _run(self, script: str, option: str) -> Result:
        """What the script last had to show."""
        before = self._hive._last
        self.shell.magics_manager.magics["cell"]["hive"](option, script)
        return self._hive._last if self._hive._last and self._hive._last is not before else Result()

    def _marked(self, exercise: Exercise, answer: str) -> tuple[str, list[str]]:
        hint = f"Hint: {exercise.hint}"
        if not _COMMENT.sub("", answer).strip():
            return _UNANSWERED, [hint]
        try:
            with exercise.prepared(self._hive._session):
                result = self._run(answer, "--no-quiet")
                fault = exercise.fault(self._hive._session, result)
        except HiveError as error:
            fault = str(error)
        return ("Not yet.", [fault, hint]) if fault else ("Correct.", [exercise.moral])

    def _rows(self, script: str) -> pl.DataFrame:
        return self._run(script, "--quiet").to_polars()

    def _times(self, cell: str) -> pl.DataFrame:
        before, *parts = _COMMENT.split(cell)
        names, scripts = [name.strip() for name in parts[::2]], parts[1::2]
        if before.strip() or not names or not all(map(str.strip, scripts)):
            raise usage_error("Put one comment line, such as -- ORC, above each statement that is to be timed.")
        rounds = [[self._milliseconds(script) for script in scripts] for _ in range(_RUNS)]  # in turn, to be fair
        medians = [round(statistics.median(times), 1) for times in zip(*rounds, strict=True)]
        return pl.DataFrame({"statement": names, f"milliseconds, the median of {_RUNS} runs": medians})

    def _milliseconds(self, script: str) -> float:
        started = time.perf_counter()
        self._run(script, "--quiet")
        return (time.perf_counter() - started) * 1000


def _with_a_body(lines: list[str]) -> list[str]:
    """IPython would refuse an exercise whose answer has been deleted."""
    return [*lines, "\n"] if len(lines) == 1 and lines[0].startswith("%%exercise") else lines
