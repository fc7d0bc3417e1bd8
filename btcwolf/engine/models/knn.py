"""k nearest neighbours. One sort for each metric serves every k."""

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.compiled import kernel
from btcwolf.engine.models import Predictor
from btcwolf.engine.search.spaces import Params
from btcwolf.engine.workers import once

METRICS = ("euclidean", "manhattan", "chebyshev")
EUCLIDEAN, MANHATTAN, CHEBYSHEV = range(3)


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    columns, row_bits = np.ascontiguousarray(x.T), 2 ** len(y).bit_length() - 1

    @once
    def running_sums(metric: str) -> Floats:
        distances = np.zeros((len(query), len(y)))
        _measure(np.ascontiguousarray(query), columns, METRICS.index(metric), distances)
        # Each row's number replaces the last bits of its distance: a sort beats an argsort.
        nearest = distances.view(np.int64)
        nearest &= ~row_bits
        nearest |= np.arange(len(y))
        distances.sort(axis=1)
        _accumulate(nearest, row_bits, y, distances)
        return distances

    def predict(params: Params) -> Floats:
        k = min(int(params["k"]), len(y))
        return running_sums(str(params["metric"]))[:, k - 1] / k

    return predict


@kernel
def _measure(query: Floats, columns: Floats, metric: int, distances: Floats) -> None:
    """Euclidean distances stay squared, which sorts the same."""
    for q in range(len(query)):
        total = distances[q]
        for feature in range(len(columns)):
            known, asked = columns[feature], query[q, feature]
            for i in range(len(total)):
                gap = abs(known[i] - asked)
                if metric == CHEBYSHEV:
                    total[i] = gap if gap > total[i] else total[i]
                else:
                    total[i] += gap * gap if metric == EUCLIDEAN else gap


@kernel
def _accumulate(nearest: Ints, row_bits: int, y: Floats, sums: Floats) -> None:
    """Running sums of the neighbours' outcomes. NumPy's would hold the GIL."""
    for q in range(len(sums)):
        total = 0.0
        for i in range(len(y)):
            total += y[nearest[q, i] & row_bits]
            sums[q, i] = total
