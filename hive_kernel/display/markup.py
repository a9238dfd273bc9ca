"""The HTML that all outputs share."""

from __future__ import annotations

from functools import cache
from html import escape
from importlib.resources import files


@cache
def style(name: str = "style.css") -> str:
    return " ".join(files(__package__).joinpath(name).read_text(encoding="utf-8").split())


def output(*parts: str) -> str:
    """The last two classes keep MathJax from reading a user's dollar signs as formulas."""
    return f'<style>{style()}</style><div class="hive-output tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def note(text: str) -> str:
    return f'<div class="hive-note">{escape(text)}</div>' if text else ""


def warning(text: str) -> str:
    return f'<div class="hive-warning">{escape(text)}</div>'
