"""Lines, points and strokes as braille dots."""

import threading

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Mask

BRAILLE = 0x2800
DOTS_ACROSS, DOTS_UP = 2, 4
BITS = (0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80)  # left and right dots, from the top

_figure_lock = threading.Lock()  # plotext has one figure for the whole process


def bins(positions: Floats, count: int) -> Ints:
    """Which of `count` equal parts of 0..1 each position is in. Those outside go to the ends."""
    return np.clip(positions * count, 0, count - 1).astype(np.int64)


def rasterise(x: Floats, y: Floats, width: int, height: int) -> Ints:
    """The dots of a line in the unit square, as eight bits a cell. x ascends; NaN is a gap.

    Each column of dots is filled between the extremes that the line reaches in it.
    """
    columns, rows = width * DOTS_ACROSS, height * DOTS_UP
    x, y = x[~np.isnan(x)], y[~np.isnan(x)].clip(0, 1)
    if len(x) == 0:
        return np.zeros((height, width), dtype=np.int64)
    own, (low, high) = bins(x, columns), np.full((2, columns), np.nan)
    firsts = np.flatnonzero(np.diff(own, prepend=-1))
    low[own[firsts]], high[own[firsts]] = np.fmin.reduceat(y, firsts), np.fmax.reduceat(y, firsts)
    borders = np.interp(np.arange(columns + 1) / columns, x, y, np.nan, np.nan)
    left, right = borders[:-1], borders[1:]
    # Without a point of its own, a column has at least the dot that the line passes midway.
    low, high = (np.where(np.isnan(each), (left + right) / 2, each) for each in (low, high))
    low, high = (np.floor(each * rows).clip(0, rows - 1) for each in (low, high))
    # A dot beside a border belongs to the side on which the line crosses the dot's middle.
    low = np.minimum(low, np.fmin(np.ceil(np.fmin(left, right) * rows - 0.5), rows))
    high = np.maximum(high, np.fmax(np.floor(np.fmax(left, right) * rows - 0.5), -1))
    levels = np.arange(rows)[::-1, None]
    return _packed((low <= levels) & (levels <= high))


def scattered(x: Floats, y: Floats, width: int, height: int) -> Ints:
    """The dots of separate points in the unit square."""
    known = np.isfinite(x + y)
    lit = np.zeros((height * DOTS_UP, width * DOTS_ACROSS), dtype=bool)
    lit[bins(y[known], len(lit)), bins(x[known], lit.shape[1])] = True
    return _packed(lit[::-1])


def strokes(starts: Floats, ends: Floats, width: int, height: int) -> Ints:
    """The dots of straight strokes, in any direction, between points of the unit square."""
    import plotext  # slow to import, and only the hunt needs it

    sizes = width * DOTS_ACROSS, height * DOTS_UP
    points = np.hstack([starts, ends])[np.isfinite(starts + ends).all(axis=1)].reshape(-1, 2)
    x, y = ((bins(each, size) + 0.5).tolist() for each, size in zip(points.T, sizes, strict=True))
    with _figure_lock:
        plotext.terminal.limit(False, False)
        figure = plotext.figure
        figure.clear.data()
        figure.plot_size(width, height)
        figure.axes(False)
        for axis, size in zip("xy", sizes, strict=True):
            figure.ruler(axis).frequency(0).lim(0, size).alignment(lim="edge")
        signal = figure.signal(x, y, marker="braille")
        for end in range(1, len(x), 2):
            signal.line(end)
        text = figure.draw(signal).build().string(colorless=True)
    codes = np.frombuffer(text.replace("\n", "").encode("utf-32-le"), dtype="<i4")
    return np.maximum(codes.astype(np.int64) - BRAILLE, 0).reshape(height, width)


def _packed(lit: Mask) -> Ints:
    """Dots, from the top left, as cells."""
    cells = lit.reshape(len(lit) // DOTS_UP, DOTS_UP, -1, DOTS_ACROSS)
    return np.asarray(np.einsum("rdca,ad->rc", cells, BITS), dtype=np.int64)


def _likeness(bits: int) -> str:
    """The ASCII character that looks most like a cell of dots."""
    left = [row for row, bit in enumerate(BITS[0]) if bits & bit]
    right = [row for row, bit in enumerate(BITS[1]) if bits & bit]
    rows = left + right
    if not rows:
        return " "
    if max(rows) - min(rows) < 2:
        return "'-._"[round(sum(rows) / len(rows))]
    fall = sum(right) / len(right) - sum(left) / len(left) if left and right else 0
    return "|" if abs(fall) < 1 else "\\" if fall > 0 else "/"


AS_BRAILLE = np.array([chr(BRAILLE + bits) for bits in range(256)], dtype=object)
AS_ASCII = np.array([_likeness(bits) for bits in range(256)], dtype=object)
