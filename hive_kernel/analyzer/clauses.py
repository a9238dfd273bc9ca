"""Which piece of the statement an operator came from."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hive_kernel.errors import Span
from hive_kernel.syntax.nodes import Node

_KEYWORDS = re.compile(r"\b(select(\s+distinct)?|(group|order|sort|distribute|cluster)\s+by)\s+\Z", re.I)
_REACH = 200  # characters, for the keywords and the space around them


def clause(items: Sequence[Node]) -> tuple[Span, ...]:
    """A list such as that of GROUP BY, with its keywords. Nothing if the list is empty."""
    if not items:
        return ()
    whole = items[0].span.through(items[-1].span)
    keywords = _KEYWORDS.search(whole.source.text, max(whole.start - _REACH, 0), whole.start)
    return (Span(whole.source, keywords.start(), whole.end) if keywords else whole,)
