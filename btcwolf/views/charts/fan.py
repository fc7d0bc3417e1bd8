"""Recent closes, opening into a cone. One time axis and one price axis serve both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats, Times
from btcwolf.views import numbers
from btcwolf.views.charts.axis import LARGEST, Span, extent, value_axis
from btcwolf.views.charts.cone import Cone, draw_cone, draw_labels, labels_for
from btcwolf.views.charts.dates import date_axis, seconds
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.legend import Key, draw_legend
from btcwolf.views.charts.plot import Plot, gutter, line_sample, plot_rows
from btcwolf.views.skin import Role, Skin

LEAST_CLOSES = 8
HISTORY = 2  # times as long as the cone
REACH = 2.5  # the scale grows to this many times the cone's height for older closes


class Mark(NamedTuple):
    name: str
    price: float
    role: Role


def fan_chart(
    times: Times,
    closes: Floats,
    cone: Cone,
    skin: Skin,
    *,
    marks: Sequence[Mark] = (),
    title: str = "",
    height: int = 20,
) -> Chart:
    """Closes so old that they would squeeze the cone are left out, as is a distant mark's line."""
    prices = np.concatenate([cone.centre, *(end for ends in cone.bounds.values() for end in ends)])
    recent = _recent(seconds(times), closes, cone.moments, prices)
    moments, closes = seconds(times[recent]), closes[recent]
    span = _span(extent(closes, prices), marks)
    keys = [_key(mark, span, skin) for mark in marks if span]

    def paint(grid: Grid) -> None:
        top = draw_legend(
            grid, title, [*keys, Key(line_sample(skin, 0), "close", skin.style("price"))]
        )
        rows = plot_rows(grid, top)
        y = value_axis(span, rows)
        left = gutter(grid, y)
        margin = max((len(label.text) for label in labels_for(cone)), default=0) + 3
        margin *= grid.width - left >= 2 * margin
        columns = grid.width - left - margin
        x = date_axis(np.append(moments[:-1], cone.moments[[0, -1]]), columns)
        plot = Plot(grid, top, left, rows, columns, x, y)
        plot.left_axis()
        plot.bottom_axis()
        if span is None:
            plot.say("no data")
            return
        draw_cone(plot, cone)
        in_sight = [mark for mark in marks if span[0] <= mark.price <= span[1]]
        for mark in in_sight:
            plot.rule(mark.price, skin.style(mark.role))
        plot.line(moments, closes, skin.style("price"))
        for row, mark in {int(plot.row(mark.price)): mark for mark in in_sight[::-1]}.items():
            grid.write(row, left, f" {mark.name.removesuffix(' at')} ", skin.style(mark.role, True))
        if margin:
            draw_labels(plot, cone)

    return Chart(paint, skin, height)


def _recent(moments: Floats, closes: Floats, ahead: Floats, prices: Floats) -> slice:
    low, high = extent(prices) or (-np.inf, np.inf)
    back = np.clip(closes[::-1], -LARGEST, LARGEST)
    spans = np.fmax(np.fmax.accumulate(back), high) - np.fmin(np.fmin.accumulate(back), low)
    near = moments[::-1] >= ahead[0] - HISTORY * (ahead[-1] - ahead[0])
    return slice(-max(LEAST_CLOSES, int((near & (spans <= REACH * (high - low))).sum())), None)


def _span(span: Span | None, marks: Sequence[Mark]) -> Span | None:
    if span is None:
        return None
    room = span[1] - span[0]
    return extent(span, [m.price for m in marks if span[0] - room <= m.price <= span[1] + room])


def _key(mark: Mark, span: Span, skin: Skin) -> Key:
    glyphs, price = skin.glyphs, mark.price
    sample = glyphs.up if price > span[1] else glyphs.down if price < span[0] else glyphs.dashed
    return Key(sample * 2, f"{mark.name} {numbers.price(price)}", skin.style(mark.role))
