"""hive-kernel beside other engines, on the same files and cores. `docs/performance.md` has the method."""

from __future__ import annotations

import argparse
import os
import platform
import re
import statistics
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from cases import Case, Suite
from measuring import Cost, measured

_SUITES = (
    "tpch",
    "tpch_by_hand",
    "log_queries",
    "text_files",
    "columnar_files",
    "streaming",
    "beside_hive",
    "start_up",
)
_HEADER = "| Case | Ours, ms | Beside | Theirs, ms | Ratio | Target | Our peak, MB | Theirs, MB |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python benchmarks/speed", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(_SUITES)}; by default all")
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases whose names have this")
    parser.add_argument("--scale", type=float, default=1.0, help="a share of the full sizes, which the targets are for")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each engine")
    parser.add_argument("--data", type=Path, default=Path(".benchmark-data"), help="keeps the generated files")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(_SUITES):
        parser.error(f"there is no suite called {min(unknown)}")
    print(_machine())
    held = [_run(import_module(name).SUITE, options) for name in options.suites or _SUITES]
    return options.scale >= 1 and not all(held)


def _machine() -> str:
    processors = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in ("polars", "pyarrow", "duckdb"))
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {processors[0]}, {memory:.0f} GB; Python {platform.python_version()}, {libraries}"


def _run(suite: Suite, options: argparse.Namespace) -> bool:
    """Whether its targets hold."""
    cases = [case for case in suite.cases(options.data.resolve(), options.scale) if re.search(options.only, case.name)]
    print(f"\n{suite.name}\n\n{_HEADER}\n|---|--:|---|--:|--:|---|--:|--:|", flush=True)
    ratios, lines = [], []
    for case in cases:
        try:
            ours, rival = measured(case, options.runs)
        except AssertionError as difference:
            sys.exit(f"{case.name}: the answers differ. {difference}")
        ratios.append(ours.seconds / rival.seconds)
        lines.append(_line(case, case.most or suite.most, ours, rival))
        print(lines[-1], flush=True)
    if suite.most_mean and ratios:
        mean = statistics.geometric_mean(ratios)
        lines.append(f"| Geometric mean | | | | {mean:.3g} | {_verdict(mean, suite.most_mean)} | | |")
        print(lines[-1])
    return not any("MISSED" in line for line in lines)


def _line(case: Case, most: float | None, ours: Cost, rival: Cost) -> str:
    ratio, memory_ratio = ours.seconds / rival.seconds, ours.peak_bytes / rival.peak_bytes
    verdicts = [_verdict(ratio, most)] if most else []
    verdicts += [f"memory {_verdict(memory_ratio, case.most_memory)}"] if case.most_memory else []
    times = f"{1000 * ours.seconds:,.1f} | {case.rival.name} | {1000 * rival.seconds:,.1f}"
    peaks = f"{ours.peak_bytes / 2**20:,.0f} | {rival.peak_bytes / 2**20:,.0f}"
    return f"| {case.name} | {times} | {ratio:.3g} | {'; '.join(verdicts)} | {peaks} |"


def _verdict(ratio: float, most: float) -> str:
    return f"≤ {most:.3g}" + " MISSED" * (ratio > most)


if __name__ == "__main__":
    sys.exit(main())
