"""The cone through a forecast's horizons."""

from collections.abc import Sequence

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.risk.distribution import LEVELS
from btcwolf.jobs.risk import Risk
from btcwolf.views import numbers
from btcwolf.views.charts.cone import Cone
from btcwolf.views.charts.fan import Mark, fan_chart
from btcwolf.views.charts.grid import Chart
from btcwolf.views.skin import Skin


def cone_chart(risks: Sequence[Risk], skin: Skin, price: float | None = None) -> Chart:
    """With lines at the trade's stop, take-profit and greatest bearable loss, and at `price`."""
    bars, trade = risks[0].series.bars, risks[0].trade
    asked = (
        Mark("stop", trade.stop, "bad") if trade.stop is not None else None,
        Mark("take-profit", trade.take_profit, "good") if trade.take_profit is not None else None,
        _loss_mark(risks[0]),
        Mark("your price", price, "warning") if price is not None else None,
    )
    return fan_chart(bars.times, bars.close, cone_of(risks), skin, marks=[*filter(None, asked)])


def _loss_mark(risk: Risk) -> Mark | None:
    if (held := risk.position) is None or np.isnan(held.units):
        return None
    price = risk.last_close + risk.trade.losing_side * held.loss / held.units
    return Mark(f"lose {numbers.money(held.loss)} at", price, "ink")


def cone_of(risks: Sequence[Risk]) -> Cone:
    """Exact at each horizon. In between, the variance grows by as much with each bar."""
    risks = sorted(risks, key=lambda risk: risk.horizon)
    longest, known = risks[-1], [0, *(risk.horizon for risk in risks)]
    scale, last = longest.target.scale, longest.last_close
    bars = np.linspace(0, longest.horizon, longest.horizon * -(-60 // longest.horizon) + 1)
    centres = scale.level(np.array([last, *(risk.forecast for risk in risks)]))
    centre, intervals = np.interp(bars, known, centres), [risk.intervals for risk in risks]

    def ends(level: int) -> tuple[Floats, Floats]:
        highs = scale.level(np.array([last, *(each[level][1] for each in intervals)]))
        width = np.sqrt(np.interp(bars, known, (highs - centres) ** 2))
        return scale.price(centre - width), scale.price(centre + width)

    times = np.append(longest.series.bars.times[-1], longest.target.coming).astype(np.int64)
    moments = np.interp(bars, np.arange(len(times)), times)
    return Cone(moments, scale.price(centre), {level: ends(level) for level in LEVELS})
