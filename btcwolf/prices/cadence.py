"""A series' own calendar, learnt from its times: how long a bar is and when the next one comes."""

import numpy as np

from btcwolf.engine.arrays import Flags, Ints, Times

MINUTE, HOUR, DAY, WEEK = 60, 3_600, 86_400, 604_800
_MONTH = 30.44 * DAY
_A_DAY, _A_MONTH = np.timedelta64(1, "D"), np.timedelta64(1, "M")
_RECENT = 1_000
_HOLIDAY_YEARS = 10
_MONDAY_TO_FRIDAY = np.arange(7) < 5


def usual_step(times: Times) -> int:
    """Seconds between sorted times. The lower median, as nights and weekends only add time."""
    gaps: Ints = np.diff(times.astype("datetime64[s]")).astype(np.int64)
    gaps = gaps[gaps > 0]
    return int(np.quantile(gaps, 0.5, method="lower")) if len(gaps) else DAY


def is_intraday(step: int) -> bool:
    return step < 20 * HOUR  # daily stamps wander by an hour or so


def day_of(moment: np.datetime64) -> np.datetime64:
    return np.datetime64(moment.astype("datetime64[D]"))


def weekday(times: Times) -> Ints:
    """Monday is 0."""
    return (times.astype("datetime64[D]").astype(np.int64) + 3) % 7


def unit(times: Times) -> str:
    step = usual_step(times[-_RECENT:])
    if months := _months(step):
        return {1: "month", 3: "quarter", 12: "year"}.get(months, f"{months} months")
    sizes = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
    name, size = next((name, size) for name, size in sizes.items() if step % size == 0)
    return name if step == size else f"{step // size} {name}s"


def next_time(times: Times) -> np.datetime64:
    step = usual_step(times[-_RECENT:])
    if is_intraday(step):
        return _next_in_session(times, step)
    days = times.astype("datetime64[D]")
    if months := _months(step):
        day = _next_month(days, months)
    elif step % WEEK == 0:
        # The usual weekday nearest to a step ahead: a holiday may have moved the last bar.
        day = days[-1] + step // DAY * _A_DAY
        usual = np.bincount(weekday(days[-26:])).argmax()
        day += ((usual - weekday(day) + 3) % 7 - 3) * _A_DAY
    else:
        day = _first_open_day(days, days[-1] + max(step // DAY, 1) * _A_DAY, daily=step == DAY)
    return np.datetime64(day.astype("datetime64[s]"))


def bar_end(times: Times) -> np.datetime64:
    """When the last bar is over. Bars bear their start, except on Fridays and at month ends."""
    step, last = usual_step(times[-_RECENT:]), times[-1]
    if _months(step) and not _at_month_ends(times):
        return next_time(times)
    dated_at_end = _months(step) or (step >= WEEK and weekday(last) == 4)
    return np.datetime64(last + np.timedelta64(DAY if dated_at_end else step, "s"))


def trading_weekdays(times: Times) -> Flags:
    """Which of the seven weekdays had bars lately, the odd stray bar aside."""
    days = np.unique(times[times > times[-1] - np.timedelta64(8, "W")].astype("datetime64[D]"))
    counts = np.bincount(weekday(days), minlength=7)
    if len(days) < 10:  # too few to tell a holiday from a rule
        return _MONDAY_TO_FRIDAY | bool(counts[5:].any())
    return np.asarray(counts * 3 >= counts.max())


def _months(step: int) -> int:
    """The step in whole months, or 0 if it is not one."""
    months = round(step / _MONTH)
    return months if abs(step - months * _MONTH) < 2 * DAY else 0


def _at_month_ends(times: Times) -> bool:
    days = times[-24:].astype("datetime64[D]")
    return bool(
        np.mean((days + 4 * _A_DAY).astype("datetime64[M]") > days.astype("datetime64[M]")) > 0.8
    )


def _next_month(days: Times, months: int) -> np.datetime64:
    recent = days[-24:]
    month = days[-1].astype("datetime64[M]") + months * _A_MONTH
    month_end = (month + _A_MONTH).astype("datetime64[D]") - _A_DAY
    weekmask = _MONDAY_TO_FRIDAY | bool((weekday(recent) >= 5).any())
    if _at_month_ends(days):
        return np.datetime64(np.busday_offset(month_end, 0, "backward", weekmask))
    usual = np.bincount((recent - recent.astype("datetime64[M]")).astype(np.int64)).argmax()
    day = min(month.astype("datetime64[D]") + usual * _A_DAY, month_end)
    return np.datetime64(np.busday_offset(day, 0, "forward", weekmask))


def _first_open_day(days: Times, day: np.datetime64, *, daily: bool) -> np.datetime64:
    weekdays = trading_weekdays(days)
    while not weekdays[weekday(np.asarray(day))] or (daily and _is_holiday(days, day, weekdays)):
        day += _A_DAY
    return day


def _is_holiday(days: Times, day: np.datetime64, weekdays: Flags) -> bool:
    """Whether the series skipped this date in all past years, and at least two, that it could."""
    month = day.astype("datetime64[M]")
    earlier = (month - 12 * _A_MONTH * np.arange(1, _HOLIDAY_YEARS + 1)) + (day - month)
    earlier = earlier[(earlier > days[0]) & (earlier < days[-1]) & weekdays[weekday(earlier)]]
    return len(earlier) >= 2 and not np.isin(earlier, days).any()


def _next_in_session(times: Times, step: int) -> np.datetime64:
    """The first time of the week (or, in a short series, of the day) that has had bars lately."""
    seconds = times.astype(np.int64)
    last = int(seconds[-1])
    age = last - int(seconds[0])
    period = WEEK if age >= WEEK else DAY
    wait = step
    if age >= DAY and period % step == 0:
        waits, counts = np.unique(
            (seconds[seconds > last - 3 * period] - last - 1) % period + 1, return_counts=True
        )
        usual = waits[counts * 2 >= counts.max()]
        wait = int(usual[0])
    moment = np.datetime64(last + wait, "s")
    day = day_of(moment)
    if age < DAY or day == day_of(times[-1]):
        return moment
    open_day = _first_open_day(times.astype("datetime64[D]"), day, daily=True)
    return np.datetime64(moment + (open_day - day))
