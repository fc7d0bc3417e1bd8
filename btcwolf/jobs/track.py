"""The track record: saved forecasts against what happened."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from btcwolf.engine.evaluate.scores import Errors, coverage
from btcwolf.engine.risk.distribution import LEVELS
from btcwolf.errors import BtcwolfError, InputError, SourceError
from btcwolf.jobs.outcomes import asset_of, settle
from btcwolf.prices import clock
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.store import forecasts
from btcwolf.store.forecasts import SavedForecast

CORRECTIONS = np.timedelta64(14, "D")  # for this long, a ticker is asked again about an outcome

Status = Literal["scored", "pending", "late", "repeat", "void"]


@dataclass(frozen=True)
class Entry:
    """Only the first timely forecast of a bar counts; a later one is a repeat."""

    saved: SavedForecast
    status: Status


@dataclass(frozen=True)
class Record:
    """One series' forecasts at one horizon, oldest first. Figures are NaN until one is scored."""

    name: str
    horizon: int
    entries: tuple[Entry, ...]
    errors: Errors
    naive: Errors
    coverage: dict[int, float]

    @property
    def rmse_ratio(self) -> float:
        return self.errors.over(self.naive)

    def count(self, status: Status) -> int:
        return sum(entry.status == status for entry in self.entries)


def records() -> list[Record]:
    """The record of each series and horizon as it stands. No prices are read."""
    return [each for own in _grouped(forecasts.everything()).values() for each in _records(own)]


def track(source: Source | None = None) -> tuple[list[Record], list[BtcwolfError]]:
    """Score what can be scored by now. Sources that cannot be read are listed, not fatal."""
    if source is not None:
        asset = asset_of(source)
        found = settle(asset, load(source))
        groups = _grouped(forecasts.everything()).items()
        chosen = (own for key, own in groups if key == found or _names(own, asset))
        return [each for own in chosen for each in _records(own)], []
    by_source: dict[Source, list[SavedForecast]] = defaultdict(list)
    for saved in forecasts.everything():
        by_source[saved.issued.source].append(saved)
    problems: list[BtcwolfError] = []
    for asset, own in by_source.items():
        try:
            _read_again(asset, own)
        except (InputError, SourceError) as error:
            problems += [error] * any(saved.outcome is None for saved in own)
    return records(), problems


def _names(own: list[SavedForecast], asset: Source) -> bool:
    return asset.data != "-" and any(saved.issued.source == asset for saved in own)


def _read_again(asset: Source, own: list[SavedForecast]) -> None:
    """A file costs nothing to read; a ticker is asked only while it may have news."""
    if asset.ticker:
        recent = str(clock.now() - CORRECTIONS)
        if all(saved.outcome and saved.issued.date < recent for saved in own):
            return
        oldest = min(saved.issued.excerpt.times[0] for saved in own)
        settle(asset, load(replace(asset, start=str(np.datetime64(oldest, "s"))[:10])))
    elif asset.data != "-":
        settle(asset, load(asset))


def _grouped(everything: Iterable[SavedForecast]) -> dict[int, list[SavedForecast]]:
    groups = defaultdict(list)
    for saved in everything:
        groups[saved.asset].append(saved)
    return groups


def _entries(own: list[SavedForecast]) -> tuple[Entry, ...]:
    seen: set[str] = set()
    entries = []
    for saved in own:
        status: Status
        if saved.late:
            status = "late"
        elif saved.issued.last_date in seen:
            status = "repeat"
        else:
            seen.add(saved.issued.last_date)
            status = (
                "scored" if saved.actual is not None else "void" if saved.outcome else "pending"
            )
        entries.append(Entry(saved, status))
    return tuple(entries)


def _records(own: list[SavedForecast]) -> list[Record]:
    name, horizons = own[-1].issued.name, sorted({saved.issued.horizon for saved in own})
    return [_record(name, h, _entries([s for s in own if s.issued.horizon == h])) for h in horizons]


def _record(name: str, horizon: int, entries: tuple[Entry, ...]) -> Record:
    scored = [entry.saved for entry in entries if entry.status == "scored"]
    if not scored:
        unknown = Errors(math.nan, math.nan, math.nan)
        return Record(name, horizon, entries, unknown, unknown, dict.fromkeys(LEVELS, math.nan))
    actual, issued = np.array([saved.actual for saved in scored]), [s.issued for s in scored]
    bounds = {level: np.array([each.intervals[level] for each in issued]) for level in LEVELS}
    return Record(
        name,
        horizon,
        entries,
        Errors.of(actual, np.array([each.forecast for each in issued])),
        Errors.of(actual, np.array([each.last_close for each in issued])),
        {level: coverage(actual, ends[:, 0], ends[:, 1]) for level, ends in bounds.items()},
    )
