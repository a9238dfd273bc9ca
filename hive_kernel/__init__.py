"""Apache Hive in a notebook, with no cluster and no JVM. These names are the public API."""

from hive_kernel.errors import HiveError
from hive_kernel.explain.advice import Advice
from hive_kernel.explain.meaning.records import PlanOperator
from hive_kernel.explain.plan import Plan
from hive_kernel.results import Result
from hive_kernel.session import Session

__all__ = ["Advice", "HiveError", "Plan", "PlanOperator", "Result", "Session"]
