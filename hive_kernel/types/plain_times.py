"""Times whose fields all have their full width, as nearly all have. A layout is a format of strftime."""

from __future__ import annotations

import re
from functools import cache

import polars as pl

from hive_kernel.on_demand import NDArray, np
from hive_kernel.types.batches import kept_where
from hive_kernel.types.buffers import rows_as_binary

DATE, DATE_AND_TIME = "%Y-%m-%d", "%Y-%m-%d %H:%M:%S"
_FIELD = re.compile("(%.)")
_SHAPES = {
    "%Y": "(?:1[6-9]|[2-9][0-9])[0-9]{2}",  # Gregorian
    "%b": "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)",
    "%S": "[0-5][0-9]",  # Polars would take a leap second
    **dict.fromkeys(("%m", "%d", "%H", "%M"), "[0-9]{2}"),
}
_PART = pl.first().dt
_PARTS = {"%Y": _PART.year(), "%m": _PART.month(), "%d": _PART.day()}
_PARTS |= {"%H": _PART.hour(), "%M": _PART.minute(), "%S": _PART.second()}


def can_read(layout: str) -> bool:
    """Polars wants a whole date, and no hour without its minute."""
    letters = "".join(sorted(field[1] for field in _FIELD.findall(layout.replace("%b", "%m"))))
    return letters in ("Ydm", "HMYdm", "HMSYdm") and not any(map(str.isdigit, layout))


def can_write(layout: str) -> bool:
    return bool(fields := set(_FIELD.findall(layout))) and fields <= _PARTS.keys()


def read(texts: pl.Series, layout: str, ending: str = "$") -> pl.Series:
    """Timestamps. NULL for any other text, and for February 30. `ending` is a regex for what follows the layout."""
    shape = "".join(_SHAPES.get(piece) or pl.escape_regex(piece) for piece in _FIELD.split(layout))
    width = len(layout) + 2 * layout.count("%Y") + layout.count("%b")
    text = pl.when(pl.first().str.contains(f"^{shape}{ending}")).then(pl.first().str.head(width))
    moment = text.str.to_datetime(layout, time_unit="us", strict=False, cache=False)
    return texts.to_frame().select(moment.to_physical().cast(pl.Int128) * 1000).to_series()


def written(moments: pl.Series, layout: str) -> pl.Series:
    """Of Polars' dates or datetimes. NULL outside the years 1 to 9999."""
    pieces = list(filter(None, _FIELD.split(layout)))
    parts = moments.to_frame().select(**{field: _PARTS[field] for field in _PARTS.keys() & {"%Y", *pieces}})
    numbers = {part.name: (part.fill_null(0) if part.has_nulls() else part).to_numpy() for part in parts}
    widths = [4 if piece == "%Y" else len(piece.encode()) for piece in pieces]
    rows = np.empty(len(moments), [(str(at), f"V{width}") for at, width in enumerate(widths)])
    for at, (piece, width) in enumerate(zip(pieces, widths, strict=True)):
        rows[str(at)] = _numerals(width).take(numbers[piece], mode="clip") if piece in _PARTS else piece.encode()
    texts = rows_as_binary(rows.view(np.uint8).reshape(len(rows), sum(widths))).cast(pl.String)
    return kept_where(texts, pl.Series((numbers["%Y"] >= 1) & (numbers["%Y"] <= 9999)))


@cache
def _numerals(width: int) -> NDArray[np.void]:
    digits = np.arange(10**width)[:, None] // 10 ** np.arange(width)[::-1] % 10
    return (digits + ord("0")).astype(np.uint8).view(f"V{width}").ravel()
