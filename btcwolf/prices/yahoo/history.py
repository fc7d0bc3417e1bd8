"""One reply from Yahoo, and what it tells about which bars are finished and which are due."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars
from btcwolf.prices.cadence import day_of, trading_weekdays

_DAY = np.timedelta64(1, "D")
_SETTLING = np.timedelta64(30, "m")  # closing auctions, and quotes that Yahoo delays
_FIVE_YEARS = 1_300  # trading days
_LONGEST_DELAY = np.timedelta64(14, "D")  # a bar that is missing for longer stays so
_RECHECK = np.timedelta64(15, "m")


@dataclass(frozen=True, eq=False)
class History:
    """A symbol's whole daily history. `fetched` and `last_trade` are in UTC.

    `closing` is the time from midnight in the exchange's `zone` to the end of its session.
    """

    bars: Bars
    adjusted: Floats
    fetched: np.datetime64
    last_trade: np.datetime64
    zone: str
    closing: np.timedelta64
    never_closes: bool

    def local(self, moment: np.datetime64) -> np.datetime64:
        there = datetime.fromtimestamp(
            int(moment.astype("datetime64[s]").astype(int)), ZoneInfo(self.zone)
        )
        return np.datetime64(there.replace(tzinfo=None), "s")

    def finished_day(self, moment: np.datetime64) -> np.datetime64:
        """The latest date whose session, if it had one, was over at `moment`."""
        return day_of(self.local(moment) - min(self.closing + _SETTLING, _DAY))

    @cached_property
    def finished(self) -> Bars:
        over = self.bars.times <= self.finished_day(self.fetched)
        return self.bars[over & np.isfinite(self.bars.close)]

    @property
    def last_day(self) -> np.datetime64:
        return day_of(self.finished.times[-1])

    def missing_day(self) -> np.datetime64 | None:
        """The date of a bar that should have been there when this was fetched."""
        due = self._trading_day(self.finished_day(self.fetched))
        if self.last_day >= due:
            return None
        if self.never_closes or self._too_long_for_holidays(due):
            return due
        # A weekday without a bar is a holiday, unless the last trade took place on it.
        traded = self._trading_day(day_of(self.local(self.last_trade)))
        return traded if self.last_day < traded <= due else None

    def covers(self, end: np.datetime64 | None, now: np.datetime64) -> bool:
        """Whether asking Yahoo again could add no bar up to `end`."""
        wanted = self.finished_day(now)
        wanted = self._trading_day(wanted if end is None else min(wanted, day_of(end)))
        if wanted <= self.last_day:
            return True
        seen = self.finished_day(self.fetched)
        if wanted < seen - _LONGEST_DELAY:
            return True
        # While the next session runs, a bar that is late looks just like a holiday.
        traded_since = self.local(self.last_trade) >= wanted + _DAY
        settled = wanted < seen or not traded_since or now - self.fetched < _RECHECK
        return bool(wanted <= seen and settled and self.missing_day() is None)

    def _too_long_for_holidays(self, due: np.datetime64) -> bool:
        """Two weekdays off are always allowed; more, if this exchange has taken as many before."""
        days = np.append(self.finished.times[-_FIVE_YEARS:].astype("datetime64[D]"), due + _DAY)
        weekdays = trading_weekdays(self.finished.times)
        closures = np.busday_count(days[:-1] + _DAY, days[1:], weekdays)
        return bool(closures[-1] > closures[:-1].max(initial=2))

    def _trading_day(self, day: np.datetime64) -> np.datetime64:
        """`day`, or the latest before it that is no weekend for this symbol."""
        if self.never_closes:
            return day
        weekdays = trading_weekdays(self.finished.times)
        return np.datetime64(np.busday_offset(day, 0, "backward", weekdays))
