"""Support vector regression with an RBF kernel, by sequential minimal optimisation.

Pairs are chosen as in libsvm (Fan, Chen and Lin, 2005), in loops that vectorise. The weights sum
to zero, so K - 1 serves for K. Each of its rows is computed when it is first needed.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Mask, Singles
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models import Predictor
from btcwolf.engine.models.rbf import f32, fill_row, squared_distances, weighted_sums
from btcwolf.engine.search.spaces import Params

TOLERANCE = 1e-3
MAX_STEPS_PER_ROW = 100
BARRED = 1e9  # added to a row's score to keep it from being chosen
NEAREST = 1e-5  # a smaller squared distance is rounding
i32 = np.int32


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    within, across = (squared_distances(rows, x, f32) for rows in (x, query))

    def predict(params: Params) -> Floats:
        gamma, limit, epsilon = (float(params[name]) for name in ("gamma", "C", "epsilon"))
        beta, gram, filled = np.zeros(len(y)), np.empty_like(within), np.zeros(len(y), bool)
        residual, up, down = state = np.array([y, beta - epsilon, beta + epsilon], f32)
        _optimise(within, gamma, limit, epsilon, gram, filled, beta, state)
        intercept = float((residual + up).max() + (residual + down).min()) / 2
        return weighted_sums(across, gamma, beta) + intercept

    return predict


@kernel
def _optimise(
    squared: Singles,
    gamma: float,
    limit: float,
    epsilon: float,
    gram: Singles,
    filled: Mask,
    beta: Floats,
    state: Singles,
) -> None:
    """Minimise b'Kb / 2 - y'b + epsilon |b|, with sum(b) = 0 and |b| <= C.

    Raising b_i gains residual_i + up_i, and lowering b_j loses residual_j + down_j.
    """
    residual, up, down = state[0], state[1], state[2]
    n, flattest = len(beta), f32(gamma * NEAREST)
    row_bits = i32(2 ** int(np.log2(n) + 1) - 1)
    raised = lowered = squared[0]  # any row will do before the first move
    move = intercept = f32(0)
    for _ in range(MAX_STEPS_PER_ROW * n):
        best = i32(-(2**31))
        for t in range(n):
            residual[t] -= move * (raised[t] - lowered[t])
            best = max(best, _ranked(residual[t] + up[t] - intercept, t, row_bits))
        i = int(best & row_bits)
        top, raised = residual[i] + up[i], _row(squared, gamma, gram, filled, i)
        best = widest = i32(0)
        for t in range(n):
            gap = top - residual[t] - down[t]
            widest = max(widest, f32(gap).view(i32))
            best = max(best, _ranked(gap * abs(gap) / (flattest + abs(raised[t])), t, row_bits))
        j, violation = int(best & row_bits), i32(widest).view(f32)
        if violation < TOLERANCE:
            break
        intercept, lowered = top - violation / f32(2), _row(squared, gamma, gram, filled, j)
        # The objective has a kink at zero, so no step may cross it.
        ceiling, floor = (0.0 if beta[i] < 0 else limit), (0.0 if beta[j] > 0 else -limit)
        ideal = (top - residual[j] - down[j]) / (2 * max(-raised[j], flattest))
        step = min(ideal, ceiling - beta[i], beta[j] - floor)
        beta[i] = ceiling if step == ceiling - beta[i] else beta[i] + step
        beta[j] = floor if step == beta[j] - floor else beta[j] - step
        move = f32(step)
        for t in (i, j):
            up[t] = -BARRED if beta[t] >= limit else epsilon if beta[t] < 0 else -epsilon
            down[t] = BARRED if beta[t] <= -limit else -epsilon if beta[t] > 0 else epsilon


@inner
def _row(squared: Singles, gamma: float, gram: Singles, filled: Mask, i: int) -> Singles:
    row: Singles = gram[i]
    if not filled[i]:
        fill_row(squared[i], gamma, row)
        filled[i] = True
    return row


@inner
def _ranked(score: np.float32, row: int, row_bits: np.int32) -> np.int32:
    """An integer that sorts as `score` does, but for its last bits, which are `row`.

    So an argmax vectorises.
    """
    bits = f32(score).view(i32)
    return i32(i32(bits ^ i32(bits >> 31 & 0x7FFFFFFF)) & i32(~row_bits) | i32(row))
