"""Prices that share a past with the real ones, and then differ or stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats

RISING_BAR = ("low", "open", "close", "high")
FALLING_BAR = ("low", "close", "open", "high")


class Perturbation(NamedTuple):
    """`prices` are the real ones before row `cut`."""

    cut: int
    prices: Floats


@dataclass(frozen=True, eq=False)
class Perturber:
    """`prices` has a row a bar and a column for each of `names`, which are in lower case.

    With `keep_signs`, a logarithm that was defined stays so, and one that was not stays missing.
    """

    prices: Floats
    names: Sequence[str]
    rng: np.random.Generator
    keep_signs: bool

    def nudge(self, cut: int) -> Perturbation:
        """A change too small to matter, but large enough to stir single-precision rounding."""
        real = self.prices[cut:]
        return self._joined(cut, real * (1 + self.rng.normal(0, 1e-6, (len(real), 1))))

    def stop(self, cut: int) -> Perturbation:
        return Perturbation(cut, self.prices[:cut])

    def leap(self, cut: int, rise: bool, times: float = 1) -> Perturbation:
        """A future above or below every real value, which even a maximum or a rank must notice."""
        future = np.column_stack(
            [self._beyond(column, cut, rise, times) for column in range(len(self.names))]
        )
        self._make_bars(future, self.prices[cut:], rise)
        for column, real in enumerate(self.prices[cut:].T):
            kept = np.isnan(real) | ((real <= 0) & self._stays_positive(column))
            future[kept, column] = real[kept]
        return self._joined(cut, future)

    def _beyond(self, column: int, cut: int, rise: bool, times: float) -> Floats:
        known = self.prices[np.isfinite(self.prices[:, column]), column]
        if self._stays_positive(column):
            known = known[known > 0]
        size = np.abs(known).max(initial=0) or 1.0
        low, high = known.min(initial=size), known.max(initial=-size)
        distance = self.rng.uniform(0.5, 1.0, len(self.prices) - cut)
        if rise:
            return np.asarray(high + times * size * distance)
        return np.asarray(low * distance / 2 if low > 0 else low - size * distance)

    def _stays_positive(self, column: int) -> bool:
        positive = self.prices[:, column] > 0
        if self.names[column] == "volume":
            return bool(positive.any())
        return self.keep_signs and bool(positive.mean() > 0.9)

    def _make_bars(self, future: Floats, real: Floats, rise: bool) -> None:
        """High and low bound the open and close, and a bar without a range gains none."""
        order = RISING_BAR if rise else FALLING_BAR
        columns = [self.names.index(name) for name in order if name in self.names]
        bars = np.sort(future[:, columns], axis=1)
        if "high" in self.names and "low" in self.names:
            flat = real[:, columns[0]] == real[:, columns[-1]]
            bars[flat] = bars[flat, :1]
        future[:, columns] = bars

    def _joined(self, cut: int, future: Floats) -> Perturbation:
        return Perturbation(cut, np.vstack([self.prices[:cut], future]))
