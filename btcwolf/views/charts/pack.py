"""The wolves over two hyperparameters, with their leaders and their fading tracks."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from rich.style import Style

from btcwolf.engine.arrays import Floats
from btcwolf.views.charts.axis import Axis, Tick
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.legend import Key, draw_legend
from btcwolf.views.charts.plot import Plot, gutter, plot_rows
from btcwolf.views.charts.raster import strokes
from btcwolf.views.charts.terrain import LEVELS, Trials, terrain
from btcwolf.views.skin import Skin

Cell: TypeAlias = tuple[int, int]

HEIGHT = 18
TRAIL = 12  # the iterations that a track takes to fade
FRESH = 2  # of which this many have a larger mark


class PackAxis(NamedTuple):
    name: str
    ticks: Sequence[Tick]


def pack_chart(
    history: Floats,
    leaders: Floats,
    x: PackAxis,
    y: PackAxis,
    skin: Skin,
    *,
    trials: Trials | None = None,
) -> Chart:
    """Positions are (x, y) in the unit square, and NaN hides one.

    `history` is (iterations, wolves, 2) and ends with the current pack. `leaders` is (3, 2), for
    alpha, beta and delta; it may be shorter. `trials` shade the ground, where there is colour.
    """
    shaded = trials is not None and skin.colour

    def paint(grid: Grid) -> None:
        plot = _frame(grid, x, y, shaded)
        if trials and shaded:
            _shade(plot, trials)
        if len(leaders) and np.isfinite(leaders[0]).all():
            _draw_sights(plot, leaders[0])
        if len(history) > 1 and not skin.plain:
            leaps = strokes(history[-2], history[-1], plot.columns, plot.rows)
            plot.braille(leaps, skin.faded("pack", 0.8))
        for age in reversed(range(min(len(history), TRAIL + 1))):
            across, up = history[-1 - age].T
            plot.points(across, up, *_wolf(skin, age))
        _draw_leaders(plot, leaders)
        if len(history) == 0:
            plot.say("no wolves yet")

    return Chart(paint, skin, HEIGHT)


def _leader_keys(skin: Skin) -> list[Key]:
    return [
        Key(skin.glyphs.alpha, "alpha", skin.style("alpha", bold=True)),
        Key(skin.glyphs.beta, "beta", skin.style("beta", bold=True)),
        Key(skin.glyphs.delta, "delta", skin.style("delta", bold=True)),
    ]


def _wolf(skin: Skin, age: int) -> tuple[str, Style]:
    if age == 0:
        return skin.glyphs.wolf, skin.style("ink")
    glyph = skin.glyphs.recent if age <= FRESH else skin.glyphs.trail
    return glyph, skin.faded("pack", 0.9 - 0.4 * age / TRAIL)


def _frame(grid: Grid, x: PackAxis, y: PackAxis, shaded: bool) -> Plot:
    skin = grid.skin
    keys = [
        *_leader_keys(skin),
        Key(skin.glyphs.wolf, "pack", skin.style("ink")),
        Key(skin.glyphs.trail, "earlier", skin.faded("pack", 0.7)),
    ]
    keys += [Key("  ", "lower error", skin.ground(1))] * shaded
    top = draw_legend(grid, "", keys)
    upright = Axis(ticks=y.ticks)
    left = gutter(grid, upright)
    if grid.height >= 8:
        _name_axes(grid, top, max(left - 1, 0), x.name, y.name)
        top += 1
    place = range(top, top + plot_rows(grid, top))
    plot = Plot.over(grid, place, left, Axis(ticks=x.ticks), upright)
    plot.left_axis()
    plot.bottom_axis()
    return plot


def _name_axes(grid: Grid, row: int, column: int, across: str, up: str) -> None:
    glyphs, style = grid.skin.glyphs, grid.skin.style("ink")
    up, across = f"{glyphs.up} {up}", f"{glyphs.right} {across}"
    spare = grid.width - grid.measure(up) - grid.measure(across) - 3
    room = max(grid.width // 2 - 2, grid.measure(up) + min(spare, 0))
    end = grid.write(row, max(0, min(column, spare)), up, style, room)
    grid.write(row, end + 3, across, style)


def _shade(plot: Plot, trials: Trials) -> None:
    levels = terrain(trials, plot.rows, plot.columns)
    for level in range(1, LEVELS + 1):
        rows, columns = np.nonzero(levels == level)
        plot.grid.tint(plot.top + rows, plot.left + columns, plot.grid.skin.ground(level / LEVELS))


def _draw_sights(plot: Plot, alpha: Floats) -> None:
    """Faint lines from alpha to both axes, to find it by and to read its values off."""
    skin, row, column = plot.grid.skin, int(plot.row(alpha[1])), int(plot.column(alpha[0]))
    if skin.colour:
        style = skin.faded("alpha", 0.5)
        plot.grid.put(row, slice(plot.left, column), skin.glyphs.dashed, style)
        plot.grid.put(slice(row, plot.top + plot.rows), column, skin.glyphs.dashed_upright, style)


def _draw_leaders(plot: Plot, leaders: Floats) -> None:
    """Each leader in brackets, moved to the nearest free place if a better one is in the way."""
    size = 3 if plot.columns >= 9 else 1
    taken: list[Cell] = []
    for key, (x, y) in zip(_leader_keys(plot.grid.skin), leaders, strict=False):
        if not np.isfinite(x + y):
            continue
        wanted = int(plot.row(y)), int(plot.column(x)) - size // 2
        if spot := _nearest_free(plot, *wanted, size, taken):
            taken.append(spot)
            glyphs = ["(", key.sample, ")"] if size == 3 else [key.sample]
            plot.grid.put(spot[0], slice(spot[1], spot[1] + size), glyphs, key.style)


def _nearest_free(plot: Plot, row: int, column: int, size: int, taken: list[Cell]) -> Cell | None:
    """Where `size` cells start whose middle is in the plot."""
    rows = range(max(row - 2, plot.top), min(row + 3, plot.lines.stop))
    first, last = max(plot.left - size // 2, 0), plot.grid.width - size
    columns = range(max(column - 8, first), min(column + 8, last) + 1)
    free = [
        (r, c)
        for r, c in product(rows, columns)
        if not any(r == other and abs(c - start) < size for other, start in taken)
    ]
    # A cell is twice as tall as it is wide.
    return min(free, key=lambda at: 2 * abs(at[0] - row) + abs(at[1] - column), default=None)
