"""For each line of input, forks a child that runs a statement and is killed before its nth change to the disk."""

import itertools
import json
import os
import signal
import sys
import warnings

import hive_kernel.commands.defining.altering  # here once, and not in each child
import hive_kernel.commands.defining.tables
import hive_kernel.commands.writing.loading
import hive_kernel.storage.formats.textfile  # noqa: F401
from hive_kernel import Session

warnings.simplefilter("ignore")  # about fork: no Polars thread has started in this process


def run(last_step, warehouse, sql):
    steps = itertools.count()

    def die_in_time(event, _):
        if event in ("os.rename", "os.mkdir", "os.rmdir", "os.remove") and next(steps) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.dont_write_bytecode = True
    sys.addaudithook(die_in_time)
    Session(warehouse, hiveconf={"hive.exec.dynamic.partition.mode": "nonstrict"}).execute(sql)


for line in sys.stdin:
    if (child := os.fork()) == 0:
        run(*json.loads(line))
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
