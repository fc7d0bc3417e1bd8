"""Bars of a day or longer: the days that each spans, and the date that it bears."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from btcwolf.engine.arrays import Ints, Times
from btcwolf.prices.cadence import (
    A_DAY,
    DAY,
    FRIDAY,
    MONDAY,
    MONDAY_TO_FRIDAY,
    WEEK,
    weekday,
    whole_months,
)
from btcwolf.prices.exchanges.timetable import Timetable
from btcwolf.prices.schedule.days import OpenDays

_A_MONTH = np.timedelta64(1, "M")
_RECENT = 60  # over a year of weeks, to see each holiday once
# Holidays and live quotes move a bar into its week: so many days before the usual one, at most.
_MOST_DAYS_EARLY = {MONDAY: 1, FRIDAY: 5}


def dates_after(times: Times, step: int, timetables: Sequence[Timetable]) -> Iterator[Times]:
    """The bars to come, one at a time."""
    days = times.astype("M8[D]")
    if periods := _periods(days, step):
        yield from periods.dates(periods.open_days(timetables))
    else:
        open_days, day = OpenDays.of(days, timetables), days[-1]
        while True:
            day = open_days.first_from(day + _days_in(step))
            yield np.array([day])


def final_day(times: Times, step: int, timetables: Sequence[Timetable]) -> np.datetime64:
    """The last day of trading in the last bar."""
    days = times.astype("M8[D]")
    if periods := _periods(days, step):
        start, end = periods.edge(0), periods.edge(1)
        open_days = periods.open_days(timetables)
    else:
        start, end = days[-1], days[-1] + _days_in(step)
        open_days = OpenDays.of(days, timetables)
    traded = open_days.between(start, end)
    return np.datetime64(traded[-1] if len(traded) else end - A_DAY)


def usual_weekday(days: Times) -> int:
    return _mode(weekday(days[-26:]))


@dataclass(frozen=True, eq=False)
class _Periods:
    """Weeks or months. The last bar's runs from `origin` plus `shift` for a `length`.

    `moved`: the bars avoid weekends and are often off their usual day, as only a market's are.
    """

    recent: Times
    origin: np.datetime64
    shift: np.timedelta64
    length: np.timedelta64
    dated_at_end: bool
    moved: bool

    def edge(self, ahead: int) -> np.datetime64:
        """The first day of the period that lies so many after the last bar's."""
        start = self.origin + ahead * self.length
        latest = (start + self.length).astype("M8[D]") - A_DAY  # February has no 30th
        return np.datetime64(min(start.astype("M8[D]") + self.shift, latest))

    def open_days(self, timetables: Sequence[Timetable]) -> OpenDays:
        return OpenDays(timetables, MONDAY_TO_FRIDAY | (not self.moved))

    def dates(self, open_days: OpenDays) -> Iterator[Times]:
        # Some sources date a bar by its first or last session, others by the calendar alone.
        by_session = open_days.holds(self.recent).all()
        for ahead in count(1):
            start, end = self.edge(ahead), self.edge(ahead + 1)
            if len(traded := open_days.between(start, end)):
                days = traded if by_session else np.arange(start, end)
                yield days[-1:] if self.dated_at_end else days[:1]


def _periods(days: Times, step: int) -> _Periods | None:
    if months := whole_months(step):
        return _months(days[-_RECENT:], months)
    return _weeks(days[-_RECENT:], step) if step % WEEK == 0 else None


def _weeks(days: Times, step: int) -> _Periods:
    usual, length = usual_weekday(days), _days_in(step)
    early = _MOST_DAYS_EARLY.get(usual, 3)
    off = (weekday(days) - usual + early) % 7 - early
    due = days[-1] - off[-1] * A_DAY
    start = due + A_DAY - length if usual == FRIDAY else due
    return _Periods(days, start, 0 * A_DAY, length, usual == FRIDAY, _moved(days, off))


def _months(days: Times, months: int) -> _Periods:
    month, length = days.astype("M8[M]"), months * _A_MONTH
    days_left = ((month + _A_MONTH) - days).astype(np.int64) - 1
    if np.mean(days_left[-24:] < 4) > 0.8:
        start = month[-1] + _A_MONTH - length
        return _Periods(days, start, 0 * A_DAY, length, True, _moved(days, days_left))
    days_past = (days - month).astype(np.int64)
    usual = _mode(days_past[-24:])
    return _Periods(days, month[-1], usual * A_DAY, length, False, _moved(days, days_past - usual))


def _moved(days: Times, off: Ints) -> bool:
    return bool(np.count_nonzero(off[:-1]) >= 2 and (weekday(days) <= FRIDAY).all())


def _days_in(step: int) -> np.timedelta64:
    return np.timedelta64(max(step // DAY, 1), "D")


def _mode(numbers: Ints) -> int:
    return int(np.bincount(numbers).argmax())
