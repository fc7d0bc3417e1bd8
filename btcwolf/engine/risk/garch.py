"""GARCH(1,1) with Student's t shocks and no mean, by maximum likelihood.

    variance[t] = omega + alpha step[t-1]² + beta variance[t-1]

A point of the search is (log omega, alpha + beta, alpha's share of that, 1 / nu): a box.
"""

import math
from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.risk.averages import fading_sum

LOW, HIGH = np.array([-18, 0.1, 0, 1 / 500]), np.array([2.3, 1, 0.9, 1 / 2.05])
FIRST_GUESS = np.array([-3, 0.95, 0.1, 0.15])
TOLERANCE = 1e-4  # in log likelihood
MOST_STEPS = 60


@dataclass(frozen=True, eq=False)
class Garch:
    """`unit` is the mean squared step, in which omega is searched for."""

    point: Floats
    unit: float

    @classmethod
    def fit(cls, steps: Floats, earlier: "Garch | None" = None) -> "Garch":
        unit = float(np.mean(steps**2)) or 1.0
        return cls(_climb(earlier.point if earlier else FIRST_GUESS, steps**2 / unit), unit)

    def variances(self, steps: Floats) -> Floats:
        """Of each step, and of the one after the last."""
        return self.unit * _variances(self.point, steps**2 / self.unit)[0]

    def mean_ahead(self, next_variance: Floats, horizon: int) -> Floats:
        powers = self.point[1] ** np.arange(horizon)
        added = self.unit * math.exp(self.point[0]) * (powers.cumsum() - powers)
        return np.asarray(next_variance * powers.mean() + added.mean())


def _variances(point: Floats, squares: Floats) -> tuple[Floats, Floats]:
    """And the squares before them. The first of those is a fading mean of the earliest."""
    weights = 0.94 ** np.arange(min(75, len(squares)))
    earlier = np.append(weights @ squares[: len(weights)] / weights.sum(), squares)
    alpha, beta = point[1] * point[2], point[1] * (1 - point[2])
    added = math.exp(point[0]) + alpha * earlier
    added[0] += beta * earlier[0]
    return fading_sum(added, beta), earlier


def _log_constant(nu: float) -> float:
    return math.lgamma((nu + 1) / 2) - math.lgamma(nu / 2) - math.log(nu - 2) / 2


def _likelihood(point: Floats, squares: Floats) -> float:
    variances, nu = _variances(point, squares)[0][:-1], 1 / point[3]
    fit = np.log(variances) + (nu + 1) * np.log1p(squares / variances / (nu - 2))
    return float(len(squares) * _log_constant(nu) - fit.sum() / 2)


def _scores(point: Floats, squares: Floats) -> Floats:
    """The slopes of each step's log likelihood: (4, steps)."""
    variances, earlier = (each[:-1] for each in _variances(point, squares))
    _, persistence, share, inverse = point
    nu, past = 1 / inverse, np.append(earlier[0], variances[:-1])
    direct = [
        np.full(len(past), math.exp(point[0])),
        share * earlier + (1 - share) * past,
        persistence * (earlier - past),
    ]
    shocks = squares / variances / (nu - 2)
    pull = (nu + 1) * shocks / (1 + shocks)
    by_variance = fading_sum(np.array(direct), persistence * (1 - share)) * (pull - 1) / variances
    constant = (_log_constant(nu + 1e-4) - _log_constant(nu - 1e-4)) / 1e-4
    by_nu = constant - np.log1p(shocks) + pull / (nu - 2)
    return np.asarray(np.vstack([by_variance, -(nu**2) * by_nu]) / 2)


def _climb(point: Floats, squares: Floats) -> Floats:
    """Berndt, Hall, Hall and Hausman's method, damped, and held inside the box."""
    height, damping = _likelihood(point, squares), 1e-3
    for _ in range(MOST_STEPS):
        scores = _scores(point, squares)
        slope = scores.sum(axis=1)
        free = np.where(slope > 0, point < HIGH, point > LOW)
        curvature = scores[free] @ scores[free].T
        for _ in range(8):
            step = np.zeros(4)
            damped = curvature + np.diag(damping * np.diag(curvature) + 1e-9)
            step[free] = np.linalg.solve(damped, slope[free])
            trial = (point + step).clip(LOW, HIGH)
            if (gain := _likelihood(trial, squares) - height) > 0:
                point, height, damping = trial, height + gain, damping / 4
                break
            damping = max(10 * damping, 0.01)
        if not gain > TOLERANCE:
            break
    return point
