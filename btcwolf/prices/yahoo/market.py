"""When a symbol trades: by its exchange's calendar or, failing that, by the hours in the reply."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from btcwolf.engine.arrays import Mask, Times
from btcwolf.prices import zones
from btcwolf.prices.cadence import A_DAY, day_of
from btcwolf.prices.calendars import Calendar
from btcwolf.prices.exchanges.lookup import timetable
from btcwolf.prices.exchanges.timetable import Timetable
from btcwolf.prices.stamps import Stamps
from btcwolf.prices.yahoo.codes import MICS

COIN, CURRENCY, FUND, INDEX = "CRYPTOCURRENCY", "CURRENCY", "MUTUALFUND", "INDEX"
_ROUND_THE_CLOCK = (COIN, CURRENCY, "FUTURE")
_NEARLY_A_DAY = np.timedelta64(23, "h")
_AHEAD = np.timedelta64(60, "D")
# Yahoo states midnight, but by then the day's close has been known for hours.
_DAILY_HALTS = {("FUTURE", "America/New_York"): np.timedelta64(17, "h")}


@dataclass(frozen=True, eq=False)
class Market:
    """`stated` is the time from midnight in `zone` to the start and the end of a session."""

    kind: str
    zone: str
    stated: tuple[np.timedelta64, np.timedelta64]
    round_the_clock: bool
    timetable: Timetable | None

    @classmethod
    def of(cls, meta: dict[str, Any]) -> "Market":
        kind, zone = str(meta["instrumentType"]), meta["exchangeTimezoneName"]
        stated, endless = (0 * A_DAY, A_DAY), kind in _ROUND_THE_CLOCK
        if session := meta.get("currentTradingPeriod", {}).get("regular"):
            start, end = zones.from_utc(np.array([session["start"], session["end"]], "M8[s]"), zone)
            stated = (start - day_of(start), end - day_of(start))
            endless = endless or bool(end - start >= _NEARLY_A_DAY)
        mic = None if endless else MICS.get(meta.get("exchangeName", ""))
        return cls(kind, zone, stated, endless, timetable(mic) if mic else None)

    def day(self, moment: np.datetime64) -> np.datetime64:
        """The date there, at a moment in UTC."""
        return day_of(zones.from_utc(np.array([moment]), self.zone)[0])

    def hours(self, day: np.datetime64) -> Times:
        """The start and the end of a date's session, in UTC."""
        if self.timetable and len((session := self.timetable.sessions(day, day)).days):
            return np.concatenate([session.opens, session.closes])
        return zones.to_utc(day + np.array(self.stated), self.zone)

    def calendar(self, times: Times) -> Calendar:
        """Without an exchange a calendar ends bars at midnight, so its clock is set to suit."""
        if self.timetable:
            return Calendar(exchange=self.timetable.name, zone=self.zone)
        ends = self.stated[1]
        if self.round_the_clock:
            ends = _DAILY_HALTS.get((self.kind, self.zone), A_DAY)
        if ends == A_DAY:
            return Calendar(zone=self.zone)
        days: Times = np.arange(times[0], times[-1] + _AHEAD, A_DAY)
        midnights: Times = days + A_DAY
        return Stamps.of(midnights, midnights - zones.to_utc(days + ends, self.zone)).calendar

    def knows(self, days: Times) -> Mask:
        """On which dates it is certain whether there is a session."""
        if self.timetable:
            return self.timetable.covers(days)
        return np.full(len(days), self.kind == COIN)

    def trades(self, days: Times, weekdays: Mask) -> Mask:
        """Which dates have a session. Where that is not known, those of the usual `weekdays`."""
        known = self.timetable.is_open(days) if self.timetable else True
        return np.where(self.knows(days), known, np.is_busday(days, weekdays))
