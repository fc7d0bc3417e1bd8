"""What kernels use in place of the C library and BLAS, whose calls cost more than small work."""

import numpy as np

from btcwolf.engine.arrays import Floats, Singles
from btcwolf.engine.compiled import inner
from btcwolf.engine.models.lanes import LANES, add_scaled, load, store, zeros

f32, i32 = np.float32, np.int32


@inner
def expm1(z: np.float32) -> np.float32:
    """e^z - 1 for z <= 0, to seven digits, in a form that vectorises."""
    power = (z if z > f32(-20) else f32(-20)) * f32(1.4426950408889634)
    whole = np.rint(power)
    r = power - whole
    tail = f32(9.6180826e-3) + r * (f32(1.3390863e-3) + r * f32(1.5453163e-4))
    rise = r * (f32(0.6931472) + r * (f32(0.24022651) + r * (f32(5.5503571e-2) + r * tail)))
    scale = np.int32((np.int32(whole) + 127) << 23).view(f32)
    return f32(scale * rise + (scale - f32(1)))


@inner
def dot(a: Floats, b: Floats) -> float:
    """Over the length of `a`."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@inner
def multiply(left: Singles, right: Singles, out: Singles) -> None:
    """out = left @ right, four rows at a time. Those two are contiguous, and whole lanes wide."""
    last, width = len(left) - 1, right.shape[1]
    for p in range(0, len(left), 4):
        q, r, s = min(p + 1, last), min(p + 2, last), min(p + 3, last)
        for start in range(0, width, LANES):
            a = b = c = d = zeros()
            for k in range(left.shape[1]):
                x = load(right, k * width + start)
                a, b = add_scaled(a, left[p, k], x), add_scaled(b, left[q, k], x)
                c, d = add_scaled(c, left[r, k], x), add_scaled(d, left[s, k], x)
            store(out, p * width + start, a)
            store(out, q * width + start, b)
            store(out, r * width + start, c)
            store(out, s * width + start, d)


@inner
def multiply_rows(left: Singles, right: Singles, out: Singles) -> None:
    """out = left @ right.T, two rows by four at a time."""
    last = len(right) - 1
    for i in range(0, len(left), 2):
        j = min(i + 1, len(left) - 1)
        for p in range(0, len(right), 4):
            q, r, s = min(p + 1, last), min(p + 2, last), min(p + 3, last)
            ip = iq = ir = is_ = jp = jq = jr = js = f32(0)
            for k in range(left.shape[1]):
                u, v = left[i, k], left[j, k]
                a, b, c, d = right[p, k], right[q, k], right[r, k], right[s, k]
                ip, iq, ir, is_ = ip + u * a, iq + u * b, ir + u * c, is_ + u * d
                jp, jq, jr, js = jp + v * a, jq + v * b, jr + v * c, js + v * d
            out[i, p], out[i, q], out[i, r], out[i, s] = ip, iq, ir, is_
            out[j, p], out[j, q], out[j, r], out[j, s] = jp, jq, jr, js
