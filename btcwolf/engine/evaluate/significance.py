"""Whether one forecast is really better than another, or only luckier."""

import math
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats

RESAMPLES = 2000


class Test(NamedTuple):
    statistic: float
    p: float


class Direction(NamedTuple):
    """`accuracy` is in percent; `p` is small when it is better than chance."""

    accuracy: float
    p: float


def diebold_mariano(losses: Floats, rival_losses: Floats) -> Test:
    """Two-sided test of equal loss; negative when `losses` are the smaller.

    One step ahead, Harvey's correction makes this Student's t test of the loss differences.
    """
    from scipy.special import stdtr

    rows = len(losses)
    if rows < 2 or np.array_equal(losses, rival_losses):
        return Test(0.0, 1.0)
    gaps = (losses - rival_losses) / max(losses.max(), rival_losses.max())
    # The floor keeps the statistic finite when the gap never varies.
    deviation = max(gaps.std(ddof=1), np.finfo(float).eps)
    statistic = float(gaps.mean() / deviation * math.sqrt(rows))
    return Test(statistic, float(2 * stdtr(rows - 1, -abs(statistic))))


def holm(p: Floats, tried: int) -> Floats:
    """Adjust p values for `tried` planned tests; those not in `p` count as having found nothing."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * (tried - np.arange(len(p))))
    return np.minimum(adjusted, 1.0)


def confidence_set(losses: Floats, seed: int = 0) -> Floats:
    """Model confidence set p value for each column of `losses` [rows, systems].

    Hansen, Lunde and Nason's range test: the 90% set is the systems with p above 0.1.
    """
    rows, systems = losses.shape
    if rows < 2 or not losses.any():
        return np.ones(systems)
    distinct, column = np.unique(losses / np.abs(losses).max(), axis=1, return_inverse=True)
    means = distinct.mean(axis=0)
    noise = _resampled_means(distinct - means, seed)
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
        widest = np.maximum(widest, gaps.max(axis=0))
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


def direction(actual_steps: Floats, forecast_steps: Floats) -> Direction:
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
    # Their statistic reduces to the correlation of the two signs, times the root of their number.
    statistic = np.corrcoef(rose, called)[0, 1] * math.sqrt(rows)
    return Direction(accuracy, math.erfc(statistic / math.sqrt(2)) / 2)
