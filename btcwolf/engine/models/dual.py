"""SVR's dual problem: minimise b'Kb / 2 - y'b + epsilon |b|, with sum(b) = 0 and |b| <= limit.

As the weights sum to zero, K - 1 serves for K. Each of its rows is computed when first needed.
"""

from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats, Mask, Singles
from btcwolf.engine.compiled import inner
from btcwolf.engine.models.arithmetic import f32, i32
from btcwolf.engine.models.rbf import fill_row

TOLERANCE = 1e-3  # on what any pair of rows could still gain
BARRED = 1e9  # added to a row's score to keep it from being chosen


class Dual(NamedTuple):
    """Raising b_i gains residual_i + up_i, and lowering b_j loses residual_j + down_j."""

    squared: Singles
    gamma: float
    limit: float
    epsilon: float
    gram: Singles
    filled: Mask
    beta: Floats
    residual: Singles
    up: Singles
    down: Singles


def at_zero(squared: Singles, y: Floats, gamma: float, limit: float, epsilon: float) -> Dual:
    gram, filled, beta = np.empty_like(squared), np.zeros(len(y), bool), np.zeros(len(y))
    residual, up, down = np.array([y, beta - epsilon, beta + epsilon], f32)
    return Dual(squared, gamma, limit, epsilon, gram, filled, beta, residual, up, down)


@inner
def fill(dual: Dual, i: int) -> None:
    """Make `gram[i]` ready."""
    if not dual.filled[i]:
        fill_row(dual.squared[i], dual.gamma, dual.gram[i])
        dual.filled[i] = True


@inner
def slopes(beta: float, limit: float, epsilon: float) -> tuple[float, float]:
    """A weight's `up` and `down`."""
    up = -BARRED if beta >= limit else epsilon if beta < 0 else -epsilon
    return up, BARRED if beta <= -limit else -epsilon if beta > 0 else epsilon


@inner
def row_mask(rows: int) -> np.int32:
    return i32((2 << int(np.log2(rows))) - 1)


@inner
def ranked(score: np.float32, row: int, mask: np.int32) -> np.int32:
    """An integer that sorts as `score` does but for the bits of `mask`, which hold `row`.

    So an argmax vectorises.
    """
    bits = f32(score).view(i32)
    return i32(i32(bits ^ i32(bits >> 31 & 0x7FFFFFFF)) & i32(~mask) | i32(row))
