"""A price and its modes, stacked on one date axis."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rich.style import Style

from btcwolf.engine.arrays import Floats, Times
from btcwolf.views.charts.axis import Axis, extent, value_axis
from btcwolf.views.charts.dates import date_axis, seconds
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.legend import draw_legend
from btcwolf.views.charts.plot import Plot, gutter, plot_rows
from btcwolf.views.skin import Skin

ROOMY = 6  # from this many lines each, a row has a heading and a value axis


class _Row(NamedTuple):
    values: Floats
    label: str
    caption: str
    style: Style


def modes_chart(
    times: Times,
    rows: Floats | Sequence[Floats],
    labels: Sequence[str],
    captions: Sequence[str],
    skin: Skin,
    *,
    title: str = "",
    height: int | None = None,
) -> Chart:
    """The first row is the price and the last the remainder. Each has a scale of its own."""
    moments = seconds(times)
    stack = [
        _Row(values, label, caption, _style(skin, index, len(rows)))
        for index, (values, label, caption) in enumerate(zip(rows, labels, captions, strict=True))
    ]

    def paint(grid: Grid) -> None:
        # A line for each row comes before the title, and before the date axis.
        top = draw_legend(grid, title, []) if grid.height > len(stack) + 2 else 0
        lines = max(plot_rows(grid, top), min(len(stack), grid.height))
        shown = stack if len(stack) <= lines else stack[: max(lines - 1, 1)]
        if len(stack) > lines > 1:
            lines -= 1
            grid.write(lines, 0, f"and {len(stack) - len(shown)} more", skin.style("muted"))
        if not shown:
            Plot(grid, top, 0, lines, grid.width, Axis(), Axis()).say("no data")
            return
        lay_out = _headed if lines >= ROOMY * len(shown) else _side_by_side
        plots = lay_out(grid, moments, shown, _share(top, lines, len(shown)))
        for plot, row in zip(plots, shown, strict=True):
            plot.left_axis()
            plot.line(moments, row.values, row.style)
        plots[-1].bottom_axis()

    return Chart(paint, skin, 3 * len(stack) + 3 if height is None else height)


def _style(skin: Skin, index: int, count: int) -> Style:
    if index == 0:
        return skin.style("price")
    return skin.style("naive") if index == count - 1 else skin.mode_style(index - 1)


def _share(top: int, lines: int, count: int) -> list[tuple[int, int]]:
    """The top and height of each row. Spare lines go to the price, up to double, then down."""
    each, spare = divmod(lines, count)
    extra = min(spare, each)
    heights = [each + extra] + [each + (index < spare - extra) for index in range(count - 1)]
    return list(zip(accumulate(heights, initial=top), heights, strict=False))


def _headed(
    grid: Grid, moments: Floats, stack: list[_Row], places: list[tuple[int, int]]
) -> list[Plot]:
    skin = grid.skin
    axes = [
        value_axis(extent(row.values), n - 1) for row, (_, n) in zip(stack, places, strict=True)
    ]
    left = gutter(grid, *axes)
    x = date_axis(moments, grid.width - left)
    plots = []
    for row, (top, lines), y in zip(stack, places, axes, strict=True):
        end = grid.write(top, max(left - 1, 0), row.label, row.style + Style(bold=True))
        if row.caption:
            end = grid.write(top, end + 2, row.caption, skin.style("muted"))
        grid.put(top, slice(end + 1, None), skin.glyphs.across, skin.faded("axis", 0.55))
        plots.append(Plot(grid, top + 1, left, lines - 1, grid.width - left, x, y))
    return plots


def _side_by_side(
    grid: Grid, moments: Floats, stack: list[_Row], places: list[tuple[int, int]]
) -> list[Plot]:
    """Names on the left, with each caption below its label or, on single lines, after it."""
    label = max(grid.measure(row.label) for row in stack)
    caption = max(grid.measure(row.caption) for row in stack)
    single = places[-1][1] == 1
    room = min(label + 1 + caption if single else max(label, caption), grid.width * 9 // 20)
    left = room + 2 if room > 1 else 0
    x = date_axis(moments, grid.width - left)
    plots = []
    for row, (top, lines) in zip(stack, places, strict=True):
        grid.write(top, 0, row.label, row.style + Style(bold=True), left - 2)
        line, column = (top, label + 1) if single else (top + 1, 0)
        grid.write(line, column, row.caption, grid.skin.style("muted"), left - 2 - column)
        y = Axis(*extent(row.values) or (0.0, 1.0))
        plots.append(Plot(grid, top, left, lines, grid.width - left, x, y))
    return plots
