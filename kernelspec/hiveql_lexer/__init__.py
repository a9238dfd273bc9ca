"""HiveQL for pygments, and so for nbconvert and the console. The JupyterLab extension reads the same words.json.

It stands outside hive_kernel because any program that searches for a lexer imports it, and should not wait for Polars.
A keyword that is also a usual name of a column, such as `data` or `comment`, is marked only in its phrase.
"""

from __future__ import annotations

import json
import re
from importlib.resources import files

from pygments.lexer import RegexLexer, bygroups, using
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

_WORDS = {
    kind: r"(?:{})\b".format("|".join(words).replace(" ", r"[ \t]+"))
    for kind, words in json.loads(files(__name__).joinpath("words.json").read_bytes()).items()
}


class HiveqlLexer(RegexLexer):
    name = "HiveQL"
    aliases = ["hiveql"]  # noqa: RUF012
    filenames = ["*.hql"]  # noqa: RUF012
    flags = re.I | re.S
    tokens = {  # noqa: RUF012
        "root": [
            (r"\A(\s*%%python\b)(.*)", bygroups(Comment.Preproc, using(PythonLexer))),
            (r"\A\s*%%?\w+(?:[ \t]+--?\w[\w-]*(?:[ \t]+[^\s-]\S*(?=[ \t]+-|[ \t]*\n))?)*", Comment.Preproc),
            (r"\s+", Text.Whitespace),
            (r"--[^\n]*", Comment.Single),
            (r"/\*\+.*?\*/", Comment.Preproc),
            (r"(?<![\w/])/\*.*?(?:\*/|\Z)", Comment.Multiline),  # but not in a path
            (r"'", String.Single, "'"),
            (r'"', String.Double, '"'),
            (r"`[^`]*`?", Name),
            (r"\$\{[^}\s]*\}|\{\{[^{}\n]*\}\}", Name.Variable),
            (r"(\.)([^\W\d]\w*)", bygroups(Punctuation, Name)),
            (r"\d+(?:\.\d*)?(?:e[+-]?\d+)?(?:bd|[lsyd])?\b", Number),
            (rf"{_WORDS['phrases']}|{_WORDS['beforeStrings']}(?=\s+['\"])", Keyword),
            (_WORDS["constants"], Keyword.Constant),
            (_WORDS["types"], Keyword.Type),
            (_WORDS["keywords"], Keyword),
            (r"\w+(?=\()", Name.Function),
            (r"\w+", Name),
            (r"[-+*/%<>=!&|^~]", Operator),
            (r".", Punctuation),
        ],
        **{
            quote: [
                (r"\\(?:u[0-9a-f]{4}|[01][0-7]{2}|.)", String.Escape),
                (quote, kind, "#pop"),
                (rf"[^\\{quote}]+", kind),
            ]
            for quote, kind in (("'", String.Single), ('"', String.Double))
        },
    }
