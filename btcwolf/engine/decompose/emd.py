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
    value, mean = work[1], work[2]
    count = _find_extrema(x, extrema)
    for _ in range(MAX_SIFTS):
        if count < 3:
            return -1
        mean[:] = 0.0
        straddles = True
        for kind in range(2):
            knots = _place_knots(x, extrema[:count], kind, work)
            _add_half_spline(work, knots, len(x))
            upper = x[extrema[kind]] > x[extrema[1 - kind]]
            for i in range(knots):
                straddles &= value[i] >= 0 if upper else value[i] <= 0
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
def _mirror(x: Floats, extrema: Ints, end: int) -> tuple[int, int, int, bool]:
    """How to continue past an end: the axis, which extrema to mirror (from, to; counted from
    that end), and whether the end is itself an extremum.
    """
    near, step = (0, 1) if end == 0 else (len(extrema) - 1, -1)
    first, second = extrema[near], extrema[near + step]
    if (x[end] - x[second]) * (x[first] - x[second]) <= 0:
        return end, 0, MIRRORED - 1, True
    last = min(MIRRORED, len(extrema) - 1)
    if (2 * first - extrema[near + step * (last - 1)] - end) * step <= 0:
        return first, 1, last + 1, False
    return end, 0, min(MIRRORED, len(extrema)), False  # the images would fall short of the end


@inner
def _place_knots(x: Floats, extrema: Ints, kind: int, work: Floats) -> int:
    """Put in work[:2] the knots of the envelope through extrema[kind::2], and count them."""
    where, value, count, end, knots = work[0], work[1], len(extrema), len(x) - 1, 0
    axis, start, stop, end_counts = _mirror(x, extrema, 0)
    for i in range(stop - 1, start - 1, -1):
        where[knots], value[knots] = 2 * axis - extrema[i], x[extrema[i]]
        knots += i % 2 == kind
    where[knots], value[knots] = 0, x[0]
    knots += end_counts and kind == 1
    for i in range(kind, count, 2):
        where[knots], value[knots] = extrema[i], x[extrema[i]]
        knots += 1
    axis, start, stop, end_counts = _mirror(x, extrema, end)
    where[knots], value[knots] = end, x[end]
    knots += end_counts and kind == count % 2
    for i in range(count - 1 - start, count - 1 - stop, -1):
        where[knots], value[knots] = 2 * axis - extrema[i], x[extrema[i]]
        knots += i % 2 == kind
    return knots


@inner
def _add_half_spline(work: Floats, knots: int, samples: int) -> None:
    """Add to the mean half the cubic spline through the knots.

    Its ends are not-a-knot, or natural with three knots. m holds second derivatives over six.
    """
    x, y, mean, m, ratio = work[0], work[1], work[2], work[3], work[4]
    last = knots - 1
    m[0] = m[last] = ratio[0] = 0.0
    for i in range(1, last):
        left, right = x[i] - x[i - 1], x[i + 1] - x[i]
        bend = (y[i + 1] - y[i]) / right - (y[i] - y[i - 1]) / left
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
        m[0] = m[1] + (m[1] - m[2]) * (x[1] - x[0]) / (x[2] - x[1])
        outer = (x[last] - x[last - 1]) / (x[last - 1] - x[last - 2])
        m[last] = m[last - 1] + (m[last - 1] - m[last - 2]) * outer
    t = 0
    for i in range(last):
        width = x[i + 1] - x[i]
        slope = (y[i + 1] - y[i]) / width - width * (2 * m[i] + m[i + 1])
        start, level, curve, cubic = x[i], y[i], 3 * m[i], (m[i + 1] - m[i]) / width
        while t < samples and t <= start + width:
            d = t - start
            mean[t] += 0.5 * (level + d * (slope + d * (curve + d * cubic)))
            t += 1
