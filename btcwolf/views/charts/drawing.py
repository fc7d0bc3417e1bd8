"""What a chart over time holds. The terminal and matplotlib both draw from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats, Mask, Times
from btcwolf.views.charts.axis import Span, extent
from btcwolf.views.skin import Role


class Line(NamedTuple):
    name: str
    values: Floats
    role: Role = "price"


class Band(NamedTuple):
    name: str
    low: Floats
    high: Floats
    role: Role = "forecast"


class Level(NamedTuple):
    name: str
    value: float
    role: Role = "naive"


class Dots(NamedTuple):
    """Values that are not joined up. Those `marked` stand out, under the name `mark`."""

    name: str
    values: Floats
    marked: Mask
    mark: str
    role: Role = "price"
    mark_role: Role = "bad"


class Stretch(NamedTuple):
    """The latest part of a chart."""

    name: str
    start: np.datetime64
    role: Role = "forecast"


class Drawing(NamedTuple):
    """The title names what the upright axis measures. Times ascend, and NaN leaves a gap.

    Whatever has no name stays out of the legend.
    """

    title: str
    times: Times
    lines: Sequence[Line]
    band: Band | None = None
    level: Level | None = None
    dots: Dots | None = None
    log: bool = False
    stretch: Stretch | None = None

    @property
    def span(self) -> Span | None:
        return extent(
            *(line.values for line in self.lines),
            *((self.band.low, self.band.high) if self.band else ()),
            [self.level.value] if self.level else [],
            self.dots.values if self.dots else [],
        )

    def during(self, times: Times) -> "Drawing":
        """The part from the first of `times` to the last."""
        if len(times) == 0:
            return self
        part = slice(self.times.searchsorted(times[0]), self.times.searchsorted(times[-1], "right"))
        band, dots = self.band, self.dots
        return self._replace(
            times=self.times[part],
            lines=[line._replace(values=line.values[part]) for line in self.lines],
            band=band and band._replace(low=band.low[part], high=band.high[part]),
            dots=dots and dots._replace(values=dots.values[part], marked=dots.marked[part]),
        )
