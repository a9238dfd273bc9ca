"""Help on what is at the caret: it is the candidate that has been typed in full."""

from __future__ import annotations

import re
from itertools import pairwise

from hive_kernel.errors import Source
from hive_kernel.notebook.editing import completion, help_texts
from hive_kernel.notebook.editing.candidates import Offer
from hive_kernel.notebook.editing.place import Place
from hive_kernel.notebook.editing.schema import Schema
from hive_kernel.syntax import drafts
from hive_kernel.syntax.drafts import word_of
from hive_kernel.syntax.script import takes_free_text


def help_at(place: Place, schema: Schema) -> str:
    """Inside the parentheses of a call, the function's help follows that of the name at the caret."""
    if takes_free_text(Source(place.before + place.after)):
        named = re.match(r"set\s+[^\s=]+", place.before + place.after, re.I)
        return _on_typed(completion.complete(Place(named[0], "", []), schema)) if named else ""
    if re.search(r"\$\{[^}$\s]*\Z", place.before):
        return _on_typed(completion.complete(_past(place, r"[^}$\s]*"), schema))
    opening = drafts.left_open(place.before)
    if opening is not None and place.before[opening] != "`":  # a string is like any other argument
        quote = place.before[opening]
        place = _past(place, rf"(?:[^{quote}\\]|\\.)*{quote}?" if quote != "/" else "")
        place = Place(place.before[:opening], place.after, [])
    elif opening is not None:
        place = _past(place, r"[^`\n]*")
    elif place.before.endswith("`"):
        place = Place(place.before[:-1], f"`{place.after}", [])
    else:
        place = _past(place, r"`[^`\n]*|\w*")
    draft, functions = completion.draft_at(place, schema), schema.inventory.functions
    function = functions.get(draft.typed.lower())
    if function and place.after.lstrip().startswith("("):
        return help_texts.function(function)
    own = _on_typed(completion.complete(_past(place, r"[\w.]*") if _is_a_setting(place) else place, schema))
    own = own or (help_texts.function(function) if function else "")
    called = next((functions[name] for name in reversed(_calls_around(draft.root)) if name in functions), None)
    return "\n\n---\n".join(filter(None, [own, help_texts.function(called) if called else ""]))


def _past(place: Place, pattern: str) -> Place:
    found = re.match(pattern, place.after, re.S)
    return place.moved(found.end() if found else 0)


def _is_a_setting(place: Place) -> bool:
    return bool(re.search(r"\b(?:hive|mapred|mapreduce|orc)\b[\w.]*\Z", place.before[-100:]))


def _on_typed(offer: Offer) -> str:
    name = offer.typed.removeprefix("`").lower()
    return next((each.help() for each in offer.candidates if each.name.lower() == name and each.help), "")


def _calls_around(root: drafts.Group) -> list[str]:
    """Those in the caret's own query, from the outside in."""
    names: list[str] = []
    for outer, inner in pairwise(drafts.trail_of(root)):
        before = drafts.before_caret(outer.items)
        if inner.is_query:
            names.clear()
        elif before and inner.opener == "(" and word_of(before[-1]) not in ("AND", "OR", "NOT", "WHEN", "CASE"):
            names.append(word_of(before[-1]).lower())
    return names
