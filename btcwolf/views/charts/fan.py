"""Recent closes, opening into the next bar's prediction intervals."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from btcwolf.engine.arrays import Floats, Times
from btcwolf.views import numbers
from btcwolf.views.charts.axis import LARGEST, extent, value_axis
from btcwolf.views.charts.cone import draw_cone, draw_labels, labels_for, shaded
from btcwolf.views.charts.dates import date_axis, seconds
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.legend import Key, draw_legend
from btcwolf.views.charts.plot import Plot, gutter, line_sample, plot_rows
from btcwolf.views.skin import Skin

LEAST_CLOSES = 12
REACH = 2.5  # the scale grows to this many times the fan's height for older closes or the mark


def fan_chart(
    times: Times,
    closes: Floats,
    next_time: np.datetime64,
    forecast: float,
    intervals: Mapping[int, tuple[float, float]],
    skin: Skin,
    *,
    mark: float | None = None,
    title: str = "",
    height: int = 20,
) -> Chart:
    """`intervals` maps a percentage to its bounds, and `mark` is a price to draw a line at.

    Closes so old that they would squeeze the fan are left out, as is the line of a distant mark.
    """
    fan = shaded(intervals, skin)
    bounds = [forecast, *(bound for each in fan for bound in (each.low, each.high))]
    recent = _recent(closes, bounds)
    moments, closes = seconds(times[recent]), closes[recent]
    span = _span(closes, bounds, mark)

    def paint(grid: Grid) -> None:
        top = draw_legend(grid, title, _keys(skin, mark, span))
        rows = plot_rows(grid, top)
        y = value_axis(span, rows)
        left = gutter(grid, y)
        labels = labels_for(fan, forecast, rows, skin)
        margin = max(len(label.text) for label in labels) + 4
        margin *= grid.width - left >= 2 * margin
        spread = (grid.width - left - margin) // 4
        columns = grid.width - left - margin - spread
        past = Plot(grid, top, left, rows, columns, date_axis(moments, columns), y)
        future = replace(past, left=left + columns, columns=spread)
        past.left_axis()
        past.bottom_axis()
        if span is None:
            past.say("no data")
            return
        draw_cone(future, fan, float(closes[-1]) if np.isfinite(closes[-1:]).any() else forecast)
        if mark is not None and span[0] <= mark <= span[1]:
            replace(past, columns=columns + spread).rule(mark, skin.style("good"))
        past.line(moments, closes, skin.style("price"))
        if margin:
            draw_labels(future, labels, next_time)

    return Chart(paint, skin, height)


def _recent(closes: Floats, bounds: list[float]) -> slice:
    low, high = extent(bounds) or (-np.inf, np.inf)
    back = np.clip(closes[::-1], -LARGEST, LARGEST)
    spans = np.fmax(np.fmax.accumulate(back), high) - np.fmin(np.fmin.accumulate(back), low)
    return slice(-max(LEAST_CLOSES, int((spans <= REACH * (high - low)).sum())), None)


def _span(closes: Floats, bounds: list[float], mark: float | None) -> tuple[float, float] | None:
    span = extent(closes, bounds)
    if span is None or mark is None:
        return span
    low, high = extent(span, [mark]) or span
    return (low, high) if high - low <= 2 * (span[1] - span[0]) else span


def _keys(skin: Skin, mark: float | None, span: tuple[float, float] | None) -> list[Key]:
    keys = [Key(line_sample(skin, 0), "close", skin.style("price"))]
    if mark is not None and span:
        glyphs = skin.glyphs
        sample = glyphs.up if mark > span[1] else glyphs.down if mark < span[0] else glyphs.dashed
        keys.insert(0, Key(sample * 2, f"your price {numbers.price(mark)}", skin.style("good")))
    return keys
