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
    first, by_part = members[0].origins[0], []
    for part in target.parts:
        scale, base = part.scale, part.base[first:]
        moves = scale.level(mean[: len(base)]) - scale.level(base)
        outcomes = scale.level(part.values[first + part.horizon :])
        outcomes = outcomes - scale.level(base[: len(outcomes)])
        weights = earned(moves, outcomes, part.sigma[first:], part.horizon) * (not part.coarse)
        points = np.where(weights > 0, scale.price(scale.level(base) + weights * moves), base)
        by_part.append(part.with_band(part.forecasts(points)))
    return target.joined(by_part), shares * weights[-1]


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
