"""Bars within the day: the times of the week at which a series has them."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Times
from btcwolf.prices.cadence import A_DAY, DAY, HOUR, WEEK, last_days, weekday
from btcwolf.prices.exchanges.timetable import Timetable
from btcwolf.prices.schedule.days import OpenDays
from btcwolf.prices.schedule.hours import Hours
from btcwolf.prices.zones import SUMMER_TIME_ZONES, WallClock

_LONGEST_LUNCH = 3 * HOUR
_DAYS_COMPARED = 4
_DAYS_REMEMBERED = 35


def times_after(
    times: Times,
    step: int,
    clock: WallClock,
    holidays: Sequence[Timetable],
    hours: Sequence[Hours],
) -> Iterator[Times]:
    """The bars to come, a few at a time, on the series' `clock`."""
    utc = clock.to_utc(last_days(times, _DAYS_REMEMBERED))
    if not hours and _never_stops(utc, step):
        for ahead in count(1):
            yield clock.from_utc(utc[-1:] + np.timedelta64(ahead * step, "s"))
    market = WallClock(hours[0].timetable.zone) if hours else _steady_clock(times, step, clock)
    wall = market.from_utc(utc)
    older = times[: -len(wall)] if market == clock else wall[:0]
    open_days, slots = OpenDays.of(np.append(older, wall), holidays), _weekly_slots(wall, step)
    for ahead in count():
        day = wall[-1:].astype("M8[D]") + ahead * A_DAY
        bars = market.to_utc(day + slots[weekday(day)[0]])
        if known := [each for each in hours if each.timetable.covers(day)[0]]:
            bars = bars[np.any([each.holds(bars) for each in known], axis=0)]
        elif ahead and not open_days.holds(day)[0]:
            continue
        yield clock.from_utc(np.unique(bars[bars > utc[-1]]))


def stretches(times: Times, step: int) -> tuple[Times, Times]:
    """The first and last bars between nights or weekends."""
    pause = np.diff(times) > np.timedelta64(step + _LONGEST_LUNCH, "s")
    return times[np.append(True, pause)], times[np.append(pause, True)]


def _never_stops(utc: Times, step: int) -> bool:
    """True too of a series that is too short to show a night."""
    age = int((utc[-1] - utc[0]).astype(np.int64))
    if age < DAY:
        return True
    return (age >= WEEK or DAY % step > 0) and len(utc) * step > 0.9 * age


def _steady_clock(times: Times, step: int, clock: WallClock) -> WallClock:
    """The clock on which trading always resumes at one time: currencies keep New York's."""
    resumed = clock.to_utc(stretches(last_days(times, 365), step)[0][1:])

    def steadiness(other: WallClock) -> int:
        _, counts = np.unique(_time_of_day(other.from_utc(resumed)), return_counts=True)
        return int(counts.max(initial=0)) + (other == clock)  # one late start proves nothing

    return max([clock, *map(WallClock, ("UTC", *SUMMER_TIME_ZONES))], key=steadiness)


def _weekly_slots(wall: Times, step: int) -> list[NDArray[np.timedelta64]]:
    """For each weekday, the times of day that had a bar on at least half of its latest dates."""
    days = wall.astype("M8[D]")
    dates = np.unique(days)
    if len(dates) == 1:  # all that is known is how its bars are aligned
        return [np.arange(_time_of_day(wall)[0].astype(int) % step, DAY, step).astype("m8[s]")] * 7

    def usual(dates: Times) -> NDArray[np.timedelta64]:
        chosen = wall[np.isin(days, dates[-_DAYS_COMPARED:])]
        slots, counts = np.unique(_time_of_day(chosen), return_counts=True)
        return np.asarray(slots[2 * counts >= counts.max()])

    if wall[-1] - wall[0] < np.timedelta64(WEEK, "s"):
        return [usual(dates if len(dates) == 2 else dates[:-1])] * 7
    whole = dates[:-1]
    alike = (whole[weekday(whole) == number] for number in range(7))
    return [usual(same if len(same) else whole) for same in alike]


def _time_of_day(times: Times) -> NDArray[np.timedelta64]:
    return np.asarray(times - times.astype("M8[D]"))
