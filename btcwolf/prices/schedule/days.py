"""The days on which a series has bars."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Mask, Times
from btcwolf.prices.cadence import trading_weekdays, weekday
from btcwolf.prices.exchanges.timetable import Timetable

_YEARS_BACK = np.arange(1, 11) * np.timedelta64(12, "M")
_LONGEST_HOLIDAY = np.timedelta64(12, "D")


@dataclass(frozen=True, eq=False)
class OpenDays:
    """Those of at least half the `timetables`; beyond them, `weekdays` but for fixed holidays.

    `seen` are the days that had bars, from which such holidays are learnt.
    """

    timetables: Sequence[Timetable]
    weekdays: Mask
    seen: Times | None = None

    @classmethod
    def of(cls, times: Times, timetables: Sequence[Timetable]) -> "OpenDays":
        """For daily or faster bars."""
        seen = np.unique(times.astype("M8[D]"))
        return cls(timetables, trading_weekdays(seen), seen)

    def holds(self, days: Times) -> Mask:
        known, listed = np.zeros((2, len(days)), dtype=int)
        for timetable in self.timetables:
            known += timetable.covers(days)
            listed += timetable.is_open(days)
        learnt = self.weekdays[weekday(days)] & ~self._always_skipped(days)
        return np.where(known > 0, 2 * listed >= known, learnt)

    def between(self, start: np.datetime64, end: np.datetime64) -> Times:
        """`end` is left out."""
        days = np.arange(start, end)
        return np.asarray(days[self.holds(days)])

    def first_from(self, day: np.datetime64) -> np.datetime64:
        while not len(found := self.between(day, day + _LONGEST_HOLIDAY)):
            day += _LONGEST_HOLIDAY
        return np.datetime64(found[0])

    def _always_skipped(self, days: Times) -> Mask:
        """Dates that the series skipped in all past years, and at least two, in which it could."""
        if self.seen is None:
            return np.zeros(len(days), dtype=bool)
        months = days.astype("M8[M]")[:, None]
        earlier = (months - _YEARS_BACK) + (days[:, None] - months)
        place = np.searchsorted(self.seen, earlier)
        before, after = (self.seen.take(at, mode="clip") for at in (place - 1, place))
        had_bar = after == earlier
        skipped = (before < earlier) & (earlier < after) & (after - before <= _LONGEST_HOLIDAY)
        skipped &= self.weekdays[weekday(earlier)]
        return np.asarray((skipped.sum(axis=1) >= 2) & ~had_bar.any(axis=1))
