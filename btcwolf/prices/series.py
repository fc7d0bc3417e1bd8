"""The one shape in which every source hands over its prices."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Times
from btcwolf.engine.bars import Bars
from btcwolf.prices import cadence
from btcwolf.prices.calendars import Calendar


@dataclass(frozen=True, eq=False)
class PriceSeries:
    """`dropped` counts rows left out; `notes` say why, and what else the reader decided.

    `cut`: the source held a later bar, finished or not, so the next one is no secret.
    `coarse`: rounding is as large as the usual move, so the steps' signs are not the market's.
    `stale`: why the last price is not a current one, if it is not.
    """

    name: str
    bars: Bars
    column: str = "Close"
    dropped: int = 0
    notes: tuple[str, ...] = ()
    calendar: Calendar = field(default_factory=Calendar)
    cut: bool = False
    coarse: bool = False
    stale: str | None = None

    @cached_property
    def intraday(self) -> bool:
        times = self.bars.times
        return bool((times != times.astype("datetime64[D]")).any())

    @cached_property
    def unit(self) -> str:
        """The length of a bar, as in "the next day" or "the next 15 minutes"."""
        return cadence.unit(self.bars.times)

    def next_time(self) -> np.datetime64:
        """When the next bar is due, on the series' clock."""
        return self.calendar.next_time(self.bars.times)

    def next_times(self, count: int) -> Times:
        return self.calendar.next_times(self.bars.times, count)

    def next_closing(self) -> np.datetime64:
        """When the next bar will be over, in UTC: the earliest, if exchanges are in doubt."""
        return self.calendar.closing(np.append(self.bars.times, self.next_time()))

    def iso(self, times: Times) -> list[str]:
        """Dates, with the time of day where the series has one."""
        return list(np.datetime_as_string(times, unit="s" if self.intraday else "D").tolist())

    def describe(self) -> dict[str, object]:
        first, last = self.iso(self.bars.times[[0, -1]])
        return {
            "name": self.name,
            "rows": len(self.bars),
            "first": first,
            "last": last,
            "first_close": float(self.bars.close[0]),
            "last_close": float(self.bars.close[-1]),
            "column": self.column,
            "dropped": self.dropped,
        }
