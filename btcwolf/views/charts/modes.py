"""A price and its modes, stacked on one date axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from rich.style import Style

from btcwolf.engine.arrays import Floats, Times
from btcwolf.views import numbers
from btcwolf.views.charts.axis import extent, upright_axis
from btcwolf.views.charts.crosshair import mark, reading
from btcwolf.views.charts.dates import date_axis, seconds
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.plot import Plot, gutter, plot_rows, share_rows
from btcwolf.views.skin import Skin

ROOMY = 6  # from this many lines each, a row has a heading
PRICE_LIKE = 2  # the price and its trend need more digits than what swings about zero


class Mode(NamedTuple):
    label: str
    caption: str
    values: Floats


@dataclass(frozen=True, eq=False)
class ModeStack:
    """The first row is the price and the last the remainder. Each has a scale of its own."""

    times: Times
    rows: Sequence[Mode]

    def chart(self, skin: Skin) -> Chart:
        return Chart(partial(self.paint, bars=slice(None), log=False), skin, 3 * len(self.rows) + 3)

    def paint(self, grid: Grid, bars: slice, log: bool) -> list[Plot]:
        places = self._places(grid)
        headed = len(places[-1]) >= ROOMY
        places = [place[headed:] for place in places]
        shown = [row.values[bars] for row in self.rows[: len(places)]]
        spans = [extent(each) if each.any() else None for each in shown]  # a mode may be empty
        axes = [upright_axis(s, len(place), log) for s, place in zip(spans, places, strict=True)]
        left = gutter(grid, *axes)
        if not headed:
            left = min(left + self._names_width(grid, len(places[-1])), grid.width - 1)
        moments = seconds(self.times[bars])
        x = date_axis(moments, grid.width - left)
        plots = [Plot.over(grid, place, left, x, y) for place, y in zip(places, axes, strict=True)]
        for index, (plot, values) in enumerate(zip(plots, shown, strict=True)):
            plot.left_axis()
            plot.line(moments, values, self._style(grid.skin, index))
            self._name(plots, index)
        plots[-1].bottom_axis()
        return plots

    def read_out(self, plots: Sequence[Plot], bar: int) -> None:
        for index, (plot, row) in enumerate(zip(plots, self.rows, strict=False)):
            value = float(row.values[bar])
            mark(plot, self.times[bar], value, self._style(plot.grid.skin, index))
            self._name(plots, index, (numbers.price if index < PRICE_LIKE else reading)(value))

    def _places(self, grid: Grid) -> list[range]:
        """A line for each row comes before the date axis."""
        count = len(self.rows)
        if count <= grid.height or grid.height == 1:
            lines = min(max(plot_rows(grid, 0), count), grid.height)
            return share_rows(lines, min(count, lines), lead=1.4)
        lines = grid.height - 1
        grid.write(lines, 0, f"and {count - lines} more", grid.skin.style("muted"))
        return share_rows(lines, lines)

    def _style(self, skin: Skin, index: int) -> Style:
        if index == 0:
            return skin.style("price")
        return skin.style("naive") if index == len(self.rows) - 1 else skin.mode_style(index - 1)

    def _names_width(self, grid: Grid, lines: int) -> int:
        label = max(grid.measure(row.label) for row in self.rows)
        caption = max(grid.measure(row.caption) for row in self.rows)
        latest = numbers.price(float(self.rows[0].values[-1]) if len(self.times) else None)
        wanted = label + 1 + caption if lines == 1 else max(label + 10, caption, len(latest) + 9)
        return min(wanted + 1, grid.width * 2 // 5)

    def _name(self, plots: Sequence[Plot], index: int, value: str = "") -> None:
        """As a heading if there are lines to spare, and otherwise on the left."""
        plot, row = plots[index], self.rows[index]
        style = self._style(plot.grid.skin, index) + Style(bold=True)
        if plots[0].top:
            _write_heading(plot, row, style, value)
        else:
            room = plot.left - gutter(plot.grid, *(each.y for each in plots)) - 1
            _write_beside(plot, row, style, value, room, single=plots[-1].rows == 1)


def _write_heading(plot: Plot, row: Mode, style: Style, value: str) -> None:
    grid, skin, line = plot.grid, plot.grid.skin, plot.top - 1
    grid.clear(line)
    end = grid.write(line, max(plot.left - 1, 0), row.label, style)
    for text, look in ((row.caption, skin.style("muted")), (value, skin.style("ink", bold=True))):
        end = grid.write(line, end + 2, text, look) if text else end
    grid.put(line, slice(end + 1, None), skin.glyphs.across, skin.faded("axis", 0.55))


def _write_beside(plot: Plot, row: Mode, style: Style, value: str, room: int, single: bool) -> None:
    """The caption goes below the label. On a single line it follows it, until a value does."""
    grid, skin = plot.grid, plot.grid.skin
    if room <= 0:
        return
    grid.clear(plot.top, room)
    left = max(room - len(value), 0)  # the label gives way to a long number
    end = grid.write(plot.top, 0, row.label, style, left - bool(value)) + 1
    grid.write(plot.top, left, value, skin.style("ink", bold=True), room)
    if not single:
        grid.write(plot.top + 1, 0, row.caption, skin.style("muted"), room)
    elif not value:
        grid.write(plot.top, end, row.caption, skin.style("muted"), room - end)
