"""Running Graphviz."""

from __future__ import annotations

import graphviz

from hive_kernel.errors import execution_error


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
        drawn = pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot")
    svg: str = drawn.decode()
    return svg[svg.index("<svg") :]
