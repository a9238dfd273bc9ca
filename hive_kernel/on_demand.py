"""numpy and pyarrow, imported at their first use. They take a tenth of a second, and many queries need neither.

A module that every statement loads takes them from here, and uses them only inside functions and annotations.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["NDArray", "np", "pa"]


class _Module:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __getattr__(self, attribute: str) -> Any:
        value = vars(self)[attribute] = getattr(import_module(self.__name__), attribute)
        return value


if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray
else:
    np, pa, NDArray = _Module("numpy"), _Module("pyarrow"), list  # any generic type will do in an alias
