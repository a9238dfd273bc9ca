"""Testing HiveQL. `Hive` is what the pytest fixture `hive` gives."""

from hive_kernel.testing.hive import Hive

__all__ = ["Hive"]


def __dir__() -> list[str]:
    return __all__
