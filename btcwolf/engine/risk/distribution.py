"""The distribution of an outcome about its forecast.

A few quantiles blend the series' earlier errors with a shape that most markets share. Between
them and beyond, chances follow Student's t(4).
"""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.risk.errors import SHARES, PastErrors

LEVELS = (50, 80, 90, 95)
USUAL = np.array([0.36, 0.78, 1.57, 2.12, 2.67, 3.45])  # at SHARES, in mean absolute errors
PRIOR_ERRORS = 250  # the errors that the usual shape is worth, at one bar
FAR = 1e6  # times the last quantile, up to which the tail is Student's
LEAST_CHANCE = 1e-6


def student_size(share: Floats | float) -> Floats:
    """What `share` of the absolute values of t(4) stay within."""
    x = 2 * np.sin(np.arcsin(share) / 3)
    return np.asarray(2 * x / np.sqrt(1 - x * x))


def student_share(size: Floats) -> Floats:
    """The inverse of `student_size`."""
    x = size / np.sqrt(size * size + 4)
    return np.asarray(x * (3 - x * x) / 2)


def _extended(quantiles: Floats) -> Floats:
    last = quantiles[..., -1:]
    return np.concatenate([0 * last, quantiles, FAR * last], axis=-1)


_KNOTS = _extended(student_size(SHARES))


@dataclass(frozen=True, eq=False)
class ErrorDistribution:
    """How far the outcome may lie from each forecast, equally on either side.

    `sizes` has a row for each origin: the errors that stand for Student's at `_KNOTS`.
    """

    forecasts: Floats
    sizes: Floats

    @classmethod
    def of(
        cls, forecasts: Floats, sigma: Floats, past: PastErrors, mean: Floats
    ) -> "ErrorDistribution":
        """`mean` is the expected absolute error, in units of `sigma`."""
        own = (past.independent / (past.independent + PRIOR_ERRORS * past.horizon))[:, None]
        quantiles = own * past.quantiles + (1 - own) * np.outer(mean, USUAL)
        return cls(forecasts, sigma[:, None] * _extended(quantiles))

    def quantile(self, chance: float) -> Floats:
        """The level that each outcome has this chance to stay below."""
        size = student_size(abs(2 * chance - 1))
        place = float(np.interp(size, _KNOTS, np.arange(len(_KNOTS))))
        knot = min(int(place), len(_KNOTS) - 2)
        error = (knot + 1 - place) * self.sizes[:, knot] + (place - knot) * self.sizes[:, knot + 1]
        return np.asarray(self.forecasts + np.sign(chance - 0.5) * error)

    def chance_beyond(self, distances: Floats) -> Floats:
        """That each outcome exceeds its forecast by more; as likely, that it falls so short."""
        passed = (np.abs(distances)[:, None] - self.sizes[:, :-1]) / np.diff(self.sizes)
        size = (passed.clip(0, 1) * np.diff(_KNOTS)).sum(axis=1)
        tail = np.maximum((1 - student_share(size)) / 2, LEAST_CHANCE)
        return np.where(distances > 0, tail, 1 - tail)
