"""What can be typed at the caret."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from hive_kernel.errors import Source
from hive_kernel.immutable import immutable
from hive_kernel.notebook.editing import commands, names
from hive_kernel.notebook.editing.candidates import Candidate, Offer, fitting, in_case_of
from hive_kernel.notebook.editing.place import Place
from hive_kernel.notebook.editing.schema import Schema
from hive_kernel.notebook.editing.scopes import Scope
from hive_kernel.storage.formats import FORMATS
from hive_kernel.syntax import drafts
from hive_kernel.syntax.drafts import CARET, Group, Item, name_of, word_of
from hive_kernel.syntax.expectations import Expected, expected_at
from hive_kernel.syntax.script import takes_free_text
from hive_kernel.syntax.tokens import Kind, Token
from hive_kernel.syntax.variables import substitute

_NOTHING = Offer("", [])
_NOT_IN_THE_GRAMMAR = ("SET", "RESET", "DFS")
_SUPPOSED = re.compile(r"\bwhat\s+if\s(?:[^()]*,)?\s*(?P<setting>[\w:]+\.[\w.]*(?:\s*=\s*[^\s,]*)?)\Z", re.I)


@immutable
class Draft:
    """A statement with the caret in place of the word that is being typed."""

    root: Group
    typed: str
    scope: Scope

    @property
    def preceding(self) -> list[Item]:
        return drafts.before_caret(drafts.trail_of(self.root)[-1].items)


def complete(place: Place, schema: Schema) -> Offer:
    before, settings = place.before, schema.settings
    if offer := commands.variable_at(before, place.after, settings) or commands.setting_at(before, settings):
        return offer
    if takes_free_text(Source(before)) and not before.isalpha():
        path = re.fullmatch(r"dfs\s+-\S+\s+(?:\S+\s+)*(?!-)(\S*)", before, re.I)
        return commands.path_at(path[1]) if path else _NOTHING
    opening = drafts.left_open(before)
    if opening is not None and before[opening] != "`":
        is_path = re.search(r"\b(?:inpath|location|directory)\s*\Z", before[max(opening - 100, 0) : opening], re.I)
        return commands.path_at(before[opening + 1 :], before[opening]) if is_path else _NOTHING
    if supposed := _SUPPOSED.search(before):
        offer = commands.setting_at(f"set {supposed['setting']}", settings)
        if offer and offer.candidates:
            return offer
    draft = draft_at(place, schema)
    if opening is None:
        return Offer(draft.typed, fitting(draft.typed, candidates(draft)))
    found = fitting(draft.typed, (each for each in candidates(draft) if each.help and each.kind != "function"))
    return Offer(before[opening:], [_in_backticks(each, _closing(place.after) is not None) for each in found])


def _in_backticks(candidate: Candidate, is_closed: bool) -> Candidate:
    """An editor may have typed the closing one already."""
    parts = [token.span.text for token in drafts.loose_tokens(candidate.text)]
    text = "".join(part if part[0] in "`." else f"`{part}`" for part in parts)
    return candidate._replace(text=text.removesuffix(".")[:-1] if is_closed else text)


def _closing(after: str) -> int | None:
    """Where the backtick is that ends the name at the caret."""
    line = after.partition("\n")[0]
    return line.index("`") if line.count("`") % 2 else None


def draft_at(place: Place, schema: Schema) -> Draft:
    before, after = place.before, place.after
    if (opening := drafts.left_open(before)) is not None:
        typed, before = before[opening + 1 :], before[:opening]
        after = after if (closing := _closing(after)) is None else after[closing + 1 :]
    else:
        typed = "".join(takewhile(_is_in_a_word, reversed(before)))[::-1]
        before, after = before.removesuffix(typed), re.sub(r"^\w+", "", after) if typed else after
    ahead, behind = (drafts.loose_tokens(substitute(Source(text), schema.settings).text) for text in (before, after))
    root = drafts.grouped([*ahead, CARET, *takewhile(lambda token: word_of(token) != ";", behind)])
    return Draft(root, typed, Scope(schema).at_caret(root))


def _is_in_a_word(character: str) -> bool:
    return character.isalnum() or character == "_"


def candidates(draft: Draft) -> Iterator[Candidate]:
    path, scope, typed = _path(draft.preceding), draft.scope, draft.typed
    expected = expected_at(draft.root, len(path))
    if path and expected.wanted.startswith(("a table name", "a size such")):
        yield from names.tables(scope, name_of(path[0]), _kinds_of_table(draft)) if name_of(path[0]) else ()
    elif path and _is_describing_a_table(draft):
        yield from names.members(Scope(scope.schema, levels=([names.subject(scope)],)), path[:-1])
    elif path:
        yield from names.members(scope, path[:-1])
    elif expected.wanted == "an expression":
        if [*map(word_of, draft.preceding[-1:])] in (["ON"], ["AND"]) and _clause(draft) == "ON" and not typed:
            yield from names.join_conditions(scope)
        yield from names.in_expression(scope)
        yield from _keywords(draft, expected)
        yield from names.functions(scope, typed, _kinds_of_function(draft))
        yield from names.virtual_columns(scope, typed)
    elif not (draft.preceding and word_of(draft.preceding[-1]) == "."):
        yield from _names(draft, expected)
        yield from _keywords(draft, expected)


def _path(preceding: Sequence[Item]) -> Sequence[Item]:
    """Such as `t.phones[0].` or `f(x).`, with its last dot."""
    start = len(preceding)
    while start > 1 and word_of(preceding[start - 1]) == ".":
        start -= 2
        while start and isinstance(group := preceding[start], Group):
            before = preceding[start - 1]
            if group.opener == "(" and not (name_of(before) or word_of(before) in ("IF", "ARRAY", "MAP")):
                break
            start -= 1
    return preceding[start:]


def _names(draft: Draft, expected: Expected) -> Iterator[Candidate]:
    scope, wanted = draft.scope, expected.wanted.partition(" such as")[0]
    if wanted in ("a table name", "a size"):
        yield from () if _is_new_name(draft) else names.tables(scope, None, _kinds_of_table(draft))
        yield from names.databases(scope, ".")
        yield from commands.setting_names(scope.schema.settings) if wanted == "a size" else ()
    elif wanted == "a database name" and _words(draft)[0] != "CREATE":
        yield from names.databases(scope)
    elif wanted == "a column name" and _clause(draft) == "USING":
        *others, last = scope.levels[0] or [names.subject(scope)]
        shared = {field.name for other in others for field in other.fields}
        yield from names.columns(field for field in last.fields if field.name in shared)
    elif wanted == "a partition column":
        subject, given = names.subject(scope), set(map(name_of, draft.preceding))
        keys = subject.fields[len(subject.table.columns) :] if subject.table else ()
        yield from names.columns(key for key in keys if key.name not in given)
    elif wanted == "a column name" and not expected.after_a_name().startswith("a primitive type"):
        yield from names.columns(names.subject(scope).fields)
    elif wanted == "a file format":
        yield from (Candidate(name, _in_case(draft, name), "format") for name in FORMATS)
    elif wanted in ("a table function", "a function name"):
        kinds = ["table"] if wanted == "a table function" else ["scalar", "aggregate", "window", "table"]
        yield from names.functions(scope, draft.typed, kinds)
    elif wanted.startswith("a window in"):
        yield from names.windows(scope)
    elif _is_describing_a_table(draft) or (_clause(draft) == "INSERT" and _is_in_brackets(draft)):
        yield from names.columns(names.subject(scope).fields)


def _keywords(draft: Draft, expected: Expected) -> Iterator[Candidate]:
    kind = "type" if expected.wanted.startswith("a primitive type") else "keyword"
    is_first = draft.root.items[0] is CARET
    for keyword in (*expected.keywords(draft.typed), *(_NOT_IN_THE_GRAMMAR if is_first else ())):
        yield Candidate(keyword, _in_case(draft, keyword), kind)


def _in_case(draft: Draft, keyword: str) -> str:
    """As it was begun, or else like the statement's first word."""
    first = draft.root.items[0]
    model = first.span.text if isinstance(first, Token) and first.kind == Kind.WORD else "A"
    return in_case_of(draft.typed or model, keyword)


