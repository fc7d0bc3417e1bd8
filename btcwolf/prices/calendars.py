"""When a series' bars come and end, and how its clock stands to UTC."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from btcwolf.engine.arrays import Mask, Times
from btcwolf.prices import cadence, clock
from btcwolf.prices.cadence import A_DAY
from btcwolf.prices.exchanges import lookup
from btcwolf.prices.exchanges.timetable import Timetable
from btcwolf.prices.schedule import periods, recognition, slots
from btcwolf.prices.schedule.hours import Hours
from btcwolf.prices.zones import WallClock


@dataclass(frozen=True)
class Calendar:
    """Plain data, which is saved with a run. By default, UTC and no exchange.

    `offsets` and `zone` are those of a `WallClock`. `fitted` turns `exchange` into a MIC, and lists
    the exchanges whose `holidays` and `hours` the series may keep: days alone can leave several.
    """

    offsets: tuple[tuple[int, int], ...] = ()
    exchange: str | None = None
    zone: str | None = None
    holidays: tuple[str, ...] = ()
    hours: tuple[str, ...] = ()

    def fitted(self, times: Times) -> "Calendar":
        """This calendar, with whatever a series' own sorted times add to it."""
        if self.holidays:
            return self
        named = lookup.named(self.exchange) if self.exchange else None
        if named:
            market = recognition.on_exchange(named, times, self._clock)
        else:
            market = recognition.recognise(times, self._clock)
        zone = self.zone or market.zone
        if self.offsets and not zone:
            likely = [lookup.named(name).zone for name in market.hours[:1]]
            zone = recognition.zone_of(self._clock, times, likely)
        exchange = next(iter(market.hours or market.holidays), None)
        return replace(
            self, exchange=exchange, zone=zone, holidays=market.holidays, hours=market.hours
        )

    def local(self, moment: np.datetime64) -> np.datetime64:
        """A moment in UTC, on the series' clock."""
        return np.datetime64(self._clock.from_utc(np.array([moment]))[0])

    def moved(self, times: Times, other: "Calendar") -> Times:
        """Times on this clock, as the other's shows them."""
        return other._clock.from_utc(self._clock.to_utc(times))

    def next_time(self, times: Times) -> np.datetime64:
        """The time of the bar after the last."""
        return np.datetime64(self.next_times(times, 1)[0])

    def next_times(self, times: Times, count: int) -> Times:
        """The times of so many bars after the last."""
        coming = chain.from_iterable(self._settled(times)._coming(times))
        return np.array(list(islice(coming, count)), dtype="M8[s]")

    def closing(self, times: Times) -> np.datetime64:
        """When the last bar is over, in UTC: the earliest, where several exchanges fit."""
        return min(self._settled(times)._closings(times))

    def unfinished(self, times: Times) -> Mask:
        """Bars that may be under way. A series that runs far into the future is left whole."""
        now, step = clock.now(), cadence.recent_step(times)
        lead = max(A_DAY, np.timedelta64(step, "s"))  # a week or a month may bear its last day
        unfinished = np.zeros(len(times), dtype=bool)
        if not now - 2 * lead - A_DAY < times[-1] <= self.local(now) + lead:
            return unfinished
        # Times without a zone may run hours ahead of UTC, so only the last of them is suspect.
        # A weekly file may end in both this week's bar and a live quote.
        suspects = 1 if cadence.is_intraday(step) else 2
        calendar = self._settled(times)
        for count in range(len(times), max(len(times) - suspects, 0), -1):
            if max(calendar._closings(times[:count], quick=True)) > now:
                unfinished |= times >= times[count - 1]
        return unfinished

    @property
    def _clock(self) -> WallClock:
        return WallClock(self.zone, tuple(self.offsets))  # JSON brings them back as a list

    def _settled(self, times: Times) -> "Calendar":
        """An exchange that was only named counts as well."""
        return self.fitted(times) if self.exchange else self

    def _coming(self, times: Times) -> Iterator[Times]:
        step, holidays = cadence.recent_step(times), _timetables(self.holidays)
        if not cadence.is_intraday(step):
            return periods.dates_after(times, step, holidays)
        hours = [Hours.measure(each, times, self._clock, step) for each in _timetables(self.hours)]
        return slots.times_after(times, step, self._clock, holidays, hours)

    def _closings(self, times: Times, *, quick: bool = False) -> list[np.datetime64]:
        """The end of the last bar on each exchange, or without one, after its full length."""
        step, exchanges = cadence.recent_step(times), _timetables(self.hours, quick=quick)
        if cadence.is_intraday(step):
            bar = self._clock.to_utc(times[-1:])[0]
            ends = [Hours.measure(each, times, self._clock, step).end(bar) for each in exchanges]
            return ends or [bar + np.timedelta64(step, "s")]
        day = periods.final_day(times, step, _timetables(self.holidays, quick=quick))
        midnight = self._clock.to_utc(np.array([day + A_DAY], dtype="M8[s]"))[0]
        return [each.close_on(day) for each in exchanges] or [midnight]


def _timetables(names: Sequence[str], *, quick: bool = False) -> list[Timetable]:
    return [found for name in names if (found := lookup.timetable(name, quick=quick))]
