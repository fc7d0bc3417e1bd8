"""Many assets at a glance: each one's risk, with no search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from btcwolf.errors import BtcwolfError, InputError, SourceError, named
from btcwolf.jobs import watchlist
from btcwolf.jobs.risk import Risk, assess
from btcwolf.prices import clock
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source, several
from btcwolf.prices.wording import counted


@dataclass(frozen=True, eq=False)
class Watched:
    """`closed` is when the last bar ended, and `due` when the next one does, both in UTC.

    The risk's costly figures are kept, so that drawing the row never waits.
    """

    name: str
    risk: Risk
    closed: np.datetime64
    due: np.datetime64
    intervals: dict[int, tuple[float, float]]
    var: dict[int, float]
    broke_range: int

    @classmethod
    def of(cls, name: str, series: PriceSeries) -> "Watched":
        (risk,) = assess(series)
        closed, due = series.calendar.closing(series.bars.times), series.next_closing()
        return cls(name, risk, closed, due, risk.intervals, risk.var, risk.broke_range)

    @property
    def age(self) -> float:
        """Seconds since the last close."""
        return max(float((clock.now() - self.closed) / np.timedelta64(1, "s")), 0)

    @property
    def stale(self) -> bool:
        """Whether the next bar is already over, or the price is no current one."""
        return bool(self.risk.series.stale or clock.now() >= self.due)

    @property
    def change(self) -> float:
        """Of the last bar, in percent."""
        before, last = map(float, self.risk.series.bars.close[-2:])
        return 100 * (last - before) / (abs(before) or np.nan)

    @property
    def range(self) -> tuple[float, float]:
        """The next bar's 90% interval, in percent of the last close."""
        low, high = map(self.risk.change, self.intervals[90])
        return low, high


class Unusable(NamedTuple):
    name: str
    source: str  # as it was given
    error: BtcwolfError


Row = Watched | Unusable


@dataclass(frozen=True)
class Request:
    """What the command and the API are asked. `options` hold for every source that can use them."""

    data: list[str] = field(default_factory=list)
    tickers: list[str] = field(default_factory=list)
    options: Source = field(default_factory=Source)
    offline: bool = False
    save: bool = False
    add: bool = False
    remove: list[str] = field(default_factory=list)

    def carry_out(self) -> tuple[list[Row], str | None]:
        """The rows, and what became of the saved list if it was to change."""
        given = several(self.data, self.tickers)
        self._check(given)
        if self.remove:
            watchlist.remove(self.remove)
        sources = [each.with_options(self.options) for each in given or watchlist.saved()]
        rows = list(watch(sources, offline=self.offline))
        if not (self.save or self.add or self.remove):
            return rows, None
        if given and all(map(_is_mistaken, rows)):
            return rows, "The watchlist is as it was: none of these can be used."
        if given:
            (watchlist.save if self.save else watchlist.add)(sources)
        return rows, f"The watchlist now has {counted(len(watchlist.saved()), 'asset')}."

    def _check(self, given: list[Source]) -> None:
        data, ticker, save, add, remove = map(named, ("data", "ticker", "save", "add", "remove"))
        if self.save + self.add + bool(self.remove) > 1:
            raise InputError(f"Give only one of {save}, {add} and {remove}.", "save")
        if self.remove and given:
            raise InputError(f"{remove} takes names from the list, and no source.", "remove")
        if self.save or self.add:
            if not given:
                raise InputError(f"There is nothing to save: give {data} or {ticker}.", "save")
            watchlist.check_savable(given)
        elif not (given or self.remove or watchlist.saved()):
            how = f"Give {data} or {ticker} for each asset, and {save} to keep them."
            raise InputError(f"There is no watchlist yet. {how}", "data")


def watch(sources: Sequence[Source], *, offline: bool = False) -> Iterator[Row]:
    """A row for each distinct source, in order, made only when it is asked for."""
    for name, source in watchlist.by_name(sources).items():
        yield look_at(name, source, offline=offline)


def look_at(name: str, source: Source, *, offline: bool = False) -> Row:
    """With `offline`, a ticker comes from the cache, however old, and Yahoo is never asked."""
    try:
        return Watched.of(name, load(source, offline=offline))
    except (InputError, SourceError) as error:
        return Unusable(name, source.data or source.ticker or name, error)


def _is_mistaken(row: Row) -> bool:
    """A ticker that cannot be reached today is still worth keeping."""
    return isinstance(row, Unusable) and isinstance(row.error, InputError)
