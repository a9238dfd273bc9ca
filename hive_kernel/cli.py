"""The `hive-kernel` command. It prints and exits as the Hive CLI does."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from hive_kernel.display.progress import on_terminal, with_progress
from hive_kernel.errors import HiveError
from hive_kernel.interrupts.stopping import between_statements
from hive_kernel.results import Result
from hive_kernel.session import LOCAL, Session
from hive_kernel.syntax.tokens import quoted

# Hive exits with its error number, of which the system keeps one byte.
_UNNUMBERED_REFUSAL, _FAILED_TASK, _UNREADABLE_SCRIPT, _INTERRUPTED = 40000, 1, 3, 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if list(arguments[:1]) == ["install"]:
        from hive_kernel.notebook.installing import install

        return install(arguments[1:])
    if list(arguments[:1]) == ["tutorials"]:
        from hive_kernel.tutorials.copying import copy_tutorials

        return copy_tutorials(arguments[1:])
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.e is None and options.f is None and sys.stdin.isatty():
        parser.error("give HiveQL with -e, with -f or on standard input")
    try:
        script = (
            options.e
            if options.e is not None
            else (options.f.read_bytes() if options.f else sys.stdin.buffer.read()).decode()
        )
    except (OSError, UnicodeDecodeError) as error:
        print(f"Could not read {options.f or 'the input'} as UTF-8 text: {error}", file=sys.stderr)
        return _UNREADABLE_SCRIPT
    try:
        _run(script, options)
    except HiveError as error:
        print(f"FAILED: {error}", file=sys.stderr)
        return (error.code or (_FAILED_TASK if error._kind.endswith(" Error") else _UNNUMBERED_REFUSAL)) % 256
    except BrokenPipeError:  # as in `hive-kernel -e … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt as interrupt:
        print(str(interrupt) or "Interrupted.", file=sys.stderr)
        return _INTERRUPTED
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hive-kernel",
        description="Run HiveQL with no cluster and no JVM.",
        epilog="`hive-kernel install` registers the kernel for a Jupyter in another environment."
        " `hive-kernel tutorials DIR` copies the tutorials to a folder.",
        allow_abbrev=False,
    )
    script = parser.add_mutually_exclusive_group()
    script.add_argument("-e", metavar="SQL", help="the script to run")
    script.add_argument("-f", metavar="FILE", type=Path, help="the file that holds it")
    for flags, meaning in (
        (["--hivevar", "-hivevar", "-d", "--define"], "a variable"),
        (["--hiveconf", "-hiveconf"], "a setting"),
    ):
        parser.add_argument(*flags, metavar="NAME=VALUE", type=_pair, action="append", default=[], help=meaning)
    parser.add_argument("-u", "--connect", metavar="URL", default=LOCAL, help="a HiveServer2, or a connection's name")
    parser.add_argument("--max-rows", metavar="N", type=int, help="of a result from a server; by default all")
    parser.add_argument("--database", metavar="NAME", help="the database to start in")
    parser.add_argument("-S", "--silent", action="store_true", help="print only rows, warnings, advice and errors")
    parser.add_argument("--warehouse", metavar="DIR", help="default: $HIVE_KERNEL_WAREHOUSE, else ./hive-warehouse")
    parser.add_argument("--version", action="version", version=f"hive-kernel {version('hive-kernel')}")
    return parser


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write {text} as NAME=VALUE")
    return name, value


def _run(script: str, options: argparse.Namespace) -> None:
    session = Session.connect(
        options.connect,
        hiveconf=dict(options.hiveconf),
        hivevar=dict(options.hivevar),
        max_rows=options.max_rows,
        warehouse=options.warehouse,
    )
    with session, between_statements():
        if options.database:
            _print(session.execute(f"use {quoted(options.database)}"), 0, silent=True, with_header=False)
        shows_progress, started = sys.stderr.isatty() and not options.silent, time.perf_counter()
        for result in with_progress(session._execute_each(script), on_terminal if shows_progress else None):
            _print(
                result,
                time.perf_counter() - started,
                options.silent,
                session._settings.enabled("hive.cli.print.header"),
            )
            started = time.perf_counter()


def _print(result: Result, seconds: float, silent: bool, with_header: bool) -> None:
    """Rows go to standard output, and all else to standard error."""
    sys.stderr.writelines(f"{line}\n" for line in result.log if not silent)
    for warning in result.warnings:
        print(f"WARNING: {warning}", file=sys.stderr)
    reports = not (silent or result._is_setting or result._has_failed)
    if reports and (mappers := result._mappers_if_known):
        print(f"Hadoop job information: number of mappers: {mappers}", file=sys.stderr)
    if reports:
        print("OK", file=sys.stderr)
    lines = result.to_lines()
    if with_header and result.schema and not result._is_setting:
        print("\t".join(name for name, _ in result.schema))
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
    if result._is_plan and result.plan:
        sys.stderr.writelines(f"ADVICE: {advice}\n" for advice in result.plan.advice)
    if reports:
        print(f"Time taken: {seconds:.3f} seconds{f', Fetched: {len(lines)} row(s)' if lines else ''}", file=sys.stderr)
