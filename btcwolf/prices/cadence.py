"""How long a series' bars are, and on which weekdays they come."""

import numpy as np

from btcwolf.engine.arrays import Ints, Mask, Times

MINUTE, HOUR, DAY, WEEK = 60, 3_600, 86_400, 604_800
_MONTH = 30.44 * DAY
_RECENT = 1_000
A_DAY = np.timedelta64(1, "D")
MONDAY, FRIDAY, SATURDAY, SUNDAY = 0, 4, 5, 6
MONDAY_TO_FRIDAY = np.arange(7) < 5


def usual_step(times: Times) -> int:
    """Seconds between sorted times. The lower median, as nights and weekends only add time."""
    gaps: Ints = np.diff(times.astype("datetime64[s]")).astype(np.int64)
    gaps = gaps[gaps > 0]
    return int(np.quantile(gaps, 0.5, method="lower")) if len(gaps) else DAY


def recent_step(times: Times) -> int:
    return usual_step(times[-_RECENT:])


def is_intraday(step: int) -> bool:
    return step < 20 * HOUR  # daily stamps wander by an hour or so


def day_of(moment: np.datetime64) -> np.datetime64:
    return np.datetime64(moment.astype("datetime64[D]"))


def weekday(times: Times) -> Ints:
    """Monday is 0."""
    return (times.astype("datetime64[D]").astype(np.int64) + 3) % 7


def unit(times: Times) -> str:
    step = recent_step(times)
    if months := whole_months(step):
        return {1: "month", 3: "quarter", 12: "year"}.get(months, f"{months} months")
    sizes = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
    name, size = next((name, size) for name, size in sizes.items() if step % size == 0)
    return name if step == size else f"{step // size} {name}s"


def trading_weekdays(times: Times) -> Mask:
    """Which of the seven weekdays had bars lately, the odd stray bar aside."""
    days = np.unique(last_days(times, 8 * 7).astype("datetime64[D]"))
    counts = np.bincount(weekday(days), minlength=7)
    if len(days) < 10:  # too few to tell a holiday from a rule
        return MONDAY_TO_FRIDAY | bool(counts[5:].any())
    return np.asarray(counts * 3 >= counts.max())


def whole_months(step: int) -> int:
    """The step in whole months, or 0 if it is not one."""
    months = round(step / _MONTH)
    return months if abs(step - months * _MONTH) < 2 * DAY else 0


def last_days(times: Times, count: int) -> Times:
    """The end of sorted times that reaches back so many days."""
    return times[np.searchsorted(times, times[-1] - np.timedelta64(count, "D"), "right") :]
