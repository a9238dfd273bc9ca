"""Mending the lines that a page or a terminal broke, perhaps in the middle of a word."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hive_kernel.explain import conventions
from hive_kernel.explain.reading import vocabulary
from hive_kernel.explain.tree import DEPENDENCIES, Line

_TYPED = re.compile(
    r"(predicate|filterExpr|keys|(key |value )?expressions|Map-reduce partition columns): .|\d+ [^{[MRU]"
)
_TYPE_AT_END = re.compile(r"\(type: ?[^()]*(\([\d, ]*\)[^()]*)*\)")
_STATISTICS = re.compile(
    r"Statistics:Numrows:([\d/]+)Datasize:(-?\d+)Basicstats:(COMPLETE|PARTIAL|NONE)Columnstats:(COMPLETE|PARTIAL|NONE)"
)
_CLASS = re.compile(r"(default )?((in|out)put format|serde( name)?): ?(?!.*(Format|Ser[dD]e2?)$)[\w.$]*$")
_BROKEN_STAGE = re.compile(r"Stage-\d+ (?!.*(\d|root stage|\])$)")
_OPERATOR = r"(?:and|or|is|not|like|[NI]OT|NULL|IN|AND|CASE|WHEN|THEN|ELSE|END|BETWEEN|[-+*/%=]|[<>]=?|<>|<-)"
_SPACE_AFTER = re.compile(rf"( {_OPERATOR}|[,:]| Map| Reducer| Union)$")
_NO_SPACE_AFTER = re.compile(r"(<\w+[:,][^ ]*|\(\d+,|(file|fs|col\d+):|\w,\w+,)$")
_SPACE_BEFORE = re.compile(rf"\(type:|\([A-Z_]+(EDGE|CONTAINS)|{_OPERATOR} ")
_AT_THE_EDGE = re.compile(r"(?!STAGE [DP]|Stage-\d+$) ?\S")
_NARROWEST = 60
_LAST_WORD = re.compile(r"(Format|Ser[dD]e|: true|: false|limit: -?\d+|Stage: Stage-\d+)$")
_PROPERTIES = ("properties", "serde properties", "table properties")
MOST_PIECES = 1000  # of one line
_SHORTEST_PIECE = 24  # of a line that was broken, where nothing else shows that it was


def is_unfinished(text: str) -> bool:
    if text.startswith("Statistics:"):
        return not text.rstrip().endswith(("COMPLETE", "PARTIAL", "NONE")) or text.count(":") < 5
    if _TYPED.match(text):
        return not _TYPE_AT_END.fullmatch(text.rstrip(), max(text.rfind("(type:"), 0))
    return bool(_CLASS.match(text) or _BROKEN_STAGE.match(text))


def has_open_bracket(text: str) -> bool:
    return sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))


def glued(text: str, piece: str) -> str:
    """A space at the break may be lost, so one is put where Hive's spelling needs it."""
    if text.startswith("Statistics:") and (found := _STATISTICS.fullmatch((text + piece).replace(" ", ""))):
        return "Statistics: Num rows: {} Data size: {} Basic stats: {} Column stats: {}".format(*found.groups())
    end = text[-60:]
    is_spaced = _SPACE_AFTER.search(end) or _SPACE_BEFORE.match(piece) or piece in ("(t", "(ty", "(typ", "(type")
    is_tight = (
        end.endswith(" ")
        or piece.startswith(" ")
        or (end[-1:] + piece[:1] in ("<=", ">=", "<>"))
        or _NO_SPACE_AFTER.search(end)
    )
    return text + " " * bool(is_spaced and not is_tight) + piece


def is_wrapped(lines: Sequence[str]) -> bool:
    """A line with a quote proves nothing, because a literal may hold a newline."""
    texts = [line.strip() for line in lines if line.strip()]
    return any(
        "'" not in text
        and is_unfinished(text)
        and (following.startswith("type:") or not vocabulary.is_known(following))
        for text, following in pairwise(texts)
    )


