"""Gaussian process regression: k* (K + noise I)^-1 y, with k = exp(-d^2 / 2 length^2).

Most candidates need only a few steps of conjugate gradients, and nearly noise-free ones of very
great length only a low rank. The rest take a Cholesky factorisation.
"""

from collections.abc import Callable
from ctypes import CFUNCTYPE, byref, c_int, c_void_p
from functools import cache

import numpy as np
from numba.extending import get_cython_function_address

from btcwolf.engine.arrays import Floats
from btcwolf.engine.models import Predictor, conjugate, low_rank
from btcwolf.engine.models.rbf import rbf, squared_distances, weighted_sums
from btcwolf.engine.search.spaces import Params

MIN_ITERATIVE_NOISE = 1e-3  # less would drown in the rounding of single precision
BAND = 128  # rows


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    within, across = (squared_distances(rows, x, np.float32) for rows in (x, query))
    effort = len(y) // 8  # steps or rank, beyond which Cholesky is cheaper

    def predict(params: Params) -> Floats:
        gamma, noise = 0.5 / float(params["length"]) ** 2, float(params["noise"])
        if noise < MIN_ITERATIVE_NOISE:
            found = low_rank.predict(x, y, query, gamma, noise, effort)
        else:
            weights = conjugate.solve(within, y, gamma, noise, effort)
            found = None if weights is None else weighted_sums(across, gamma, weights)
        return _predict_directly(x, y, query, gamma, noise) if found is None else found

    return predict


def _predict_directly(x: Floats, y: Floats, query: Floats, gamma: float, noise: float) -> Floats:
    """NaN where rounding leaves the matrix without a Cholesky factor."""
    matrix, weights = np.empty((len(x), len(x))), y.copy()
    for start in range(0, len(x), BAND):  # only the lower triangle is read
        stop = start + BAND
        matrix[start:stop, :stop] = rbf(x[start:stop], x[:stop], gamma)
    matrix.flat[:: len(y) + 1] += noise
    n, one, failed = byref(c_int(len(y))), byref(c_int(1)), c_int()
    _posv()(b"U", n, one, matrix.ctypes.data, n, weights.ctypes.data, n, byref(failed))
    return np.asarray(rbf(query, x, gamma) @ weights * (np.nan if failed.value else 1))


@cache
def _posv() -> Callable[..., None]:
    """LAPACK's Cholesky solver itself: SciPy's wrapper holds the GIL, and NumPy's copies."""
    import scipy.linalg  # noqa: F401  (entered by a submodule, two threads could deadlock)

    address = get_cython_function_address("scipy.linalg.cython_lapack", "dposv")
    return CFUNCTYPE(None, *[c_void_p] * 8)(address)
