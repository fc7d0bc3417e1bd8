"""Notes on what is odd about the bars that were kept."""

import numpy as np

from btcwolf.engine.bars import Bars
from btcwolf.prices import cadence
from btcwolf.prices.cadence import DAY, day_of
from btcwolf.prices.splits import suspected_splits
from btcwolf.prices.wording import counted, dated

_LONG_BREAK = 14 * DAY  # longer than any exchange's holidays
_MISSED_BARS = 4
_FEWEST_TO_FORECAST = 50
_IN_DIFFERENCES = "the series is modelled in differences instead of log returns"


def on_values(bars: Bars) -> list[str]:
    if negative := int((bars.close < 0).sum()):
        return [f"With {counted(negative, 'negative close')}, {_IN_DIFFERENCES}."]
    if zeros := int((bars.close == 0).sum()):
        return [f"Kept {counted(zeros, 'zero')} as values, so {_IN_DIFFERENCES}."]
    if len(leaps := suspected_splits(bars)):
        return [f"The close leaps {dated(leaps)}. If that is a split, use adjusted prices."]
    return []


def on_gaps(bars: Bars) -> list[str]:
    gaps = np.diff(bars.times).astype(np.int64)
    count = int((gaps > _long_wait(bars)).sum())
    if not count:
        return []
    first, last = map(day_of, bars.times[gaps.argmax() :][:2])
    others = f", the longest of {count:,} long gaps" if count > 1 else ""
    return [f"There are no prices between {first} and {last}{others}."]


def on_age(bars: Bars, now: np.datetime64) -> list[str]:
    if future := int((bars.times > now + np.timedelta64(1, "D")).sum()):
        return [f"Kept {counted(future, 'bar')} dated in the future."]
    age = int((now - bars.times[-1]) / np.timedelta64(1, "s"))
    if age <= _long_wait(bars) or len(bars) < _FEWEST_TO_FORECAST:
        return []
    return [f"The last price, of {day_of(bars.times[-1])}, is {counted(age // DAY, 'day')} old."]


def _long_wait(bars: Bars) -> int:
    return max(_LONG_BREAK, _MISSED_BARS * cadence.usual_step(bars.times))
