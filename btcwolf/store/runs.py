"""Reading and deleting saved runs."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from btcwolf.engine.bars import Bars
from btcwolf.engine.results import Forecasts, SystemResult
from btcwolf.engine.systems import System
from btcwolf.errors import InputError, StoreError
from btcwolf.store import codec, identity
from btcwolf.store.database import transaction
from btcwolf.store.run import Run


def load(run_id: int) -> Run:
    with transaction() as db:
        row = _existing(db, run_id)
        with codec.decoding(f"Run {run_id}", f"`btcwolf runs delete {run_id}` removes it."):
            systems = tuple(System(*pair) for pair in json.loads(row["systems"]))
            run = codec.decode_run(row["details"], prices(db, row["prices"]), systems)
            members = _members(db, run_id)
            results = {s: _result(db, study, s) for s, (study, _) in members.items() if study}
            return replace(
                run,
                id=run_id,
                results={system: result for system, result in results.items() if result},
                failures={s: why for s, (study, why) in members.items() if why and not study},
                extras=_extras(db, run_id),
            )


def reusable(run: Run) -> tuple[list[SystemResult], dict[str, Forecasts]]:
    """The run's own results and extras or, if it is not saved, the results of its study."""
    with transaction() as db:
        if run.id is None:
            studies: dict[System, str | None] = dict.fromkeys(run.systems, identity.study_key(run))
        else:
            studies = {system: study for system, (study, _) in _members(db, run.id).items()}
        found = (sound_result(db, studies.get(system), system) for system in run.systems)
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


def sound_result(db: sqlite3.Connection, study: str | None, system: System) -> SystemResult | None:
    """A damaged result is as good as none: it is computed again."""
    with suppress(StoreError), codec.decoding("A result"):
        return _result(db, study, system)
    return None


def _existing(db: sqlite3.Connection, run_id: int) -> sqlite3.Row:
    if (row := find(db, run_id)) is None:
        raise InputError(f"There is no saved run {run_id}. `btcwolf runs list` shows them all.")
    return row


def _members(db: sqlite3.Connection, run_id: int) -> dict[System, tuple[str | None, str | None]]:
    """The study of each system's result, and why it failed."""
    rows = db.execute("SELECT decomp, model, study, failure FROM members WHERE run = ?", [run_id])
    return {System(decomp, model): (study, why) for decomp, model, study, why in rows}


def _result(db: sqlite3.Connection, study: str | None, system: System) -> SystemResult | None:
    query = "SELECT details, arrays FROM results WHERE (study, decomp, model) = (?, ?, ?)"
    row = db.execute(query, [study, *system]).fetchone()
    return codec.decode_result(system, *row) if row else None


def _extras(db: sqlite3.Connection, run_id: int | None) -> dict[str, Forecasts]:
    rows = db.execute("SELECT name, arrays FROM extras WHERE run = ? ORDER BY rowid", [run_id])
    with codec.decoding(f"Run {run_id}"):
        return {name: codec.decode_forecasts(archive) for name, archive in rows}
