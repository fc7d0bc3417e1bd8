"""Placing outside forecasts on a series' bars, and refusing those that do not belong there."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Times
from btcwolf.engine.forecasts import Forecasts
from btcwolf.errors import InputError, named
from btcwolf.prices import cadence
from btcwolf.prices.outside import Entries, Outside
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.stamps import Stamps
from btcwolf.prices.wording import counted, quoted

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Placed:
    """For each row of the table, the bar forecast and its origin; either may be ABSENT."""

    outside: Outside
    series: PriceSeries
    bars: Ints
    origins: Ints

    @classmethod
    def of(cls, outside: Outside, series: PriceSeries, horizon: int | None) -> "Placed":
        bars = _bars_at(outside.dates, series)
        if outside.origins:
            if (outside.origins.times >= outside.dates.times).any():
                raise _mistake(outside, "has forecasts made on or after their own date.")
            origins = _bars_at(outside.origins, series)
        elif outside.horizons is None:
            origins = bars - (horizon or 1)
        elif (outside.horizons >= 1).all() and not (outside.horizons % 1).any():
            origins = bars - outside.horizons.clip(0, len(series.bars)).astype(int)
        else:
            raise _mistake(outside, "has a horizon that is not a whole number of bars from 1 up.")
        placed = cls(outside, series, bars, np.maximum(origins, ABSENT))
        placed._check_dates()
        return placed

    @property
    def horizons(self) -> Ints:
        """0 for a row that cannot be scored."""
        return np.where(np.minimum(self.bars, self.origins) > ABSENT, self.bars - self.origins, 0)

    @property
    def notes(self) -> list[str]:
        times = self.outside.dates.times
        later = (self.bars == ABSENT) & (times > self.series.bars.times[-1])
        reasons = {
            "after the last price": later,
            "with no price": (self.bars == ABSENT) & ~later,
            "with no price at their origin": (self.bars > ABSENT) & (self.origins == ABSENT),
        }
        counts = {why: len(np.unique(times[rows])) for why, rows in reasons.items()}
        return [f"Left out {counted(n, 'date')} {why}." for why, n in counts.items() if n]

    def forecasts(self, horizon: int) -> dict[str, Forecasts]:
        """Of those who forecast so far ahead, at the origins that they all share."""
        wanted, found = self.horizons == horizon, {}
        for name, entries in self.outside.forecasters.items():
            if wanted[entries.rows].any():
                own = self._own(entries, horizon)[wanted[entries.rows]]
                found[name] = own[np.argsort(own.origins)]
                self._check_once(name, found[name])
        every = np.concatenate([np.empty(0, int), *(each.origins for each in found.values())])
        shared = np.flatnonzero(np.bincount(every) == len(found))
        if found and not len(shared):
            raise _mistake(
                self.outside, "has forecasters with no date in common: score each alone."
            )
        return {name: each.at(shared) for name, each in found.items()}

    def _own(self, entries: Entries, horizon: int) -> Forecasts:
        return Forecasts(self.origins[entries.rows], horizon, entries.points, entries.quantiles)

    def _check_once(self, name: str, forecasts: Forecasts) -> None:
        if len(twice := forecasts.origins[1:][np.diff(forecasts.origins) == 0]):
            (date,) = self.series.iso(self.series.bars.times[twice[:1] + forecasts.horizon])
            remedy = "Keep one, or tell them apart by a column named origin or horizon."
            raise _mistake(
                self.outside, f"has two forecasts of {quoted(name)} for {date}. {remedy}"
            )

    def _check_dates(self) -> None:
        times, series = self.outside.dates.times, self.series
        first, last = series.bars.times[[0, -1]]
        inside = (first <= times) & (times <= last)
        if 2 * (self.bars > ABSENT).sum() > inside.sum() and self.horizons.any():
            return
        ours, theirs = (
            " to ".join(series.iso(np.array([t.min(), t.max()])))
            for t in (series.bars.times, times)
        )
        fault = f"has dates, {theirs}, that hardly match those of {series.name}, {ours}."
        if (self.bars > ABSENT).all():
            fault = f"lacks the prices at its origins. Give them with {named('data')}."
        raise _mistake(self.outside, fault)


def _bars_at(stamps: Stamps, series: PriceSeries) -> Ints:
    times, known = _on_its_clock(stamps, series), series.bars.times
    rows = np.searchsorted(known, times).clip(0, len(known) - 1)
    return np.where(known[rows] == times, rows, ABSENT)


def _on_its_clock(stamps: Stamps, series: PriceSeries) -> Times:
    if series.intraday:
        return stamps.on(series.calendar)
    distinct = np.unique(stamps.times[~np.isnat(stamps.times)])
    if len(distinct) > 1 and cadence.is_intraday(cadence.usual_step(distinct)):
        raise InputError(f"The forecasts are for times of day, and {series.name} has none.")
    return stamps.times.astype("datetime64[D]").astype("datetime64[s]")


def check_actual(placed: Placed, values: Floats) -> list[str]:
    """The table's own actual values must be the series'. Gives a note if they are only close."""
    outside, rows = placed.outside, placed.horizons > 0
    if outside.actual is None or not (rows := rows & ~np.isnan(outside.actual)).any():
        return []
    theirs, ours = outside.actual[rows], values[placed.bars[rows]]
    gap, move = (np.abs(each - ours).mean() for each in (theirs, values[placed.bars[rows] - 1]))
    if gap > move / 2:
        raise _mistake(
            outside,
            f"has actual values, such as {theirs[-1]:,.6g} where {placed.series.name} has "
            f"{ours[-1]:,.6g}, that are another series', on another scale or shifted in time.",
        )
    differ = f"The actual values differ from {placed.series.name}'s by {gap:.3g} on average"
    return [f"{differ}; those of {placed.series.name} count."] * bool(gap > move / 100)


def _mistake(outside: Outside, words: str) -> InputError:
    return InputError(f"{outside.name} {words}", "forecasts")
