"""Shaded intervals that open from the last close, and the labels of their far ends."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.views import numbers
from btcwolf.views.charts.plot import Plot
from btcwolf.views.charts.raster import bins
from btcwolf.views.skin import Skin

STRONGEST, FAINTEST = 0.8, 0.22
HEADLINE = 90  # the interval that is labelled first


class Cone(NamedTuple):
    """Prices at each moment, in seconds, from the last close on. Bounds are by percentage."""

    moments: Floats
    centre: Floats
    bounds: Mapping[int, tuple[Floats, Floats]]


class Shade(NamedTuple):
    glyph: str
    strength: float


class Label(NamedTuple):
    value: float
    level: int | None  # None for the forecast itself

    @property
    def text(self) -> str:
        return numbers.price(self.value) + (f" {self.level}%" if self.level else "")


def shades(cone: Cone, skin: Skin) -> dict[int, Shade]:
    """From the widest and faintest to the narrowest and strongest."""
    glyphs, fades = skin.glyphs.shades, np.linspace(1, 0, len(cone.bounds)).tolist()
    return {
        level: Shade(
            glyphs[round(fade * (len(glyphs) - 1))], STRONGEST + fade * (FAINTEST - STRONGEST)
        )
        for level, fade in zip(sorted(cone.bounds, reverse=True), fades, strict=True)
    }


def draw_cone(plot: Plot, cone: Cone) -> None:
    """In half cells, where colour allows."""
    grid, skin = plot.grid, plot.grid.skin
    parts = 1 if skin.plain else 2
    owner = _owners(plot, cone, plot.rows * parts)
    upper, lower = owner[::parts], owner[parts - 1 :: parts]
    outer, inner = np.minimum(upper, lower), np.maximum(upper, lower)
    for index, shade in enumerate(shades(cone, skin).values()):
        style = skin.faded("forecast", shade.strength)
        if parts == 2:
            rows, columns = np.nonzero(outer == index)
            grid.tint(plot.top + rows, plot.left + columns, skin.tint("forecast", shade.strength))
            drawn = [("▀", upper > lower), ("▄", upper < lower)]
        else:
            drawn, style = [(shade.glyph, upper == lower)], skin.style("forecast")
        for glyph, where in drawn:
            rows, columns = np.nonzero(where & (inner == index))
            grid.put(plot.top + rows, plot.left + columns, glyph, style)


def labels_for(cone: Cone) -> list[Label]:
    """The most telling first."""
    levels = sorted(cone.bounds, key=lambda level: (level != HEADLINE, level))
    ends = [Label(float(end[-1]), level) for level in levels for end in cone.bounds[level]]
    return [
        each for each in (Label(float(cone.centre[-1]), None), *ends) if np.isfinite(each.value)
    ]


def draw_labels(plot: Plot, cone: Cone) -> None:
    """Each on the row of its price. Of two that share a row, the less telling is left out."""
    grid, skin, column = plot.grid, plot.grid.skin, plot.left + plot.columns + 1
    by_row = {int(plot.row(label.value)): label for label in reversed(labels_for(cone))}
    for row, label in by_row.items():
        if label.level is None:
            strong = skin.style("forecast", True)
            grid.write(row, column, f"{skin.glyphs.point} {label.text}", strong)
            continue
        shade = shades(cone, skin)[label.level]
        if skin.plain:
            grid.write(row, column, shade.glyph, skin.style("forecast"))
        else:
            grid.write(row, column, "█", skin.faded("forecast", shade.strength))
        grid.write(row, column + 2, label.text, skin.style("muted"))


def _owners(plot: Plot, cone: Cone, height: int) -> Ints:
    """For each cell, the narrowest interval that holds it, counted from the widest; or -1."""
    places, edges = plot.x.place(cone.moments), np.arange(1, plot.columns + 1) / plot.columns
    heights = np.arange(height)[::-1, None]
    owner = np.full((height, plot.columns), -1)
    for index, level in enumerate(sorted(cone.bounds, reverse=True)):
        low, high = (
            bins(np.nan_to_num(plot.y.place(np.interp(edges, places, end))), height)
            for end in cone.bounds[level]
        )
        owner[(low <= heights) & (heights <= high) & (edges > places[0])] = index
    return owner
