"""Saved runs. A result belongs to its study, so every run that asks for it shares it."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from btcwolf.engine.events import Failed, Finished
from btcwolf.engine.results import SystemResult
from btcwolf.engine.settings import CAUSAL, Settings
from btcwolf.engine.systems import System
from btcwolf.errors import InputError
from btcwolf.prices.series import PriceSeries
from btcwolf.store import codec, identity, owner
from btcwolf.store.database import transaction
from btcwolf.store.run import Run

_MEMBER_RESULTS = """
    FROM runs JOIN members ON members.run = runs.id
    LEFT JOIN results INDEXED BY result_ratios USING (study, decomp, model)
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
    status: Literal["done", "running", "unfinished", "failed"]
    best_ratio: float | None


def begin(run: Run) -> Run:
    """Record the run as this process's work. Asking again for the same gives the same id."""
    series, prices = run.series, identity.prices_digest(run.series.bars)
    versions = identity.versions(run.settings.backend)
    details = {
        "series": {name: getattr(series, name) for name in ("name", "column", "dropped", "notes")},
        "settings": asdict(run.settings),
        "run": {"test": run.test, "fee": run.fee, "tried": run.tried, "versions": versions},
    }
    name = series.name.encode(errors="replace").decode()  # a file's name need not be valid text
    key = identity.study_key(run), json.dumps(run.systems), name
    started = datetime.now(UTC).isoformat(timespec="seconds")
    state = started, owner.this_process(), run.settings.protocol
    facts = *series.iso(series.bars.times[[0, -1]]), prices, json.dumps(details)
    with transaction(write=True) as db:
        if not db.execute("SELECT 1 FROM prices WHERE digest = ?", [prices]).fetchone():
            db.execute("INSERT INTO prices VALUES (?, ?)", [prices, codec.encode_bars(series.bars)])
        found = db.execute("SELECT id FROM runs WHERE (study, systems, name) = (?, ?, ?)", key)
        (known,) = found.fetchone() or [None]
        row = [known, *key, *state, *facts]
        run_id = db.execute("REPLACE INTO runs VALUES (?,?,?,?,?,?,?,?,?,?,?)", row).lastrowid
        members = [(run_id, *system) for system in run.systems]
        db.executemany("REPLACE INTO members VALUES (?, ?, ?, NULL)", members)
    return replace(run, id=run_id, versions=versions)


def save(run: Run, outcome: Finished | Failed) -> None:
    with transaction(write=True) as db:
        if isinstance(outcome, Failed):
            query = "UPDATE members SET failure = ? WHERE (run, decomp, model) = (?, ?, ?)"
            db.execute(query, [outcome.message, run.id, *outcome.system])
            return
        result = outcome.result
        row = [
            *result.system,
            run.board.ratio(result.forecast),
            *codec.encode_result(result),
            run.id,
        ]
        db.execute("REPLACE INTO results SELECT study, ?, ?, ?, ?, ? FROM runs WHERE id = ?", row)


def end(run: Run) -> None:
    with transaction(write=True) as db:
        mine = [run.id, owner.this_process()]
        db.execute("UPDATE runs SET owner = NULL WHERE id = ? AND owner = ?", mine)


def reusable(run: Run) -> list[SystemResult]:
    """Saved results for the same prices, settings and engine."""
    with transaction() as db:
        return _results(db, identity.study_key(run), run.systems)


def load(run_id: int) -> Run:
    with transaction() as db:
        row = _find(db, run_id)
        run = _decode(db, row) if row else None
    if run is None:
        raise _unknown(run_id)
    return run


def summaries(limit: int | None = None) -> list[RunSummary]:
    """The latest started first."""
    query = f"""
        SELECT id, started, name, first, last, protocol, count(*), count(results.study),
               count(failure), min(rmse_ratio), owner
        {_MEMBER_RESULTS}
        WHERE id IN (SELECT id FROM runs ORDER BY started DESC, id DESC LIMIT ?)
        GROUP BY id ORDER BY started DESC, id DESC
    """
    with transaction() as db:
        return [_summary(row) for row in db.execute(query, [min(limit or -1, 2**62)])]


def delete(run_ids: Sequence[int]) -> None:
    """All of them or, if one is unknown, none. Results that other runs share stay."""
    with transaction(write=True) as db:
        unknown = [run_id for run_id in run_ids if not _find(db, run_id)]
        if not unknown:
            db.executemany("DELETE FROM runs WHERE id = ?", [[run_id] for run_id in run_ids])
            db.execute("DELETE FROM members WHERE run NOT IN (SELECT id FROM runs)")
            db.execute("DELETE FROM prices WHERE digest NOT IN (SELECT prices FROM runs)")
            wanted = f"SELECT results.rowid {_MEMBER_RESULTS} WHERE results.rowid IS NOT NULL"
            db.execute(f"DELETE FROM results WHERE rowid NOT IN ({wanted})")
    if unknown:
        raise _unknown(unknown[0])


def _unknown(run_id: int) -> InputError:
    return InputError(f"There is no saved run {run_id}. `btcwolf runs list` shows them all.")


def _find(db: sqlite3.Connection, run_id: int) -> sqlite3.Row | None:
    # As text, a number too large for SQLite finds nothing instead of overflowing.
    row: sqlite3.Row | None = db.execute(
        "SELECT * FROM runs WHERE id = ?", [str(run_id)]
    ).fetchone()
    return row


def _results(db: sqlite3.Connection, study: str, systems: Sequence[System]) -> list[SystemResult]:
    query = "SELECT details, arrays FROM results WHERE (study, decomp, model) = (?, ?, ?)"
    rows = ((system, db.execute(query, [study, *system]).fetchone()) for system in systems)
    return [codec.decode_result(system, *row) for system, row in rows if row]


def _decode(db: sqlite3.Connection, row: sqlite3.Row) -> Run:
    details = json.loads(row["details"])
    systems = tuple(System(*pair) for pair in json.loads(row["systems"]))
    (archive,) = db.execute(
        "SELECT arrays FROM prices WHERE digest = ?", [row["prices"]]
    ).fetchone()
    described = details["series"] | {"notes": tuple(details["series"]["notes"])}
    results = {result.system: result for result in _results(db, row["study"], systems)}
    failed = db.execute("SELECT * FROM members WHERE run = ? AND failure NOT NULL", [row["id"]])
    failures = {System(member["decomp"], member["model"]): member["failure"] for member in failed}
    return Run(
        series=PriceSeries(bars=codec.decode_bars(archive), **described),
        systems=systems,
        settings=Settings(**details["settings"]),
        results=results,
        failures={system: why for system, why in failures.items() if system not in results},
        id=row["id"],
        **details["run"],
    )


def _summary(row: sqlite3.Row) -> RunSummary:
    run_id, started, name, first, last, protocol, systems, finished, failed, best, worker = row
    status: Literal["done", "running", "unfinished", "failed"] = "unfinished"
    if worker and owner.is_alive(worker):
        status = "running"
    elif finished == systems:
        status = "done"
    elif finished + failed >= systems:
        status = "failed"
    facts = run_id, started, name, first, last, protocol
    return RunSummary(*facts, protocol != CAUSAL, systems, finished, status, best)
