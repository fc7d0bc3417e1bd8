"""Four columns that behave as open, high, low and close, whatever their names."""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.prices.files import agreement


class Candles(NamedTuple):
    open: int
    high: int
    low: int
    close: int


def find_candles(values: dict[int, Floats]) -> Candles | None:
    """Among columns that are oldest first, preferring those that stand close together."""
    fours = sorted(combinations(values, 4), key=lambda four: (four[-1] - four[0], four))
    found = list(filter(None, (_as_candles({i: values[i] for i in four}) for four in fours)))
    if not found:
        return None
    # An average lies in the range too, but the next bar opens nearest to the true close.
    rivals = [four for four in found if (four.high, four.low) == (found[0].high, found[0].low)]
    return min(rivals, key=lambda four: agreement.usual_gap(values[four.open], values[four.close]))


def _as_candles(values: dict[int, Floats]) -> Candles | None:
    """The high and low enclose the other two, and a bar opens near the close before it."""
    table = np.array(list(values.values()))
    table = table[:, agreement.filled(*table) & (table.max(axis=0) > table.min(axis=0))]
    if table.shape[1] < 3:
        return None
    tops, bottoms = (table == table.max(axis=0)).mean(1), (table == table.min(axis=0)).mean(1)
    most = 0.8 if table.shape[1] < 10 else 0.9  # one stray row must not decide
    for high, low, opening, close in permutations(range(4)):
        if min(tops[high], bottoms[low]) < most or max(tops[close], bottoms[close]) >= most:
            continue
        spread = 1 - np.abs(table[low]) / np.abs(table).max(axis=0)  # near 1 beside a volume
        if np.median(spread) < 0.5 and agreement.follows(table[opening], table[close]):
            return Candles(*(list(values)[place] for place in (opening, high, low, close)))
    return None
