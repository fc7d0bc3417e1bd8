"""A few rows F for which F'F is close to the kernel matrix: its partial Cholesky factor."""

import math

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Floats, Singles
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models.rbf import Precision, fill_row

NEGLIGIBLE = 1e-6  # of the noise: the variance that F may leave out at any point
ROUNDING = 1e-14
ROW_PRICE = 6.0


def predict(
    x: Floats, y: Floats, query: Floats, gamma: float, noise: float, most: int
) -> Floats | None:
    """A Gaussian process as ridge regression on F. None if that needs a rank above `most`."""
    points, tolerance = np.concatenate([x, query]).T.copy(), max(NEGLIGIBLE * noise, ROUNDING)
    factor = np.empty((most, points.shape[1]))
    rank = _factorise(points, gamma, tolerance, factor, np.ones(len(x)))
    if rank >= most:
        return None
    # As least squares, since the normal equations would square a condition number near 1e7.
    rows = np.concatenate([factor[:rank, : len(x)].T, noise**0.5 * np.eye(rank)])
    weights = np.linalg.lstsq(rows, np.concatenate([y, np.zeros(rank)]), rcond=0)[0]
    return np.asarray(weights @ factor[:rank, len(x) :])


def sketch(squared: Singles, gamma: float, noise: float) -> tuple[Floats, float]:
    """As many rows as pay for themselves in a preconditioner, and the variance left out in all."""
    n = len(squared)
    factor = np.empty((min(math.ceil(24 * noise ** (-1 / 3)), n // 6), n), np.float32)
    left = np.ones(n, np.float32)
    rank = _sketch(squared, gamma, noise, factor, left)
    return factor[:rank].astype(float), float(left.sum())


@kernel
def _factorise(points: Floats, gamma: float, tolerance: float, factor: Floats, left: Floats) -> int:
    """Gives the rank. `left` is the variance that remains at each training point."""
    for rank in range(len(factor)):
        pivot, row = _largest(left), factor[rank]
        if left[pivot] <= tolerance:
            return rank
        for i in range(len(row)):
            row[i] = 0
        for k in range(len(points)):
            values, centre = points[k], points[k, pivot]
            for i in range(len(row)):
                row[i] += (values[i] - centre) * (values[i] - centre)
        for i in range(len(row)):
            row[i] = np.exp(-gamma * row[i])
        _eliminate(factor, rank, pivot, left)
    return len(factor)


@kernel
def _sketch(squared: Singles, gamma: float, noise: float, factor: Singles, left: Singles) -> int:
    for rank in range(len(factor)):
        pivot, row, total = _largest(left), factor[rank], np.float32(0)
        for i in range(len(left)):
            total += left[i]
        # The solver's steps go as the root of what is left, and a row's cost as its rank.
        if left[pivot] < 1e-5 or np.sqrt(total / noise) < ROW_PRICE * rank * rank / len(left):
            return rank
        fill_row(squared[pivot], gamma, row)
        for i in range(len(row)):
            row[i] += np.float32(1)
        _eliminate(factor, rank, pivot, left)
    return len(factor)


@inner
def _largest(values: NDArray[Precision]) -> int:
    at, most = 0, values[0]
    for i in range(len(values)):
        if values[i] > most:
            at, most = i, values[i]
    return at


@inner
def _eliminate(factor: NDArray[Precision], rank: int, pivot: int, left: NDArray[Precision]) -> None:
    """Turn the pivot's kernel row, which is in factor[rank], into the factor's next row."""
    row = factor[rank]
    for earlier in range(rank):
        known, weight = factor[earlier], factor[earlier, pivot]
        for i in range(len(row)):
            row[i] -= weight * known[i]
    root = np.sqrt(left[pivot])
    for i in range(len(row)):
        row[i] /= root
    for i in range(len(left)):
        left[i] -= row[i] * row[i]
