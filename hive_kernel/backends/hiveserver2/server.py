"""A statement's `Result` from a server, and the lookups that the user does not see."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import polars as pl
from impala_thrift_gen.TCLIService.ttypes import TGetInfoType

from hive_kernel.activity import Activity, recording
from hive_kernel.backends.hiveserver2 import operations, spark
from hive_kernel.backends.hiveserver2.columns import Heading, held
from hive_kernel.backends.hiveserver2.failures import Refusal
from hive_kernel.backends.hiveserver2.link import Link
from hive_kernel.errors import HiveError, Source
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.results import Result
from hive_kernel.syntax.remote_statements import verb_of

_LOOKUP_SECONDS = 60
_WITH_RESULT_FILE = {"hive.fetch.task.conversion": "none", "hive.explain.user": "false"}


class Server:
    def __init__(self, link: Link, max_rows: int | None) -> None:
        self._link, self.max_rows = link, max_rows
        self.address = link.address
        self.changes = 0  # statements that may have changed the session or the tables
        self.product = " ".join(filter(None, map(self._fact, (TGetInfoType.CLI_DBMS_NAME, TGetInfoType.CLI_DBMS_VER))))
        self.is_hive = "Spark" not in self.product

    def execute(
        self, source: Source, settings: Mapping[str, str] | None = None, *, prefix: str = "", is_limited: bool = True
    ) -> Result:
        most_rows = self.max_rows if is_limited else None
        try:
            answer = operations.execute(self._link, prefix + source.text, settings=settings, most_rows=most_rows)
            answer = answer if self.is_hive else self._from_spark(answer, prefix + source.text)
        except Refusal as refusal:
            raise spark.in_hives_form(refusal).about(source, len(prefix)) from None
        headings, warnings = self._completed(answer.headings, source.text), list[str]()
        pairs = zip(answer.rows, headings, strict=True)
        columns = [held(sent, heading, warnings, escapes=self.is_hive) for sent, heading in pairs]
        changed = max(answer.changed_rows or 0, 0)  # not every statement or server tells
        result = Result(
            [(heading.name, hive_type) for heading, (hive_type, _) in zip(headings, columns, strict=True)],
            pl.DataFrame([values for _, values in columns]),
            note="" if headings else f"OK, {counted(changed, 'row')} affected" if changed else "OK",
            changed_rows=changed or None,
        )
        if answer.is_cut:
            warnings.append(
                f"These are only the first {most_rows:,} rows: the server has more. To fetch more, connect with a"
                " larger --max-rows, or max_rows in Python."
            )
        result.warnings, result.log, result._is_cut = warnings, answer.log, answer.is_cut
        return result

    def look_up(self, text: str, settings: Mapping[str, str] | None = None) -> list[tuple[Any, ...]]:
        return self.ask("ExecuteStatement", text, dict(settings or {}), True)

    def ask(self, call: str, *fields: object) -> list[tuple[Any, ...]]:
        try:
            with recording(Activity()):
                return operations.perform(self._link, call, *fields, patience=_LOOKUP_SECONDS).rows.rows()
        except Refusal as refusal:
            error = spark.in_hives_form(refusal).about(Source(""))
            raise HiveError(error.message, None, error.code, kind=error._kind) from None

    def _fact(self, which: int) -> str:
        with suppress(Refusal):
            return str(self._link.call("GetInfo", self._link.session, which).infoValue.stringValue)
        return ""

    def _from_spark(self, answer: operations.Answer, text: str) -> operations.Answer:
        if verb_of(text) in ("SELECT", "VALUES", "TABLE") and any(
            map(spark.may_be_quoted, answer.rows, answer.headings)
        ):
            return spark.unquoted(answer, [row[1] for row in self.look_up(f"DESCRIBE QUERY {text}")])
        return spark.as_meant(answer, text)

    def _completed(self, headings: list[Heading], query: str) -> list[Heading]:
        """The whole types of nested columns are in the query's plan, where it describes the file for the rows."""
        if not any(heading.is_nested for heading in headings):
            return headings
        try:
            if self.is_hive:
                plan = "\n".join(line for (line,) in self.look_up(f"EXPLAIN EXTENDED {query}", _WITH_RESULT_FILE))
                sinks = re.findall(r"File Output Operator\n(?:.*\n)*? *columns\.types (.*)", plan)
                candidates = [_top_level(types) for types in reversed(sinks)]
            else:
                candidates = [[row[1] for row in self.look_up(f"DESCRIBE QUERY {query}")]]
        except HiveError:
            return headings
        types = next((each for each in candidates if _agree(headings, each)), [each.type for each in headings])
        return [old._replace(type=new) if old.is_nested else old for old, new in zip(headings, types, strict=True)]


def _top_level(types: str) -> list[str]:
    found, depth = [""], 0
    for piece in re.split("([<>:])", types):
        depth += (piece == "<") - (piece == ">")
        found[-1:] = [found[-1], ""] if piece == ":" and not depth else [found[-1] + piece]
    return found


def _agree(headings: Sequence[Heading], types: Sequence[str]) -> bool:
    pairs = zip(headings, types, strict=False)
    return len(headings) == len(types) and all(new.startswith(f"{old.type}<") for old, new in pairs if old.is_nested)
