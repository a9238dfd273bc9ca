"""Running Graphviz."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import graphviz

from hive_kernel.errors import execution_error

_ONE_AT_A_TIME = threading.Lock()  # Graphviz has global state, and a widget may ask while a cell draws


def to_svg(dot: str) -> str:
    """With the Graphviz inside pygraphviz's wheel or, where that cannot load, with the system's."""
    try:
        import pygraphviz
    except ImportError as error:
        try:
            drawn = graphviz.pipe("dot", "svg", dot.encode())
        except graphviz.ExecutableNotFound:
            raise execution_error(
                f"Cannot draw the plan, because pygraphviz does not load ({error}). Install Graphviz: "
                "apt install graphviz, brew install graphviz or conda install graphviz."
            ) from None
    else:
        with _ONE_AT_A_TIME, _standard_error_discarded():
            drawn = pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot")
    svg: str = drawn.decode()
    return svg[svg.index("<svg") :]


@contextmanager
def _standard_error_discarded() -> Iterator[None]:
    """The wheel's fontconfig is older than the system's files, and complains about them in the user's cell."""
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
