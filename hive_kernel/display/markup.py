"""The HTML that all outputs share."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from hive_kernel.display import assets


def style(name: str) -> str:
    return f"<style>{assets.style(name)}</style>"


def output(*parts: str) -> str:
    """The last two classes keep MathJax from reading a user's dollar signs as formulas."""
    body = f'<div class="hive-output tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
    return style("style.css") + body


def note(text: str) -> str:
    return f'<div class="hive-note">{escape(text)}</div>' if text else ""


def log_lines(lines: Sequence[str]) -> str:
    return f'<div class="hive-log">{"<br>".join(map(escape, lines))}</div>' if lines else ""


def warning(text: str) -> str:
    return f'<div class="hive-warning">{escape(text)}</div>'
