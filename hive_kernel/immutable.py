"""Frozen dataclasses that are quick to define and to make.

`dataclass(frozen=True)` compiles six methods for each class, a tenth of a second at each start, and its instances take
three times as long to make. Here only `__init__` is compiled, and it is mypy that refuses an assignment.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache, partial
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T")


@overload
def immutable(cls: type[T], /) -> type[T]: ...
@overload
def immutable(*, eq: bool = ..., kw_only: bool = ..., slots: bool = ...) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: Any = None, /, *, eq: bool = True, **options: bool) -> Any:
    if cls is None:
        return partial(immutable, eq=eq, **options)
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would spell out the signature
    cls = dataclass(cls, repr=False, eq=False, **options)
    for name, method in {"__repr__": _repr, **(_comparisons(cls) if eq else {})}.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)
    return cls


@cache
def key_of(cls: type) -> Callable[[object], object]:
    """What is compared of an instance."""
    return attrgetter("__class__", *(each.name for each in fields(cls) if each.compare))


def _comparisons(cls: type) -> dict[str, Callable[..., object]]:
    key = key_of(cls)

    def equals(self: object, other: object) -> bool:
        return self is other or (type(self) is type(other) and key(self) == key(other))

    return {"__eq__": equals, "__hash__": lambda self: hash(key(self))}


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(shown)})"
