"""The track record: saved forecasts against what happened."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from btcwolf.engine.intervals import LEVELS, coverage
from btcwolf.engine.scores import Errors
from btcwolf.errors import BtcwolfError, InputError, SourceError
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.store import forecasts
from btcwolf.store.forecasts import Claim, SavedForecast

ADJUSTMENT = 0.03  # an old close that has moved further than this was adjusted, not corrected

Status = Literal["scored", "pending", "late", "repeat"]


@dataclass(frozen=True)
class Entry:
    """Only the first timely forecast of a bar counts; a later one is a repeat."""

    saved: SavedForecast
    status: Status


@dataclass(frozen=True)
class Record:
    """One source's forecasts, oldest first. Figures are NaN until one is scored."""

    name: str
    entries: tuple[Entry, ...]
    errors: Errors
    naive: Errors
    coverage: dict[int, float]

    @property
    def rmse_ratio(self) -> float:
        return self.errors.over(self.naive)

    def count(self, status: Status) -> int:
        return sum(entry.status == status for entry in self.entries)


def asset_of(source: Source) -> Source:
    """The same asset, whatever the dates, the working folder or the ticker's letter case."""
    data = source.data
    if data not in (None, "-"):
        data = str(Path(data).expanduser().absolute())
    ticker = source.ticker and source.ticker.strip().upper()
    return replace(source, data=data, ticker=ticker, start=None, end=None)


def records(source: Source | None = None, series: PriceSeries | None = None) -> list[Record]:
    """The record as it stands, of every source or of one. No prices are read."""
    entries = _entries(forecasts.everything())
    if source is not None:
        asset = asset_of(source)
        own = [e for e in entries if _belongs(e.saved.claim, asset, series)]
        return [_record(own)] if own else []
    groups: dict[Source, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.saved.claim.source].append(entry)
    return [_record(group) for group in groups.values()]


def track(source: Source | None = None) -> tuple[list[Record], list[BtcwolfError]]:
    """Score what can be scored by now. Sources that cannot be read are listed, not fatal."""
    if source is not None:
        series = load(source)
        settle(asset_of(source), series)
        return records(source, series), []
    waiting: dict[Source, list[str]] = defaultdict(list)
    for saved in forecasts.everything():
        if saved.actual is None and saved.claim.source.data != "-":
            waiting[saved.claim.source].append(saved.claim.last_date)
    problems: list[BtcwolfError] = []
    for asset, dates in waiting.items():
        try:
            settle(asset, load(replace(asset, start=min(dates)[:10] if asset.ticker else None)))
        except (InputError, SourceError) as error:
            problems.append(error)
    return records(), problems


def settle(asset: Source, series: PriceSeries) -> None:
    """A forecast's outcome is the first bar after the last that it saw."""
    times, close, outcomes = series.bars.times, series.bars.close, []
    for saved in forecasts.everything():
        claim = saved.claim
        seen = _row_of(claim, series) if saved.actual is None else None
        if seen is not None and seen + 1 < len(close) and _belongs(claim, asset, series):
            # After a split the source restates old prices; the forecast keeps its own units.
            factor = claim.last_close / close[seen]
            actual = close[seen + 1] * (factor if abs(factor - 1) > ADJUSTMENT else 1)
            outcomes.append((saved.id, series.iso(times[[seen + 1]])[0], float(actual)))
    if outcomes:
        forecasts.settle(outcomes)


def _row_of(claim: Claim, series: PriceSeries) -> int | None:
    times, last = series.bars.times, np.datetime64(claim.last_date, "s")
    row = int(np.searchsorted(times, last))
    return row if row < len(times) and times[row] == last else None


def _belongs(claim: Claim, asset: Source, series: PriceSeries | None) -> bool:
    """Piped and renamed files have no lasting name, and are known by the close that was seen."""
    if claim.source == asset and (asset.data != "-" or series is None):
        return True
    row = _row_of(claim, series) if series else None
    return bool(series and row is not None and series.bars.close[row] == claim.last_close)


def _entries(saved_forecasts: list[SavedForecast]) -> list[Entry]:
    seen: set[tuple[str, Source | float]] = set()
    entries = []
    for saved in saved_forecasts:
        claim = saved.claim
        keys: set[tuple[str, Source | float]] = {(claim.last_date, claim.last_close)}
        if claim.source.data != "-":
            keys.add((claim.date, claim.source))
        status: Status = "pending" if saved.actual is None else "scored"
        if saved.late:
            status = "late"
        elif keys & seen:
            status = "repeat"
        else:
            seen |= keys
        entries.append(Entry(saved, status))
    return entries


def _record(entries: list[Entry]) -> Record:
    name = entries[-1].saved.claim.name
    scored = [entry.saved for entry in entries if entry.status == "scored"]
    if not scored:
        unknown = Errors(math.nan, math.nan, math.nan)
        return Record(name, tuple(entries), unknown, unknown, dict.fromkeys(LEVELS, math.nan))
    actual, claims = np.array([saved.actual for saved in scored]), [s.claim for s in scored]
    bounds = {level: np.array([claim.intervals[level] for claim in claims]) for level in LEVELS}
    return Record(
        name,
        tuple(entries),
        Errors.of(actual, np.array([claim.forecast for claim in claims])),
        Errors.of(actual, np.array([claim.last_close for claim in claims])),
        {level: coverage(actual, ends[:, 0], ends[:, 1]) for level, ends in bounds.items()},
    )
