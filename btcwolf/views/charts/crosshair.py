"""Charts that can be inspected, and the crosshair that goes over one without redrawing it."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from rich.style import Style

from btcwolf.engine.arrays import Times
from btcwolf.views import numbers
from btcwolf.views.charts.dates import bar_date, seconds
from btcwolf.views.charts.grid import Grid
from btcwolf.views.charts.plot import Plot


class Stack(Protocol):
    """Plots one above another, on one date axis."""

    @property
    def times(self) -> Times:
        """Of the bars that a crosshair can rest on."""

    def paint(self, grid: Grid, bars: slice, log: bool) -> list[Plot]:
        """Draw some of the bars, and say where."""

    def read_out(self, plots: Sequence[Plot], bar: int) -> None:
        """Mark a bar's values in the plots that `paint` gave, and write them beside those."""


def draw_crosshair(stack: Stack, plots: Sequence[Plot], bar: int) -> None:
    grid, skin = plots[0].grid, plots[0].grid.skin
    column = int(plots[0].column(seconds(stack.times[bar : bar + 1]))[0])
    style = skin.style("ink") + Style(reverse=skin.ascii or None)  # there, lines are made of bars
    for plot in plots:
        grid.put(plot.lines, column, skin.glyphs.upright, style)
    stack.read_out(plots, bar)
    _draw_date(plots[-1], column, f" {bar_date(stack.times, bar)} ")


def _draw_date(plot: Plot, column: int, date: str) -> None:
    """Among the axis's labels, or on the last line where there are none."""
    grid, skin = plot.grid, plot.grid.skin
    start = max(min(column - len(date) // 2, grid.width - len(date)), 0)
    if plot.lines.stop + 2 <= grid.height:
        grid.clear(grid.height - 1)
        plot.bottom_axis(kept=range(start, start + len(date)))
    grid.write(grid.height - 1, start, date, skin.style("ink", bold=True) + Style(reverse=True))


def mark(plot: Plot, time: np.datetime64, value: float, style: Style) -> None:
    if np.isfinite(value):
        column = plot.column(seconds(np.array([time])))
        plot.grid.put(plot.row(value), column, plot.grid.skin.glyphs.point, style)


def reading(value: float) -> str:
    """Short, and of either sign: -2.31, 0.0123, 4.20e-07."""
    return "-" * bool(value < 0) + numbers.error(abs(value))
