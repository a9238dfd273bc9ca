"""Where Spark's Thrift server speaks otherwise than Hive's."""

from __future__ import annotations

import re
from collections.abc import Sequence

import polars as pl

from hive_kernel.backends.hiveserver2.columns import Heading
from hive_kernel.backends.hiveserver2.failures import Refusal
from hive_kernel.backends.hiveserver2.operations import Answer
from hive_kernel.syntax.remote_statements import verb_of

_WRAPPING = re.compile(r"[\w.]*HiveSQLException: Error running query: (?:\[[\w.]+\] )?[\w.]*?(\w+): \s*")
_REPETITION = re.compile(r"\n(?:Caused by: |\n?== SQL)")
_PLACE = re.compile(r"(?:; | \()line (\d+),? pos (\d+)")
_KINDS = {"ParseException": "ParseException", "AnalysisException": "SemanticException"}
_NO_PLAN = "Error occurred during query planning:"


def in_hives_form(refusal: Refusal) -> Refusal:
    """Spark says the cause twice, with the statement and its half-made plan."""
    text = str(refusal)
    if "Unrecognized type name: " in text:
        return Refusal(f"Spark cannot send a column of the type {text.split(': ')[-1]}. CAST it AS STRING.")
    if not (wrapping := _WRAPPING.match(text)):
        return refusal
    kind, message = _KINDS.get(wrapping[1].removeprefix("Extended")), _REPETITION.split(text[wrapping.end() :])[0]
    if kind and (place := _PLACE.search(message)):
        message = f"line {place[1]}:{place[2]} {message[: place.start()]}"
    return Refusal(f"{kind or 'Execution Error'} {message}", refusal.code)


def as_meant(answer: Answer, statement: str) -> Answer:
    """A statement without rows has an empty column, and an EXPLAIN that fails has its error for a plan."""
    verb = verb_of(statement)
    if verb == "EXPLAIN" and answer.rows.height and answer.rows.item(0, 0).startswith(_NO_PLAN):
        reason = "\n".join(answer.rows.to_series()).removeprefix(_NO_PLAN).strip()
        raise Refusal(f"SemanticException {_PLACE.split(reason)[0]}")
    if verb != "SELECT" and answer.headings == [Heading("Result", "string")] and not answer.rows.height:
        return answer._replace(headings=[], rows=pl.DataFrame())
    return answer


def may_be_quoted(sent: pl.Series, heading: Heading) -> bool:
    """Spark puts quotes around each string that has a collation."""
    if heading.type != "string" or sent.null_count() == len(sent):
        return False
    return bool((sent.str.starts_with('"') & sent.str.ends_with('"')).all())


def unquoted(answer: Answer, types: Sequence[str]) -> Answer:
    columns = zip(answer.rows, answer.headings, types, strict=True)
    quoted = [sent.name for sent, heading, full in columns if " collate " in full and may_be_quoted(sent, heading)]
    return answer._replace(rows=answer.rows.with_columns(pl.col(quoted).str.slice(1).str.head(-1)))
