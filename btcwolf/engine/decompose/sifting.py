"""Sifting out a signal's fastest mode, with the ends mirrored as Rilling's rule has it.

It stops on EMD-signal's default criteria, so that the two give the same modes.

Peaks and troughs alternate, so one table holds the knots of both envelopes, each in every other
column. One loop then solves both splines, and their mean is a single cubic from knot to knot.
Unsigned indices spare the hot loops Numba's test for negative ones.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.compiled import inner, kernel

MAX_SIFTS = 999
MIN_SPAN = 1e-3  # a signal with a smaller range has no mode
OSCILLATING = 3  # the fewest extrema of anything but a trend
MIRRORED = 4  # columns for the knots beyond each end: two for each envelope

# The table's rows.
WHERE, VALUE, WIDTH, CHORD = range(4)  # a knot, and the run and slope to its envelope's next
BEFORE, DIAGONAL, AFTER, BEND = range(4, 8)  # its equation; solved, BEND is y'' / 6
SLOPE, CUBIC = range(8, 10)  # the rest of its envelope's cubic
MEAN0, MEAN1, MEAN2, MEAN3 = range(10, 14)  # the envelopes' mean, in powers of the time since it
ROWS = 14


def fastest_modes(signals: Floats, extrema: int = OSCILLATING) -> Floats:
    """Each signal's fastest mode: zeros for a trend, or if sifting leaves fewer `extrema`."""
    silence = np.zeros((1, signals.shape[1]))
    modes = ensemble_modes(signals, silence, np.zeros(len(signals)), extrema)
    modes[np.ptp(signals, axis=1) < MIN_SPAN] = 0
    return modes


def ensemble_modes(
    signals: Floats, noise: Floats, sizes: Floats, extrema: int = OSCILLATING
) -> Floats:
    """For each signal, the mean over the rows of noise of the fastest mode of signal + size row."""
    samples = signals.shape[1]
    modes, table = np.zeros(signals.shape), np.zeros((ROWS, samples + 2 * MIRRORED))
    x, mean, marks = np.zeros(samples), np.zeros(samples), np.zeros(samples, np.int64)
    _add_modes(np.ascontiguousarray(signals), noise, sizes, extrema, modes, x, mean, marks, table)
    modes /= len(noise)
    return modes


@kernel
def _add_modes(
    signals: Floats,
    noise: Floats,
    sizes: Floats,
    extrema: int,
    modes: Floats,
    x: Floats,
    mean: Floats,
    marks: Ints,
    table: Floats,
) -> None:
    for signal in range(len(signals)):
        size = sizes[signal]
        for trial in range(len(noise)):
            for t in range(len(x)):
                x[t] = signals[signal, t] + size * noise[trial, t]
            if _sift(x, mean, marks, table) >= extrema:
                for t in range(len(x)):
                    modes[signal, t] += x[t]


@inner
def _sift(x: Floats, mean: Floats, marks: Ints, table: Floats) -> int:
    """Subtract the envelopes' mean until x is a mode. Gives its extrema, or -1 for a trend."""
    count = _find_extrema(x, marks, table)
    for _ in range(MAX_SIFTS):
        if count < OSCILLATING:
            return -1
        columns = count + 2 * MIRRORED
        for inward in range(-1, 2, 2):
            _mirror(x, table, count, inward)
        _write_equations(table, columns)
        _solve(table, columns)
        _average_cubics(table, columns)
        _subtract_mean(x, mean, marks, table, columns)
        straddles = _straddles(table, columns)
        count = _find_extrema(x, marks, table)
        if straddles and _settled(x, mean, count):
            break
    return count


@inner
def _find_extrema(x: Floats, marks: Ints, table: Floats) -> int:
    """Put the peaks and troughs in the table, and count them. A plateau's is at its middle."""
    count, direction = 0, 0.0
    for t in range(len(x) - 1):
        step = x[t + 1] - x[t]
        if step != 0:
            marks[np.uint64(count)] = t  # kept only if the count moves on: no branch to mispredict
            count += step * direction < 0
            direction = step
    for i in range(count):
        first = last = marks[i]
        value = x[np.uint64(last)]
        while x[np.uint64(first - 1)] == value:
            first -= 1
        twice = first + last
        table[WHERE, MIRRORED + i] = (twice + (twice >> 1 & 1)) >> 1  # halves round to even
        table[VALUE, MIRRORED + i] = value
    return count


