"""`?` and `:name` in a script."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

from hive_kernel.errors import HiveError, Source, Span, did_you_mean
from hive_kernel.parameters.filling import Blanks, Edit, edited, tokens_of
from hive_kernel.parameters.inserts import Rows
from hive_kernel.parameters.literals import items_of
from hive_kernel.syntax.drafts import word_of
from hive_kernel.syntax.script import split_script, takes_free_text
from hive_kernel.syntax.tokens import Kind, Token


class Template:
    """A script, read once for any number of sets of parameters."""

    def __init__(self, script: str, *, has_typed_values: bool = False) -> None:
        self._statements = [
            Blanks(each, list(_tokens(each)), has_typed_values=has_typed_values) for each in split_script(script)
        ]
        numbers = count()
        self._markers: list[dict[int, int | str]] = [  # by its token, the position or the name of each parameter
            {at: word[1:] or next(numbers) for at, word in enumerate(blanks.words) if _is_marker(word)}
            for blanks in self._statements
        ]
        self._positions = next(numbers)

    def filled(self, parameter_sets: Iterable[object]) -> list[Source]:
        """The script for each set. An INSERT … VALUES that stands alone takes the rows of all at once."""
        statements: list[Source | Rows] = []
        inserts: dict[str, Rows] = {}  # by what stands before VALUES, where PARTITION may have a parameter
        for parameters in parameter_sets:
            if len(self._statements) > 1:
                inserts.clear()
            for blanks, edits in zip(self._statements, self._edits(parameters), strict=True):
                source = blanks.statement
                if blanks.words[0] != "INSERT" or blanks.values_at == len(blanks.tokens):
                    statements.append(replace(source, text=edited(source.text, edits)))
                    continue
                keyword = blanks.span(blanks.values_at)
                head = edited(source.text[: keyword.start], (each for each in edits if each.start < keyword.start))
                if head not in inserts or len(self._statements) > 1:
                    inserts[head] = Rows(replace(source, text=head), blanks.has_typed_values)
                    statements.append(inserts[head])
                inserts[head].add(source.text, keyword.end, [each for each in edits if each.start >= keyword.end])
        return [each.statement() if isinstance(each, Rows) else each for each in statements]

    def _edits(self, parameters: object) -> Iterator[list[Edit]]:
        values: Mapping[Any, object] = parameters if isinstance(parameters, Mapping) else self._by_position(parameters)
        for blanks, markers in zip(self._statements, self._markers, strict=True):
            edits = []
            for at, key in markers.items():
                if isinstance(key, int) and values is parameters:
                    raise HiveError("? takes its value from a sequence. With a mapping, write :name.", blanks.span(at))
                if key not in values:
                    hint = did_you_mean(str(key), map(str, values))
                    raise HiveError(f"The parameters have no {key}.{hint}", blanks.span(at))
                name = f"Parameter {key + 1}" if isinstance(key, int) else f"The parameter {key}"
                edits += blanks.edits(at, name, values[key])
            yield edits

    def _by_position(self, parameters: object) -> dict[int, object]:
        if isinstance(parameters, Set) or (values := items_of(parameters)) is None:
            kind = type(parameters).__name__
            raise HiveError(f"The parameters must be a sequence or a mapping, not {kind}. For one, write [value].")
        for blanks, markers in zip(self._statements, self._markers, strict=True):
            for at in (at for at, key in markers.items() if isinstance(key, str)):
                raise HiveError(":name takes its value from a mapping. With a sequence, write ?.", blanks.span(at))
        if len(values) != self._positions:
            raise HiveError(
                f"The statement has {self._positions} of ?, and the parameters have {len(values)}."
                + " Inside quotes, in a comment and in SET, a ? stays as it is." * (len(values) > self._positions)
            )
        return dict(enumerate(values))


def _is_marker(word: str) -> bool:
    return word == "?" or (word.startswith(":") and word != ":")


def _tokens(statement: Source) -> Iterator[Token]:
    """With each :name as one. The only other colon in HiveQL is that of a field, as in struct<a:int>."""
    tokens = [] if takes_free_text(statement) else tokens_of(statement)
    words = ["", "", *map(word_of, tokens)]
    angles, is_taken = 0, False
    for at, (token, following) in enumerate(pairwise([*tokens, *tokens[-1:]])):
        second_last, last, word = words[at : at + 3]
        if (last, word) == ("STRUCT", "<") or (angles and word in ("<", ">")):
            angles += 1 if word == "<" else -1
        is_field = angles and second_last in ("<", ",")
        if word == ":" and not is_field and following.kind == Kind.WORD and following.span.start == token.span.end:
            span = Span(statement, token.span.start, following.span.end)
            yield Token(Kind.SYMBOL, span.text, span)
            is_taken = True
        elif is_taken:
            is_taken = False
        else:
            yield token
