"""Price bars, and the scale on which they are modelled."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from btcwolf.engine.arrays import Flags, Floats, Times


@dataclass(frozen=True, eq=False)
class Bars:
    """Oldest first, times distinct, closes finite and not zero.

    `times` is datetime64[s] without a zone; daily and slower bars stand at midnight.
    `high` and `low` are NaN where the source has none.
    """

    times: Times
    close: Floats
    high: Floats
    low: Floats

    @classmethod
    def of_closes(cls, times: Times, close: Floats) -> "Bars":
        unknown = np.full(len(close), np.nan)
        return cls(times.astype("datetime64[s]"), close, unknown, unknown)

    def __len__(self) -> int:
        return len(self.close)

    def __getitem__(self, rows: slice | Flags) -> "Bars":
        return Bars(self.times[rows], self.close[rows], self.high[rows], self.low[rows])


class Scale(Enum):
    """Steps are log returns, or plain differences where a negative close has no logarithm."""

    LOG = "log"
    LINEAR = "linear"

    @classmethod
    def of(cls, close: Floats) -> "Scale":
        return cls.LOG if close.min() > 0 else cls.LINEAR

    def level(self, price: Floats) -> Floats:
        return np.log(price) if self is Scale.LOG else price

    def price(self, level: Floats) -> Floats:
        return np.exp(level) if self is Scale.LOG else level
