"""The expected size of each bar's step, from earlier bars only.

Arrays about bars have n entries. Arrays about what is known before each bar have n + 1.
"""

from itertools import accumulate

import numpy as np

from btcwolf.engine.arrays import Floats, Mask, Times
from btcwolf.engine.bars import Bars, Scale

HALF_LIVES = (2, 7, 30)
PRIOR_WEIGHTS = (0.15, 0.35, 0.3)  # of the recent sizes at those half-lives, until data say more
RECENT, SEASON, LONG_RUN, MEMORY = 10, 50, 500, 1000  # half-lives too
PRIOR_BARS = 30  # how many bars' evidence the prior is worth
REFIT_EVERY = 16
WARM_UP = 10
FIRST_GUESS = 0.01  # of the price, until it first moves


def volatility(bars: Bars, next_time: np.datetime64, scale: Scale) -> Floats:
    """Entry t is for the step into bar t, on `scale`; the last is for the bar at `next_time`."""
    levels = scale.level(bars.close)
    unit = FIRST_GUESS * (1.0 if scale is Scale.LOG else abs(levels[np.argmax(levels != 0)]) or 1.0)
    steps = np.diff(levels, prepend=levels[0]) / unit
    sizes = _sizes(steps, _ranges(bars, scale) / unit)
    season = _season(sizes, np.append(bars.times, next_time))
    return unit * season * _expected(sizes / season[:-1], steps, season)


def _ranges(bars: Bars, scale: Scale) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return scale.level(bars.high) - scale.level(bars.low)


def _sizes(steps: Floats, ranges: Floats) -> Floats:
    """How far each bar moved. Half the range estimates that with less noise than the step does."""
    moves = np.abs(steps)
    usual = _past_mean(moves, moves > 0, RECENT)[:-1]
    believable = np.minimum(ranges / 2, 10 * np.maximum(moves, usual))  # a stray tick is no storm
    return np.where(np.isfinite(ranges) & (ranges > 0), 0.8 * believable + 0.2 * moves, moves)


def _season(sizes: Floats, times: Times) -> Floats:
    """How much livelier than usual each bar's weekday and hour have been."""
    hours = times.astype("datetime64[h]").astype(np.int64)
    moved = sizes > 0
    season = np.ones(len(times))
    for slots in (hours // 24 % 7, hours % 24):
        adjusted = sizes / season[:-1]
        surprise = np.minimum(adjusted / _past_mean(adjusted, moved, RECENT)[:-1], 4)
        surprise /= _past_mean(surprise, moved, LONG_RUN, PRIOR_BARS)[:-1]
        slots_differ = np.logical_or.accumulate(slots != slots[0])
        for slot in set(slots.tolist()):
            here = (slots == slot) & slots_differ
            season[here] *= _past_mean(surprise, moved & here[:-1], SEASON, PRIOR_BARS)[here]
    return season


def _expected(sizes: Floats, steps: Floats, season: Floats) -> Floats:
    """A fixed blend of past sizes, times a learnt correction; both are net of the season."""
    moved = sizes > 0  # a closed market says nothing of how it will move when it opens
    long_run = _past_mean(sizes, moved, LONG_RUN)
    floor = 0.05 * long_run
    recent = _past_mean(sizes, moved, RECENT) + floor
    heat = np.log([(_past_mean(sizes, moved, bars) + floor) / long_run for bars in HALF_LIVES])
    trend = np.array([_past_mean(steps, moved, bars) * bars**0.5 / recent for bars in HALF_LIVES])
    blend = long_run * np.exp(sum(w * row for w, row in zip(PRIOR_WEIGHTS, heat, strict=True)))

    calendar = 5 * np.log(season)  # as wide as the other features, which share its penalty
    features = np.stack([*heat, *trend, *np.abs(trend), calendar, np.ones(len(blend))], axis=1)
    outcome = 0.6 * sizes + 0.4 * np.abs(steps) / season[:-1]  # intervals are about the close
    # Close to log(outcome / blend), without the long lower tail that tiny steps would give it.
    target = 2 * (np.sqrt(np.minimum(outcome / blend[:-1], 10)) - 1)
    correction = _walk_forward(features.clip(-5, 5), target, moved & (moved.cumsum() > WARM_UP))
    expected: Floats = blend * np.exp(correction.clip(-2, 2))
    return expected


def _walk_forward(features: Floats, target: Floats, usable: Mask) -> Floats:
    """Each row's prediction from a ridge regression on the blocks of rows before its own."""
    width = features.shape[1]
    whole = len(target) // REFIT_EVERY * REFIT_EVERY
    rows = (np.column_stack([features[:-1], target]) * usable[:, None])[:whole]
    fade = 0.5 ** (REFIT_EVERY / MEMORY)
    moments = [np.zeros((width + 1, width + 1))]
    for block in rows.reshape(-1, REFIT_EVERY, width + 1):
        moments.append(fade * moments[-1] + block.T @ block)
    sums = np.array(moments)
    weights = np.linalg.solve(sums[:, :-1, :-1] + PRIOR_BARS * np.eye(width), sums[:, :-1, -1:])
    predictions: Floats = (features * weights[np.arange(len(features)) // REFIT_EVERY, :, 0]).sum(1)
    return predictions


def _past_mean(values: Floats, counted: Mask, half_life: float, prior_bars: float = 0) -> Floats:
    """Exponentially weighted mean of the counted values before each bar.

    It is 1 before the first of them, and is drawn towards 1 by `prior_bars` imagined ones.
    """
    fade = 0.5 ** (1 / half_life)
    kept = values[counted].tolist()
    totals = np.fromiter(accumulate(kept, lambda total, value: fade * total + value), float)
    weights = (1 - fade ** np.arange(1, len(kept) + 1)) / (1 - fade)
    means: Floats = np.append(1.0, (totals + prior_bars) / (weights + prior_bars))
    return means.take(np.append(0, np.cumsum(counted)))
