"""Rows that someone added for days on which the market was shut."""

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Mask
from btcwolf.engine.bars import Bars
from btcwolf.prices import cadence
from btcwolf.prices.cadence import FRIDAY, SATURDAY, SUNDAY
from btcwolf.prices.faults.stretches import covered, repeats, runs, totals

_WEEKENDS = (SATURDAY, SUNDAY), (FRIDAY, SATURDAY)
_FEWEST_ROWS = 4
_CHANCE = 1e-6
_STILL = 0.75  # a series that repeats on more of its weekdays than this repeats by nature
_NEARLY_ALL = 0.8


def filler(bars: Bars) -> Mask:
    days, same = cadence.weekday(bars.times), repeats(bars.close)
    if not (days == SATURDAY).any():
        return np.zeros(len(bars), dtype=bool)
    if cadence.is_intraday(cadence.usual_step(bars.times)):
        return _still_saturdays(same, days)
    if _leans_on_monday(bars.close, days):
        return days >= SATURDAY
    filled = max((_still_weekends(same, np.isin(days, pair)) for pair in _WEEKENDS), key=np.sum)
    if filled.any():  # then holidays are filled too, but only a copied range proves which
        filled |= same & repeats(bars.high) & repeats(bars.low) & (bars.high > bars.low)
    return filled


def _still_weekends(same: Mask, weekend: Mask) -> Mask:
    """Weekends in a row without a move, where the weekdays among them make that no accident."""
    weekend_rows = np.flatnonzero(weekend)
    # The source's first rows have nothing before them to repeat.
    starts, stops = runs(same[weekend_rows] | (weekend_rows == 0))
    first = np.maximum(weekend_rows[starts] - 5, 0)
    last = np.minimum(weekend_rows[stops - 1] + 6, len(same))
    still = (totals(same & ~weekend, first, last) + 0.5) / (totals(~weekend, first, last) + 0.5)
    length = stops - starts
    proven = (length >= _FEWEST_ROWS) & (still < _STILL) & (still**length < _CHANCE)
    filled = np.zeros(len(same), dtype=bool)
    filled[weekend_rows] = covered(starts[proven], stops[proven], len(weekend_rows))
    return filled


def _leans_on_monday(close: Floats, days: Ints) -> bool:
    """Whether weekends were filled backwards or along a line, which gives Monday's close away."""
    before, after, days = np.diff(close)[:-1], np.diff(close)[1:], days[1:-1]
    saturday, sunday, midweek = days == SATURDAY, days == SUNDAY, (days > 0) & (days < FRIDAY)
    if min(saturday.sum(), sunday.sum(), midweek.sum()) < _FEWEST_ROWS:
        return False
    tick = np.abs(after[after != 0]).min(initial=np.inf)
    on_a_line = np.abs(after - before) <= np.maximum(0.15 * np.abs(after + before), 1.5 * tick)
    return any(
        min(made[saturday].mean(), made[sunday].mean()) > _NEARLY_ALL and made[midweek].mean() < 0.4
        for made in (after == 0, on_a_line)
    )


def _still_saturdays(same: Mask, days: Ints) -> Mask:
    """Within the day, a weekend is the whole run of repeats that reaches into Saturday."""
    saturday, weekdays = days == SATURDAY, days < SATURDAY
    if not weekdays.any() or same[saturday].mean() < 0.95 or same[weekdays].mean() > 0.5:
        return np.zeros(len(same), dtype=bool)
    starts, stops = runs(same)
    shut = totals(saturday, starts, stops) > 0
    shut &= shut.sum() > 1  # a single one may be a feed that froze
    return covered(starts[shut], stops[shut], len(same))
