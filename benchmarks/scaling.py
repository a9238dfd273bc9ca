"""How time and memory grow when machine-written SQL doubles in size: python benchmarks/scaling.py [PART OF A NAME]."""

from __future__ import annotations

import multiprocessing
import resource
import sys
import time
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import NamedTuple

from machine_written import KINDS, TABLE

from hive_kernel import HiveError, Session


class Cost(NamedTuple):
    run: float  # seconds of CPU
    memory: float  # by which running raised the peak
    explain: float | None  # with the output that a cell shows; None if a limit refuses it


def peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def cost(name: str, size: int) -> Cost:
    work = KINDS[name].make(size)
    with TemporaryDirectory() as folder, Session(folder) as session:
        session.execute(f"{TABLE}; explain select s, count(*) from t group by s")._repr_mimebundle_()
        before = peak()
        session.execute(work.setup)
        start = time.process_time()
        rows = session.execute(f"{work.script} {work.query}").to_polars().rows()
        ran, memory = time.process_time(), max(peak() - before, before / 20)  # less than that is noise
        assert rows == work.rows, f"Wrong rows for {size:,} {name}"
        with suppress(HiveError):
            session.execute(f"explain {work.query}")._repr_mimebundle_()
            return Cost(ran - start, memory, time.process_time() - ran)
        return Cost(ran - start, memory, None)


def main(wanted: str = "") -> None:
    print("| Statement | Run, s | Time ratio | Memory ratio | EXPLAIN, s | Time ratio |\n|---|--:|--:|--:|--:|--:|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:  # a process has only one peak
        for name, kind in KINDS.items():
            if wanted in name:
                half, whole = (pool.apply(cost, (name, size)) for size in (kind.size // 2, kind.size))
                run = f"{whole.run:.1f} | {whole.run / half.run:.1f} | {whole.memory / half.memory:.1f}"
                explain = f"{whole.explain:.1f} | {whole.explain / half.explain:.1f}" if whole.explain else "refused |"
                print(f"| {kind.size:,} {name} | {run} | {explain} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
