"""Newton's method on the few weights that are free, for an SVR whose kernel is nearly flat.

There, pairs of weights zigzag for tens of thousands of steps. Here the worst row joins the free
ones, they move together to their optimum, and any that meets a bound on the way leaves.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models.arithmetic import dot, f32, i32
from btcwolf.engine.models.dual import (
    TOLERANCE,
    Dual,
    fill,
    ranked,
    row_mask,
    slopes,
)

MOST_FREE = 64  # with more, pairs are quicker
DAMPING = 1e-4  # times gamma; it outweighs the rounding of the kernel
SIDE, ONES, GAINS, MOVE = range(4)


def optimise(dual: Dual, steps: int) -> None:
    """Improves the weights, and gives up if too many are free."""
    free, factor = np.zeros(MOST_FREE, np.int64), np.zeros((MOST_FREE, MOST_FREE))
    _optimise(dual, steps, free, factor, np.zeros((4, MOST_FREE)))


@kernel
def _optimise(dual: Dual, steps: int, free: Ints, factor: Floats, work: Floats) -> None:
    """`factor` is Cholesky's, of the free rows' kernel. A side is the sign that a weight keeps."""
    count, factored, settled, intercept = 0, 0, True, 0.0
    for _ in range(steps):
        if settled:
            row, gain = _worst(dual, intercept)
            if abs(gain) < 0.49 * TOLERANCE or count == len(free):
                return
            if row not in free[:count]:
                free[count], work[SIDE, count] = row, np.sign(dual.beta[row] or gain)
                count += 1
        intercept = _aim(dual, free[:count], factored, factor, work)
        factored = _advance(dual, free[:count], work)
        settled = factored == count
        if not settled:
            count -= 1
            for a in range(factored, count):
                free[a], work[SIDE, a] = free[a + 1], work[SIDE, a + 1]
            settled = count == 0


@inner
def _worst(dual: Dual, intercept: float) -> tuple[int, float]:
    """The row that gains most by moving, and that gain: negative if it is by falling."""
    residual, up, down, level = dual.residual, dual.up, dual.down, f32(intercept)
    mask, best = row_mask(len(up)), i32(0)
    for t in range(len(up)):
        rise, fall = residual[t] + up[t] - level, level - residual[t] - down[t]
        best = max(best, ranked(rise if rise > fall else fall, t, mask))
    t = int(best & mask)
    return t, max(residual[t] + up[t] - level, 0) + min(residual[t] + down[t] - level, 0)


@inner
def _aim(dual: Dual, free: Ints, factored: int, factor: Floats, work: Floats) -> float:
    """Solve K move + intercept = gains with sum(move) = 0, and give the intercept."""
    ones, gains, move = work[ONES], work[GAINS], work[MOVE]
    for a in range(factored, len(free)):
        fill(dual, free[a])
        row, line = dual.gram[free[a]], factor[a]
        for b in range(a):
            line[b] = (1.0 + row[free[b]] - dot(line[:b], factor[b])) / factor[b, b]
        damping = DAMPING * dual.gamma
        line[a] = np.sqrt(max(1 + damping - dot(line[:a], line), damping / 2))
        ones[a] = (1 - dot(line[:a], ones)) / line[a]
    for a in range(len(free)):
        gain = dual.residual[free[a]] - dual.epsilon * work[SIDE, a]
        gains[a] = (gain - dot(factor[a, :a], gains)) / factor[a, a]
    intercept = dot(ones[: len(free)], gains) / dot(ones[: len(free)], ones)
    for a in range(len(free)):
        # A lone weight cannot move, and rounding must not push it out.
        move[a] = gains[a] - intercept * ones[a] if len(free) > 1 else 0
    for a in range(len(free) - 1, -1, -1):
        found = move[a] = move[a] / factor[a, a]
        for b in range(a):
            move[b] -= factor[a, b] * found
    return intercept


@inner
def _advance(dual: Dual, free: Ints, work: Floats) -> int:
    """Move as far as the bounds allow. Gives the place of the weight that met one, or the count."""
    beta, residual, move = dual.beta, dual.residual, work[MOVE]
    share, blocked, end = 1.0, len(free), 0.0
    for a in range(len(free)):
        stop = work[SIDE, a] * dual.limit if work[SIDE, a] * move[a] > 0 else 0.0
        if abs(stop - beta[free[a]]) < share * abs(move[a]):
            share, blocked, end = abs((stop - beta[free[a]]) / move[a]), a, stop
    for a in range(len(free)):
        i, step = free[a], f32(share * move[a])
        beta[i] = end if a == blocked else beta[i] + share * move[a]
        dual.up[i], dual.down[i] = slopes(beta[i], dual.limit, dual.epsilon)
        row = dual.gram[i]
        for t in range(len(residual)):
            residual[t] -= step * row[t]
    return blocked
