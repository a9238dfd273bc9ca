"""Apache Hive in a notebook, with no cluster and no JVM. These names are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Advice", "HiveError", "Plan", "PlanOperator", "Result", "Session"]

if TYPE_CHECKING:
    from hive_kernel.errors import HiveError
    from hive_kernel.explain.advice import Advice
    from hive_kernel.explain.meaning.records import PlanOperator
    from hive_kernel.explain.plan import Plan
    from hive_kernel.results import Result
    from hive_kernel.session import Session
else:
    _MODULES = {
        "Advice": "explain.advice",
        "HiveError": "errors",
        "Plan": "explain.plan",
        "PlanOperator": "explain.meaning.records",
        "Result": "results",
        "Session": "session",
    }

    def __getattr__(name: str) -> object:
        """Each is imported at its first use, so that a query need not wait for all that reads plans."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
