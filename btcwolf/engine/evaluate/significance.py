"""Whether one forecast is really better than another, or only luckier."""

import math
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats

RESAMPLES = 2000


class Test(NamedTuple):
    statistic: float
    p: float

    @property
    def p_above(self) -> float:
        """One-sided: small if the mean is above zero."""
        return self.p / 2 if self.statistic > 0 else 1 - self.p / 2


class Direction(NamedTuple):
    """`accuracy` is in percent; `p` is small when it is better than chance."""

    accuracy: float
    p: float


def mean_test(values: Floats, horizon: int = 1) -> Test:
    """Student's two-sided test of a zero mean, where values overlap as errors of `horizon` do.

    Then the variance comes from the slowest cosines, which are nearly independent even so
    (Lazarus, Lewis, Stock and Watson, 2018). Too few values for one of them prove nothing.
    """
    from scipy.special import stdtr

    rows, freedom = len(values), _freedom(len(values), horizon)
    if freedom < 1 or not values.any():
        return Test(0.0, 1.0)
    deviation = (
        values.std(ddof=1) if horizon == 1 else np.sqrt(np.mean(_slow(values, freedom) ** 2))
    )
    # The floor keeps the statistic finite when the values never vary.
    statistic = float(values.mean() / max(deviation, np.finfo(float).eps) * math.sqrt(rows))
    return Test(statistic, float(2 * stdtr(freedom, -abs(statistic))))


def _freedom(rows: int, horizon: int) -> int:
    return rows - 1 if horizon == 1 else int(min(rows / (2.5 * horizon), 0.4 * rows ** (2 / 3)))


def _slow(values: Floats, count: int) -> Floats:
    """The first terms of the orthonormal cosine transform, less the mean, along the last axis."""
    rows, terms = values.shape[-1], np.arange(1, count + 1)
    spectrum = np.fft.rfft(values, 2 * rows)[..., terms] * np.exp(-0.5j * np.pi * terms / rows)
    return np.asarray(spectrum.real * math.sqrt(2 / rows))


def diebold_mariano(losses: Floats, rival_losses: Floats, horizon: int = 1) -> Test:
    """Two-sided test of equal loss; negative when `losses` are the smaller.

    One step ahead, it is the test with Harvey's correction.
    """
    unit = np.max([losses, rival_losses], initial=0) or 1.0
    return mean_test((losses - rival_losses) / unit, horizon)


def holm(p: Floats, tried: int) -> Floats:
    """Adjust p values for `tried` planned tests; those not in `p` count as having found nothing."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * (tried - np.arange(len(p))))
    return np.minimum(adjusted, 1.0)


def confidence_set(losses: Floats, seed: int = 0, horizon: int = 1) -> Floats:
    """Model confidence set p value for each column of `losses` [rows, systems].

    Hansen, Lunde and Nason's range test: the 90% set is the systems with p above 0.1.
    """
    rows, systems = losses.shape
    if _freedom(rows, horizon) < 1 or not losses.any():
        return np.ones(systems)
    distinct, column = np.unique(losses / np.abs(losses).max(), axis=1, return_inverse=True)
    means = distinct.mean(axis=0)
    if horizon == 1:
        noise, doubt = _resampled_means(distinct - means, seed), np.ones((len(means), 1))
    else:
        noise, doubt = _simulated_means(distinct, _freedom(rows, horizon), seed)
    deviations = np.array([np.sqrt(np.mean((noise - own) ** 2, axis=1)) for own in noise])
    deviations = np.maximum(deviations, np.finfo(float).eps)
    excess = (means[:, None] - means) / deviations

    p = np.ones(len(means))
    ranking = _ranking(excess)
    widest = np.zeros(RESAMPLES)
    # The test removes systems one by one; adding them back compares each pair only once.
    for count, system in enumerate(ranking[1:], start=1):
        better = ranking[:count]
        gaps = np.abs(noise[better] - noise[system]) / deviations[system, better, None]
        widest = np.maximum(widest, (gaps / np.roll(doubt[better], count, axis=1)).max(axis=0))
        p[system] = np.mean(widest >= excess[system, better].max())
    worst_first = ranking[::-1]
    p[worst_first] = np.maximum.accumulate(p[worst_first])
    return p[column.ravel()]


def _ranking(excess: Floats) -> list[int]:
    """Best first, found by removing in turn the system that another beats most clearly."""
    left = list(range(len(excess)))
    removed = [left.pop(excess[np.ix_(left, left)].max(axis=1).argmax()) for _ in excess]
    return removed[::-1]


def _resampled_means(losses: Floats, seed: int) -> Floats:
    """Column means [systems, RESAMPLES] under a circular block bootstrap."""
    rows = len(losses)
    block = math.isqrt(rows)
    running = np.cumsum(np.vstack([np.zeros_like(losses[:1]), losses, losses[:block]]), axis=0)
    rng = np.random.default_rng(seed)
    totals = np.zeros((RESAMPLES, losses.shape[1]))
    for filled in range(0, rows, block):
        starts = rng.integers(rows, size=RESAMPLES)
        totals += running[starts + min(block, rows - filled)] - running[starts]
    return np.ascontiguousarray(totals.T) / rows


def _simulated_means(losses: Floats, freedom: int, seed: int) -> tuple[Floats, Floats]:
    """Overlapping losses have too few blocks to resample, so their slow cosines are mixed anew.

    Also factors by which a deviation may be off, as it rests on so few: each pair gets its own.
    """
    rng = np.random.default_rng(seed)
    noise = _slow(losses.T, freedom) @ rng.normal(size=(freedom, RESAMPLES))
    doubt = np.sqrt(rng.chisquare(freedom, noise.shape) / freedom)
    return noise / math.sqrt(freedom * len(losses)), doubt


def direction(actual_steps: Floats, forecast_steps: Floats, horizon: int = 1) -> Direction:
    """How often the sign was right, with Pesaran and Timmermann's one-sided test.

    Rows where the price or the forecast stood still have no direction, and are left out.
    """
    moved = (actual_steps != 0) & (forecast_steps != 0)
    rows = int(moved.sum())
    if rows == 0:
        return Direction(math.nan, math.nan)
    rose, called = actual_steps[moved] > 0, forecast_steps[moved] > 0
    accuracy = 100 * float(np.mean(rose == called))
    if rose.std() == 0 or called.std() == 0:
        return Direction(accuracy, math.nan)
    if horizon > 1:
        return Direction(
            accuracy, _overlapping_direction(rose * 2.0 - 1, called * 2.0 - 1, horizon)
        )
    # Their statistic reduces to the correlation of the two signs, times the root of their number.
    statistic = np.corrcoef(rose, called)[0, 1] * math.sqrt(rows)
    return Direction(accuracy, math.erfc(statistic / math.sqrt(2)) / 2)


def _overlapping_direction(rose: Floats, called: Floats, horizon: int) -> float:
    """Calls must beat a coin as well as a constant call.

    With few outcomes, a bet on return to the mean passes the second test on a random walk.
    """
    tests = (mean_test(rose * each, horizon) for each in (called, called - called.mean()))
    return max(test.p_above for test in tests)
