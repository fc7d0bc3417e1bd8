"""Which exchange a series trades on, and which clock its times are on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Times
from btcwolf.prices import cadence
from btcwolf.prices.exchanges.atlas import bundled
from btcwolf.prices.exchanges.timetable import Timetable
from btcwolf.prices.schedule.evidence import Evidence, Fit
from btcwolf.prices.schedule.hours import Hours
from btcwolf.prices.zones import SUMMER_TIME_ZONES, WallClock

# Days cannot show these: two shut as seldom as currencies do, and one whenever New York does.
_US_FUTURES = ("CMES", "IEPA", "XCBF")
_NEW_YORK, _CHICAGO = "XNYS", "CMES"
_LIKELIEST = (_NEW_YORK, "XLON", "XETR", "XPAR", "XTKS", "XSHG", "XHKG", "XTSE", "XSTO")
_HOLIDAYS_NEEDED = 4
_HOLIDAYS_PER_FAULT = 1.5
_DAYS_TO_SHOW_HOURS = 5


@dataclass(frozen=True)
class Market:
    """The exchanges whose `holidays` and whose `hours` a series may keep, the likeliest first."""

    holidays: tuple[str, ...] = ()
    hours: tuple[str, ...] = ()
    zone: str | None = None


def recognise(times: Times, clock: WallClock) -> Market:
    step = cadence.recent_step(times)
    evidence = Evidence.of(times, step)
    if evidence is None:
        return Market()
    if cadence.is_intraday(step):
        return _by_hours_and_days(evidence, times, clock, step)
    if len(evidence.absent) < _HOLIDAYS_NEEDED:
        return Market()
    names = tuple(timetable.name for timetable in _best(_fits(evidence), _HOLIDAYS_NEEDED))
    if names[:1] == (_NEW_YORK,) and _trades_like_futures(evidence):
        return Market(names, (*names, _CHICAGO))
    return Market(names, names)


def on_exchange(timetable: Timetable, times: Times, clock: WallClock) -> Market:
    """The market of a series whose exchange is given."""
    names, step = (timetable.name,), cadence.recent_step(times)
    if cadence.is_intraday(step):
        reading = _reading(timetable, times, clock, step)
        return Market(names, names, reading.zone) if reading else Market(names)
    # Many sources add a holiday's short session of futures to the next day's bar.
    if timetable.name in _US_FUTURES and _NEW_YORK in recognise(times, clock).holidays:
        return Market((_NEW_YORK,), names)
    return Market(names, names)


def zone_of(clock: WallClock, times: Times, likely: Sequence[str]) -> str | None:
    """A zone that has a clock's offsets, and so tells of their next change."""
    recent = cadence.last_days(times, 2 * 365)
    sample = recent[:: -max(len(recent) // 200, 1)]
    changes = len(np.unique(sample - clock.to_utc(sample))) > 1
    zones = (*likely, *(SUMMER_TIME_ZONES if changes else ()))
    return next((zone for zone in zones if clock.agrees_with(zone, sample)), None)


@dataclass(frozen=True)
class _Reading:
    """`zone` is the exchange's own, where times without a zone turn out to be in it."""

    hours: Hours
    zone: str | None = None


def _reading(timetable: Timetable, times: Times, clock: WallClock, step: int) -> _Reading | None:
    as_given = _Reading(Hours.measure(timetable, times, clock, step))
    if clock != WallClock():
        return as_given
    local = Hours.measure(timetable, times, WallClock(timetable.zone), step)
    return min(
        (each for each in (as_given, _Reading(local, timetable.zone)) if each.hours.plausible),
        key=lambda each: (not each.hours.regular, each.hours.wobble),
        default=None,
    )


def _by_hours_and_days(evidence: Evidence, times: Times, clock: WallClock, step: int) -> Market:
    """Bars that run from an exchange's open to its close need fewer holidays to show it."""
    if len(evidence.present) < _DAYS_TO_SHOW_HOURS:
        return Market()
    fits = {timetable: fit for timetable, fit in _fits(evidence).items() if _margin(fit) >= 0}
    readings = {each: found for each in fits if (found := _reading(each, times, clock, step))}
    regular = {each: fits[each] for each, reading in readings.items() if reading.hours.regular}
    by_days, by_hours = _best(fits, _HOLIDAYS_NEEDED), _best(regular, 0)
    # Office hours are alike everywhere, so what may be local time needs a holiday to place it.
    if any(readings[each].zone and not fits[each].holidays for each in by_hours):
        by_hours = []
    best = [each for each in by_days if each in regular] or by_days or by_hours
    names = tuple(timetable.name for timetable in best)
    read = [timetable for timetable in best if timetable in readings]
    if not read:
        return Market(names)
    zone = readings[read[0]].zone
    if zone and not all(WallClock(zone).agrees_with(each.zone, times[-1:]) for each in read):
        return Market(names)
    return Market(names, tuple(timetable.name for timetable in read), zone)


def _fits(evidence: Evidence) -> dict[Timetable, Fit]:
    stocks = (each for each in bundled().timetables if each.name not in _US_FUTURES)
    return {timetable: fit for timetable in stocks if (fit := evidence.fit(timetable))}


def _margin(fit: Fit) -> float:
    return fit.holidays - _HOLIDAYS_PER_FAULT * fit.faults


def _best(fits: dict[Timetable, Fit], needed: int) -> list[Timetable]:
    """All that share the best fit, if that is good enough."""
    top = max([needed, *map(_margin, fits.values())])
    tied = [timetable for timetable, fit in fits.items() if _margin(fit) == top]
    return sorted(tied, key=lambda each: (*_LIKELIEST, each.name).index(each.name))


def _trades_like_futures(evidence: Evidence) -> bool:
    """Whether it has a bar on a day when Chicago was open and New York was not."""
    stocks, futures = bundled().find(_NEW_YORK), bundled().find(_CHICAGO)
    assert stocks and futures
    return bool((futures.is_open(evidence.present) & ~stocks.is_open(evidence.present)).any())
