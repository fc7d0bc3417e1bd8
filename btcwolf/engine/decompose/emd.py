"""Empirical mode decomposition (Huang and others, 1998), ends mirrored as Rilling's rule has it.

Sifting stops on EMD-signal's default criteria, so that the two give the same modes.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.compiled import inner, kernel

MAX_SIFTS = 999
MIRRORED = 4  # extrema added beyond each end: two for each envelope


def split(signals: Floats, modes: int) -> Floats:
    """The trend comes first and the fastest mode last; modes that do not exist stay zero."""
    count, samples = signals.shape
    components = np.zeros((count, modes, samples))
    components[:, 0] = signals
    room = samples + 2 * MIRRORED
    _extract(components, np.empty(room, np.int64), np.empty((5, room)))
    return components


@kernel
def _extract(components: Floats, extrema: Ints, work: Floats) -> None:
    count, modes, samples = components.shape
    for signal in range(count):
        rest = components[signal, 0]
        for k in range(modes - 1, 0, -1):
            mode = components[signal, k]
            for t in range(samples):
                mode[t] = rest[t]
            # The slowest mode must still oscillate after sifting, or it is part of the trend.
            found = _span(rest) >= 1e-3 and _sift(mode, extrema, work) >= (3 if k == 1 else 0)
            for t in range(samples):
                mode[t] = mode[t] if found else 0.0
                rest[t] -= mode[t]
            if not found:
                break


@inner
def _sift(x: Floats, extrema: Ints, work: Floats) -> int:
    """Subtract the envelopes' mean until x is a mode. Gives its extrema, or -1 for a trend."""
    where, value, mean = work[0], work[1], work[2]
    count = _find_extrema(x, extrema)
    for _ in range(MAX_SIFTS):
        if count < 3:
            return -1
        for i in range(count):
            where[MIRRORED + i], value[MIRRORED + i] = extrema[i], x[extrema[i]]
        last = MIRRORED + count - 1
        low = _mirror(where, value, np.int64(MIRRORED), count, 0.0, x[0])
        high = _mirror(where, value, last, -count, len(x) - 1.0, x[-1])
        mean[:] = 0.0
        _add_half_envelope(work, low, (high - low) // 2 + 1, len(x))
        _add_half_envelope(work, low + 1, (high - low + 1) // 2, len(x))
        peak = value[MIRRORED] > value[MIRRORED + 1]
        straddles = True
        for i in range(low, high + 1):
            straddles &= (value[i] >= 0) if ((i - MIRRORED) % 2 == 0) == peak else (value[i] <= 0)
        span, energy, change, relative, crossings = _span(x), 0.0, 0.0, 0.0, 0
        for t in range(len(x)):
            energy += x[t] * x[t]
            x[t] -= mean[t]
            change += mean[t] * mean[t]
            relative += (mean[t] / x[t]) * (mean[t] / x[t])
        for t in range(len(x) - 1):
            crossings += x[t] * x[t + 1] < 0
        count = _find_extrema(x, extrema)
        settled = change < 1e-3 * span or relative < 0.2 or change < 0.2 * energy
        if straddles and settled and abs(count - crossings) < 2:
            break
    return count


@inner
def _span(x: Floats) -> float:
    low = high = x[0]
    for t in range(len(x)):
        low = x[t] if x[t] < low else low
        high = x[t] if x[t] > high else high
    return float(high - low)


@inner
def _find_extrema(x: Floats, extrema: Ints) -> int:
    """Peaks and troughs, which alternate; a plateau counts once, at its middle."""
    count, level_from, direction = 0, 0, 0.0
    for t in range(len(x) - 1):
        step = x[t + 1] - x[t]
        if step != 0:
            twice = level_from + t
            extrema[count] = (twice + (twice >> 1 & 1)) >> 1  # halves round to even
            count += step * direction < 0
            level_from, direction = t + 1, step
    return count


@inner
def _mirror(
    where: Floats, value: Floats, near: int, inwards: int, end: float, end_value: float
) -> int:
    """Add knots beyond the extremum `near`, which `inwards` more or fewer indices follow.

    Returns the index of the outermost knot.
    """
    step, count = (1, inwards) if inwards > 0 else (-1, -inwards)
    axis, source, knot, wanted = end, near, near, min(MIRRORED, count)
    if (end_value - value[near + step]) * (value[near] - value[near + step]) <= 0:
        knot -= step  # the end itself is an extremum
        where[knot], value[knot] = end, end_value
        wanted = MIRRORED - 1
    else:
        beyond = min(MIRRORED, count - 1)
        if (2 * where[near] - where[near + step * (beyond - 1)] - end) * step <= 0:
            axis, source, wanted = where[near], near + step, beyond
    for _ in range(wanted):
        knot -= step
        where[knot], value[knot] = 2 * axis - where[source], value[source]
        source += step
    return knot


@inner
def _add_half_envelope(work: Floats, first: int, knots: int, samples: int) -> None:
    """Add to the mean half the cubic spline through every second knot from `first`.

    Its ends are not-a-knot, or natural with three knots. m holds second derivatives over six.
    """
    x, y, mean, m, ratio = work[0, first:], work[1, first:], work[2], work[3], work[4]
    last = knots - 1
    m[0] = m[last] = ratio[0] = 0.0
    for i in range(1, last):
        left, right = x[2 * i] - x[2 * i - 2], x[2 * i + 2] - x[2 * i]
        bend = (y[2 * i + 2] - y[2 * i]) / right - (y[2 * i] - y[2 * i - 2]) / left
        below, diagonal, above = left, 2 * (left + right), right
        if knots > 3 and i == 1:
            diagonal += left * (1 + left / right)
            above -= left * left / right
        if knots > 3 and i == last - 1:
            diagonal += right * (1 + right / left)
            below -= right * right / left
        pivot = 1 / (diagonal - below * ratio[i - 1])
        ratio[i], m[i] = above * pivot, (bend - below * m[i - 1]) * pivot
    for i in range(last - 2, 0, -1):
        m[i] -= ratio[i] * m[i + 1]
    if knots > 3:
        j = 2 * last
        m[0] = m[1] + (m[1] - m[2]) * (x[2] - x[0]) / (x[4] - x[2])
        outer = (x[j] - x[j - 2]) / (x[j - 2] - x[j - 4])
        m[last] = m[last - 1] + (m[last - 1] - m[last - 2]) * outer
    t = 0
    for i in range(last):
        start, width = x[2 * i], x[2 * i + 2] - x[2 * i]
        slope = (y[2 * i + 2] - y[2 * i]) / width - width * (2 * m[i] + m[i + 1])
        level, curve, cubic = y[2 * i], 3 * m[i], (m[i + 1] - m[i]) / width
        while t < samples and t <= start + width:
            d = t - start
            mean[t] += 0.5 * (level + d * (slope + d * (curve + d * cubic)))
            t += 1
