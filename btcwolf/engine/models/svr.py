"""Support vector regression with an RBF kernel, by sequential minimal optimisation.

Pairs are chosen as in libsvm (Fan, Chen and Lin, 2005), in loops that vectorise.
"""

from btcwolf.engine.arrays import Floats
from btcwolf.engine.compiled import kernel
from btcwolf.engine.models import Predictor, active_set
from btcwolf.engine.models.arithmetic import f32, i32
from btcwolf.engine.models.dual import (
    TOLERANCE,
    Dual,
    at_zero,
    fill,
    ranked,
    row_mask,
    slopes,
)
from btcwolf.engine.models.rbf import squared_distances, weighted_sums
from btcwolf.engine.search.spaces import Params

# Steps a row: of pairs before Newton's method is tried, of that, and of pairs to finish.
FIRST_STEPS, NEWTON_STEPS, LAST_STEPS = 1, 10, 100
NEAREST = 1e-5  # a smaller squared distance is rounding


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    within, across = (squared_distances(rows, x, f32) for rows in (x, query))

    def predict(params: Params) -> Floats:
        dual = at_zero(within, y, *(float(params[name]) for name in ("gamma", "C", "epsilon")))
        if not _move_pairs(dual, FIRST_STEPS * len(y)):
            active_set.optimise(dual, NEWTON_STEPS * len(y))
            _move_pairs(dual, LAST_STEPS * len(y))
        intercept = float((dual.residual + dual.up).max() + (dual.residual + dual.down).min()) / 2
        return weighted_sums(across, dual.gamma, dual.beta) + intercept

    return predict


@kernel
def _move_pairs(dual: Dual, steps: int) -> bool:
    """Whether the optimum was reached."""
    beta, residual, up, down = dual.beta, dual.residual, dual.up, dual.down
    n, flattest, mask = len(beta), f32(dual.gamma * NEAREST), row_mask(len(beta))
    raised = lowered = dual.squared[0]  # any row will do before the first move
    move = intercept = f32(0)
    for left in range(steps, -1, -1):
        best = i32(-(2**31))
        for t in range(n):
            residual[t] -= move * (raised[t] - lowered[t])
            best = max(best, ranked(residual[t] + up[t] - intercept, t, mask))
        i = int(best & mask)
        fill(dual, i)
        top, raised = residual[i] + up[i], dual.gram[i]
        best = widest = i32(0)
        for t in range(n):
            gap = top - residual[t] - down[t]
            widest = max(widest, f32(gap).view(i32))
            best = max(best, ranked(gap * abs(gap) / (flattest + abs(raised[t])), t, mask))
        j, violation = int(best & mask), i32(widest).view(f32)
        if violation < TOLERANCE or not left:
            break
        fill(dual, j)
        intercept, lowered = top - violation / f32(2), dual.gram[j]
        # The objective has a kink at zero, so no step may cross it.
        ceiling, floor = (0.0 if beta[i] < 0 else dual.limit), (0.0 if beta[j] > 0 else -dual.limit)
        ideal = (top - residual[j] - down[j]) / (2 * max(-raised[j], flattest))
        step = min(ideal, ceiling - beta[i], beta[j] - floor)
        beta[i] = ceiling if step == ceiling - beta[i] else beta[i] + step
        beta[j] = floor if step == beta[j] - floor else beta[j] - step
        move = f32(step)
        for t in (i, j):
            up[t], down[t] = slopes(beta[t], dual.limit, dual.epsilon)
    return left > 0
