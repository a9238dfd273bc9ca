"""Small pictures as SVG, each with a twin in plain text for a notebook that is not trusted yet."""

from __future__ import annotations

from html import escape

import polars as pl

from hive_kernel.errors import HiveError, display_width
from hive_kernel.explain import palette
from hive_kernel.explain.meaning.wording import counted, cut

_MOST_ROWS, _MOST_PANELS, _LONGEST_LABEL = 40, 4, 48
_ROW, _LETTER, _PLOT, _FIGURE, _COUNT, _TEXT_PLOT = 24, 7, 580, 84, 110, 48  # pixels, and the last in characters
_COLOURS = (palette.SCAN, palette.SHUFFLE, palette.BROADCAST, palette.EDGE)


def bars(rows: pl.DataFrame) -> dict[str, str]:
    """Each panel has its own scale, from zero."""
    if not 1 < rows.width <= _MOST_PANELS + 1 or not all(kind.is_numeric() for kind in rows.dtypes[1:]):
        raise HiveError(f"A chart needs a column of names, and then from 1 to {_MOST_PANELS} columns of numbers.")
    labels, shapes, lines = _labels(rows.to_series()), [], []
    left, panel = _margin(labels), _PLOT // (rows.width - 1)
    for number, column in enumerate(rows.get_columns()[1:]):
        sizes = column.cast(pl.Float64).fill_null(0)
        if not (sizes.is_finite() & (sizes >= 0)).all():
            raise HiveError(f"A bar cannot be negative, infinite or NaN, as a value of {column.name} is.")
        x, longest = left + number * panel, max(sizes) or 1
        shapes.append(_text(x, 0, column.name, 'font-weight="bold"'))
        lines.append(column.name)
        for row, (label, size, value) in enumerate(zip(labels, sizes, column, strict=True), 1):
            length, figure = round(size / longest * (panel - _FIGURE)), "NULL" if value is None else f"{value:,}"
            shapes += [_box(x, row, max(length, 1), _COLOURS[number]), _text(x + length + 6, row, figure)]
            lines.append(f"  {_padded(label, labels)} {'█' * round(size / longest * _TEXT_PLOT)} {figure}")
    return _picture(labels, shapes, lines)


def strips(rows: pl.DataFrame) -> dict[str, str]:
    """All strips have one scale, from the least position to the greatest."""
    if rows.width != 2 or not rows.dtypes[1].is_integer() or rows.to_series(1).has_nulls():
        raise HiveError("%%chart positions needs a column of names, and then one of whole numbers without NULLs.")
    named = rows.select(name=pl.nth(0), at=pl.nth(1).cast(pl.Int128))
    share = (pl.col("at") - pl.min("at")) / (pl.max("at") - pl.min("at") + 1)
    groups = named.with_columns(share=share).group_by("name", maintain_order=True).agg("share")
    labels, width, lines = _labels(groups["name"]), _PLOT - _COUNT, []
    left, (least, greatest) = _margin(labels), named.select(least=pl.min("at"), greatest=pl.max("at")).row(0)
    shapes = [
        _text(left, 0, f"{rows.columns[1]} {least:,}"),
        _text(left + width, 0, f"{greatest:,}", 'text-anchor="end"'),
    ]
    for row, (label, shares) in enumerate(zip(labels, groups["share"], strict=True), 1):
        marks = "".join(f"M{left + x}.5 {row * _ROW + 4}v16" for x in _places(shares, width))
        count, taken = counted(len(shares), "row"), _places(shares, _TEXT_PLOT)
        shapes += [_box(left, row, width, palette.OTHER_SIDE), f'<path d="{marks}" stroke="{palette.SCAN}"/>']
        shapes.append(_text(left + width + 6, row, count))
        lines.append(f"{_padded(label, labels)} {''.join('·█'[at in taken] for at in range(_TEXT_PLOT))} {count}")
    return _picture(labels, shapes, lines)


def _places(shares: pl.Series, width: int) -> list[int]:
    return (shares * width).cast(pl.Int64).unique().sort().to_list()


def _labels(names: pl.Series) -> list[str]:
    if not 1 <= len(names) <= _MOST_ROWS:
        raise HiveError(f"A chart takes from 1 to {_MOST_ROWS} names, and this has {len(names):,}.")
    texts = ("NULL" if name is None else str(name) for name in names.to_list())
    return [cut("".join(filter(str.isprintable, text)), _LONGEST_LABEL) for text in texts]


def _margin(labels: list[str]) -> int:
    return max(map(display_width, labels)) * _LETTER + 24


def _padded(label: str, labels: list[str]) -> str:
    return label + " " * (max(map(display_width, labels)) - display_width(label))


def _text(x: int, row: int, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{row * _ROW + 16}" {attributes}>{escape(text)}</text>'


def _box(x: int, row: int, width: int, colour: str) -> str:
    return f'<rect x="{x}" y="{row * _ROW + 4}" width="{width}" height="16" fill="{colour}"/>'


def _picture(labels: list[str], shapes: list[str], lines: list[str]) -> dict[str, str]:
    """On a ground of its own, since an image does not know the page's theme."""
    left = _margin(labels)
    names = (_text(left - 8, row, label, 'text-anchor="end"') for row, label in enumerate(labels, 1))
    size = f'width="{left + _PLOT}" height="{(len(labels) + 1) * _ROW + 6}"'
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" fill="{palette.INK}">'
        f'<rect {size} fill="white"/>{"".join([*names, *shapes])}</svg>'
    )
    return {"image/svg+xml": svg, "text/plain": "\n".join(lines)}
