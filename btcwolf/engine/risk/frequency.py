"""How often what was given a chance came to pass."""

import math
from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats, Mask


@dataclass(frozen=True)
class Frequency:
    """Shares are in percent. `p` is small where they differ by more than luck explains."""

    expected: float
    actual: float
    p: float

    @classmethod
    def of(cls, chances: Floats | float, happened: Mask, horizon: int) -> "Frequency":
        expected, actual = float(np.mean(chances)), float(happened.mean())
        return cls(100 * expected, 100 * actual, kupiec(expected, actual, len(happened) / horizon))


def kupiec(expected: float, actual: float, independent: float) -> float:
    """The p value of the likelihood ratio test of a binomial share."""
    pairs = (actual, expected), (1 - actual, 1 - expected)
    divergence = sum(seen * math.log(seen / due) for seen, due in pairs if seen)
    return math.erfc(math.sqrt(max(independent * divergence, 0)))
