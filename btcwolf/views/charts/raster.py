"""Lines as braille dots: reduced to the dot grid here, then drawn by plotext."""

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
    """The dots of a line in the unit square, as eight bits a cell. x ascends; NaN is a gap."""
    present = np.flatnonzero(~np.isnan(x + y))
    if len(present) == 0:
        return np.zeros((height, width), dtype=np.int64)
    across, up = bins(x[present], width * DOTS_ACROSS), bins(y[present], height * DOTS_UP)
    return _draw(*_corners(*_extremes(across, up, present)), width, height)


def strokes(starts: Floats, ends: Floats, width: int, height: int) -> Ints:
    """The dots of straight strokes, in any direction, between points of the unit square."""
    shares = np.linspace(0, 1, max(width * DOTS_ACROSS, height * DOTS_UP))[:, None, None]
    points = (starts + shares * (ends - starts)).reshape(-1, 2)
    return scattered(points[:, 0], points[:, 1], width, height)


def scattered(x: Floats, y: Floats, width: int, height: int) -> Ints:
    """The dots of separate points in the unit square."""
    known = np.isfinite(x + y)
    x, y = x[known], y[known]
    rows, down = np.divmod(height * DOTS_UP - 1 - bins(y, height * DOTS_UP), DOTS_UP)
    columns, across = np.divmod(bins(x, width * DOTS_ACROSS), DOTS_ACROSS)
    dots = np.zeros((height, width), dtype=np.int64)
    np.bitwise_or.at(dots, (rows, columns), np.array(BITS)[across, down])
    return dots


def _extremes(across: Ints, up: Ints, sources: Ints) -> tuple[Ints, Mask]:
    """The lowest and highest dot of each column, and whether each joins the one before."""
    firsts = np.flatnonzero(np.diff(across, prepend=-1))
    lasts = np.append(firsts[1:], len(up)) - 1
    low, high = np.minimum.reduceat(up, firsts), np.maximum.reduceat(up, firsts)
    ends = np.where(up[firsts] <= up[lasts], [low, high], [high, low]).T
    joined = np.ones(ends.shape, dtype=bool)
    joined[0, 0] = False
    joined[1:, 0] = sources[firsts[1:]] == sources[lasts[:-1]] + 1
    return np.column_stack([across[firsts].repeat(2), ends.ravel()]), joined.ravel()


def _corners(dots: Ints, joined: Mask) -> tuple[Ints, Mask]:
    """Drop repeats and the middles of straight runs, since plotext's time goes by the point."""
    moved = np.diff(dots, axis=0, prepend=-1).any(axis=1)
    dots, joined = dots[moved], joined[moved]
    steps = np.diff(dots, axis=0)
    keep = np.ones(len(dots), dtype=bool)
    keep[1:-1] = (steps[1:] != steps[:-1]).any(axis=1) | ~joined[1:-1] | ~joined[2:]
    return dots[keep], joined[keep]


def _draw(dots: Ints, joined: Mask, width: int, height: int) -> Ints:
    import plotext  # slow to import, and charts without lines do not need it

    x, y = (dots + 0.5).T.tolist()
    with _figure_lock:
        plotext.terminal.limit(False, False)
        figure = plotext.figure
        figure.clear.data()
        figure.plot_size(width, height)
        figure.axes(False)
        for axis, size in (("x", width * DOTS_ACROSS), ("y", height * DOTS_UP)):
            figure.ruler(axis).frequency(0).lim(0, size).alignment(lim="edge")
        signal = figure.signal(x, y, marker="braille")
        for index in np.flatnonzero(joined).tolist():
            signal.line(index)
        text = figure.draw(signal).build().string(colorless=True)
    codes = np.frombuffer(text.replace("\n", "").encode("utf-32-le"), dtype="<i4")
    return np.maximum(codes.astype(np.int64) - BRAILLE, 0).reshape(height, width)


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
