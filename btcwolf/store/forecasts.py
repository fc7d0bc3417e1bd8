"""Saved forecasts, which are never rewritten, and their outcomes, which follow the source."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

import numpy as np

from btcwolf.prices.excerpt import Excerpt
from btcwolf.prices.source import Source
from btcwolf.store.codec import decoding
from btcwolf.store.database import transaction
from btcwolf.store.identity import digest


@dataclass(frozen=True)
class Issued:
    """What was forecast. `source` has no dates, so that reading it again finds newer prices."""

    source: Source
    name: str
    system: str
    last_date: str
    last_close: float
    date: str
    forecast: float
    intervals: dict[int, tuple[float, float]]
    excerpt: Excerpt
    settings: dict[str, object] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    horizon: int = 1


@dataclass(frozen=True)
class Outcome:
    """What prices that ran to `seen_to` said. Without a date and a close, they lacked the bar."""

    date: str | None
    actual: float | None
    seen_to: str


@dataclass(frozen=True)
class SavedForecast:
    id: int
    asset: int  # shared by the forecasts of one series
    made: str  # ISO, in UTC
    late: bool  # its bar had ended, or was in the input
    issued: Issued
    outcome: Outcome | None

    @property
    def actual(self) -> float | None:
        return self.outcome.actual if self.outcome else None


def add(issued: Issued, made: np.datetime64, *, late: bool) -> None:
    """`made` is in UTC. Saving the very same forecast again changes nothing."""
    details = json.dumps(asdict(issued))
    row = [digest(details.encode()), f"{made}+00:00", late, details]
    with transaction(write=True) as db:
        db.execute("INSERT OR IGNORE INTO forecasts VALUES (NULL, ?, ?, ?, ?, NULL)", row)


def settle(outcomes: Mapping[int, Outcome], assets: Mapping[int, int]) -> None:
    """Both are by forecast id."""
    if outcomes or assets:
        rows = [(number, o.date, o.actual, o.seen_to) for number, o in outcomes.items()]
        with transaction(write=True) as db:
            db.executemany("REPLACE INTO outcomes VALUES (?, ?, ?, ?)", rows)
            moves = [(asset, number) for number, asset in assets.items()]
            db.executemany("UPDATE forecasts SET asset = ? WHERE id = ?", moves)


def everything() -> list[SavedForecast]:
    """Oldest first."""
    query = """
        SELECT id, coalesce(asset, id), made, late, details, time, actual, seen_to
        FROM forecasts LEFT JOIN outcomes ON outcomes.forecast = id ORDER BY id
    """
    with transaction() as db:
        return [
            SavedForecast(
                number, asset, made, bool(late), _issued(text), Outcome(*seen) if seen[-1] else None
            )
            for number, asset, made, late, text, *seen in db.execute(query)
        ]


def _issued(text: str) -> Issued:
    with decoding("A saved forecast"):
        fields = json.loads(text)
        last = int(np.datetime64(fields["last_date"], "s").astype(np.int64))
        excerpt = fields.get("excerpt", {"times": [last], "close": [fields["last_close"]]})
        fields["excerpt"] = Excerpt(tuple(excerpt["times"]), tuple(excerpt["close"]))
        fields["source"] = Source(**fields["source"])
        fields["intervals"] = {int(n): tuple(ends) for n, ends in fields["intervals"].items()}
        return Issued(**fields)
