"""The forecast that is safe to act on: it leaves naive only as far as its record has earned."""

import numpy as np

from btcwolf.engine.arrays import Floats

# In standard errors. The record opens with the validation bars, which the search has flattered.
EVIDENCE = 2.25
SHARPNESS = 6  # twice the evidence needed earns 98% of the weight


def shares(errors: Floats) -> Floats:
    """Inverse to each row's mean squared error, and summing to one."""
    squares = np.mean(errors**2, axis=1)
    weights = 1 / squares if squares.all() else 1.0 * (squares == 0)
    return np.asarray(weights / weights.sum())


def earned(moves: Floats, outcomes: Floats, sigma: Floats) -> Floats:
    """How much of each forecast move to keep, from 0 to 1, judged by the earlier ones alone.

    With f a move, y its outcome and a = f y / sigma², that is the least-squares slope of y on f,
    times 1 - (EVIDENCE / t) ** SHARPNESS, where t = Σa / √Σa².
    """
    f, y = moves[:-1] / sigma[:-1], outcomes / sigma[:-1]
    gain, size, noise = (np.append(0, np.cumsum(term)) for term in (f * y, f * f, (f * y) ** 2))
    evident = gain > EVIDENCE * np.sqrt(noise)
    gain, size, noise = gain[evident], size[evident], noise[evident]
    weights = np.zeros(len(moves))
    belief = 1 - (EVIDENCE * np.sqrt(noise) / gain) ** SHARPNESS
    weights[evident] = np.minimum(gain / size, 1) * belief
    return weights
