"""Decompositions. Each module's `split(signals, modes)` maps standardised signals, shaped
(signals, samples), to their components, slow to fast: (signals, modes, samples).
"""

from collections.abc import Callable
from importlib import import_module
from typing import cast

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.methods import Method

Splitter = Callable[[Floats, int], Floats]


def splitter(method: Method, backend: str = "fast") -> Splitter:
    stock = import_module(f"{__name__}.reference").SPLITTERS if backend == "reference" else {}
    return cast("Splitter", stock.get(method.key) or method.code().split)


def one_at_a_time(split_one: Callable[[Floats, int], Floats]) -> Splitter:
    """Flat signals are spared the call, and so are the repeats that fill the last batch."""

    def split(signals: Floats, modes: int) -> Floats:
        found = np.zeros((len(signals), modes, signals.shape[1]))
        for row, signal in enumerate(signals):
            if row and np.array_equal(signal, signals[row - 1]):
                found[row] = found[row - 1]
            elif signal.any():
                found[row] = split_one(signal.copy(), modes)
        return found

    return split


def decompose(signals: Floats, split: Splitter, modes: int, *, last: int | None = None) -> Floats:
    """The modes and a remainder, which sum to the signals: (signals, modes + 1, samples).

    With `last`, only that many of the newest samples are returned.
    """
    mean = signals.mean(axis=1, keepdims=True)
    # A flat signal's mean is off by rounding, which must not be blown up to unit size.
    varies = signals.max(axis=1) > signals.min(axis=1)
    spread = np.where(varies, signals.std(axis=1), np.inf)[:, None]
    standard = (signals - mean) / spread
    kept = slice(-last if last else None, None)
    found = split(standard, modes)[:, :, kept]
    remainder = standard[:, kept] - found.sum(axis=1)
    # Nor must the rounding left over from an additive method: scalers would make it a feature.
    remainder[np.abs(remainder) < 1e-10] = 0
    components = np.concatenate([found, remainder[:, None]], axis=1)
    components *= np.where(varies[:, None], spread, 0)[:, :, None]
    components[:, 0] += mean
    return components
