"""The forecast that is safe to act on: it leaves the base only as far as its record has earned."""

from collections.abc import Sequence

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.forecasts import Forecasts, unknown_from

# In standard errors. The record opens with the validation bars, which the search has flattered.
EVIDENCE = 2.25
SHARPNESS = 6  # twice the evidence needed earns 98% of the weight


def combine(target: Target, members: Sequence[Forecasts]) -> tuple[Forecasts, Floats]:
    """The combination, and each member's weight in its last forecast."""
    losses = np.array([target.losses(target.validated(each)).mean() for each in members])
    shares = 1 / losses if losses.all() else 1.0 * (losses == 0)
    shares /= shares.sum()
    mean = np.sum(shares[:, None] * [each.points for each in members], axis=0)
    by_part = [
        trusted(part, mean[: len(part.bars) - members[0].origins[0]]) for part in target.parts
    ]
    banded = (part.with_band(found) for part, (found, _) in zip(target.parts, by_part, strict=True))
    return target.joined([*banded]), shares * by_part[-1][1]


def trusted(target: Target, points: Floats, least: float = 0) -> tuple[Forecasts, float]:
    """Points that run up to the last bar, drawn back towards the base; and the last weight."""
    first, scale = len(target.bars) - len(points), target.scale
    base = scale.level(target.base[first:])
    moves, outcomes = (
        scale.level(points) - base,
        scale.level(target.values[first + target.horizon :]),
    )
    weights = earned(moves, outcomes - base[: len(outcomes)], target.sigma[first:], target.horizon)
    weights = np.maximum(weights * (not target.coarse), least)
    kept = np.where(weights > 0, scale.price(base + weights * moves), target.base[first:])
    return target.forecasts(kept), float(weights[-1])


def earned(moves: Floats, outcomes: Floats, sigma: Floats, horizon: int = 1) -> Floats:
    """How much of each forecast move to keep, from 0 to 1, judged by the outcomes known then.

    With f a move, y its outcome and a = f y / sigma², that is the least-squares slope of y on f,
    times 1 - (EVIDENCE / t) ** SHARPNESS, where t = Σa / √(horizon Σa²).
    """
    f, y = (each[: len(outcomes)] / sigma[: len(outcomes)] for each in (moves, outcomes))
    known = unknown_from(np.arange(len(moves)), horizon).clip(0)
    terms = f * y, f * f, horizon * (f * y) ** 2
    gain, size, noise = (np.append(0, np.cumsum(term))[known] for term in terms)
    evident = gain > EVIDENCE * np.sqrt(noise)
    gain, size, noise = gain[evident], size[evident], noise[evident]
    weights = np.zeros(len(moves))
    belief = 1 - (EVIDENCE * np.sqrt(noise) / gain) ** SHARPNESS
    weights[evident] = np.minimum(gain / size, 1) * belief
    return weights
