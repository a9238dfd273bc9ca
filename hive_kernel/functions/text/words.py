"""Functions on words and sentences."""

from __future__ import annotations

import polars as pl

from hive_kernel.functions.parameters import ANY_AS_STRING, TEXT, not_void
from hive_kernel.functions.registry import BY_CAUSE, scalar
from hive_kernel.types.model import INT, STRING, ArrayType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import each, shared
from hive_kernel.types.utf16 import to_units

_BLANK = (
    r"\t-\r\x1c-\x20\u1680\u180e\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000"  # not those that forbid a break
)
_SOUNDS = {"AEIOUYHW": "0", "BFPV": "1", "CGJKQSXZ": "2", "DT": "3", "L": "4", "MN": "5", "R": "6"}

_CUT = "\uffff"  # no character, so it can mark where a sentence ends

# How Java's BreakIterator divides text.
_SPACE = r"[\t\r\f\n\u2028\p{Zs}]"
_CLOSING = r"\p{Pe}\p{Pf}\x22'"
_STOPS = r"!?\u3002\uff01\uff1f"
_PERIODS = r".\uff0e"
_SYMBOL = rf"[^\p{{L}}\p{{N}}\p{{Pe}}\p{{Pf}}{_SPACE}{_STOPS}{_PERIODS}\u2029{_CUT}]"
_FULL_STOP = rf"[{_PERIODS}][{_PERIODS}{_CLOSING}]*"
_SENTENCE_ENDS = (  # each is the end of one sentence, and the start of the next
    rf"([{_STOPS}][{_STOPS}{_PERIODS}{_CLOSING}]*{_SPACE}*\u2029?|[\u0964\u0965]{_SPACE}*|\u2029)()",
    rf"({_FULL_STOP}{_SPACE})([\p{{L}}--\p{{Ll}}])",
    rf"({_FULL_STOP}{_SPACE}{{2,}})(\p{{L}})",
    rf"({_FULL_STOP}{_SPACE}*)({_SYMBOL}+\p{{L}})",
)
_LOOSE_END = rf"(?:{_FULL_STOP}{_SPACE}*{_SYMBOL}*)*{_FULL_STOP}(?:{_SPACE}+{_SYMBOL}|[{_SYMBOL}--\x22']){_SYMBOL}*$"
_KANJI, _KATAKANA, _HIRAGANA = (
    r"\u3005\u4e00-\u9fa5\uf900-\ufa2d",
    r"\u30a1-\u30fa\u30fd\u30fe",
    r"\u3041-\u3094\u309d\u309e",
)
_KANA_MARKS = r"\u3099-\u309c\u30fb\u30fc"
_MARKS = r"[\p{Mn}\p{Me}\p{Cf}]*"
_LETTERS = rf"(?:[\p{{L}}\p{{Mc}}--[{_KANJI}{_KATAKANA}{_HIRAGANA}{_KANA_MARKS}]]{_MARKS})+"
_DIGITS = rf"(?:\p{{N}}{_MARKS})+"
_WORD = rf"(?:{_LETTERS}(?:[\p{{Pd}}\p{{Pc}}\u2027\x22'.]{_LETTERS})*[\u0964\u0965]?)"
_NUMBER = rf"(?:{_DIGITS}(?:[\x22',\u066b.]{_DIGITS})*)"
_MIXED = rf"(?:{_NUMBER}{_WORD})*(?:{_NUMBER}[%&\u00a2\u066a\u2030\u2031]?)?"
_TOKEN = (
    rf"[\p{{Sc}}#.--\u00a2]{_MIXED}|{_WORD}{_MIXED}|(?:{_NUMBER}{_WORD})+{_MIXED}|{_NUMBER}[%&\u00a2\u066a\u2030\u2031]?"
    rf"|[{_KANA_MARKS}]*(?:[{_KATAKANA}][{_KATAKANA}{_KANA_MARKS}]*|[{_HIRAGANA}][{_HIRAGANA}{_KANA_MARKS}]*)"
    rf"|[{_KANA_MARKS}]+|[{_KANJI}]+"
)


