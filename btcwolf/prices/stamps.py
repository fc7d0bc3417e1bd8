"""Times with zone offsets, put on one clock without moving any daily bar to another date."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Times
from btcwolf.prices import cadence
from btcwolf.prices.calendars import Calendar


@dataclass(frozen=True)
class Stamps:
    """`calendar` knows the clock that `times` are on."""

    times: Times
    calendar: Calendar = field(default_factory=Calendar)
    notes: tuple[str, ...] = ()

    def on(self, calendar: Calendar) -> Times:
        """Times that name no zone are taken to be on that clock already."""
        zoned = self.calendar != Calendar() or self.notes
        return self.calendar.moved(self.times, calendar) if zoned else self.times

    @classmethod
    def of(cls, wall: Times, offsets: NDArray[np.timedelta64], zone: str | None = None) -> "Stamps":
        """Times stay as written, unless clocks going back would make two bars share one.

        `zone` is the name, such as America/New_York, that the offsets come from, if there is one.
        """
        known = ~np.isnat(wall)
        if not offsets[known].any():
            return cls(wall, Calendar(zone=zone))
        utc = wall - offsets
        order = np.flatnonzero(known)[np.argsort(utc[known])]
        went_back = (np.diff(wall[order]).astype(np.int64) <= 0) & np.diff(utc[order]).astype(bool)
        if went_back.any() and cadence.is_intraday(cadence.usual_step(utc[order])):
            return cls(utc, notes=("Times are in UTC, as the local clock repeats itself.",))
        seconds, ahead = (
            utc[order].astype(np.int64),
            offsets[order].astype("m8[s]").astype(np.int64),
        )
        changes = np.append(True, np.diff(ahead) != 0)
        pairs = zip(seconds[changes].tolist(), ahead[changes].tolist(), strict=True)
        return cls(wall, Calendar(tuple(pairs), zone=zone))
