"""The right-hand part of a fan chart: the shaded intervals and their labelled bounds."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from rich.style import Style

from btcwolf.views import numbers
from btcwolf.views.charts.dates import full_date
from btcwolf.views.charts.plot import Plot
from btcwolf.views.charts.raster import bins
from btcwolf.views.skin import Skin

STRONGEST, FAINTEST = 0.8, 0.22


class Interval(NamedTuple):
    name: str
    low: float
    high: float
    shade: str
    strength: float


class Label(NamedTuple):
    value: float
    sample: str
    sample_style: Style
    text: str
    style: Style


def shaded(intervals: Mapping[int, tuple[float, float]], skin: Skin) -> list[Interval]:
    """From the widest and faintest to the narrowest and strongest."""
    levels = [level for level in sorted(intervals) if np.isfinite(intervals[level]).all()]
    shades = skin.glyphs.shades
    return [
        Interval(
            f"{level}%",
            *intervals[level],
            shades[round(fade * (len(shades) - 1))],
            STRONGEST + fade * (FAINTEST - STRONGEST),
        )
        for level, fade in zip(levels, np.linspace(0, 1, len(levels)).tolist(), strict=True)
    ][::-1]


def draw_cone(plot: Plot, fan: list[Interval], start: float) -> None:
    """Open from the last close to the full intervals, in half cells where colour allows."""
    grid, skin = plot.grid, plot.grid.skin
    parts = 1 if skin.plain else 2
    opening = np.sqrt(np.minimum(np.arange(1, plot.columns + 1) / max(plot.columns - 2, 1), 1))
    heights = np.arange(plot.rows * parts)[::-1, None]
    owner = np.full((len(heights), plot.columns), -1)
    for index, interval in enumerate(fan):
        low, high = (
            bins(np.nan_to_num(plot.y.place(start + (bound - start) * opening)), len(heights))
            for bound in (interval.low, interval.high)
        )
        owner[(low <= heights) & (heights <= high)] = index
    upper, lower = owner[::parts], owner[parts - 1 :: parts]
    outer, inner = np.minimum(upper, lower), np.maximum(upper, lower)
    for index, interval in enumerate(fan):
        style = skin.faded("forecast", interval.strength)
        if parts == 2:
            rows, columns = np.nonzero(outer == index)
            grid.tint(
                plot.top + rows, plot.left + columns, skin.tint("forecast", interval.strength)
            )
            drawn = [("▀", upper > lower), ("▄", upper < lower)]
        else:
            drawn, style = [(interval.shade, upper == lower)], skin.style("forecast")
        for glyph, where in drawn:
            rows, columns = np.nonzero(where & (inner == index))
            grid.put(plot.top + rows, plot.left + columns, glyph, style)


def labels_for(fan: list[Interval], forecast: float, rows: int, skin: Skin) -> list[Label]:
    """From the top down. Where rows are short, the narrower intervals go unlabelled."""

    def bound(interval: Interval, value: float) -> Label:
        text = f"{numbers.price(value):>{len(figure)}} {interval.name}"
        if not skin.plain:
            return Label(value, "█", skin.faded("forecast", interval.strength), text, muted)
        return Label(value, interval.shade, skin.style("forecast"), text, muted)

    figure, muted, strong = (
        numbers.price(forecast),
        skin.style("muted"),
        skin.style("forecast", True),
    )
    fan = fan[: (rows - 1) // 2]
    return [
        *(bound(interval, interval.high) for interval in fan),
        Label(forecast, skin.glyphs.point, strong, figure, strong),
        *(bound(interval, interval.low) for interval in reversed(fan)),
    ]


def draw_labels(plot: Plot, labels: list[Label], time: np.datetime64) -> None:
    """Each label on its own row, pushed away from the forecast where two would share one."""
    grid, skin, end = plot.grid, plot.grid.skin, plot.left + plot.columns
    order, middle = np.arange(len(labels)), len(labels) // 2
    rows = plot.row(np.nan_to_num([label.value for label in labels])) - order
    rows = np.where(order < middle, np.minimum(rows, rows[middle]), np.maximum(rows, rows[middle]))
    rows[:middle] = np.minimum.accumulate(rows[:middle][::-1])[::-1]
    rows = np.clip(np.maximum.accumulate(rows), plot.top, plot.top + plot.rows - len(labels))
    for row, label in zip((rows + order).tolist(), labels, strict=True):
        grid.write(row, end + 1, label.sample, label.sample_style)
        grid.write(row, end + 3, label.text, label.style)
    axis_row = plot.top + plot.rows
    if axis_row + 2 <= grid.height and not np.isnat(time):
        date = full_date(time)
        grid.put(axis_row, slice(end, None), " ", skin.style("axis"))
        grid.put(axis_row, end - 1, skin.glyphs.bottom_tick, skin.style("axis"))
        column = max(min(end - 1, grid.width - len(date)), end - plot.columns // 2)
        grid.write(axis_row + 1, column, date, skin.style("forecast"))
