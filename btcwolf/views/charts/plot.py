"""The part of a grid that holds data, with the axes around it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from rich.style import Style

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.views.charts.axis import Axis
from btcwolf.views.charts.grid import Grid
from btcwolf.views.charts.legend import Key
from btcwolf.views.charts.raster import AS_ASCII, AS_BRAILLE, bins, rasterise, scattered
from btcwolf.views.skin import Role, Skin

SOLID = 6  # of a cell's eight dots: a later line would be lost among so many, and replaces them


def plot_rows(grid: Grid, top: int) -> int:
    """The rows for data below `top`. The bottom axis takes two, if they can be spared."""
    rows = grid.height - top
    return rows - 2 if rows >= 4 else rows


def share_rows(rows: int, count: int, lead: float = 1) -> list[range]:
    """Places one above another. The first is about `lead` times as tall as each of the rest."""
    each = min(max(round(rows / (count - 1 + lead)), 1), rows // count)
    spare = rows - count * each
    extra = min(spare, each) if count > 1 else spare
    heights = [each + extra] + [each + (index < spare - extra) for index in range(count - 1)]
    return [range(*ends) for ends in pairwise(accumulate(heights, initial=0))]


def gutter(grid: Grid, *axes: Axis) -> int:
    """The columns for an upright axis and its labels. Numbers show whole or not at all."""
    widest = max((grid.measure(label) for axis in axes for _, label in axis.ticks), default=0)
    if 2 * (widest + 2) <= grid.width:
        return widest + 2 if widest else 1
    return int(grid.width > 4)


def line_glyph(skin: Skin, order: int) -> str | None:
    """The glyph of a chart's nth line, or None if it is drawn in dots."""
    if order == 0 or not skin.plain:
        return None
    return skin.glyphs.series[(order - 1) % len(skin.glyphs.series)]


def line_sample(skin: Skin, order: int) -> str:
    """How the nth line appears in a legend."""
    dotted = "/\\" if skin.ascii else "━━" if skin.colour else "⠔⠢"
    glyph = line_glyph(skin, order)
    return glyph * 2 if glyph else dotted


def line_key(skin: Skin, order: int, name: str, role: Role) -> Key:
    return Key(line_sample(skin, order), name, skin.style(role))


def rule_key(skin: Skin, name: str, role: Role) -> Key:
    return Key(skin.glyphs.dashed * 2, name, skin.style(role))


