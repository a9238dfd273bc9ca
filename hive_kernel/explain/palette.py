"""The diagram's colours. It is drawn in the light ones, and a page swaps each for its dark twin."""

from __future__ import annotations

DARK: dict[str, str] = {}


def _pair(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


INK, MUTED, EDGE = _pair("#1f2937", "#e5e7eb"), _pair("#4b5563", "#aeb6c2"), _pair("#7c8594", "#7f8896")
BOX, BOX_BORDER = _pair("#fffffe", "#15181e"), _pair("#b3bdcb", "#4d5666")
STAGE, STAGE_BORDER = _pair("#f8fafc", "#1a1d23"), _pair("#d5dce5", "#363c47")
SCAN, SHUFFLE, BROADCAST = _pair("#2563eb", "#6ea8fe"), _pair("#c2410c", "#fb923c"), _pair("#7c3aed", "#b79cff")
MAP, REDUCE = _pair("#e8f1fd", "#1c2a40"), _pair("#fdf1e3", "#372a1c")
LOCAL, OTHER_SIDE = _pair("#f3eefe", "#2b2442"), _pair("#eef2f6", "#252a33")
# The text of a flag, and the fill that it gives its box.
TONES: dict[str, tuple[str, str | None]] = {
    "advice": (_pair("#b91c1c", "#ff9b93"), _pair("#fff6f5", "#301a1b")),
    "hint": (_pair("#946200", "#e0b552"), None),
    "only": (_pair("#15803d", "#6ee7a0"), _pair("#dcfce7", "#143322")),
    "changed": (_pair("#854d0e", "#fcd34d"), _pair("#fef3c7", "#3d3210")),
}
