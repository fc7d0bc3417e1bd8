"""Gaussian process regression: k* (K + noise I)^-1 y, with k = exp(-d^2 / 2 length^2)."""

import numpy as np
from scipy.linalg import cho_solve

from btcwolf.engine.arrays import Floats
from btcwolf.engine.compiled import kernel
from btcwolf.engine.models import Predictor
from btcwolf.engine.models.rbf import rbf, squared_distances
from btcwolf.engine.models.space import Params

TOLERANCE = 1e-8  # on the residual, relative to y
MIN_ITERATIVE_NOISE = 1e-3


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    lower = np.tri(len(x), dtype=bool)
    within, across = squared_distances(x, x)[lower], squared_distances(query, x)

    def predict(params: Params) -> Floats:
        gamma, noise = 0.5 / float(params["length"]) ** 2, float(params["noise"])
        packed = rbf(within, gamma)
        # Noisy targets need few steps; past this many, a factorisation is the cheaper way.
        steps = len(y) // 8 if noise >= MIN_ITERATIVE_NOISE else 0
        work = np.zeros((4, len(y)))
        if _conjugate_gradients(packed, noise, y, steps, work):
            return rbf(across, gamma) @ work[0]
        matrix = np.zeros(lower.shape)
        matrix[lower] = packed
        matrix.flat[:: len(y) + 1] += noise
        try:
            factor = np.linalg.cholesky(matrix.T, upper=True)  # unlike SciPy's, it frees the GIL
        except np.linalg.LinAlgError:
            return np.full(len(query), np.nan)
        weights: Floats = cho_solve((factor.T, True), y, check_finite=False)
        return rbf(across, gamma) @ weights

    return predict


@kernel
def _conjugate_gradients(packed: Floats, noise: float, y: Floats, steps: int, work: Floats) -> bool:
    """Solve (K + noise I) w = y into work[0], from K's lower triangle packed by rows."""
    n = len(y)
    weights, residual, direction, product = work[0], work[1], work[2], work[3]
    size = 0.0
    for i in range(n):
        residual[i] = direction[i] = y[i]
        size += y[i] * y[i]
    goal = TOLERANCE * TOLERANCE * size
    for _ in range(steps):
        if size <= goal:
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
