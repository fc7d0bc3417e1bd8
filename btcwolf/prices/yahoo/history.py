"""What one reply tells about which bars are finished, which are due, and when to ask again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Mask, Times
from btcwolf.engine.bars import Bars
from btcwolf.prices.cadence import A_DAY, day_of, trading_weekdays
from btcwolf.prices.faults.zeros import is_price
from btcwolf.prices.span import Span
from btcwolf.prices.yahoo.market import CURRENCY, FUND, INDEX
from btcwolf.prices.yahoo.mending import Mended, mend
from btcwolf.prices.yahoo.reply import Reply

_SETTLING = np.timedelta64(30, "m")  # closing auctions, and quotes that Yahoo delays
_REVISIONS = np.timedelta64(12, "h")  # for so long after its close, a bar may still be corrected
_RECHECK = np.timedelta64(15, "m")
_RECENT = np.timedelta64(14, "D")  # an older hole is seldom filled, and gets one request a day
_LONGEST_CLOSURE = np.timedelta64(60, "D")
_FIVE_YEARS = 1_300  # trading days


@dataclass(frozen=True, eq=False)
class History:
    """A symbol's whole daily history. Moments are in UTC, and dates on the market's clock."""

    reply: Reply
    mended: Mended

    @classmethod
    def of(cls, reply: Reply) -> "History":
        return cls(reply, mend(reply))

    @cached_property
    def over(self) -> Mask:
        """The rows whose session was over when they were fetched."""
        return self.mended.bars.times <= self._seen

    @cached_property
    def finished(self) -> Bars:
        return self.mended.bars[self.over & is_price(self.mended.bars.close)]

    @property
    def last_day(self) -> np.datetime64:
        return day_of(self.finished.times[-1])

    def missing_day(self) -> np.datetime64 | None:
        """The date of a bar after the last, which should have been there when this was fetched."""
        market, due = self.reply.market, self._session_until(self._seen)
        if self.last_day >= due:
            return None
        if market.knows(np.array([due]))[0] or self._too_long_for_holidays(due):
            return due
        # With no calendar, a weekday without a bar is a holiday, unless the last trade was on it.
        traded = self._session_until(market.day(self.reply.last_trade))
        return traded if self.last_day < traded <= due else None

    def skipped_days(self, span: Span) -> Times:
        """The known sessions before the last bar for which there is not even a row."""
        days = self._holes(span)
        absent = ~np.isin(days, self.mended.bars.times.astype("M8[D]"))
        return days[absent & self.reply.market.knows(days) & (days < self.last_day)]

    def covers(self, end: np.datetime64 | None, now: np.datetime64) -> bool:
        """Whether this reaches the last bar that is finished by now, up to `end`."""
        wanted = self._finished_day(now)
        wanted = self._session_until(wanted if end is None else min(wanted, day_of(end)))
        if wanted <= self.last_day or wanted < self._seen - _RECENT:
            return True
        return bool(wanted <= self._seen and self.missing_day() is None)

    def may_have_changed(self, span: Span, now: np.datetime64) -> bool:
        """Whether Yahoo may since have filled a hole in `span`, or corrected its last bar."""
        market, age = self.reply.market, now - self.reply.fetched
        if age < _RECHECK:
            return False
        times, holes = self.mended.bars.times, self._holes(span)
        fresh = self.reply.fetched < market.hours(self.last_day)[1] + _REVISIONS
        unsettled = self.over & (self.mended.quoted | (fresh & (times == self.last_day)))
        if span.holds(times[unsettled]).any() or (holes >= self._seen - _RECENT).any():
            return True
        certain = market.knows(holes) | np.isin(holes, times.astype("M8[D]"))
        return bool(age >= A_DAY and certain.any())

    def has_begun(self, after: np.datetime64, now: np.datetime64) -> bool:
        """Whether a session later than the date `after` has begun, as far as this can tell."""
        reply = self.reply
        if reply.market.round_the_clock:
            # Some bar is always under way. But a currency's is settled where it opens.
            return reply.market.kind == CURRENCY and not self.over.all()
        if is_price(self.mended.bars.close[~self.over]).any():
            return True
        days = self._sessions(after + A_DAY, after + _LONGEST_CLOSURE)
        if not len(days):
            return False
        opens = reply.market.hours(days[0])[0]
        outdated = reply.fetched < opens or now - reply.fetched >= _RECHECK
        return bool(reply.last_trade >= opens or (now >= opens and outdated))

    @cached_property
    def _seen(self) -> np.datetime64:
        return self._finished_day(self.reply.fetched)

    def _finished_day(self, moment: np.datetime64) -> np.datetime64:
        """The latest date whose session, if it had one, was over at `moment`."""
        market = self.reply.market
        today = market.day(moment)
        if market.round_the_clock:
            return today - A_DAY
        ends = market.hours(today)[1]
        # Trades can run past the stated end. A fund has none, and an index is restated for hours.
        if market.kind != FUND and not (market.kind == INDEX and market.timetable):
            ends = max(ends, self.reply.last_trade)
        return today if moment >= ends + _SETTLING else today - A_DAY

    def _sessions(self, first: np.datetime64, last: np.datetime64) -> Times:
        days = np.arange(first, last + A_DAY)
        return days[self.reply.market.trades(days, trading_weekdays(self.finished.times))]

    def _session_until(self, day: np.datetime64) -> np.datetime64:
        """`day`, or the latest before it that has a session."""
        first = day - _LONGEST_CLOSURE
        return np.datetime64(max(self._sessions(first, day), default=first))

    def _holes(self, span: Span) -> Times:
        days = self._sessions(day_of(self.finished.times[0]), self._seen)
        return days[span.holds(days) & ~np.isin(days, self.finished.times.astype("M8[D]"))]

    def _too_long_for_holidays(self, due: np.datetime64) -> bool:
        """Two weekdays off are always allowed; more, if this market has taken as many before."""
        days = np.append(self.finished.times[-_FIVE_YEARS:].astype("datetime64[D]"), due + A_DAY)
        weekdays = trading_weekdays(self.finished.times)
        closures = np.busday_count(days[:-1] + A_DAY, days[1:], weekdays)
        return bool(closures[-1] > closures[:-1].max(initial=2))
