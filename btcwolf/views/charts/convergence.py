"""How a hunt's validation error falls, as a multiple of the naive forecast's."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.views import numbers
from btcwolf.views.charts.axis import Axis, count_axis, extent, log_axis, value_axis
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.legend import Key, draw_legend
from btcwolf.views.charts.plot import Plot, gutter, line_sample, plot_rows
from btcwolf.views.skin import Role, Skin

LOG_FROM = 20  # the ratio of highest to lowest that calls for a logarithmic axis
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
    logarithmic = high > LOG_FROM * low
    shown = slice(None if upto is None else max(upto + 1, 0))
    curves: list[tuple[str, Floats, Role]] = [
        ("best", best[shown], "alpha"),
        ("median", median[shown], "pack"),
    ]

    def paint(grid: Grid) -> None:
        top = draw_legend(grid, title, _keys(curves, skin, grid.width, base))
        rows = plot_rows(grid, top)
        y = _axis(low, high, rows, logarithmic)
        left = gutter(grid, y)
        columns = grid.width - left
        plot = Plot(grid, top, left, rows, columns, count_axis(len(best) - 1, columns), y)
        plot.left_axis()
        plot.bottom_axis()
        naive = 0.0 if logarithmic else 1.0
        plot.rule(naive, skin.style("naive"))
        for order, (_, errors, role) in enumerate(curves):
            values = np.log10(np.maximum(errors, LOG_FLOOR)) if logarithmic else errors
            _draw_curve(plot, values, role, order)
        if plot.covered(naive) > 0.8:  # a tie with naive must not hide it
            plot.rule(naive, skin.style("naive"), every=3)

    return Chart(paint, skin, height)


def _span(best: Floats, median: Floats) -> tuple[float, float]:
    """A range with naive and the lowest error in it, but not the wild first guesses."""
    finite = [errors[np.isfinite(errors)] for errors in (best, median)]
    low, highest = extent(*finite, [1.0, 1.0 + LEAST_SPAN]) or (0.0, 1.0)
    usual = [float(np.quantile(errors, 0.75, method="lower")) for errors in finite if len(errors)]
    low, high = max(low, LOG_FLOOR), min(max([1.0 + LEAST_SPAN, *usual]), highest)
    reach = high * LOG_FROM if high > LOG_FROM * low else low + 2.5 * (high - low)
    return low, max([high, *(errors[errors <= reach].max(initial=0) for errors in finite)])


def _axis(low: float, high: float, rows: int, logarithmic: bool) -> Axis:
    if logarithmic:
        return log_axis(float(np.log10(low)), float(np.log10(high)), rows)
    return value_axis((low, high), rows)


def _keys(curves: list[tuple[str, Floats, Role]], skin: Skin, width: int, base: str) -> list[Key]:
    keys = []
    for order, (name, errors, role) in enumerate(curves):
        known = errors[~np.isnan(errors)]
        latest = f" {numbers.ratio(float(known[-1]))}" if len(known) and width >= 44 else ""
        keys.append(Key(line_sample(skin, order), name + latest, skin.style(role)))
    return [*keys, Key(skin.glyphs.dashed * 2, base, skin.style("naive"))]


def _draw_curve(plot: Plot, values: Floats, role: Role, order: int) -> None:
    skin = plot.grid.skin
    iterations = np.arange(len(values), dtype=np.float64)
    over = values > plot.y.high
    # A value off the scale is drawn only as the end of a line that comes back onto it.
    beside = np.pad(over, 1, constant_values=True)
    hidden = over & beside[:-2] & beside[2:]
    plot.line(iterations, np.where(hidden, np.nan, values), skin.style(role), order)
    plot.grid.put(plot.top, plot.column(iterations[over]), skin.glyphs.up, skin.style(role))