@scalar(
    "initcap",
    takes=[not_void(TEXT)],
    returns=STRING,
    example=("initcap('hELLO woRLD')", "Hello World"),
    errors=BY_CAUSE,
)
def initcap(s: pl.Expr) -> pl.Expr:
    """s in lower case, with a capital at the start and after each white space."""

    def capitalized(word: pl.Expr) -> pl.Expr:
        initial = word.str.head(1)
        capital = initial.str.to_titlecase()
        return pl.when(capital.str.len_chars() == 1).then(capital).otherwise(initial) + word.str.slice(1)

    return each(s.str.to_lowercase().str.extract_all(f"[^{_BLANK}]+[{_BLANK}]*|[{_BLANK}]+"), capitalized).list.join("")


@scalar("soundex", takes=[TEXT], returns=STRING, example=("soundex('Robert')", "R163"), errors=BY_CAUSE)
def soundex(s: pl.Expr) -> pl.Expr:
    """A letter and three digits that English names share if they sound alike. NULL for a letter beyond A to Z."""
    letters = shared(s.str.replace_all(r"[^\p{L}]", "").str.to_uppercase())
    heard = letters.str.head(1) + letters.str.slice(1).str.replace_all("[HW]", "")
    digits = heard.str.replace_many({letter: digit for group, digit in _SOUNDS.items() for letter in group})
    for digit in "123456":
        digits = digits.str.replace_all(f"{digit}+", digit)
    code = letters.str.head(1) + digits.str.slice(1).str.replace_all("0", "").str.head(3).str.pad_end(3, "0")
    return pl.when(letters == "").then(letters).otherwise(code.str.extract("^[A-Z][0-6]{3}$", 0))


@scalar("levenshtein", takes=[TEXT], returns=INT, example=("levenshtein('kitten', 'sitting')", "3"), errors=BY_CAUSE)
def levenshtein(a: pl.Expr, b: pl.Expr) -> pl.Expr:
    """How many characters must be added, dropped or changed to turn a into b."""
    return per_distinct(_edit_distance, pl.Int32(), to_units(a), to_units(b))


def _edit_distance(a: str, b: str) -> int:
    """Myers' method: a column of the usual table is two integers, whose bits say where it rises and falls."""
    places: dict[str, int] = {}
    for at, character in enumerate(a):
        places[character] = places.get(character, 0) | 1 << at
    every = (1 << len(a)) - 1
    rises, falls = every, 0
    for character in b:
        equal = places.get(character, 0)
        level = ((equal & rises) + rises ^ rises) | equal | falls
        grows, shrinks = (falls | ~(level | rises)) << 1 | 1, (rises & level) << 1
        rises, falls = (shrinks | ~(level | grows)) & every, grows & level & every
    return len(b) + rises.bit_count() - falls.bit_count()


@scalar(
    "sentences",
    takes=[ANY_AS_STRING],
    returns=ArrayType(ArrayType(STRING)),
    example=("sentences('Hello there! How are you?')", '[["Hello","there"],["How","are","you"]]'),
    errors=BY_CAUSE,
)
def sentences(text: pl.Expr, language: pl.Expr | None = None, country: pl.Expr | None = None) -> pl.Expr:
    """The words of each sentence, without the punctuation. The rules are the same for every language."""
    for ending in _SENTENCE_ENDS:
        text = text.str.replace_all(ending, f"${{1}}{_CUT}${{2}}")
    # Java stumbles over a text that ends in symbols after full stops, and makes each stop a sentence of its own.
    text = shared(text)
    end = shared(text.str.extract(_LOOSE_END, 0).fill_null(""))
    text = text.str.strip_suffix(end) + end.str.replace_all(f"[{_PERIODS}]", f"{_CUT}${{0}}{_CUT}")
    is_word = pl.element().str.contains(r"^[\p{L}\p{Nd}--\x{10000}-\x{10FFFF}]")
    return each(text.str.extract_all(f"[^{_CUT}]+"), lambda one: one.str.extract_all(_TOKEN).list.filter(is_word))
