"""How well an exchange's holidays explain the days that a series skips."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Ints, Times
from btcwolf.prices import cadence
from btcwolf.prices.cadence import A_DAY, FRIDAY, MONDAY
from btcwolf.prices.exchanges.timetable import Timetable
from btcwolf.prices.schedule.periods import usual_weekday
from btcwolf.prices.schedule.slots import stretches

_DAYS_JUDGED = 3 * 365
_WEEKS_JUDGED = 520
# A fault on the same date or weekday a year later is no accident, but another market's holiday.
_A_YEAR_APART = (364, 365, 366, 371)
_RECURRING_WEIGHT = 4


@dataclass(frozen=True)
class Fit:
    """`holidays` were skipped as due. `faults` are holes and bars on days that were shut."""

    holidays: int
    faults: int


@dataclass(frozen=True, eq=False)
class Evidence:
    """Days with a bar, and days that lack one. `gaps` numbers the run that each of those is in."""

    present: Times
    absent: Times
    gaps: Ints

    @classmethod
    def of(cls, times: Times, step: int) -> "Evidence | None":
        """None for bars that say nothing of holidays."""
        if step == cadence.WEEK:
            return cls._of_weeks(times[-_WEEKS_JUDGED:].astype("M8[D]"))
        times = cadence.last_days(times, _DAYS_JUDGED)
        if cadence.is_intraday(step):
            firsts, lasts = stretches(times, step)
            if (lasts - firsts).max() >= A_DAY:
                return None
            # Sydney opens before midnight in UTC, but the middle of every session is on its date.
            return cls._of_days(np.unique((firsts + (lasts - firsts) // 2).astype("M8[D]")))
        return cls._of_days(times.astype("M8[D]")) if step == cadence.DAY else None

    @classmethod
    def _of_days(cls, days: Times) -> "Evidence | None":
        weekdays = cadence.trading_weekdays(days)
        if weekdays.all():
            return None
        absent = np.setdiff1d(np.arange(days[0], days[-1]), days)
        absent = absent[weekdays[cadence.weekday(absent)]]
        return cls(days, absent, np.searchsorted(days, absent))

    @classmethod
    def _of_weeks(cls, days: Times) -> "Evidence | None":
        """A week that bears its first or last session shows the holidays before or after that."""
        usual = usual_weekday(days)
        if usual not in (MONDAY, FRIDAY):
            return None
        off = (usual - cadence.weekday(days[:-1]))[:, None]  # the last week may be under way
        week, distance = np.nonzero(np.arange(1, 5) <= np.abs(off))
        absent = days[week] + np.sign(off[week, 0]) * (distance + 1) * A_DAY
        return cls(days, absent, week)

    def fit(self, timetable: Timetable) -> Fit | None:
        """None if the timetable misses most of these days."""
        judged = self.present[timetable.covers(self.present)]
        if 2 * len(judged) < len(self.present):
            return None
        missed = timetable.is_open(self.absent)
        holes, firsts = np.unique(self.gaps[missed], return_index=True)
        in_a_hole = (self.gaps[:, None] == holes).any(axis=1)
        explained = timetable.covers(self.absent) & ~in_a_hole
        faults = np.append(self.absent[missed][firsts], judged[~timetable.is_open(judged)])
        return Fit(int(explained.sum()), _weighed(faults))


def _weighed(faults: Times) -> int:
    days = faults.astype(np.int64).tolist()
    a_year_on = {day + wait for day in days for wait in _A_YEAR_APART}
    return sum(_RECURRING_WEIGHT if day in a_year_on else 1 for day in days)