def _words(draft: Draft) -> list[str]:
    """Those of the statement up to the caret, without EXPLAIN."""
    return [word for word in map(word_of, drafts.before_caret(draft.root.items)) if word != "EXPLAIN"] or [""]


def _clause(draft: Draft) -> str:
    return next(clause.keyword for clause in draft.scope.select if clause.has_caret)


def _is_in_brackets(draft: Draft) -> bool:
    """At the start of an item."""
    own = next(clause.items for clause in draft.scope.select if clause.has_caret)
    return CARET not in own and [*map(word_of, draft.preceding[-1:])] in ([], [","])


def _is_describing_a_table(draft: Draft) -> bool:
    return _words(draft)[0] in ("DESC", "DESCRIBE") and bool(names.subject(draft.scope).fields)


def _is_new_name(draft: Draft) -> bool:
    words = _words(draft)
    is_created = words[0] == "CREATE" and words[-1] in ("TABLE", "VIEW", "EXISTS")
    return not _clause(draft) and (is_created or words[-1] == "TO")


def _kinds_of_table(draft: Draft) -> Sequence[str]:
    words = _words(draft)
    if words[:2] == ["SHOW", "PARTITIONS"]:
        return ["table", "view"]
    if _clause(draft) in ("FROM", "JOIN") or words[0] in ("DESC", "DESCRIBE", "SHOW", "CREATE", "WHAT"):
        return ()
    return ["view"] if "VIEW" in words[:2] else ["table"]


def _kinds_of_function(draft: Draft) -> Sequence[str]:
    if _clause(draft) == "SELECT":
        return ["scalar", "aggregate", "window", "table"]
    return ["scalar", "aggregate", "window"] if _clause(draft) in ("HAVING", "QUALIFY", "ORDER BY") else ["scalar"]
