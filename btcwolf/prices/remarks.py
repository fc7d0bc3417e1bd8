"""Notes on what is odd about the bars that were kept. Each is None where nothing is."""

import numpy as np

from btcwolf.engine.arrays import Times
from btcwolf.engine.bars import Bars
from btcwolf.prices import cadence
from btcwolf.prices.cadence import DAY, day_of
from btcwolf.prices.faults.steadiness import frozen_bars
from btcwolf.prices.splits import suspected_splits
from btcwolf.prices.wording import counted, dated

_LONG_BREAK = 14 * DAY  # longer than any exchange's holidays
_MISSED_BARS = 4
_FEWEST_TO_FORECAST = 50
_IN_DIFFERENCES = "the series is modelled in differences instead of log returns"


def on_spikes(times: Times) -> str | None:
    if not len(times):
        return None
    return f"The close leaps over fivefold and back {dated(times)}. Check those rows."


def on_ranges(ahead: bool) -> str | None:
    if not ahead:
        return None
    return "Ignored highs and lows where bars close at their open: they span the next move."


def on_rounding(tick: float | None) -> str | None:
    if tick is None:
        return None
    return (
        f"Closes are rounded to {tick:.2g}, which hides the usual move: "
        "direction and profit cannot be judged."
    )


def on_freezing(name: str, bars: Bars) -> str | None:
    if not (repeats := frozen_bars(bars)):
        return None
    return (
        f"{name} looks frozen: a lively close has stood at {bars.close[-1]:.10g} "
        f"for {counted(repeats, 'bar')} since {day_of(bars.times[-repeats - 1])}."
    )


def on_values(bars: Bars) -> str | None:
    if negative := int((bars.close < 0).sum()):
        return f"With {counted(negative, 'negative close')}, {_IN_DIFFERENCES}."
    if zeros := int((bars.close == 0).sum()):
        return f"With {counted(zeros, 'true zero')}, {_IN_DIFFERENCES}."
    if len(leaps := suspected_splits(bars)):
        return f"The close leaps {dated(leaps)}. If that is a split, use adjusted prices."
    return None


def on_gaps(bars: Bars) -> str | None:
    gaps = np.diff(bars.times).astype(np.int64)
    if not (count := int((gaps > _long_wait(bars)).sum())):
        return None
    first, last = map(day_of, bars.times[gaps.argmax() :][:2])
    others = f", the longest of {count:,} long gaps" if count > 1 else ""
    return f"There are no prices between {first} and {last}{others}."


def on_age(bars: Bars, now: np.datetime64) -> str | None:
    if future := int((bars.times > now + np.timedelta64(1, "D")).sum()):
        return f"Kept {counted(future, 'bar')} dated in the future."
    age = int((now - bars.times[-1]) / np.timedelta64(1, "s"))
    if age <= _long_wait(bars) or len(bars) < _FEWEST_TO_FORECAST:
        return None
    return f"The last price, of {day_of(bars.times[-1])}, is {counted(age // DAY, 'day')} old."


def _long_wait(bars: Bars) -> int:
    return max(_LONG_BREAK, _MISSED_BARS * cadence.usual_step(bars.times))
