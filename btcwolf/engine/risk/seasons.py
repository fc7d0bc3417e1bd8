"""What the calendar says of volatility: quiet weekends and nights, and results days.

`times` runs `horizon` bars past the variances. Only dates are read from there.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Times
from btcwolf.engine.risk.averages import average, before, fading_sum, window_means

RECENT, SEASON, LONG_RUN = 10, 50, 500  # half-lives
PRIOR_BARS = 10  # imagined bars that say a weekday is like any other
LARGEST_SURPRISE = 6


def seasons(variance: Floats, times: Times, horizon: int) -> tuple[Floats, Floats]:
    """Each bar's factor for its weekday and hour, and the mean factor of the bars after it."""
    hours, count = times.astype("datetime64[h]").astype(np.int64), len(variance)
    own, ahead = np.ones(count), np.ones(count)
    for slots in (hours // 24 % 7, hours % 24):
        surprise = np.minimum(_surprise(variance / own), LARGEST_SURPRISE)
        surprise /= before(average(surprise, LONG_RUN))
        varied = np.logical_or.accumulate(slots != slots[0])[:count]  # else there is no season
        expected = np.zeros(count)
        for slot in np.unique(slots):
            here = slots == slot
            factors = _factors(surprise[here[:count] & varied])
            known = factors[np.cumsum(here[:count] & varied)]
            own[here[:count]] *= np.append(1, known[:-1])[here[:count]]
            expected += known * window_means(here * 1.0, horizon)[horizon:]
        ahead *= expected
    return own, ahead


def echoes(variance: Floats, times: Times, horizon: int, weeks: tuple[int, ...]) -> Floats:
    """How stormy the coming bars were so many weeks earlier: companies report by the quarter."""
    storm, bars = np.log1p(np.minimum(_surprise(variance), 30)) - 0.65, np.arange(len(times))
    total = np.zeros(len(times))
    for lag in weeks:
        then = times - np.timedelta64(lag, "W")
        rows = np.searchsorted(times, then)
        known = (times[rows] == then) & (rows <= bars - horizon)
        total[known] += storm[rows[known]]
    return window_means(total / len(weeks), horizon)[horizon:]


def _surprise(variance: Floats) -> Floats:
    return variance / before(average(variance, RECENT))


def _factors(surprises: Floats) -> Floats:
    """After none of them, after one, and so on."""
    totals, weights = fading_sum(np.array([surprises, surprises * 0 + 1]), 0.5 ** (1 / SEASON))
    return np.append(1, (totals + PRIOR_BARS) / (weights + PRIOR_BARS))
