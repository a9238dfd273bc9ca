"""What follows `%hive` or `%%hive`: options, and then perhaps HiveQL."""

from __future__ import annotations

import keyword
import re
from dataclasses import dataclass, field
from pathlib import Path

from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.syntax.script import begins_statement, split_script

OPTIONS = ("--output", "--polars", "--pandas", "--file", "--quiet", "--no-quiet", "--explain")
_LISTED = f"The options are {', '.join(OPTIONS)}."
_SHORT = {"-o": "--output", "-f": "--file", "-q": "--quiet"}
_NEEDS = {"--output": "the name of a variable", "--file": "a path"}
# No statement begins with a dash, or has << as its second word. Two dashes and a space begin a comment.
_OPTION = re.compile(r"\s*(?P<option>--?[^\W\d][\w-]*)(?P<equals>=)?")
_ARROW = re.compile(r"\s*(?P<name>\w[\w.-]*)[ \t]*<<")
_VALUE = re.compile(r"""\s*(?:'([^']*)'|"([^"]*)"|([^\s-]\S*))""")


@dataclass
class Request:
    script: str = ""
    output: str | None = None
    frame_kind: str | None = None
    file: str | None = None
    quiet: bool | None = None
    explain: bool = False
    warnings: list[str] = field(default_factory=list)


def usage_error(message: str) -> HiveError:
    """IPython's own UsageError is only printed, so a saved notebook would show no failure."""
    return HiveError(message, kind="UsageError")


def read_request(line: str, cell: str | None) -> Request:
    if cell is None and (first := _OPTION.match(line)) and _is_comment(first["option"]):
        warning = f"There is no option {first['option']}, so the line is a comment. {_LISTED}"
        return Request(script=line, warnings=[] if begins_statement(first["option"][2:]) else [warning])
    request = Request()
    while (rest := _take_option(request, line)) is not None:
        line = rest
    script = cell if cell and not line.strip() else f"{line.lstrip()}\n{cell or ''}"
    if arrow := _ARROW.match(script):
        _set_output(request, arrow["name"])
        script = "\n" * arrow[0].count("\n") + script[arrow.end() :]
    if request.explain and (request.output or request.frame_kind):
        raise usage_error("--explain runs no query, so it gives no frame.")
    if request.frame_kind and not request.output and cell is not None:
        raise usage_error(f"--{request.frame_kind} needs a variable for the frame: -o name.")
    if request.file is not None and any(split_script(script)):
        raise usage_error("--file runs a file in place of the HiveQL here. Give one or the other.")
    request.script = script
    return request


def _is_comment(word: str) -> bool:
    """As in `%hive --select 1`, a line that someone has turned off."""
    return word.startswith("--") and not did_you_mean(word, OPTIONS)


def _take_option(request: Request, line: str) -> str | None:
    """The rest of the line, if it begins with an option."""
    if arrow := _ARROW.match(line):
        _set_output(request, arrow["name"])
        return line[arrow.end() :]
    if not (found := _OPTION.match(line)):
        return None
    option, rest = _SHORT.get(found["option"], found["option"]), line[found.end() :]
    if option not in OPTIONS:
        hint = did_you_mean(option, OPTIONS) or f" {_LISTED}"
        raise usage_error(f"There is no option {option}.{hint}")
    if option in _NEEDS:
        if not (value := _VALUE.match(rest)):
            raise usage_error(f"{found['option']} needs {_NEEDS[option]}.")
        if option == "--output":
            _set_output(request, value[value.lastindex or 0])
        elif request.file is None:
            request.file = value[value.lastindex or 0]
        else:
            raise usage_error("--file takes one file.")
        return rest[value.end() :]
    if found["equals"]:
        raise usage_error(f"{option} takes no value.")
    if option == "--explain":
        request.explain = True
    elif option in ("--quiet", "--no-quiet"):
        request.quiet = option == "--quiet"
    elif request.frame_kind in (None, option[2:]):
        request.frame_kind = option[2:]
    else:
        raise usage_error("Choose one of --polars and --pandas.")
    return rest


def _set_output(request: Request, name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise usage_error(f"'{name}' cannot be the name of a Python variable.")
    if request.output:
        raise usage_error(f"The rows can go to {request.output} or to {name}, not to both.")
    request.output = name


def read_script(file: str) -> str:
    try:
        return Path(file).expanduser().read_bytes().decode()
    except (OSError, RuntimeError) as error:
        raise usage_error(f"Cannot read {file}: {getattr(error, 'strerror', error)}.") from None
    except ValueError:
        raise usage_error(f"Cannot read {file}: it is not text in UTF-8.") from None
