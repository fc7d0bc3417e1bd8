"""The squared exponential kernel k = exp(-gamma d^2), which RGP and SVR share.

In single precision they work with k - 1, which keeps its digits when every k is close to 1.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Floats, Singles
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models.arithmetic import expm1, f32

Precision = TypeVar("Precision", np.float32, np.float64)


def squared_distances(a: Floats, b: Floats, precision: type[Precision]) -> NDArray[Precision]:
    # |a|^2 - 2 a.b + |b|^2 as one product, so that the large matrix is written only once.
    left = np.column_stack([-2 * a, (a * a).sum(axis=1), np.ones(len(a))])
    right = np.column_stack([b, np.ones(len(b)), (b * b).sum(axis=1)])
    return np.asarray(left.astype(precision) @ right.astype(precision).T)


def rbf(a: Floats, b: Floats, gamma: float) -> Floats:
    """Held above e^-60, because subnormal numbers are very slow to work with."""
    exponent = squared_distances(a, b, np.float64)
    exponent *= -gamma
    exponent.clip(-60, 0, out=exponent)
    return np.asarray(np.exp(exponent, out=exponent))


def weighted_sums(squared: Singles, gamma: float, weights: Floats) -> Floats:
    """K weights, without storing K."""
    sums = np.empty(len(squared))
    _weigh(squared, gamma, weights.astype(f32), sums)
    return np.asarray(sums + weights.sum())


@kernel
def _weigh(squared: Singles, gamma: float, weights: Singles, sums: Floats) -> None:
    rate = f32(-gamma)
    for i in range(len(squared)):
        total = f32(0)
        for j in range(len(weights)):
            total += expm1(rate * squared[i, j]) * weights[j]
        sums[i] = total


@inner
def fill_row(squared: Singles, gamma: float, row: Singles) -> None:
    """With k - 1."""
    rate = f32(-gamma)
    for j in range(len(row)):
        row[j] = expm1(rate * squared[j])
