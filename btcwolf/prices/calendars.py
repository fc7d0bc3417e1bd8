"""When a series' bars come and end, and how its clock stands to UTC."""

from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.arrays import Flags, Times
from btcwolf.prices import cadence, clock

_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True)
class Calendar:
    """Plain data, which is saved with a run. By default, UTC and no exchange.

    Each of `offsets` is an epoch second, and the seconds that the clock runs ahead of UTC from it.
    """

    offsets: tuple[tuple[int, int], ...] = ()
    exchange: str | None = None

    def fitted(self, times: Times) -> "Calendar":
        """This calendar, with whatever a series' own sorted times add to it."""
        return replace(self)

    def local(self, moment: np.datetime64) -> np.datetime64:
        """A moment in UTC, on the series' clock."""
        return np.datetime64(moment + self._offset(moment))

    def next_time(self, times: Times) -> np.datetime64:
        """The time of the bar after the last."""
        return cadence.next_time(times)

    def closing(self, times: Times) -> np.datetime64:
        """When the last bar is over, in UTC."""
        end = cadence.bar_end(times)
        return np.datetime64(end - self._offset(end - self._offset(end)))

    def unfinished(self, times: Times) -> Flags:
        """Bars still under way. A series that runs far into the future is left whole."""
        now, step = clock.now(), cadence.usual_step(times)
        lead = max(_DAY, np.timedelta64(step, "s"))  # a week or a month may bear its last day
        unfinished = np.zeros(len(times), dtype=bool)
        if times[-1] > self.local(now) + lead:
            return unfinished
        # Times without a zone may run hours ahead of UTC, so only the last of them is suspect.
        # A weekly file may end in both this week's bar and a live quote.
        suspects = 1 if cadence.is_intraday(step) else 2
        for count in range(len(times), max(len(times) - suspects, 0), -1):
            if self.closing(times[:count]) > now:
                unfinished |= times >= times[count - 1]
        return unfinished

    def _offset(self, moment: np.datetime64) -> np.timedelta64:
        second = int(moment.astype("datetime64[s]").astype(np.int64))
        since = max(bisect_right(self.offsets, second, key=lambda change: change[0]) - 1, 0)
        return np.timedelta64(self.offsets[since][1] if self.offsets else 0, "s")