@dataclass(frozen=True)
class Plot:
    grid: Grid
    top: int
    left: int
    rows: int
    columns: int
    x: Axis
    y: Axis

    @classmethod
    def over(cls, grid: Grid, place: range, left: int, x: Axis, y: Axis) -> Self:
        """Some of the grid's rows, from `left` to its right edge."""
        return cls(grid, place.start, left, len(place), grid.width - left, x, y)

    @property
    def lines(self) -> slice:
        return slice(self.top, self.top + self.rows)

    def row(self, values: Floats | float) -> Ints:
        return self._rows_at(self.y.place(values))

    def column(self, values: Floats | float) -> Ints:
        return self.left + bins(self.x.place(values), self.columns)

    def left_axis(self) -> None:
        if self.left == 0:
            return
        grid, skin, edge = self.grid, self.grid.skin, self.left - 1
        grid.put(self.lines, edge, skin.glyphs.upright, skin.style("axis"))
        labels = {int(self._rows_at(np.array(place))): label for place, label in self.y.ticks}
        for row, label in labels.items():
            grid.put(row, edge, skin.glyphs.left_tick, skin.style("axis"))
            grid.write(row, edge - 1 - grid.measure(label), label, skin.style("muted"))

    def bottom_axis(self, kept: range = range(0)) -> None:
        """No label touches the columns that are `kept` free."""
        grid, skin, row = self.grid, self.grid.skin, self.top + self.rows
        if row + 2 > grid.height:
            return
        grid.put(row, slice(self.left, None), skin.glyphs.across, skin.style("axis"))
        grid.write(row, self.left - 1, skin.glyphs.corner, skin.style("axis"))
        free = 0
        for place, label in sorted(self.x.ticks):
            column, size = self.left + int(bins(np.array(place), self.columns)), grid.measure(label)
            start = min(max(column - size // 2, 0), grid.width - size)
            if start >= free and not (kept and kept.start - size <= start <= kept.stop):
                grid.put(row, column, skin.glyphs.bottom_tick, skin.style("axis"))
                free = grid.write(row + 1, start, label, skin.style("muted")) + 1

    def rule(self, value: float, style: Style, every: int = 1) -> None:
        """A dashed level line, in every nth column."""
        step = every * (2 if self.grid.skin.plain else 1)
        columns = slice(self.left + step - 1, self.left + self.columns, step)
        self.grid.put(self.row(value), columns, self.grid.skin.glyphs.dashed, style)

    def line(self, x: Floats, y: Floats, style: Style, order: int = 0) -> None:
        """The chart's nth line. Where it runs over an earlier one, both stay in sight."""
        skin = self.grid.skin
        dots = rasterise(self.x.place(x), self.y.place(y), self.columns, self.rows)
        rows, columns = np.nonzero(dots)
        new, old = dots[rows, columns], self._dots[rows, columns]
        self._dots[rows, columns] |= new
        alternate = (rows + columns) % 2 == 0
        if glyph := line_glyph(skin, order):
            won = (old == 0) | alternate
            self.grid.put(self.top + rows[won], self.left + columns[won], glyph, style)
            return
        rows, columns = self.top + rows, self.left + columns
        old = np.where(np.bitwise_count(old) >= SOLID, 0, old)
        self.grid.cells[rows, columns] = (AS_ASCII if skin.ascii else AS_BRAILLE)[new | old]
        won = np.bitwise_count(new) + alternate > np.bitwise_count(old)
        self.grid.ink(rows[won], columns[won], style)

    def scatter(self, x: Floats, y: Floats, style: Style) -> None:
        """One braille dot for each point."""
        self.braille(scattered(self.x.place(x), self.y.place(y), self.columns, self.rows), style)

    def points(self, x: Floats, y: Floats, glyph: str, style: Style) -> None:
        known = np.isfinite(x + y)
        self.grid.put(self.row(y[known]), self.column(x[known]), glyph, style)

    def braille(self, dots: Ints, style: Style) -> None:
        """Eight bits for each cell of the plot."""
        rows, columns = np.nonzero(dots)
        glyphs = AS_BRAILLE[dots[rows, columns]].tolist()
        self.grid.put(self.top + rows, self.left + columns, glyphs, style)

    def count(self, x: Floats, y: Floats) -> Ints:
        """How many points fall in each cell of the grid."""
        known, counts = ~np.isnan(x + y), np.zeros(self.grid.cells.shape, dtype=np.int64)
        np.add.at(counts, (self.row(y[known]), self.column(x[known])), 1)
        return counts

    def covered(self, value: float) -> float:
        """The share of a value's row that lines run through."""
        return float((self._dots[self.row(value) - self.top] > 0).mean())

    def fill(self, role: Role) -> None:
        """Dots under the lines drawn so far, fading towards the bottom."""
        drawn = self._dots > 0
        under = drawn.any(axis=0) & (drawn[::-1].cumsum(axis=0)[::-1] == 0)
        for row, cells in enumerate(under):
            style = self.grid.skin.faded(role, 0.42 - 0.28 * row / self.rows)
            self.grid.put(self.top + row, self.left + np.flatnonzero(cells), "⣿", style)

    def between(self, x: Floats, low: Floats, high: Floats) -> tuple[Ints, Ints]:
        """The rows and columns of the cells from one line to the other.

        A column of many points shows their mean: the extremes would swallow every miss.
        """
        known = np.isfinite(low + high)
        if not known.any():
            return np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64)
        places, middles = self.x.place(x), (np.arange(self.columns) + 0.5) / self.columns
        columns = bins(places, self.columns)[known]
        counts, edges = np.bincount(columns, minlength=self.columns), []
        for line in map(self.y.place, (low, high)):
            means = np.bincount(columns, line[known], self.columns) / counts
            edges.append(np.where(counts, means, np.interp(middles, places, line, np.nan, np.nan)))
        lowest, highest = np.sort(edges, axis=0)
        levels = np.arange(self.rows)[::-1, None]
        inside = (bins(lowest, self.rows) <= levels) & (levels <= bins(highest, self.rows))
        rows, columns = np.nonzero(inside & ~np.isnan(lowest + highest))
        return self.top + rows, self.left + columns

    def say(self, message: str) -> None:
        """A note in the middle, for a plot with nothing to show."""
        column = self.left + max(0, (self.columns - len(message)) // 2)
        self.grid.write(self.top + self.rows // 2, column, message, self.grid.skin.style("muted"))

    @cached_property
    def _dots(self) -> Ints:
        return np.zeros((self.rows, self.columns), dtype=np.int64)

    def _rows_at(self, places: Floats) -> Ints:
        return self.top + self.rows - 1 - bins(places, self.rows)
