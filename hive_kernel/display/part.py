"""The kernel's half of something interactive. Its other half is a script in `web/`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

Json = Mapping[str, Any]


class Download(NamedTuple):
    """An answer that the browser saves as a file."""

    name: str
    content: bytes


Question = Callable[..., Json | Download]


class Part:
    """Its script exports `mount(host, state, ask)`, where `ask(name, arguments)` promises the answer to a question."""

    script: ClassVar[str]

    def state(self) -> Json:
        """What the script needs for its first picture."""
        raise NotImplementedError

    def questions(self) -> Mapping[str, Question]:
        """They may be asked on another thread than the cells'. A `HiveError` reaches the script as its message."""
        return {}