@inner
def _mirror(x: Floats, table: Floats, count: int, inward: int) -> None:
    """Add the knots beyond the start (`inward` is 1) or the end (-1)."""
    end, near = (0, MIRRORED) if inward > 0 else (len(x) - 1, MIRRORED + count - 1)
    first, second = table[VALUE, near], table[VALUE, near + inward]
    farthest = near + inward * (MIRRORED - 1 if count > MIRRORED else count - 2)
    # Which extremum, counted from this end, each new column mirrors. -1 is the end itself.
    if (x[end] - second) * (first - second) <= 0:
        axis, sources = end, (-1, 0, 1, 2)
    elif (2 * table[WHERE, near] - table[WHERE, farthest] - end) * inward <= 0:
        axis, sources = table[WHERE, near], (1, 2, 3, 4)
    else:  # images about the first extremum would fall short of the end
        axis, sources = end, (1, 0, 3, 2)
    for i in range(MIRRORED):
        column, source = near - inward * (i + 1), near + inward * sources[i]
        if sources[i] < 0:
            where, value = end, x[end]
        elif sources[i] < count:
            where, value = 2 * axis - table[WHERE, source], table[VALUE, source]
        else:  # the extrema have run out, so the envelope's last knot is repeated
            where, value = table[WHERE, column + 2 * inward], table[VALUE, column + 2 * inward]
        table[WHERE, column], table[VALUE, column] = where, value


@inner
def _ends(table: Floats, columns: int, envelope: int) -> tuple[int, int]:
    """The columns of an envelope's first and last knots, leaving out repeats."""
    first, last = envelope, columns - 1 - ((columns - 1 - envelope) & 1)
    return first + 2 * (table[WIDTH, first] == 0), last - 2 * (table[WIDTH, last - 2] == 0)


@inner
def _write_equations(table: Floats, columns: int) -> None:
    """Of cubic splines whose ends are not-a-knot, or natural if there are only three knots."""
    for i in range(columns - 2):
        width = table[WHERE, i + 2] - table[WHERE, i]
        table[WIDTH, i] = width
        table[CHORD, i] = (table[VALUE, i + 2] - table[VALUE, i]) / width
    for i in range(columns - 4):
        left, right = table[WIDTH, i], table[WIDTH, i + 2]
        table[BEFORE, i + 2], table[AFTER, i + 2] = left, right
        table[DIAGONAL, i + 2] = 2 * (left + right)
    for i in range(columns - 4):  # apart, as a loop over too many rows is not vectorised
        table[BEND, i + 2] = table[CHORD, i + 2] - table[CHORD, i]
    for envelope in range(2):
        first, last = _ends(table, columns, envelope)
        for i in (envelope, first, last, columns - 1 - envelope):
            table[BEFORE, i] = table[AFTER, i] = table[BEND, i] = 0.0
            table[DIAGONAL, i] = 1.0
        if last - first > 4:
            left, right = table[WIDTH, first], table[WIDTH, first + 2]
            table[DIAGONAL, first + 2] += left * (1 + left / right)
            table[AFTER, first + 2] -= left * left / right
            left, right = table[WIDTH, last - 4], table[WIDTH, last - 2]
            table[DIAGONAL, last - 2] += right * (1 + right / left)
            table[BEFORE, last - 2] -= right * right / left


