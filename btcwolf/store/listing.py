"""The saved runs at a glance."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Literal

from btcwolf.engine.settings import CAUSAL, PRICE
from btcwolf.store import owner
from btcwolf.store.database import transaction

Status = Literal["done", "running", "unfinished", "failed"]

_LATEST = """
    SELECT id, started, name, first, last, protocol, owner, count(*) AS systems,
           count(members.study) AS finished, count(failure) AS failed, min(rmse_ratio) AS best,
           CASE WHEN json_valid(runs.details) THEN json_extract(runs.details, '$.settings') END
    FROM runs JOIN members ON members.run = runs.id
    LEFT JOIN results INDEXED BY result_ratios
        ON (results.study, results.decomp, results.model)
         = (members.study, members.decomp, members.model)
    WHERE id IN (SELECT id FROM runs ORDER BY started DESC, id DESC LIMIT ?)
    GROUP BY id ORDER BY started DESC, id DESC
"""


@dataclass(frozen=True)
class RunSummary:
    id: int
    started: str  # ISO, in UTC
    name: str
    first: str
    last: str
    protocol: str
    look_ahead: bool
    systems: int
    finished: int
    status: Status
    best_ratio: float | None  # RMSE over naive's or, for volatility, QLIKE over HAR's
    target: str = PRICE
    horizon: int = 1


def summaries(limit: int | None = None) -> list[RunSummary]:
    """The latest started first."""
    with transaction() as db:
        return [_summary(row) for row in db.execute(_LATEST, [min(limit or -1, 2**62)])]


def _summary(row: sqlite3.Row) -> RunSummary:
    settings = json.loads(row[-1] or "{}")
    columns = ("id", "started", "name", "first", "last", "protocol", "systems", "finished")
    return RunSummary(
        **{name: row[name] for name in columns},
        look_ahead=row["protocol"] != CAUSAL,
        status=_status(row),
        best_ratio=row["best"],
        **{name: settings[name] for name in ("target", "horizon") if name in settings},
    )


def _status(row: sqlite3.Row) -> Status:
    if row["owner"] and owner.is_alive(row["owner"]):
        return "running"
    if row["finished"] == row["systems"]:
        return "done"
    return "failed" if row["finished"] + row["failed"] >= row["systems"] else "unfinished"
