"""`{{name}}` in a statement. Outside quotes no HiveQL has a brace, so none changes its meaning."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping

from hive_kernel.errors import HiveError, Source, Span, did_you_mean
from hive_kernel.notebook.literals import items_of, listed, literal
from hive_kernel.syntax.script import takes_free_text

_PIECE = re.compile(
    r"""(?P<quoted>'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|`[^`]*+`?)|/\*.*?(?:\*/|\Z)|\$\{[^}$ ]+\}
    |(?P<values>\bvalues\b)
    |(?:(?P<not>\bnot\s+|!\s*)?(?P<in>\bin\s*))?(?P<open>\(\s*)?
     (?P<placeholder>\{\{(?P<path>[^{}\n]*)\}\})(?(open)(?P<close>\s*\))?)""",
    re.I | re.S | re.X,
)
_NAMED = re.compile(r"\{\{ *(\w+) *\}\}")
_PATH_PARTS = (ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.UnaryOp, ast.USub, ast.Load)


class Placeholders:
    def __init__(self, variables: Mapping[str, object]) -> None:
        self._variables = variables
        self.warnings: list[str] = []

    def fill_in(self, statement: Source) -> Source:
        """No literal holds a line break, so each line keeps its number."""
        if "{{" not in statement.text:
            return statement
        if takes_free_text(statement):
            self._warn_if_meant(Span(statement, 0, len(statement.text)), f"in {statement.text.split()[0].upper()}")
            return statement
        in_values = False

        def replacement(piece: re.Match[str]) -> str:
            nonlocal in_values
            in_values |= bool(piece["values"])
            if piece["quoted"]:
                self._warn_if_meant(Span(statement, *piece.span()), "inside quotes")
            return self._filled(piece, statement, in_values) if piece["placeholder"] else piece[0]

        return Source(_PIECE.sub(replacement, statement.text), statement.first_line)

    def _filled(self, piece: re.Match[str], statement: Source, in_values: bool) -> str:
        path, span = piece["path"].strip(), Span(statement, *piece.span("placeholder"))
        value = self._value_of(path, span)
        before, after = statement.text[piece.start() : span.start], statement.text[span.end : piece.end()]
        items = items_of(value)
        if items is not None and piece["in"] and piece["open"] and not piece["close"]:
            raise HiveError(f"{path} is a collection, so it must be the whole list after IN.", span)
        if in_values and items == []:
            raise HiveError(f"{path} is empty, and VALUES needs a row.", span)
        try:
            if items is None or not (piece["in"] or in_values):
                text = literal(value, in_values=in_values)
            elif piece["in"] and not items:
                # IN () is no HiveQL, and IN (NULL) is NULL, where this must be false, and true after NOT.
                before = before[len(piece["not"].rstrip()) :] if piece["not"] else before
                text, after = _enclosed("NULL", piece), f"{after} IS {'' if piece['not'] else 'NOT '}NULL"
            else:
                text = ", ".join(listed(value, [_row_or_literal(item, in_values) for item in items]))
                text = text if in_values and items_of(items[0]) is not None else _enclosed(text, piece)
        except HiveError as error:
            raise HiveError(f"{path} {'holds an item that is' if items else 'is'} {error.message}", span) from None
        except RecursionError:
            raise HiveError(f"{path} holds itself.", span) from None
        # 5-{{n}} must not become the comment 5--3, nor t{{n}} the name t3.
        left = " " * bool(statement.text[span.start - 1 : span.start].strip("( \n"))
        right = " " * bool(statement.text[piece.end() : piece.end() + 1].strip("), \n"))
        return f"{before}{left}{text}{after}{right}"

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

    def _warn_if_meant(self, span: Span, place: str) -> None:
        """Other SQL magics put text in there, and the habit would silently match no row."""
        for found in _NAMED.finditer(span.text):
            warning = f"{found[0]} stays as it is {place}. The Python value enters only a bare {found[0]} in a query."
            if found[1] in self._variables and warning not in self.warnings:
                self.warnings.append(warning)


def _row_or_literal(item: object, in_values: bool) -> str:
    if (fields := items_of(item)) is None:
        return literal(item, in_values=in_values)
    return f"({', '.join(literal(field, in_values=in_values) for field in fields)})"


def _enclosed(text: str, piece: re.Match[str]) -> str:
    return text if piece["close"] else f"({text})"
