"""Price bars, and the scale on which they are modelled."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Mask, Times


def _absent() -> Floats:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class Bars:
    """Oldest first, times distinct, closes finite.

    `times` is datetime64[s] without a zone; daily and slower bars stand at midnight.
    The other columns are NaN where the source has none, and may be left out.
    """

    times: Times
    close: Floats
    high: Floats = field(default_factory=_absent)
    low: Floats = field(default_factory=_absent)
    open: Floats = field(default_factory=_absent)
    volume: Floats = field(default_factory=_absent)

    def __post_init__(self) -> None:
        for name in ("high", "low", "open", "volume"):
            if not len(getattr(self, name)):
                object.__setattr__(self, name, np.broadcast_to(np.nan, len(self.close)))

    @classmethod
    def of_closes(cls, times: Times, close: Floats) -> "Bars":
        return cls(times.astype("datetime64[s]"), close)

    @property
    def has_ranges(self) -> bool:
        return bool((self.high > self.low).any())

    def __len__(self) -> int:
        return len(self.close)

    def __getitem__(self, rows: slice | Mask | Ints) -> "Bars":
        return Bars(**{name: column[rows] for name, column in vars(self).items()})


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
