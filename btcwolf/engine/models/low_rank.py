"""A Gaussian process whose kernel matrix is F'F for a few rows F: a ridge regression on them."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.compiled import kernel

NEGLIGIBLE = 1e-6  # of the noise: the variance that F may leave out at any point
ROUNDING = 1e-14


def predict(
    x: Floats, y: Floats, query: Floats, gamma: float, noise: float, most: int
) -> Floats | None:
    """None if the kernel needs a rank above `most`."""
    points, tolerance = np.concatenate([x, query]), max(NEGLIGIBLE * noise, ROUNDING)
    factor = np.empty((most, len(points)))
    rank = _factorise(points, gamma, tolerance, factor, np.ones(len(x)))
    if rank >= most:
        return None
    # As least squares, since the normal equations would square a condition number near 1e7.
    rows = np.concatenate([factor[:rank, : len(x)].T, noise**0.5 * np.eye(rank)])
    weights = np.linalg.lstsq(rows, np.concatenate([y, np.zeros(rank)]), rcond=0)[0]
    return np.asarray(weights @ factor[:rank, len(x) :])


@kernel
def _factorise(points: Floats, gamma: float, tolerance: float, factor: Floats, left: Floats) -> int:
    """Cholesky, pivoting on the training point with the most variance left. Gives the rank."""
    for rank in range(len(factor)):
        pivot, row = 0, factor[rank]
        for i in range(len(left)):
            pivot = i if left[i] > left[pivot] else pivot
        if left[pivot] <= tolerance:
            return rank
        for i in range(len(points)):
            squared = 0.0
            for k in range(points.shape[1]):
                squared += (points[i, k] - points[pivot, k]) * (points[i, k] - points[pivot, k])
            row[i] = np.exp(-gamma * squared)
        for earlier in range(rank):
            known, weight = factor[earlier], factor[earlier, pivot]
            for i in range(len(points)):
                row[i] -= weight * known[i]
        scale = 1 / np.sqrt(left[pivot])
        for i in range(len(points)):
            row[i] *= scale
        for i in range(len(left)):
            left[i] -= row[i] * row[i]
    return len(factor)
