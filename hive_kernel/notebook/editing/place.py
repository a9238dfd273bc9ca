"""Where the caret is in a script."""

from __future__ import annotations

from hive_kernel.errors import Source
from hive_kernel.immutable import immutable
from hive_kernel.syntax.drafts import left_open
from hive_kernel.syntax.script import split_script, takes_free_text

_MARK = "\ufdd0"  # Unicode keeps it out of texts


@immutable
class Place:
    """The statement's text on each side of the caret, with comments blanked, and the statements before it."""

    before: str
    after: str
    earlier: list[Source]

    def moved(self, distance: int) -> Place:
        return Place(self.before + self.after[:distance], self.after[distance:], self.earlier)


def place_in(script: str, at: int) -> Place | None:
    """None in a comment. The script is cut as it would be to run it, with a mark for the caret."""
    earlier: list[Source] = []

    for statement in split_script(f"{script[:at]}{_MARK}{script[at:]}"):
        before, mark, after = statement.text.partition(_MARK)
        if mark:
            return Place(before, after, earlier)
        earlier.append(statement)
    return None


def is_finished(script: str) -> bool:
    """Whether its last statement has its semicolon, and no quote or comment is open."""
    place = place_in(f"{script}\n", len(script) + 1)
    if place is None:  # it ends in the output of a pasted transcript
        return True
    is_open = any(left_open(each.text) is not None for each in place.earlier if not takes_free_text(each))
    return not is_open and not place.before.strip()
