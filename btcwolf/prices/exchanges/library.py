"""Timetables computed by exchange-calendars, which takes seconds for all of them.

Run this module to write the atlas anew from the installed version.
"""

from datetime import date

import exchange_calendars
import numpy as np
import pandas as pd

from btcwolf.prices.exchanges.atlas import BUNDLED, Atlas
from btcwolf.prices.exchanges.timetable import SHUT, Timetable

_FIRST_DAY = pd.Timestamp("1990-01-01")
_YEARS_AHEAD = 12
_MOMENTS = ("open", "break_start", "break_end", "close")


def names() -> dict[str, str]:
    """The exchange that each code and alias stands for. Generic calendars, as 24/7, are none."""
    codes = exchange_calendars.get_calendar_names(include_aliases=False)
    aliases: dict[str, str] = exchange_calendars.aliases_to_names()
    return {code: code for code in codes if code.isalpha()} | aliases


def compute(name: str) -> Timetable:
    usual = exchange_calendars.get_calendar(name)  # only a calendar tells its bounds
    horizon = pd.Timestamp(date.today().year + _YEARS_AHEAD, 12, 31)
    first = max(_FIRST_DAY, usual.bound_min() or _FIRST_DAY)
    last = min(horizon, usual.bound_max() or horizon)
    schedule = exchange_calendars.get_calendar(name, start=first, end=last).schedule
    hours, kinds = np.unique(_minutes(schedule, str(usual.tz)), axis=0, return_inverse=True)
    days = np.full((last - first).days + 1, ord(SHUT), dtype=np.uint8)
    days[(schedule.index - first).days] = ord(SHUT) + 1 + kinds.ravel()
    return Timetable(
        name=name,
        aliases=sorted(exchange_calendars.names_to_aliases()[name]),
        zone=str(usual.tz),
        start=str(first.date()),
        hours=hours.tolist(),
        days=days.tobytes().decode("latin-1"),
    )


def _minutes(schedule: pd.DataFrame, zone: str) -> list[tuple[int, ...]]:
    moments = (schedule[column].fillna(schedule["close"]) for column in _MOMENTS)
    walls = (moment.dt.tz_convert(zone).dt.tz_localize(None) for moment in moments)
    minutes = ((wall - schedule.index) // pd.Timedelta(minutes=1) for wall in walls)
    return list(zip(*minutes, strict=True))


if __name__ == "__main__":
    timetables = [compute(name) for name in sorted(set(names().values()))]
    Atlas(exchange_calendars.__version__, timetables).save(BUNDLED)
