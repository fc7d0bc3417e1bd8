"""Saved forecasts, which are never rewritten, and the outcomes that are later added to them."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass

import numpy as np

from btcwolf.prices.source import Source
from btcwolf.store.database import transaction
from btcwolf.store.identity import digest


@dataclass(frozen=True)
class Claim:
    """What was forecast. `source` has no dates, so that reading it again finds newer prices."""

    source: Source
    name: str
    system: str
    last_date: str
    last_close: float
    date: str
    forecast: float
    intervals: dict[int, tuple[float, float]]


@dataclass(frozen=True)
class SavedForecast:
    id: int
    made: str  # ISO, in UTC
    late: bool  # made when its outcome was already known
    claim: Claim
    actual_date: str | None
    actual: float | None


def add(claim: Claim, made: np.datetime64, *, late: bool) -> None:
    """`made` is in UTC. Saving the very same forecast again changes nothing."""
    details = json.dumps(asdict(claim))
    row = [digest(details.encode()), f"{made}+00:00", late, details]
    with transaction(write=True) as db:
        db.execute("INSERT OR IGNORE INTO forecasts VALUES (NULL, ?, ?, ?, ?)", row)


def settle(outcomes: Iterable[tuple[int, str, float]]) -> None:
    """Record (forecast id, date, close). The first outcome seen stands."""
    with transaction(write=True) as db:
        db.executemany("INSERT OR IGNORE INTO outcomes VALUES (?, ?, ?)", outcomes)


def everything() -> list[SavedForecast]:
    """Oldest first."""
    query = """
        SELECT id, made, late, details, time, actual
        FROM forecasts LEFT JOIN outcomes ON outcomes.forecast = id ORDER BY id
    """
    with transaction() as db:
        return [
            SavedForecast(number, made, bool(late), _claim(details), time, actual)
            for number, made, late, details, time, actual in db.execute(query)
        ]


def _claim(text: str) -> Claim:
    fields = json.loads(text)
    intervals = {int(level): tuple(ends) for level, ends in fields["intervals"].items()}
    return Claim(**fields | {"source": Source(**fields["source"]), "intervals": intervals})