@inner
def _solve(table: Floats, columns: int) -> None:
    """Thomas's algorithm. The envelopes take turns, so each divides while the other waits."""
    ratio = other_ratio = bend = other_bend = 0.0
    for i in range(columns):
        pivot = 1 / (table[DIAGONAL, i] - table[BEFORE, i] * ratio)
        ratio, other_ratio = other_ratio, table[AFTER, i] * pivot
        bend, other_bend = other_bend, (table[BEND, i] - table[BEFORE, i] * bend) * pivot
        table[AFTER, i], table[BEND, i] = other_ratio, other_bend
    for back in range(columns):
        column = np.uint64(columns - 1 - back)
        bend, other_bend = other_bend, table[BEND, column] - table[AFTER, column] * bend
        table[BEND, column] = other_bend
    for envelope in range(2):
        first, last = _ends(table, columns, envelope)
        if last - first > 4:  # not-a-knot: the bend goes on changing at the same rate
            rate = (table[BEND, first + 2] - table[BEND, first + 4]) / table[WIDTH, first + 2]
            table[BEND, first] = table[BEND, first + 2] + rate * table[WIDTH, first]
            rate = (table[BEND, last - 2] - table[BEND, last - 4]) / table[WIDTH, last - 4]
            table[BEND, last] = table[BEND, last - 2] + rate * table[WIDTH, last - 2]


@inner
def _average_cubics(table: Floats, columns: int) -> None:
    """Average each knot's cubic with the other envelope's, which began one column earlier."""
    for i in range(columns - 2):
        width, bend, following = table[WIDTH, i], table[BEND, i], table[BEND, i + 2]
        table[SLOPE, i] = table[CHORD, i] - width * (2 * bend + following)
        table[CUBIC, i] = (following - bend) / width
    for i in range(columns - 3):
        d = table[WHERE, i + 1] - table[WHERE, i]
        slope, bend, cubic = table[SLOPE, i], table[BEND, i], table[CUBIC, i]
        value = table[VALUE, i] + d * (slope + d * (3 * bend + d * cubic))
        table[MEAN0, i + 1] = 0.5 * (table[VALUE, i + 1] + value)
        table[MEAN1, i + 1] = 0.5 * (table[SLOPE, i + 1] + slope + 3 * d * (2 * bend + d * cubic))
        table[MEAN2, i + 1] = 1.5 * (table[BEND, i + 1] + bend + d * cubic)
        table[MEAN3, i + 1] = 0.5 * (table[CUBIC, i + 1] + cubic)


@inner
def _subtract_mean(x: Floats, mean: Floats, marks: Ints, table: Floats, columns: int) -> None:
    """Marks say where the next cubic takes over: a loop for each would be mispredicted."""
    for t in range(len(x)):
        marks[t] = 0
    column = -1
    for i in range(columns):
        if table[WHERE, i] <= 0:
            column += 1
        elif table[WHERE, i] < len(x) - 1:
            marks[np.uint64(table[WHERE, i])] = 1
    for t in range(len(x)):
        column += marks[t]
        k = np.uint64(column)
        d = t - table[WHERE, k]
        higher = table[MEAN2, k] + d * table[MEAN3, k]
        mean[t] = table[MEAN0, k] + d * (table[MEAN1, k] + d * higher)
    for t in range(len(x)):
        x[t] -= mean[t]


@inner
def _straddles(table: Floats, columns: int) -> bool:
    """Whether no knot of the upper envelope is below zero, and none of the lower above."""
    sign = 1.0 if table[VALUE, MIRRORED] > table[VALUE, MIRRORED + 1] else -1.0
    for i in range(columns):
        if sign * table[VALUE, i] < 0:
            return False
        sign = -sign
    return True


@inner
def _settled(x: Floats, mean: Floats, extrema: int) -> bool:
    """Whether x crosses zero between its extrema, and the mean just subtracted was small."""
    crossings, energy, change, relative = 0, 0.0, 0.0, 0.0
    for t in range(len(x) - 1):
        crossings += x[t] * x[t + 1] < 0
    if not -2 < extrema - crossings < 2:
        return False
    for t in range(len(x)):
        energy += (x[t] + mean[t]) * (x[t] + mean[t])
        change += mean[t] * mean[t]
    if change < 0.2 * energy:
        return True
    low = high = x[0] + mean[0]
    for t in range(len(x)):
        before = x[t] + mean[t]
        low, high = before if before < low else low, before if before > high else high
        relative += (mean[t] / x[t]) * (mean[t] / x[t])
    return bool(change < 1e-3 * (high - low) or relative < 0.2)
