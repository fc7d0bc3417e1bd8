"""How a hunt's validation error falls, as a multiple of the naive forecast's."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.views import numbers
from btcwolf.views.charts.axis import LOG_FROM, Span, count_axis, extent, log_axis, value_axis
from btcwolf.views.charts.drawing import Line
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.legend import Key, draw_legend
from btcwolf.views.charts.plot import Plot, gutter, line_key, plot_rows, rule_key
from btcwolf.views.skin import Role, Skin

LOG_FLOOR = 1e-12
LEAST_SPAN = 0.002  # so that a tie with naive is not magnified into a drama


def convergence_chart(
    best: Floats,
    median: Floats,
    skin: Skin,
    *,
    upto: int | None = None,
    title: str = "",
    height: int = 12,
    base: str = "naive",
) -> Chart:
    """Errors by iteration, from 0, drawn up to and including `upto`.

    The axes come from the whole arrays, so they hold still during a replay. Pad a live hunt with
    NaN to its planned length. An arrow marks each value that is off the top of the scale.
    """
    low, high = _span(best, median)
    axis = log_axis if high > LOG_FROM * low else value_axis
    shown = slice(None if upto is None else max(upto + 1, 0))
    curves = [
        Line("best", best[shown], "alpha"),
        Line("median", median[shown], "pack"),
    ]

    def paint(grid: Grid) -> None:
        top = draw_legend(grid, title, _keys(curves, skin, grid.width, base))
        rows = plot_rows(grid, top)
        y = axis((low, high), rows)
        left = gutter(grid, y)
        x = count_axis(len(best) - 1, grid.width - left)
        plot = Plot.over(grid, range(top, top + rows), left, x, y)
        plot.left_axis()
        plot.bottom_axis()
        plot.rule(1, skin.style("naive"))
        for order, (_, errors, role) in enumerate(curves):
            _draw_curve(plot, errors, role, order)
        if plot.covered(1) > 0.8:  # a tie with naive must not hide it
            plot.rule(1, skin.style("naive"), every=3)

    return Chart(paint, skin, height)


def _span(best: Floats, median: Floats) -> Span:
    """A range with naive and the lowest error in it, but not the wild first guesses."""
    finite = [errors[np.isfinite(errors)] for errors in (best, median)]
    low, highest = extent(*finite, [1.0, 1.0 + LEAST_SPAN]) or (0.0, 1.0)
    usual = [float(np.quantile(errors, 0.75, method="lower")) for errors in finite if len(errors)]
    low, high = max(low, LOG_FLOOR), min(max([1.0 + LEAST_SPAN, *usual]), highest)
    reach = high * LOG_FROM if high > LOG_FROM * low else low + 2.5 * (high - low)
    return low, max([high, *(errors[errors <= reach].max(initial=0) for errors in finite)])


def _keys(curves: list[Line], skin: Skin, width: int, base: str) -> list[Key]:
    keys = []
    for order, (name, errors, role) in enumerate(curves):
        known = errors[~np.isnan(errors)]
        latest = f" {numbers.ratio(float(known[-1]))}" if len(known) and width >= 44 else ""
        keys.append(line_key(skin, order, name + latest, role))
    return [*keys, rule_key(skin, base, "naive")]


def _draw_curve(plot: Plot, values: Floats, role: Role, order: int) -> None:
    skin = plot.grid.skin
    iterations = np.arange(len(values), dtype=np.float64)
    over = values > plot.y.high
    # A value off the scale is drawn only as the end of a line that comes back onto it.
    beside = np.pad(over, 1, constant_values=True)
    hidden = over & beside[:-2] & beside[2:]
    plot.line(iterations, np.where(hidden, np.nan, values), skin.style(role), order)
    plot.grid.put(plot.top, plot.column(iterations[over]), skin.glyphs.up, skin.style(role))
