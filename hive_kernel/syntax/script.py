"""Cutting a script, or a pasted transcript of the Hive CLI, into statements."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hive_kernel.errors import Source

_PROMPT = re.compile(r"[ \t]*(?:hive(?: ?\(\w+\))?|\d+: jdbc:hive2:\S*?) ?> ?")
_CONTINUATION = re.compile(r"(?<=\n)[ \t.]*> ?")
_GAP = re.compile(r"(?:\s|\ufeff|;|--[^\n]*|/\*(?!\+).*?\*/)*", re.S)
# What the CLI printed between two prompts.
_OUTPUT = re.compile(
    r"(?:OK\r?$|Query ID = |Total jobs = |Hadoop job |WARNING: |FAILED: |Loading data to |INFO +: |No rows affected|"
    r"\+-{3}|Explain\r?\nSTAGE |STAGE DEPENDENCIES:|PLAN VECTORIZATION:|Plan (?:not )?optimized by |"
    r"Added \[|Added resources: |Vertex dependency in |\{\"STAGE |[\w.:]+=|\S+ is undefined)"
    rf".*?(?:^Time taken: [^\n]*|(?=^{_PROMPT.pattern})|\Z)",
    re.S | re.M,
)

_VERBS = (
    "select|with|from|insert|explain|create|drop|alter|show|desc|describe|use|load|truncate|msck|analyze|set|reset|dfs"
    "|update|delete|merge|add|list|source|grant|revoke|reload|copy|exit|quit"
)
# The column of EXPLAIN's output is called Explain too.
_STATEMENT_START = re.compile(rf"(?!explain\s+(?:STAGE|PLAN|Vertex|OPTIMIZED|OK\b|\{{))(?:\(|(?:{_VERBS})\b|$)", re.I)
_STATEMENT = re.compile(rf"^{_PROMPT.pattern}[ \t]*\S|^[ \t]*(?:{_VERBS})(?:[ \t][^\n]*)?;[ \t\r]*$", re.I | re.M)

_QUERY_PIECE = re.compile(
    r"""(?P<comment>--[^\n]*|/\*(?!\+).*?\*/)|(?P<end>;|\Z)
    |'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`|\\[;'"]|[^-/;'"`\\]+
    |/\*(?!\+).*  # never closed: taken whole, so that each later /* does not search to the end again
    |.""",
    re.S | re.X,
)
# These take free text, where /* may be part of a path and a quote may stand alone.
_COMMAND = re.compile(r"(?:set|dfs|add|list|source|delete\s+(?:jar|file|archive)s?)\b", re.I)
_COMMAND_PIECE = re.compile(r"""(?P<comment>(?<=\s)--[^\n]*)|(?P<end>;|\Z)|'[^'\n]*'|"[^"\n]*"|\\;|.""", re.S)


def holds_only_output(script: str) -> bool:
    """Whether the text has no statement: it does not begin like one, and none ends or follows a prompt in it."""
    start = _next_statement(script, 0, in_transcript=False)[0]
    return not (_STATEMENT_START.match(script, start) or _STATEMENT.search(script))


def begins_statement(word: str) -> bool:
    return bool(_STATEMENT_START.match(word))


def takes_free_text(statement: Source) -> bool:
    """Whether it is a command such as SET or dfs, in which anything is valid."""
    return bool(_COMMAND.match(statement.text))


def split_script(script: str) -> Iterator[Source]:
    """The statements, with comments and prompts blanked so that lines and columns stay where they were."""
    at, line, in_transcript = 0, 1, False
    while True:
        start, prompted = _next_statement(script, at, in_transcript)
        if start == len(script):
            return
        in_transcript |= prompted
        line += script.count("\n", at, start)
        text, at = _read_statement(script, start, prompted)
        yield Source(text.rstrip(), line)
        line += script.count("\n", start, at)


def _next_statement(script: str, at: int, in_transcript: bool) -> tuple[int, bool]:
    """Where it starts, and whether a prompt stood before it."""
    prompted = False
    while True:
        gap = _GAP.match(script, at)
        at = gap.end() if gap else at
        if prompt := _PROMPT.match(script, at):
            at, prompted = prompt.end(), True
        elif (prompted or in_transcript) and script.startswith(">", at):
            at, prompted = at + 1, True
        elif in_transcript and not prompted and (output := _OUTPUT.match(script, at)):
            at = output.end()
        else:
            return at, prompted


def _read_statement(script: str, start: int, prompted: bool) -> tuple[str, int]:
    kept, end = [], start
    for piece in (_COMMAND_PIECE if _COMMAND.match(script, start) else _QUERY_PIECE).finditer(script, start):
        end = piece.end()
        if piece["end"] is not None:
            break
        kept.append(re.sub(r"[^\n]", " ", piece[0]) if piece["comment"] else ";" if piece[0] == "\\;" else piece[0])
    text = "".join(kept)
    return _CONTINUATION.sub("", text) if prompted else text, end
