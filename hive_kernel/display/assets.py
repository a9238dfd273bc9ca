"""The scripts and styles in `web/`, packed so that they need no server and no build."""

from __future__ import annotations

import json
import re
from functools import cache
from importlib.resources import files

_IMPORT = re.compile(r'from "\./([\w-]+\.js)"')


@cache
def _source(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


@cache
def style(name: str) -> str:
    return " ".join(re.sub(r"/\*.*?\*/", "", _source(name), flags=re.S).split())


def _with_imports(name: str) -> list[str]:
    """Each script after those that it imports."""
    imported = [each for other in _IMPORT.findall(_source(name)) for each in _with_imports(other)]
    return [*dict.fromkeys([*imported, name])]


@cache
def styles_of(*scripts: str) -> str:
    """A script's style is the file of the same name."""
    names = dict.fromkeys(each.removesuffix("js") + "css" for script in scripts for each in _with_imports(script))
    return "".join(style(name) for name in names if files(__package__).joinpath("web", name).is_file())


def as_script(value: object) -> str:
    """JSON that may stand in a <script>."""
    return json.dumps(value).replace("<", "\\u003c")


@cache
def loading(*scripts: str) -> str:
    """JavaScript that gives a promise of these scripts' modules."""
    sources = {each: _source(each) for script in scripts for each in _with_imports(script)}
    arguments = as_script([sources, scripts])
    return f"({_source('load.js').partition('export ')[2]})(...{arguments})"
