"""A regression tree grown best split first, so that one tree serves every number of splits.

A leaf of n rows predicts their mean times n / (n + shrink). Without that, no tree with a split
is smooth enough to predict almost no change.
"""

from functools import lru_cache

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models import Predictor
from btcwolf.engine.search.spaces import Params

MAX_SPLITS = 200
START, STOP, FEATURE, CUT = range(4)  # a leaf's rows in `order`, and its best split


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    columns, asked = np.ascontiguousarray(x.T), np.ascontiguousarray(query.T)
    order = np.argsort(columns, axis=1, kind="stable")

    @lru_cache(maxsize=16)  # a closing pack returns to a few leaf sizes
    def stages(leaf: int) -> Floats:
        reached = np.empty((MAX_SPLITS + 1, 2, len(query)))
        leaves, stats = np.zeros((MAX_SPLITS + 1, 4), np.int64), np.zeros((MAX_SPLITS + 1, 2))
        work = np.zeros((2, max(len(y), len(query))), np.int64)
        _grow(columns, y, order.copy(), leaf, asked, reached, leaves, stats, work)
        return reached

    def predict(params: Params) -> Floats:
        means, rows = stages(int(params["leaf"]))[int(params["splits"])]
        return np.asarray(means * rows / (rows + float(params["shrink"])))

    return predict


@kernel
def _grow(
    columns: Floats,
    y: Floats,
    order: Ints,
    smallest: int,
    asked: Floats,
    reached: Floats,
    leaves: Ints,
    stats: Floats,
    work: Ints,
) -> None:
    """Fill reached[s] with the mean and size of each query's leaf after s splits.

    `stats` has each leaf's mean and the gain of its best split.
    """
    home, spare = work[0], work[1]
    leaves[0, STOP] = len(y)
    _assess(columns, y, order, smallest, leaves[0], stats[0])
    for new in range(len(leaves)):
        old = 0
        for other in range(new):
            old = other if stats[other, 1] > stats[old, 1] else old
        if new > 0 and stats[old, 1] > 1e-14:
            feature, cut = leaves[old, FEATURE], leaves[old, CUT]
            values = columns[feature]
            low, high = values[order[feature, cut - 1]], values[order[feature, cut]]
            for rows in range(len(order)):
                _partition(order[rows], leaves[old, START], leaves[old, STOP], values, low, spare)
            for q in range(asked.shape[1]):
                if home[q] == old and asked[feature, q] > (low + high) / 2:
                    home[q] = new
            leaves[new, START], leaves[new, STOP], leaves[old, STOP] = cut, leaves[old, STOP], cut
            _assess(columns, y, order, smallest, leaves[old], stats[old])
            _assess(columns, y, order, smallest, leaves[new], stats[new])
        for q in range(asked.shape[1]):
            reached[new, 0, q] = stats[home[q], 0]
            reached[new, 1, q] = leaves[home[q], STOP] - leaves[home[q], START]


@inner
def _assess(
    columns: Floats, y: Floats, order: Ints, smallest: int, leaf: Ints, stats: Floats
) -> None:
    """Find the leaf's mean, and the split that removes most of its squared error."""
    start, stop = leaf[START], leaf[STOP]
    total = 0.0
    for i in range(start, stop):
        total += y[order[0, i]]
    mean, best = total / (stop - start), 0.0
    for feature in range(len(order)):
        rows, values, excess = order[feature], columns[feature], 0.0
        for cut in range(start + 1, stop - smallest + 1):
            excess += y[rows[cut - 1]] - mean
            gain = excess * excess * (stop - start) / ((cut - start) * (stop - cut))
            # Ties go to the first feature, not to whichever rounding favours.
            better = gain > best * (1 + 1e-9) and cut - start >= smallest
            if better and values[rows[cut]] > values[rows[cut - 1]] + 1e-7:
                best, leaf[FEATURE], leaf[CUT] = gain, feature, cut
    stats[0], stats[1] = mean, best


@inner
def _partition(rows: Ints, start: int, stop: int, values: Floats, low: float, spare: Ints) -> None:
    """Move rows with a value up to `low` to the front, keeping each side in order."""
    kept, moved = start, 0
    for i in range(start, stop):
        row = rows[i]
        rows[kept] = spare[moved] = row
        kept += values[row] <= low
        moved += values[row] > low
    for i in range(moved):
        rows[kept + i] = spare[i]
