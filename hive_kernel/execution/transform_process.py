"""A script's process: its arguments, its folder, its environment and its three pipes."""

from __future__ import annotations

import errno
import os
import re
import shutil
import stat
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from hive_kernel.activity import current_activity
from hive_kernel.errors import HiveError
from hive_kernel.interrupts.threads import started
from hive_kernel.operators.nodes import Transform
from hive_kernel.settings import Settings

_PARTIAL = "hive.exec.script.allow.partial.consumption"
_NOT_STARTED, _NOT_READ, _FAILED = 20000, 20001, 20003
_PIPE_BYTES = 1 << 16  # so much can be written to a script that never reads
_PIECE_BYTES, _ERROR_BYTES, _ERROR_LINES = 1 << 20, 4000, 20
# A quote ends an argument as a space does, and need not be closed. Nothing escapes it.
_ARGUMENT = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ '"]+)""")


def lines_from(node: Transform, pieces: Sequence[bytes], settings: Settings) -> pl.Series:
    """What the script prints when it is given these bytes. Each pipe has a thread, so that none waits for another."""
    with TemporaryDirectory(prefix="hive-script-", ignore_cleanup_errors=True) as folder:
        _furnish(Path(folder), node.files)
        process = _start(node, Path(folder), settings.configuration)
        current_activity().endings.append(end := partial(_end, process))
        try:
            assert process.stdin and process.stdout and process.stderr
            _, printed = started(partial(_lines, process.stdout))
            _, complained = started(partial(_last_words, process.stderr))
            _, fed = started(partial(_feed, process.stdin, pieces))
            status, was_read, lines, complaint = process.wait(), fed.result(), printed.result(), complained.result()
        finally:
            end()
    if status:
        outcome = f"was ended by signal {-status}" if status < 0 else f"failed with exit status {status}"
        raise _error(node, f"The script {outcome}.{complaint}", _FAILED)
    if not (was_read or sum(map(len, pieces)) <= _PIPE_BYTES or settings.enabled(_PARTIAL)):
        message = f"The script ended before it had read all its rows. SET {_PARTIAL}=true allows that."
        raise _error(node, message + complaint, _NOT_READ)
    return lines


def _furnish(folder: Path, files: Sequence[Path]) -> None:
    """Files are copied, so that they can be made executable, and so that Python finds one beside another."""
    for name, path in {path.name: path for path in files}.items():
        if path.is_dir():
            (folder / name).symlink_to(path)
        else:
            shutil.copyfile(path, folder / name).chmod(stat.S_IRWXU)


def _start(node: Transform, folder: Path, configuration: Mapping[str, str]) -> subprocess.Popen[bytes]:
    if not (words := _arguments(node.command)):
        raise _error(node, "USING needs a command.", _NOT_STARTED)
    words[0] = _program(words[0], folder)
    words[:0] = _arguments(configuration.get("hive.exec.script.wrapper", ""))
    pipe, environment = subprocess.PIPE, _environment(configuration)

    def start(*arguments: str) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(arguments, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment)
        except OSError as error:
            if error.errno == errno.ENOEXEC:  # Java gives a file without #! to sh
                return start("/bin/sh", *arguments)
            raise _error(node, _why_not_started(arguments[0], error), _NOT_STARTED) from None
        except ValueError:
            raise _error(node, "A script's command and settings cannot hold a NUL.", _NOT_STARTED) from None

    return start(*words)


def _arguments(command: str) -> list[str]:
    return list(filter(None, map("".join, _ARGUMENT.findall(command))))


def _program(name: str, folder: Path) -> str:
    """An added file comes before the PATH. Python is the one that runs us, which has the user's packages."""
    if (folder / name).is_file():
        return str(folder / name)
    return sys.executable if name in ("python", "python3") else name


def _why_not_started(program: str, error: OSError) -> str:
    path = Path(program)
    if error.errno != errno.ENOENT:
        return f"The program {path.name} cannot be started: {error.strerror}."
    if path.is_absolute() and path.is_file():
        return f"The interpreter that the first line of {path.name} names was not found."
    return f"The program {program} was not found. It must be on the PATH, or come from ADD FILE."


def _environment(configuration: Mapping[str, str]) -> dict[str, str]:
    def variable(name: str) -> str:
        return re.sub("[^A-Za-z0-9]", "_", name)

    beside_python = str(Path(sys.executable).parent)  # for #!/usr/bin/env python
    hidden = configuration.get("hive.script.operator.env.blacklist", "").split(",")
    return {
        **os.environ,
        "PATH": os.pathsep.join([beside_python, *os.get_exec_path()]),
        **{variable(name): value for name, value in configuration.items() if name not in hidden},
        variable(configuration.get("hive.script.operator.id.env.var", "HIVE_SCRIPT_OPERATOR_ID")): "SCR_2",
    }


def _feed(pipe: IO[bytes], pieces: Sequence[bytes]) -> bool:
    """Whether the script took them all."""
    try:
        with pipe:
            pipe.writelines(pieces)
    except BrokenPipeError:
        return False
    return True


def _lines(pipe: IO[bytes]) -> pl.Series:
    """Like Hadoop, `splitlines` ends one at LF, CRLF or a lone CR."""
    lines = pl.Series(dtype=pl.Binary)
    with pipe:
        while piece := pipe.read(_PIECE_BYTES) + pipe.readline():
            lines.append(pl.Series(piece.splitlines(), dtype=pl.Binary))
    return lines


def _last_words(pipe: IO[bytes]) -> str:
    """The end of its standard error, to follow a message."""
    kept = b""
    with pipe:
        while piece := pipe.read(_PIECE_BYTES):
            kept = (kept + piece)[-_ERROR_BYTES:]
    lines = kept.decode(errors="replace").strip().splitlines()[-_ERROR_LINES:]
    return "\n    ".join([" Its standard error ends:", *lines]) if lines else ""


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


def _error(node: Transform, message: str, code: int) -> HiveError:
    return HiveError(message, node.spans[0], code, kind="Execution Error")
