"""How each part of a drawing looks in a terminal: in the plot, and in the legend."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.views.charts.dates import seconds
from btcwolf.views.charts.drawing import Band, Dots, Drawing, Stretch
from btcwolf.views.charts.legend import Key
from btcwolf.views.charts.plot import Plot, line_key, rule_key
from btcwolf.views.skin import Skin

BAND_STRENGTH = 0.2
STRETCH_STRENGTH = 0.12


def draw_layers(plot: Plot, drawing: Drawing) -> None:
    """From the back to the front."""
    skin, moments = plot.grid.skin, seconds(drawing.times)
    band, level, dots = drawing.band, drawing.level, drawing.dots
    if band:
        _draw_band(plot, moments, band)
    if level and np.isfinite(level.value):
        plot.rule(level.value, skin.style(level.role))
    sparse = len(moments) <= plot.columns  # then each dot is large, and in front of the lines
    if dots and not sparse:
        _draw_dots(plot, moments, dots, large=skin.plain)
    for order, line in enumerate(drawing.lines):
        plot.line(moments, line.values, skin.style(line.role), order)
    if dots and sparse:
        _draw_dots(plot, moments, dots, large=True)
    if dots:
        _draw_marked(plot, moments, dots)
    if len(drawing.lines) == 1 and not (band or level or dots or skin.plain):
        plot.fill(drawing.lines[0].role)
    if drawing.stretch:
        _draw_stretch(plot, drawing.stretch)
    if drawing.span is None:
        plot.say("no data")


def keys_of(drawing: Drawing, skin: Skin) -> list[Key]:
    keys = []
    if dots := drawing.dots:
        missed = dots_key(dots, skin, marked=True)._replace(name=dots.mark)
        keys += [dots_key(dots, skin, marked=False), missed]
    keys += [line_key(skin, n, line.name, line.role) for n, line in enumerate(drawing.lines)]
    if drawing.band:
        keys.append(band_key(drawing.band, skin))
    if drawing.level:
        keys.append(rule_key(skin, drawing.level.name, drawing.level.role))
    if stretch := drawing.stretch:
        sample = "  " if skin.colour else skin.glyphs.dashed_upright + skin.glyphs.right
        keys.append(Key(sample, stretch.name, skin.tint(stretch.role, STRETCH_STRENGTH)))
    return [key for key in keys if key.name]


def band_key(band: Band, skin: Skin) -> Key:
    sample = " " if skin.colour else _band_glyph(skin)
    return Key(sample * 2, band.name, skin.tint(band.role, BAND_STRENGTH))


def dots_key(dots: Dots, skin: Skin, marked: bool) -> Key:
    if marked:
        return Key(skin.glyphs.times, dots.name, skin.style(dots.mark_role, bold=True))
    return Key(_dot_glyph(skin) if skin.plain else "⠢⠂", dots.name, skin.style(dots.role))


def _band_glyph(skin: Skin) -> str:
    return ":" if skin.ascii else skin.glyphs.shades[-1]


def _dot_glyph(skin: Skin) -> str:
    return skin.glyphs.wolf if skin.ascii else skin.glyphs.recent


def _draw_band(plot: Plot, moments: Floats, band: Band) -> None:
    skin = plot.grid.skin
    rows, columns = plot.between(moments, band.low, band.high)
    if skin.colour:
        plot.grid.tint(rows, columns, skin.tint(band.role, BAND_STRENGTH))
    else:
        plot.grid.put(rows, columns, _band_glyph(skin), skin.style(band.role))


def _draw_dots(plot: Plot, moments: Floats, dots: Dots, large: bool) -> None:
    skin = plot.grid.skin
    if large:
        plot.points(moments, dots.values, _dot_glyph(skin), skin.style(dots.role))
    else:
        plot.scatter(moments, dots.values, skin.style(dots.role))


def _draw_marked(plot: Plot, moments: Floats, dots: Dots) -> None:
    """Where marks outnumber the columns and would hide all else, a cell goes to its majority."""
    marked = plot.count(moments[dots.marked], dots.values[dots.marked])
    others = plot.count(moments, dots.values) - marked
    rows, columns = np.nonzero(marked > others * (marked.sum() > plot.columns))
    key = dots_key(dots, plot.grid.skin, marked=True)
    plot.grid.put(rows, columns, key.sample, key.style)


def _draw_stretch(plot: Plot, stretch: Stretch) -> None:
    skin, column = plot.grid.skin, int(plot.column(seconds(np.array([stretch.start])))[0])
    if skin.colour:
        plot.grid.tint(plot.lines, slice(column, None), skin.tint(stretch.role, STRETCH_STRENGTH))
    else:
        plot.grid.put(plot.lines, column, skin.glyphs.dashed_upright, skin.style(stretch.role))
