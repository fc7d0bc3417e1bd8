"""Support vector regression with an RBF kernel, by sequential minimal optimisation.

Pairs are chosen as in libsvm (Fan, Chen and Lin, 2005), in loops that vectorise.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Singles
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models import Predictor
from btcwolf.engine.models.rbf import rbf, squared_distances
from btcwolf.engine.search.spaces import Params

TOLERANCE = 1e-3
MAX_STEPS_PER_ROW = 100
BARRED = 1e9  # added to a row's score to keep it from being chosen


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    within = squared_distances(x, x).astype(np.float32)
    across = squared_distances(query, x)

    def predict(params: Params) -> Floats:
        gamma, limit, epsilon = (float(params[name]) for name in ("gamma", "C", "epsilon"))
        beta = np.zeros(len(y))
        state = np.array([y, beta - epsilon, beta + epsilon], np.float32)
        intercept = _optimise(rbf(within, gamma), limit, epsilon, beta, state)
        return rbf(across, gamma) @ beta + intercept

    return predict


@kernel
def _optimise(gram: Singles, limit: float, epsilon: float, beta: Floats, state: Singles) -> float:
    """Minimise b'Kb / 2 - y'b + epsilon |b|, with sum(b) = 0 and |b| <= C; give the intercept.

    Raising b_i gains residual_i + up_i, and lowering b_j loses residual_j + down_j.
    """
    residual, up, down = state[0], state[1], state[2]
    n = len(beta)
    i = j = 0
    move = np.float32(0)
    intercept = 0.0
    for _ in range(MAX_STEPS_PER_ROW * n):
        raised, lowered, best = gram[i], gram[j], -(1 << 62)
        for t in range(n):
            residual[t] -= move * (raised[t] - lowered[t])
            best = max(best, _ranked(residual[t] + up[t], t))
        i = best & 0xFFFFFFFF
        top, raised, best, widest = residual[i] + up[i], gram[i], -(1 << 62), -(1 << 62)
        for t in range(n):
            gap = top - residual[t] - down[t]
            widest = max(widest, _ranked(gap, t))
            best = max(best, _ranked(gap * abs(gap) / (np.float32(1.000001) - raised[t]), t))
        j, worst = best & 0xFFFFFFFF, widest & 0xFFFFFFFF
        violation = top - residual[worst] - down[worst]
        intercept = top - violation / 2
        if violation < TOLERANCE:
            break
        # The objective has a kink at zero, so no step may cross it.
        ceiling, floor = (0.0 if beta[i] < 0 else limit), (0.0 if beta[j] > 0 else -limit)
        ideal = (top - residual[j] - down[j]) / max(2.0 - 2.0 * raised[j], 1e-12)
        step = min(ideal, ceiling - beta[i], beta[j] - floor)
        beta[i] = ceiling if step == ceiling - beta[i] else beta[i] + step
        beta[j] = floor if step == beta[j] - floor else beta[j] - step
        move = np.float32(step)
        for t in (i, j):
            up[t] = -BARRED if beta[t] >= limit else epsilon if beta[t] < 0 else -epsilon
            down[t] = BARRED if beta[t] <= -limit else -epsilon if beta[t] > 0 else epsilon
    return intercept


@inner
def _ranked(score: np.float32, row: int) -> int:
    """An integer that sorts as `score` does and ends in `row`: an argmax that vectorises."""
    bits = np.int64(np.float32(score).view(np.int32))
    return (bits ^ (bits >> 31 & 0x7FFFFFFF)) << 32 | row  # type: ignore[return-value]
