"""Number axes with round ticks: steps of 1, 2 or 5, and labels without exponents."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import TypeAlias

import numpy as np

from btcwolf.engine.arrays import Floats

Tick: TypeAlias = tuple[float, str]  # a position in 0..1, and its label

SUFFIXES = (("T", 10**12), ("B", 10**9), ("M", 10**6), ("k", 10**3))
LARGEST = 1e150  # keeps differences and products within a float


@dataclass(frozen=True)
class Axis:
    low: float = 0.0
    high: float = 1.0
    ticks: Sequence[Tick] = ()

    def place(self, values: Floats | float) -> Floats:
        """Positions along the axis, from 0 at its low end to 1 at its high end."""
        return (np.asarray(values, dtype=np.float64) - self.low) / (self.high - self.low)


def extent(*series: Floats | Sequence[float]) -> tuple[float, float] | None:
    """The range of the finite values, never of zero length; None if there are none."""
    finite = [part[np.isfinite(part)] for part in map(np.asarray, series)]
    ends = [float(end) for part in finite if len(part) for end in (part.min(), part.max())]
    if not ends:
        return None
    low, high = np.clip([min(ends), max(ends)], -LARGEST, LARGEST).tolist()
    size = max(abs(low), abs(high))
    if size < 1 / LARGEST:
        return -1.0, 1.0
    return (low, high) if high - low > size * 1e-10 else (low - size / 100, high + size / 100)


def value_axis(span: tuple[float, float] | None, rows: int) -> Axis:
    """An upright axis that covers the span, with each tick in the very middle of a row."""
    if span is None:
        return Axis()
    low, high = span
    if rows < 3:
        return Axis(low, high)
    gaps = range(min(3, 1 + rows // 7), min(8, (rows + 3) // 3) + 1)  # rows from tick to tick
    fits = ((_fit(low, high, rows, gap), gap) for gap in reversed(gaps))
    (step, first, last), gap = min(fits, key=lambda fit: fit[0][0] / fit[1])
    bottom = first - (rows - (last - first + 1)) // 2
    if low >= 0:
        bottom = max(bottom, 0)
    ticked = [row for row in range(rows) if (bottom + row) % gap == 0]
    labels = _labels([(bottom + row) // gap * step for row in ticked], step)
    ticks = [((row + 0.5) / rows, label) for row, label in zip(ticked, labels, strict=True)]
    per_row = float(step) / gap
    return Axis((bottom - 0.5) * per_row, (bottom + rows - 0.5) * per_row, ticks)


def log_axis(low: float, high: float, rows: int) -> Axis:
    """An upright axis for base-ten logarithms, labelled with the numbers themselves."""
    margin = (high - low) / max(2 * rows - 2, 2)
    axis = Axis(low - margin, high + margin)
    decade_rows = rows / (axis.high - axis.low)
    stride = math.ceil(2 / decade_rows)
    powers = [p for p in range(math.floor(axis.low), math.ceil(axis.high)) if p % stride == 0]
    values = [Decimal(m).scaleb(p) for p in powers for m in ((1, 2, 5) if decade_rows > 6 else [1])]
    ticks = [(float(axis.place(math.log10(v))), _labels([v], v)[0]) for v in values]
    return Axis(axis.low, axis.high, [tick for tick in ticks if 0 <= tick[0] <= 1])


def count_axis(last: int, columns: int) -> Axis:
    """A level axis of whole numbers from 0 to `last`."""
    end = max(last, 1)
    step = int(next(_round_steps(max(1.0, end * (len(str(end)) + 5) / max(columns, 1)))))
    return Axis(0, end, [(number / end, str(number)) for number in range(0, end + 1, step)])


def _round_steps(least: float) -> Iterator[Decimal]:
    powers = count(math.floor(math.log10(least)))
    steps = (Decimal(multiple).scaleb(power) for power in powers for multiple in (1, 2, 5))
    return (step for step in steps if float(step) >= least)


def _fit(low: float, high: float, rows: int, gap: int) -> tuple[Decimal, int, int]:
    """The least step that fits with `gap` rows to a tick, and the end rows counted from zero."""
    fits = (
        (step, round(low / float(step) * gap), round(high / float(step) * gap))
        for step in _round_steps((high - low) / rows * gap)
    )
    return next((step, first, last) for step, first, last in fits if last - first < rows)


def _labels(values: list[Decimal], step: Decimal) -> list[str]:
    size = max(map(abs, values), default=0)
    short = (pair for pair in SUFFIXES if size >= 2 * pair[1] and step * 10 >= pair[1])
    suffix, unit = next(short, ("", 1))
    decimals = max(0, -(step / unit).adjusted())
    return [f"{value / unit:,.{decimals}f}{suffix}" if value else "0" for value in values]
