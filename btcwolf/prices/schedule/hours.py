"""How bars within the day lie in an exchange's sessions."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Mask, Times
from btcwolf.prices.cadence import HOUR, MINUTE, last_days
from btcwolf.prices.exchanges.timetable import Sessions, Timetable
from btcwolf.prices.zones import WallClock

_AUCTION = 10 * MINUTE
_DAYS_MEASURED = 270  # enough to hold a change of summer time
_AROUND = np.timedelta64(2, "D")


@dataclass(frozen=True)
class Hours:
    """In seconds, `lead` is from the open to a day's first bar, and `tail` from the close to its
    last. Both are medians; `wobble` is how far the lead strays from its own on average."""

    timetable: Timetable
    step: int
    lead: int = 0
    tail: int = -1
    wobble: float = 0.0

    @classmethod
    def measure(cls, timetable: Timetable, times: Times, clock: WallClock, step: int) -> "Hours":
        times = last_days(times, _DAYS_MEASURED)
        sessions = _around(timetable, times)
        if not len(sessions.days):
            return cls(timetable, step)
        opens, closes = clock.from_utc(sessions.opens), clock.from_utc(sessions.closes)
        nights = closes[:-1] + (opens[1:] - closes[:-1]) // 2
        edges = np.concatenate([[0], np.searchsorted(times, nights), [len(times)]])
        traded = np.flatnonzero(np.diff(edges))
        leads = (times[edges[traded]] - opens[traded]).astype(np.int64)
        tails = (times[edges[traded + 1] - 1] - closes[traded]).astype(np.int64)
        # A file may begin and end in the middle of a session.
        lead, tail = (
            np.quantile(leads, 0.5, method="lower"),
            np.quantile(tails, 0.5, method="higher"),
        )
        return cls(timetable, step, int(lead), int(tail), float(np.abs(leads - lead).mean()))

    @property
    def dated_at_end(self) -> bool:
        return self.tail == 0 and min(self.step, _AUCTION) <= self.lead <= self.step

    @property
    def regular(self) -> bool:
        """Whether the bars run from the open to the close, and are short enough to show it."""
        from_open = -self.step < self.lead <= MINUTE or self.dated_at_end
        return self.step <= HOUR and from_open and -self.step - MINUTE <= self.tail <= _AUCTION

    @property
    def plausible(self) -> bool:
        """Whether the bars enclose the session, as extended hours do, or lie inside it."""
        enclose = self.lead <= self.step and self.tail >= -self.step
        return self.regular or enclose or (self.lead > -self.step and self.tail <= 0)

    def holds(self, utc: Times) -> Mask:
        """Which of these sorted bars fall in a session, or as far outside as the series goes."""
        sessions = _around(self.timetable, utc)
        starts = sessions.opens + _seconds(min(self.lead, 1 - self.step))
        ends = sessions.closes + self._overhang
        return np.searchsorted(starts, utc, "right") > np.searchsorted(ends, utc, "right")

    def end(self, bar: np.datetime64) -> np.datetime64:
        """When a bar is over, in UTC. The close or the lunch break may cut it short."""
        if self.dated_at_end:
            return bar
        end = bar + _seconds(self.step)
        sessions = _around(self.timetable, np.array([bar]))
        lunch = (end <= sessions.break_ends) & (sessions.break_ends < sessions.closes)
        stops = np.where(lunch, sessions.break_starts, sessions.closes + self._overhang)
        return np.datetime64(min([end, *stops[stops > bar]]))

    @property
    def _overhang(self) -> np.timedelta64:
        """How long bars go on after the close: for its auction, or for extended hours."""
        if self.tail < 0:
            return _seconds(0)
        return _seconds(self.tail + (min(self.step, _AUCTION) if self.regular else self.step))


def _around(timetable: Timetable, times: Times) -> Sessions:
    return timetable.sessions(times[0] - _AROUND, times[-1] + _AROUND)


def _seconds(count: int) -> np.timedelta64:
    return np.timedelta64(count, "s")
