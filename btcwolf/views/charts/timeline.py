"""Named lines over time: a price, moves in their band, cumulative error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats, Mask, Times
from btcwolf.views.charts.axis import extent, log_axis, value_axis
from btcwolf.views.charts.dates import date_axis, seconds
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.legend import Key, draw_legend
from btcwolf.views.charts.plot import Plot, gutter, line_sample, plot_rows
from btcwolf.views.skin import Role, Skin

BAND_STRENGTH = 0.2
STRETCH_STRENGTH = 0.12


class Line(NamedTuple):
    name: str
    values: Floats
    role: Role = "price"


class Band(NamedTuple):
    name: str
    low: Floats
    high: Floats
    role: Role = "forecast"


class Level(NamedTuple):
    name: str
    value: float
    role: Role = "naive"


class Dots(NamedTuple):
    """Values that are not joined up. Those `marked` stand out, under the name `mark`."""

    name: str
    values: Floats
    marked: Mask
    mark: str
    role: Role = "price"
    mark_role: Role = "bad"


class Stretch(NamedTuple):
    """The latest part of a chart, from the index `start` on."""

    name: str
    start: int
    role: Role = "forecast"


def time_chart(
    times: Times,
    lines: Sequence[Line],
    skin: Skin,
    *,
    title: str = "",
    band: Band | None = None,
    level: Level | None = None,
    height: int = 16,
    stretch: Stretch | None = None,
    dots: Dots | None = None,
    log: bool = False,
) -> Chart:
    """Times ascend, and NaN leaves a gap. Whatever has no name stays out of the legend.

    `log` is for a chart of lines alone.
    """
    moments = seconds(times)
    if log:
        lines = [line._replace(values=np.log10(line.values)) for line in lines]
    span = extent(
        *(line.values for line in lines),
        *((band.low, band.high) if band else ()),
        [level.value] if level else [],
        dots.values if dots else [],
    )

    def paint(grid: Grid) -> None:
        keys = [*_keys(lines, band, level, skin), *_marks(stretch, skin)]
        top = draw_legend(grid, title, [*_dot_keys(dots, skin), *keys])
        rows = plot_rows(grid, top)
        y = log_axis(*span, rows) if log and span else value_axis(span, rows)
        left = gutter(grid, y)
        columns = grid.width - left
        plot = Plot(grid, top, left, rows, columns, date_axis(moments, columns), y)
        plot.left_axis()
        plot.bottom_axis()
        if band:
            _draw_band(plot, moments, band)
        if level and np.isfinite(level.value):
            plot.rule(level.value, skin.style(level.role))
        if dots:
            _draw_dots(plot, moments, dots)
        for order, line in enumerate(lines):
            plot.line(moments, line.values, skin.style(line.role), order)
        if dots:
            _draw_marked(plot, moments, dots)
        if len(lines) == 1 and not (band or level or dots or skin.plain):
            plot.fill(lines[0].role)
        if stretch:
            _draw_stretch(plot, float(moments[stretch.start]), stretch.role)
        if span is None:
            plot.say("no data")

    return Chart(paint, skin, height)


def _keys(lines: Sequence[Line], band: Band | None, level: Level | None, skin: Skin) -> list[Key]:
    keys = [
        Key(line_sample(skin, order), line.name, skin.style(line.role))
        for order, line in enumerate(lines)
    ]
    if band:
        sample = " " if skin.colour else _band_glyph(skin)
        keys.append(Key(sample * 2, band.name, skin.tint(band.role, BAND_STRENGTH)))
    if level:
        keys.append(Key(skin.glyphs.dashed * 2, level.name, skin.style(level.role)))
    return [key for key in keys if key.name]


def _dot_keys(dots: Dots | None, skin: Skin) -> list[Key]:
    if dots is None:
        return []
    sample = _dot_glyph(skin) if skin.plain else "⠢⠂"
    marked = Key(skin.glyphs.times, dots.mark, skin.style(dots.mark_role, bold=True))
    return [key for key in (Key(sample, dots.name, skin.style(dots.role)), marked) if key.name]


def _draw_dots(plot: Plot, moments: Floats, dots: Dots) -> None:
    skin = plot.grid.skin
    if skin.plain:
        rows, columns = np.nonzero(plot.count(moments, dots.values))
        plot.grid.put(rows, columns, _dot_glyph(skin), skin.style(dots.role))
    else:
        plot.scatter(moments, dots.values, skin.style(dots.role))


def _draw_marked(plot: Plot, moments: Floats, dots: Dots) -> None:
    """Where marks outnumber the columns and would hide all else, a cell goes to its majority."""
    skin, marked = plot.grid.skin, plot.count(moments[dots.marked], dots.values[dots.marked])
    others = plot.count(moments, dots.values) - marked
    rows, columns = np.nonzero(marked > others * (marked.sum() > plot.columns))
    plot.grid.put(rows, columns, skin.glyphs.times, skin.style(dots.mark_role, bold=True))


def _dot_glyph(skin: Skin) -> str:
    return skin.glyphs.wolf if skin.ascii else skin.glyphs.recent


def _marks(stretch: Stretch | None, skin: Skin) -> list[Key]:
    if stretch is None:
        return []
    sample = "  " if skin.colour else skin.glyphs.dashed_upright + skin.glyphs.right
    return [Key(sample, stretch.name, skin.tint(stretch.role, STRETCH_STRENGTH))]


def _draw_stretch(plot: Plot, moment: float, role: Role) -> None:
    skin, rows, column = plot.grid.skin, slice(plot.top, plot.top + plot.rows), plot.column(moment)
    if skin.colour:
        plot.grid.tint(rows, slice(int(column), None), skin.tint(role, STRETCH_STRENGTH))
    else:
        plot.grid.put(rows, column, skin.glyphs.dashed_upright, skin.style(role))


def _band_glyph(skin: Skin) -> str:
    return ":" if skin.ascii else skin.glyphs.shades[-1]


def _draw_band(plot: Plot, moments: Floats, band: Band) -> None:
    skin = plot.grid.skin
    rows, columns = plot.between(moments, band.low, band.high)
    if skin.colour:
        plot.grid.tint(rows, columns, skin.tint(band.role, BAND_STRENGTH))
    else:
        plot.grid.put(rows, columns, _band_glyph(skin), skin.style(band.role))
