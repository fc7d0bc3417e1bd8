"""Number axes with round ticks: steps of 1, 2 or 5, and labels without exponents."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count, product
from typing import TypeAlias

import numpy as np

from btcwolf.engine.arrays import Floats

Tick: TypeAlias = tuple[float, str]  # a position in 0..1, and its label
Span: TypeAlias = tuple[float, float]

SUFFIXES = (("T", 10**12), ("B", 10**9), ("M", 10**6), ("k", 10**3))
LARGEST = 1e150  # keeps differences and products within a float
LOG_FROM = 20  # the ratio of highest to lowest that calls for a logarithmic axis
LINEAR_SHARE = 0.05  # of the largest size: how far from zero a signed log axis stays straight
ROUND_FROM = 6  # rows
LONGEST_LABEL = 8  # of an axis's end; beyond it an exponent is shorter


@dataclass(frozen=True)
class Axis:
    """With a `knee` it is logarithmic in both directions, and straight within that of zero."""

    low: float = 0.0
    high: float = 1.0
    ticks: Sequence[Tick] = ()
    knee: float | None = None

    @property
    def is_log(self) -> bool:
        return self.knee is not None

    def place(self, values: Floats | float) -> Floats:
        """Positions along the axis, from 0 at its low end to 1 at its high end."""
        low, high = self._warped(self.low), self._warped(self.high)
        return (self._warped(values) - low) / (high - low)

    def value(self, place: float) -> float:
        """The inverse of `place`."""
        low, high = self._warped(self.low), self._warped(self.high)
        warped = low + place * (high - low)
        return float(self.knee * np.sinh(warped) if self.knee else warped)

    def _warped(self, values: Floats | float) -> Floats:
        values = np.asarray(values, dtype=np.float64)
        return np.arcsinh(values / self.knee) if self.knee else values


def extent(*series: Floats | Sequence[float]) -> Span | None:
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


def upright_axis(span: Span | None, rows: int, log: bool) -> Axis:
    """Round ticks leave some rows empty, which only a taller plot can spare."""
    if rows < ROUND_FROM:
        return end_axis(span, rows, log)
    return log_axis(span, rows) if log else value_axis(span, rows)


def value_axis(span: Span | None, rows: int) -> Axis:
    """An upright axis that covers the span, with each tick in the very middle of a row."""
    if span is None:
        return Axis()
    low, high = span
    if rows < 3:
        return end_axis(span, rows)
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


def log_axis(span: Span | None, rows: int) -> Axis:
    """An upright axis on which equal ratios are equally long. It may cross zero."""
    if span is None or rows < 3:
        return end_axis(span, rows, log=True)
    tight, margin = _logarithmic(span), 0.5 / (rows - 1)
    axis = replace(tight, low=tight.value(-margin), high=tight.value(1 + margin))
    gap = 1 + (rows >= 6) + (rows >= 24)  # rows from tick to tick
    ticks: dict[int, Tick] = {}
    for value, step in _roundest_first(axis, rows):
        place = float(axis.place(float(value)))
        if 0 <= place < 1 and all(abs(int(place * rows) - row) >= gap for row in ticks):
            ticks[int(place * rows)] = place, _labels([value], step)[0]
    return replace(axis, ticks=sorted(ticks.values()))


def end_axis(span: Span | None, rows: int, log: bool = False) -> Axis:
    """For rows too few for round ticks: the data fills them, and the labels are its extremes."""
    if span is None:
        return Axis()
    low, high = (_rounded(end, span) for end in span)
    ticks = [(0.0, low), (1.0, high)]
    if rows == 1:
        crosses = span[0] < 0 < span[1]
        ticks = [(0.5, "+-" + _rounded(max(map(abs, span)), span) if crosses else f"..{high}")]
    return replace(_logarithmic(span) if log else Axis(*span), ticks=ticks)


def count_axis(last: int, columns: int) -> Axis:
    """A level axis of whole numbers from 0 to `last`."""
    end = max(last, 1)
    step = int(next(_round_steps(max(1.0, end * (len(str(end)) + 5) / max(columns, 1)))))
    return Axis(0, end, [(number / end, str(number)) for number in range(0, end + 1, step)])


def _logarithmic(span: Span) -> Axis:
    least, most = sorted(map(abs, span))
    one_sided = span[0] > 0 or span[1] < 0
    return Axis(*span, knee=max(least / 1000, most / LARGEST) if one_sided else most * LINEAR_SHARE)


def _roundest_first(axis: Axis, rows: int) -> Iterator[tuple[Decimal, Decimal]]:
    """Ticks for a logarithmic axis, each with the step that its label must show."""
    least, most = sorted(map(abs, (axis.low, axis.high)))
    crosses = axis.low <= 0 <= axis.high
    if not crosses and most < LOG_FROM / 4 * least:
        step = next(_round_steps((most - least) / max(rows // 2, 3)))
        first, last = (round(end / float(step)) for end in (axis.low, axis.high))
        yield from ((number * step, step) for number in range(first, last + 1))
        return
    yield Decimal(0), Decimal(1)
    least = max(axis.knee or 0, 0 if crosses else least)
    powers = sorted(range(math.floor(math.log10(least)), math.ceil(math.log10(most))), key=abs)
    for multiple, power, sign in product((1, 5, 2), powers, (1, -1)):
        size = Decimal(multiple).scaleb(power)
        yield sign * size, size


def _rounded(end: float, span: Span) -> str:
    """Two digits, or as many more as tell the span's ends apart."""
    step = Decimal(1).scaleb(Decimal(min(abs(end) or 1, span[1] - span[0])).adjusted() - 1)
    value = (Decimal(end) / step).to_integral_value() * step
    label = _labels([value], step)[0]
    return label if len(label) <= LONGEST_LABEL else min(label, f"{value.normalize():e}", key=len)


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
