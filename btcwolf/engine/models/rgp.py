"""Gaussian process regression: k* (K + noise I)^-1 y, with k = exp(-d^2 / 2 length^2).

Noisy targets need only a few steps of conjugate gradients, and very long lengths only a low rank.
The rest take a Cholesky factorisation.
"""

from ctypes import CFUNCTYPE, byref, c_int, c_void_p

import numpy as np
from numba.extending import get_cython_function_address

from btcwolf.engine.arrays import Floats, Mask
from btcwolf.engine.compiled import kernel
from btcwolf.engine.models import Predictor, low_rank
from btcwolf.engine.models.rbf import rbf, squared_distances
from btcwolf.engine.search.spaces import Params

TOLERANCE = 1e-8  # on the residual, relative to y
MIN_ITERATIVE_NOISE = 1e-3
PROMISING = 5e-3  # a residual above this, a quarter of the way, will not arrive in time

# LAPACK's Cholesky solver, called directly: SciPy's wrapper holds the GIL and NumPy's copies.
_POSV = CFUNCTYPE(None, *[c_void_p] * 8)(
    get_cython_function_address("scipy.linalg.cython_lapack", "dposv")
)


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    lower = np.tri(len(x), dtype=bool)
    within, across = squared_distances(x, x)[lower], squared_distances(query, x)

    def predict(params: Params) -> Floats:
        gamma, noise = 0.5 / float(params["length"]) ** 2, float(params["noise"])
        noisy, effort = noise >= MIN_ITERATIVE_NOISE, len(y) // 8  # beyond it, Cholesky is cheaper
        if not noisy and (found := low_rank.predict(x, y, query, gamma, noise, effort)) is not None:
            return found
        packed, work = rbf(within, gamma), np.zeros((4, len(y)))
        solved = noisy and _conjugate_gradients(packed, noise, y, effort, work)
        weights = work[0] if solved else _solve_directly(packed, lower, noise, y)
        return np.asarray(rbf(across, gamma) @ weights)

    return predict


def _solve_directly(packed: Floats, lower: Mask, noise: float, y: Floats) -> Floats:
    """NaN where rounding leaves the matrix without a Cholesky factor."""
    matrix, weights = np.empty(lower.shape), y.copy()
    matrix[lower] = packed
    matrix.flat[:: len(y) + 1] += noise
    n, one, failed = byref(c_int(len(y))), byref(c_int(1)), c_int()
    _POSV(b"U", n, one, matrix.ctypes.data, n, weights.ctypes.data, n, byref(failed))
    return weights * np.nan if failed.value else weights


@kernel
def _conjugate_gradients(packed: Floats, noise: float, y: Floats, steps: int, work: Floats) -> bool:
    """Solve (K + noise I) w = y into work[0], from K's lower triangle packed by rows."""
    n = len(y)
    weights, residual, direction, product = work[0], work[1], work[2], work[3]
    size = 0.0
    for i in range(n):
        residual[i] = direction[i] = y[i]
        size += y[i] * y[i]
    goal, milestone = TOLERANCE * TOLERANCE * size, PROMISING * PROMISING * size
    for step in range(steps):
        if size <= goal or (step == steps // 4 and size > milestone):
            break
        for i in range(n):
            row, along, total = packed[i * (i + 1) // 2 :], direction[i], 0.0
            for j in range(i):
                total += row[j] * direction[j]
                product[j] += row[j] * along
            product[i] = total + (row[i] + noise) * along
        curvature = 0.0
        for i in range(n):
            curvature += direction[i] * product[i]
        stride, previous, size = size / curvature, size, 0.0
        for i in range(n):
            weights[i] += stride * direction[i]
            residual[i] -= stride * product[i]
            size += residual[i] * residual[i]
        for i in range(n):
            direction[i] = residual[i] + size / previous * direction[i]
    return size <= goal
