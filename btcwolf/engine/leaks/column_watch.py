"""Judge one column of features or forecasts by how its past moves when the future changes."""

import math

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.leaks.report import ColumnReach

NOISIEST = 0.1  # standard deviations: no larger movement passes as rounding


class ColumnWatch:
    """Collects the evidence on one column, a trial at a time."""

    def __init__(self, name: str, real: Floats, *, numeric: bool) -> None:
        self.name = name
        self.real = real
        self.responds = False
        self.stirred = False  # the past moved, if only by rounding
        self.deterministic = True
        self._reach_at: dict[int, int] = {}
        self._largest = 0.0
        self._deviation = 0.0
        self._tolerance = np.zeros(len(real))
        finite = real[np.isfinite(real)]
        if numeric and len(finite):
            self._deviation = float(finite.std()) if np.ptp(finite) else 0.0
            # Outliers inflate a standard deviation, and could hide a leak beneath it.
            typical = np.median(np.abs(finite - np.median(finite))) or self._deviation
            self._tolerance = 1e-4 * typical + 1e-6 * np.where(np.isfinite(real), np.abs(real), 0)

    def allow_rounding(self, nudged: Floats, price: float) -> None:
        """Learn the noise from the past under a tiny change: a leak shrinks with it, noise not."""
        noise = _largest(self._gaps(nudged))
        # The cap is for ranks and flags, where breaking a tie is a whole step.
        self._tolerance += min(100 * noise, max(NOISIEST * self._deviation, 1e-12 * max(price, 1)))

    def repeat(self, again: Floats) -> None:
        """Take in the column as built once more from the real prices."""
        self.deterministic &= not (self._gaps(again) > self._tolerance).any()

    def compare(self, trial: Floats, cut: int) -> None:
        """Take in the column as built from other prices, which may move it from row `cut` on."""
        gaps = self._gaps(trial)
        # A transform such as the FFT spreads the rounding of a huge future over every row.
        spill = min(1e-6 * _largest(gaps[cut:]), NOISIEST * self._deviation)
        moved = gaps > self._tolerance[: len(trial)] + spill
        self.responds |= bool(moved.any())
        self.stirred |= bool(gaps[:cut].any())
        past = np.flatnonzero(moved[:cut])
        reach = cut - int(past[0]) if len(past) else 0
        self._reach_at[cut] = max(reach, self._reach_at.get(cut, 0))
        self._largest = max(self._largest, _largest(gaps[past]))

    def verdict(self) -> ColumnReach:
        reach = max(self._reach_at.values(), default=0)
        if reach == 0 or not self.deterministic:
            return ColumnReach(self.name, 0, False, 0.0, self.deterministic)
        shift = self._largest / self._deviation if self._largest and self._deviation else math.nan
        at_least = reach > len(self.real) / 2 or self._open_cut() is not None
        return ColumnReach(self.name, reach, at_least, shift)

    def ends_clean(self) -> bool:
        """Whether the two latest cuts moved nothing."""
        return not any(self._reach_at[cut] for cut in sorted(self._reach_at)[-2:])

    def leaks_mostly(self) -> bool:
        """Whether most cuts moved something."""
        return 2 * sum(reach > 0 for reach in self._reach_at.values()) > len(self._reach_at)

    def next_cut(self) -> int | None:
        """Where to cut next, if only the first rows leak and it is not yet known how far."""
        cut = self._open_cut()
        if cut is None or cut > len(self.real) / 4:
            return None
        later = min((other for other in self._reach_at if other > cut), default=len(self.real))
        return max(cut + 1, math.isqrt(cut * later))

    def _open_cut(self) -> int | None:
        """The cut that showed the longest reach, if the start of the series may have limited it."""
        reach = max(self._reach_at.values(), default=0)
        if reach == 0 or not self.deterministic:
            return None
        cut = max(cut for cut, seen in self._reach_at.items() if seen == reach)
        first_row = int(np.argmax(~np.isnan(self.real)))
        return cut if 2 * reach >= cut - first_row and cut + 1 not in self._reach_at else None

    def _gaps(self, trial: Floats) -> Floats:
        """Infinite where a value appeared or vanished."""
        real = self.real[: len(trial)]
        same = (real == trial) | (np.isnan(real) & np.isnan(trial))
        with np.errstate(invalid="ignore", over="ignore"):
            gaps = np.abs(trial - real)
        return np.where(same, 0.0, np.where(np.isnan(gaps), np.inf, gaps))


def _largest(gaps: Floats) -> float:
    return float(gaps[np.isfinite(gaps)].max(initial=0.0))
