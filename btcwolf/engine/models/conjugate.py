"""Solving (K + noise I) w = y by conjugate gradients, with K in single precision.

The preconditioner is P = F'F + noise I for a low-rank F, and by Woodbury's identity
noise P^-1 = I - F' (F F' + noise I)^-1 F.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Singles
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models.arithmetic import dot, f32
from btcwolf.engine.models.low_rank import sketch
from btcwolf.engine.models.rbf import fill_row

TOLERANCE = 1e-5  # on the residual, relative to y
STEPS_PER_ROOT = 0.35  # of the variance that F leaves out, over the noise
BLOCK = 8


def solve(squared: Singles, y: Floats, gamma: float, noise: float, steps: int) -> Floats | None:
    """None if it takes more than `steps`."""
    factor, left_out = sketch(squared, gamma, noise)
    if STEPS_PER_ROOT**2 * left_out / noise > steps**2:
        return None
    core = np.asarray(np.linalg.inv(factor @ factor.T + noise * np.eye(len(factor))), float)
    size = -(-len(y) // BLOCK) * BLOCK
    packed = np.empty(size * (size + BLOCK) // 2, f32)
    _pack(squared, gamma, packed)
    work, singles = np.zeros((6, len(y))), np.zeros((2, size), f32)
    solved = _iterate(packed, noise, y, factor, core, steps, work, singles)
    return work[0] if solved else None


@kernel
def _pack(squared: Singles, gamma: float, packed: Singles) -> None:
    """The lower triangle of K - 1, in blocks of rows that end with the block's diagonal.

    That last square is halved, so that the triangle and its transpose add up to the whole.
    """
    n, at = len(squared), 0
    for i in range(-(-n // BLOCK) * BLOCK):
        width = (i // BLOCK + 1) * BLOCK
        row, real = packed[at : at + width], min(width, n) if i < n else 0
        fill_row(squared[min(i, n - 1)], gamma, row[:real])
        for j in range(real, width):
            row[j] = 0
        for j in range(width - BLOCK, width):
            row[j] *= f32(0.5)
        at += width


@kernel
def _iterate(
    packed: Singles,
    noise: float,
    y: Floats,
    factor: Floats,
    core: Floats,
    steps: int,
    work: Floats,
    singles: Singles,
) -> bool:
    """Leave w in work[0]."""
    weights, residual, direction, product = work[0], work[1], work[2], work[3]
    eased, seen = work[4], work[5]
    for i in range(len(y)):
        residual[i] = y[i]
    goal, size = TOLERANCE * TOLERANCE * dot(y, y), 1.0
    for _ in range(steps):
        if dot(residual, residual) <= goal:
            return True
        _precondition(factor, core, residual, seen, eased)
        previous, size, total = size, dot(residual, eased), 0.0
        for i in range(len(y)):
            singles[0, i] = eased[i] + size / previous * direction[i]
            direction[i] = singles[0, i]
            total += direction[i]
        _multiply(packed, singles[0], singles[1])
        for i in range(len(y)):
            product[i] = singles[1, i] + total + noise * direction[i]
        stride = size / dot(direction, product)
        for i in range(len(y)):
            weights[i] += stride * direction[i]
            residual[i] -= stride * product[i]
    return False


@inner
def _precondition(factor: Floats, core: Floats, v: Floats, seen: Floats, out: Floats) -> None:
    """out = v - F' core F v"""
    for k in range(len(factor)):
        seen[k] = dot(factor[k], v)
    for i in range(len(v)):
        out[i] = v[i]
    for k in range(len(factor)):
        weight = dot(core[k], seen)
        for i in range(len(v)):
            out[i] -= weight * factor[k, i]


@inner
def _multiply(packed: Singles, v: Singles, product: Singles) -> None:
    """Four rows at a time, each read once for its row and its column."""
    at = 0
    for j in range(len(v)):
        product[j] = 0
    for i in range(0, len(v), 4):
        width = (i // BLOCK + 1) * BLOCK
        a, b = packed[at:], packed[at + width :]
        c, d = packed[at + 2 * width :], packed[at + 3 * width :]
        va, vb, vc, vd = v[i], v[i + 1], v[i + 2], v[i + 3]
        sa = sb = sc = sd = f32(0)
        for j in range(width):
            sa += a[j] * v[j]
            sb += b[j] * v[j]
            sc += c[j] * v[j]
            sd += d[j] * v[j]
            product[j] += a[j] * va + b[j] * vb + c[j] * vc + d[j] * vd
        for k, total in enumerate((sa, sb, sc, sd)):
            product[i + k] += total
        at += 4 * width
