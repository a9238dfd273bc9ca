"""`{{name}}` in a statement. Outside quotes no HiveQL has a brace, so none changes its meaning."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping

from hive_kernel.errors import HiveError, Source, Span, did_you_mean
from hive_kernel.parameters.filling import Blanks, Edit, edited, tokens_of
from hive_kernel.syntax.script import takes_free_text
from hive_kernel.syntax.tokens import Kind

_NAMED = re.compile(r"\{\{ *(\w+)(?:[.\[][^{}\n]*| *)\}\}")
_PATH_PARTS = (ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.UnaryOp, ast.USub, ast.Load)


class Placeholders:
    def __init__(self, variables: Mapping[str, object], has_typed_values: bool) -> None:
        self._variables, self._has_typed_values = variables, has_typed_values
        self.warnings: list[str] = []

    def fill_in(self, statement: Source) -> Source:
        text = statement.text
        if "{{" not in text:
            return statement
        if takes_free_text(statement):
            self._warn_if_meant(text, f"in {text.split()[0].upper()}")
            return statement
        blanks = Blanks(statement, tokens_of(statement), has_typed_values=self._has_typed_values)
        return Source(edited(text, self._edits(blanks)), statement.first_line)

    def _edits(self, blanks: Blanks) -> Iterator[Edit]:
        for at, token in enumerate(blanks.tokens):
            if token.kind in (Kind.STRING, Kind.QUOTED_NAME):
                self._warn_if_meant(token.span.text, "inside quotes")
            elif token.span.text.startswith("{{"):
                path = token.span.text[2:-2].strip()
                yield from blanks.edits(at, path, self._value_of(path, blanks.span(at)))

    def _value_of(self, path: str, span: Span) -> object:
        """It calls nothing, so that a script from a file cannot run Python."""
        try:
            parts = list(ast.walk(ast.parse(path, mode="eval").body))
        except (SyntaxError, ValueError):
            parts = []
        names = [part.id for part in parts if isinstance(part, ast.Name)]
        if not names or not all(isinstance(part, _PATH_PARTS) for part in parts):
            raise HiveError("{{…}} takes a variable, as in {{day}}, {{args.day}} or {{frame['id']}}.", span)
        for name in names:
            if name not in self._variables:
                raise HiveError(f"There is no Python variable {name}.{did_you_mean(name, self._variables)}", span)
        try:
            return eval(path, {}, self._variables)
        except Exception as error:
            raise HiveError(f"{path} has no value: {type(error).__name__}: {error}".partition("\n")[0], span) from None

    def _warn_if_meant(self, text: str, place: str) -> None:
        """Other SQL magics put text in there, and the habit would silently match no row."""
        for found in _NAMED.finditer(text):
            warning = f"{found[0]} stays as it is {place}. The Python value enters only a bare {found[0]} in a query."
            if found[1] in self._variables and warning not in self.warnings:
                self.warnings.append(warning)
