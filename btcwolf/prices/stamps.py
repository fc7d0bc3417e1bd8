"""Times with zone offsets, put on one clock without moving any daily bar to another date."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Times
from btcwolf.prices import cadence, clock


@dataclass(frozen=True)
class Stamps:
    """`now` is the present on the same clock as `times`."""

    times: Times
    now: np.datetime64
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, wall: Times, offsets: NDArray[np.timedelta64]) -> "Stamps":
        """Times stay as written, unless clocks going back would make two bars share one."""
        known = ~np.isnat(wall)
        if not offsets[known].any():
            return cls(wall, clock.now())
        utc = wall - offsets
        order = np.flatnonzero(known)[np.argsort(utc[known])]
        went_back = (np.diff(wall[order]).astype(np.int64) <= 0) & np.diff(utc[order]).astype(bool)
        if went_back.any() and cadence.is_intraday(cadence.usual_step(utc[order])):
            return cls(utc, clock.now(), ("Times are in UTC, as the local clock repeats itself.",))
        return cls(wall, clock.now() + offsets[order[-1]])
