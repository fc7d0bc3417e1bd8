"""Reading and deleting saved runs."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from btcwolf.engine.backtest.events import Failed, Finished
from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.bars import Bars
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import System
from btcwolf.errors import InputError, StoreError
from btcwolf.runs import Run
from btcwolf.store import codec, identity
from btcwolf.store.database import transaction


def load(run_id: int) -> Run:
    with transaction() as db:
        row = _existing(db, run_id)
        with codec.decoding(f"Run {run_id}", f"`btcwolf runs delete {run_id}` removes it."):
            systems = tuple(System.of_keys(*pair) for pair in json.loads(row["systems"]))
            run = codec.decode_run(row["details"], prices(db, row["prices"]), systems)
            run = replace(run, id=run_id, extras=_extras(db, run_id))
            for system, member in _members(db, run_id).items():
                if result := _result(db, member["study"], system, run):
                    run = run.after(Finished(result))
                elif member["failure"]:
                    run = run.after(Failed(system, member["failure"], member["traceback"] or ""))
            return run


def reusable(run: Run) -> tuple[list[SystemResult], dict[str, Forecasts]]:
    """The run's own results and extras or, if it is not saved, the results of its study."""
    with transaction() as db:
        studies = {system: member["study"] for system, member in _members(db, run.id).items()}
        studies = studies or dict.fromkeys(run.systems, identity.study_key(run))
        found = (sound_result(db, studies[system], system, run) for system in run.systems)
        return [result for result in found if result], _extras(db, run.id)


def delete(run_ids: Sequence[int]) -> None:
    """All of them or, if one is unknown, none. Results that other runs share stay."""
    with transaction(write=True) as db:
        rows = [[_existing(db, run_id)["id"]] for run_id in run_ids]
        db.executemany("DELETE FROM runs WHERE id = ?", rows)
        db.executemany("DELETE FROM members WHERE run = ?", rows)
        db.executemany("DELETE FROM extras WHERE run = ?", rows)
        db.execute("DELETE FROM prices WHERE digest NOT IN (SELECT prices FROM runs)")
        wanted = "SELECT results.rowid FROM members JOIN results USING (study, decomp, model)"
        db.execute(f"DELETE FROM results WHERE rowid NOT IN ({wanted})")


def find(db: sqlite3.Connection, run_id: int | None) -> sqlite3.Row | None:
    # As text, a number too large for SQLite finds nothing instead of overflowing.
    found = db.execute("SELECT * FROM runs WHERE id = ?", [str(run_id)])
    row: sqlite3.Row | None = found.fetchone()
    return row


def prices(db: sqlite3.Connection, digest: str) -> Bars:
    found = db.execute("SELECT arrays FROM prices WHERE digest = ?", [digest]).fetchone()
    with codec.decoding("A run's prices"):
        return codec.decode_bars(found["arrays"])


def sound_result(
    db: sqlite3.Connection, study: str, system: System, run: Run
) -> SystemResult | None:
    """A damaged result is as good as none: it is computed again."""
    with suppress(StoreError), codec.decoding("A result"):
        return _result(db, study, system, run)
    return None


def _existing(db: sqlite3.Connection, run_id: int) -> sqlite3.Row:
    if (row := find(db, run_id)) is None:
        raise InputError(f"There is no saved run {run_id}. `btcwolf runs list` shows them all.")
    return row


def _members(db: sqlite3.Connection, run_id: int | None) -> dict[System, sqlite3.Row]:
    rows = db.execute("SELECT * FROM members WHERE run = ?", [run_id])
    return {System.of_keys(row["decomp"], row["model"]): row for row in rows}


def _result(db: sqlite3.Connection, study: str, system: System, run: Run) -> SystemResult | None:
    query = "SELECT details, arrays FROM results WHERE (study, decomp, model) = (?, ?, ?)"
    row = db.execute(query, [study, *system.keys]).fetchone()
    return codec.decode_result(system, row["details"], row["arrays"], run.test) if row else None


def _extras(db: sqlite3.Connection, run_id: int | None) -> dict[str, Forecasts]:
    rows = db.execute("SELECT name, arrays FROM extras WHERE run = ? ORDER BY rowid", [run_id])
    with codec.decoding(f"Run {run_id}"):
        return {name: codec.decode_forecasts(archive) for name, archive in rows}
