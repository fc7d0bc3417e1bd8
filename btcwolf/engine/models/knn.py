"""k nearest neighbours. One sort for each metric serves every k."""

from functools import cache

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.models import Predictor
from btcwolf.engine.search.spaces import Params


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    @cache
    def running_sums(metric: str) -> Floats:
        nearest = np.argsort(_distances(query, x, metric), axis=1)
        return np.cumsum(y[nearest], axis=1)

    def predict(params: Params) -> Floats:
        k = min(int(params["k"]), len(y))
        return running_sums(str(params["metric"]))[:, k - 1] / k

    return predict


def _distances(query: Floats, x: Floats, metric: str) -> Floats:
    """Euclidean distances stay squared, which sorts the same."""
    size = np.square if metric == "euclidean" else np.abs
    gather = np.maximum if metric == "chebyshev" else np.add
    total = np.zeros((len(query), len(x)))
    gaps = np.empty_like(total)
    for asked, known in zip(query.T, np.ascontiguousarray(x.T), strict=True):
        np.subtract(asked[:, None], known, out=gaps)
        gather(total, size(gaps, out=gaps), out=total)
    return total
