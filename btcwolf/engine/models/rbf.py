"""The squared exponential kernel, which RGP and SVR share."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Floats

Precision = TypeVar("Precision", np.float32, np.float64)


def squared_distances(a: Floats, b: Floats) -> Floats:
    # |a|^2 - 2 a.b + |b|^2 as one product, so that the large matrix is written only once.
    left = np.c_[-2 * a, (a * a).sum(axis=1), np.ones(len(a))]
    right = np.c_[b, np.ones(len(b)), (b * b).sum(axis=1)]
    return np.asarray(left @ right.T)


def rbf(squared: NDArray[Precision], gamma: float) -> NDArray[Precision]:
    """exp(-gamma d^2), held above e^-60 because subnormal numbers are very slow to work with."""
    exponent: NDArray[Precision] = squared * squared.dtype.type(-gamma)
    exponent.clip(-60, 0, out=exponent)
    np.exp(exponent, out=exponent)
    return exponent
