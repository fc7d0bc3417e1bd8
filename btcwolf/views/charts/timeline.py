"""Drawings over time, one above another: a price, moves in their band, cumulative error."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from btcwolf.engine.arrays import Times
from btcwolf.views.charts.axis import upright_axis
from btcwolf.views.charts.crosshair import mark, reading
from btcwolf.views.charts.dates import date_axis, seconds
from btcwolf.views.charts.drawing import Drawing
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.layers import band_key, dots_key, draw_layers, keys_of
from btcwolf.views.charts.legend import Key, draw_legend
from btcwolf.views.charts.plot import Plot, gutter, line_key, plot_rows, share_rows
from btcwolf.views.skin import Skin

LEAST_ROWS = 3  # for a heading and two of data; later drawings give way to earlier ones


def time_chart(drawing: Drawing, skin: Skin, height: int = 16) -> Chart:
    return Chart(partial(Timeline([drawing]).paint, bars=slice(None), log=False), skin, height)


@dataclass(frozen=True, eq=False)
class Timeline:
    """The first drawing is the tallest, and its times are the bars."""

    drawings: Sequence[Drawing]

    @property
    def times(self) -> Times:
        return self.drawings[0].times

    def paint(self, grid: Grid, bars: slice, log: bool) -> list[Plot]:
        times, rows = self.times[bars], plot_rows(grid, 0)
        shown = [each.during(times) for each in self.drawings[: max(rows // LEAST_ROWS, 1)]]
        shown = [each._replace(log=each.log or log) for each in shown]
        places = [
            _below_legend(grid, drawing, place)
            for drawing, place in zip(shown, share_rows(rows, len(shown), lead=1.8), strict=True)
        ]
        axes = [
            upright_axis(drawing.span, len(place), drawing.log)
            for drawing, place in zip(shown, places, strict=True)
        ]
        left = gutter(grid, *axes)
        x = date_axis(seconds(times), grid.width - left)
        plots = [Plot.over(grid, place, left, x, y) for place, y in zip(places, axes, strict=True)]
        for plot, drawing in zip(plots, shown, strict=True):
            plot.left_axis()
            draw_layers(plot, drawing)
        plots[-1].bottom_axis()
        return plots

    def read_out(self, plots: Sequence[Plot], bar: int) -> None:
        time = self.times[bar]
        for plot, drawing in zip(plots, self.drawings, strict=False):
            now = drawing.during(np.array([time]))
            keys = _readings(plot, now) if len(now.times) else []
            if plot.top:
                plot.grid.clear(plot.top - 1)
                title = _title(drawing._replace(log=plot.y.is_log))
                draw_legend(plot.grid, title, keys, plot.top - 1)


def _title(drawing: Drawing) -> str:
    return drawing.title + " (log)" * drawing.log


def _below_legend(grid: Grid, drawing: Drawing, place: range) -> range:
    if len(place) < 2:
        return place
    return place[draw_legend(grid, _title(drawing), keys_of(drawing, grid.skin), place.start) :]


def _readings(plot: Plot, now: Drawing) -> list[Key]:
    """The legend of a drawing of one bar, with its values, which are marked in the plot too."""
    skin, band, dots = plot.grid.skin, now.band, now.dots
    points = [
        (line_key(skin, order, line.name, line.role), float(line.values[0]))
        for order, line in enumerate(now.lines)
    ]
    if dots:
        points.insert(0, (dots_key(dots, skin, bool(dots.marked[0])), float(dots.values[0])))
    for key, value in reversed(points):
        mark(plot, now.times[0], value, key.style)
    texts = [(key, reading(value)) for key, value in points]
    if band:
        texts.append((band_key(band, skin), f"{reading(band.low[0])} to {reading(band.high[0])}"))
    return [key._replace(value=text) for key, text in texts]
