"""A regression tree grown best split first, so that one tree serves every number of splits.

A leaf of n rows predicts their mean times n / (n + shrink). Without that, no tree with a split
is smooth enough to predict almost no change.
"""

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models import Predictor
from btcwolf.engine.search.spaces import Params
from btcwolf.engine.workers import once

Rows = NDArray[np.uint32]  # unsigned, so that Numba does not check each for a negative index

SMALL_TREE, MAX_SPLITS = 12, 200
# A node has its rows in `order`, its best split, and its first child if that split was made.
START, STOP, FEATURE, CUT, CHILD = range(5)
MEAN, GAIN, THRESHOLD = range(3)


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    columns, asked = np.ascontiguousarray(x.T), np.ascontiguousarray(query)
    order = np.argsort(columns, axis=1, kind="stable").astype(np.uint32)

    @once
    def tree(leaf: int, splits: int) -> tuple[Ints, Floats]:
        nodes, stats = np.zeros((2 * splits + 1, 5), np.int64), np.zeros((2 * splits + 1, 3))
        spare = np.empty((2, len(y)), np.uint32)
        _grow(columns, y, order.copy(), leaf, nodes, stats, spare, np.empty(len(y)))
        return nodes, stats

    def predict(params: Params) -> Floats:
        splits, predicted = int(params["splits"]), np.empty(len(query))
        grown = SMALL_TREE if splits <= SMALL_TREE else max(splits, MAX_SPLITS)
        nodes, stats = tree(max(int(params["leaf"]), 1), grown)
        _descend(nodes, stats, asked, splits, float(params["shrink"]), predicted)
        return predicted

    return predict


@kernel
def _descend(
    nodes: Ints, stats: Floats, query: Floats, splits: int, shrink: float, predicted: Floats
) -> None:
    """Split s made nodes 2s - 1 and 2s, so later ones are not yet there."""
    for q in range(len(query)):
        at = 0
        while 0 < nodes[at, CHILD] < 2 * splits:
            at = nodes[at, CHILD] + (query[q, nodes[at, FEATURE]] > stats[at, THRESHOLD])
        rows = nodes[at, STOP] - nodes[at, START]
        predicted[q] = stats[at, MEAN] * rows / (rows + shrink)


@kernel
def _grow(
    columns: Floats,
    y: Floats,
    order: Rows,
    smallest: int,
    nodes: Ints,
    stats: Floats,
    spare: Rows,
    worth: Floats,
) -> None:
    """`order` has the rows sorted by each feature, within each node."""
    nodes[0, STOP] = len(y)
    _assess(columns, y, order, smallest, nodes[0], stats[0], worth)
    for left in range(1, len(nodes), 2):
        old = 0
        for other in range(left):
            old = other if stats[other, GAIN] > stats[old, GAIN] else old
        if stats[old, GAIN] <= 1e-14:
            return
        start, stop, cut = nodes[old, START], nodes[old, STOP], nodes[old, CUT]
        values, rows = columns[nodes[old, FEATURE]], order[nodes[old, FEATURE]]
        stats[old, THRESHOLD] = (values[rows[cut - 1]] + values[rows[cut]]) / 2
        stats[old, GAIN], nodes[old, CHILD] = 0, left
        for i in range(start, stop):
            spare[0, rows[i]] = i >= cut
        for feature in range(len(order)):
            _partition(order[feature, start:stop], spare[0], spare[1])
        nodes[left, START], nodes[left, STOP] = start, cut
        nodes[left + 1, START], nodes[left + 1, STOP] = cut, stop
        for new in (left, left + 1):
            _assess(columns, y, order, smallest, nodes[new], stats[new], worth)


@inner
def _assess(
    columns: Floats, y: Floats, order: Rows, smallest: int, node: Ints, stats: Floats, worth: Floats
) -> None:
    """Find the node's mean, and the split that removes most of its squared error."""
    start, stop = node[START], node[STOP]
    count, total = stop - start, 0.0
    for row in order[0, start:stop]:
        total += y[row]
    for i in range(count - smallest):
        worth[i] = count / ((i + 1) * (count - i - 1)) if i + 1 >= smallest else 0
    mean, best = total / count, 0.0
    for feature in range(len(order) if count >= 2 * smallest else 0):
        rows, values, excess = order[feature, start:stop], columns[feature], 0.0
        for i in range(count - smallest):
            excess += y[rows[i]] - mean
            gain = excess * excess * worth[i]
            if gain > best and values[rows[i + 1]] > values[rows[i]] + 1e-7:
                # Ties go to the first feature, not to whichever rounding favours.
                best, node[FEATURE], node[CUT] = gain * (1 + 1e-9), feature, start + i + 1
    stats[MEAN], stats[GAIN] = mean, best


@inner
def _partition(rows: Rows, goes_right: Rows, spare: Rows) -> None:
    """Keeps each side in order."""
    kept = moved = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[kept] = spare[moved] = row
        moved += goes_right[row]
        kept = np.uint64(i + 1) - moved
    right = rows[kept:]
    for i in range(len(right)):
        right[i] = spare[i]