def unfolded(lines: Sequence[str]) -> list[str]:
    """Of indented text from a terminal, where each line that fills the width goes on at the left edge."""
    breaks = [line for line, following in pairwise(lines) if line.startswith("  ") and _AT_THE_EDGE.match(following)]
    widths = Counter(
        len(line) for line in breaks if line.count("'") % 2 == 0 and not vocabulary.FREE_TEXT.match(line.lstrip())
    )
    width = max(widths, key=widths.__getitem__, default=0)
    if width < _NARROWEST or sum(len(line) > width for line in lines) > widths[width] // 10:
        return list(lines)
    whole: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if len(before) == width and (_AT_THE_EDGE.match(line) or before.isspace()):
            whole[-1].append(line)
        else:
            whole.append([line])
    return ["".join(pieces) for pieces in whole]


def mended(lines: Sequence[str]) -> Iterator[str]:
    """Of text without indentation. Blank lines are dropped."""
    pieces = _with_whole_names(lines)
    wrapped = is_wrapped(pieces)
    parts: list[str] = []
    text, header, has_aliases = "", "", False
    for piece, following in pairwise([*pieces, ""]):
        is_alias = has_aliases and following.strip() in ("Fetch Operator", "TableScan") and " " not in piece.strip()
        if (
            0 < len(parts) < MOST_PIECES
            and not is_alias
            and _continues(text, parts[-1], piece.strip(), header, wrapped)
        ):
            text = glued(text, piece) if wrapped or "'" not in text else f"{text}\n{piece}"
            parts.append(piece)
            continue
        has_aliases = "Alias -> " in piece or (has_aliases and not piece.lstrip().startswith(("Stage:", "Reduce")))
        yield from filter(None, [text])
        if conventions.is_map(Line(text.rstrip())) or text.rstrip() in ("condition map:", DEPENDENCIES):
            header = text.rstrip(": ")
        text, parts = piece.lstrip(), [piece]
        if vocabulary.is_known(text):
            header = ""
    yield text


def _with_whole_names(lines: Sequence[str]) -> list[str]:
    pieces: list[str] = []
    for line in filter(str.strip, lines):
        if pieces and (whole := vocabulary.respelled(pieces[-1], line)):
            pieces[-1] = whole
        else:
            pieces.append(line)
    return pieces


def _continues(text: str, last: str, piece: str, header: str, wrapped: bool) -> bool:
    """`last` is the last piece of `text`, and `header` names the map that `text` is an entry of."""
    if vocabulary.is_known(piece):
        return piece.startswith("type:") and is_unfinished(text)
    if is_unfinished(text) or piece.startswith(",") or (text.endswith(",") and header not in _PROPERTIES):
        return not piece.endswith(" Operator")
    if not wrapped or _is_whole(text) or piece.endswith(" Operator"):
        return False
    if re.match(r"\w+:/", piece):
        return text.endswith(":") or (not header and not text.startswith("name:") and ":/" in piece)
    if has_open_bracket(text):
        return True
    if entry := vocabulary.ENTRIES.get(header):
        return not entry.match(piece) and not vocabulary.ATTRIBUTE.match(piece)
    if "Path" in header:
        return not re.match(r"/.* \[|-mr-", piece)
    if header:
        is_entry = re.match(r"[\w.-]+ |columns\.comments$", piece) or vocabulary.ATTRIBUTE.match(piece)
        return not is_entry and (len(last) >= _SHORTEST_PIECE or not piece[0].isalpha())
    if vocabulary.ATTRIBUTE.match(piece):
        return text.startswith("output shape")
    return piece.isascii() and (" " not in piece or len(last) >= _SHORTEST_PIECE)


def _is_whole(text: str) -> bool:
    text = text.rstrip()
    is_header = conventions.is_map(Line(text)) or text.endswith(("Tree:", "Operator:", "condition map:"))
    has_last_word = text.startswith("Statistics:") or _TYPED.match(text) or _LAST_WORD.search(text[-30:])
    return bool(is_header or has_last_word or text in vocabulary.TITLES)
