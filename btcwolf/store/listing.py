"""The saved runs at a glance."""

import sqlite3
from dataclasses import dataclass
from typing import Literal

from btcwolf.engine.settings import CAUSAL
from btcwolf.store import owner
from btcwolf.store.database import transaction

Status = Literal["done", "running", "unfinished", "failed"]

_LATEST = """
    SELECT id, started, name, first, last, protocol, owner, count(*) AS systems,
           count(members.study) AS finished, count(failure) AS failed, min(rmse_ratio) AS best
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
    best_ratio: float | None


def summaries(limit: int | None = None) -> list[RunSummary]:
    """The latest started first."""
    with transaction() as db:
        return [_summary(row) for row in db.execute(_LATEST, [min(limit or -1, 2**62)])]


def _summary(row: sqlite3.Row) -> RunSummary:
    columns = ("id", "started", "name", "first", "last", "protocol", "systems", "finished")
    return RunSummary(
        **{name: row[name] for name in columns},
        look_ahead=row["protocol"] != CAUSAL,
        status=_status(row),
        best_ratio=row["best"],
    )


def _status(row: sqlite3.Row) -> Status:
    if row["owner"] and owner.is_alive(row["owner"]):
        return "running"
    if row["finished"] == row["systems"]:
        return "done"
    return "failed" if row["finished"] + row["failed"] >= row["systems"] else "unfinished"
