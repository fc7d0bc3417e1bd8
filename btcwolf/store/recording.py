"""Saving a run as it goes. A saved run gains what it lacks, and is never otherwise changed.

A result belongs to its study, so every run that asks for it shares it.
"""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from btcwolf.engine.backtest.events import Failed, Finished
from btcwolf.engine.forecasts import Forecasts
from btcwolf.runs import COMBINED, Run
from btcwolf.store import codec, identity, owner, runs
from btcwolf.store.database import transaction

_UNFINISHED = "EXISTS (SELECT 1 FROM members WHERE run = runs.id AND members.study IS NULL)"
_ONE_ENGINE = "NOT EXISTS (SELECT 1 FROM members WHERE run = runs.id AND members.study != :study)"
_SAME_OR_RESUMABLE = f"""
    SELECT * FROM runs WHERE name = :name AND systems = :systems AND CASE
        WHEN :fresh THEN study = :study AND {_ONE_ENGINE}
        ELSE study = :study OR (engine != :engine AND {_UNFINISHED})
    END ORDER BY id DESC
"""
_ADOPT_RESULTS = """
    UPDATE members SET study = :study WHERE run = :id AND study IS NULL
    AND (:study, decomp, model) IN (SELECT study, decomp, model FROM results WHERE study = :study)
"""


def begin(run: Run, *, fresh: bool) -> Run:
    """Give the run its id: that of the saved run which it repeats or resumes, or a new one."""
    run = replace(run, versions=identity.versions(run.settings.backend))
    keys = {
        "study": identity.study_key(run),
        "engine": identity.engine_key(run.settings.backend),
        "prices": identity.prices_digest(run.series.bars),
        "systems": json.dumps([system.keys for system in run.systems]),
        "name": _text(run.series.name),
        "fresh": fresh,
    }
    with transaction(write=True) as db:
        row = runs.find(db, run.id) if run.id else None
        row = row or next(
            (r for r in db.execute(_SAME_OR_RESUMABLE, keys) if _asks_the_same(db, r, run, keys)),
            None,
        )
        row = row or _insert(db, run, keys)
        saved = codec.decode_run(row["details"], run.series.bars, run.systems)
        if db.execute(f"SELECT {_UNFINISHED} FROM runs WHERE id = ?", [row["id"]]).fetchone()[0]:
            saved = replace(saved, versions=_merged(saved.versions, run.versions))
            _take_over(db, saved, keys | {"id": row["id"]})
    return replace(run, id=row["id"], versions=saved.versions)


def save(run: Run, outcome: Finished | Failed) -> None:
    member = "(run, decomp, model) = (?, ?, ?)"
    with transaction(write=True) as db:
        _sign(db, run, owner.signature())
        if isinstance(outcome, Failed):
            query = (
                f"UPDATE members SET failure = ?, traceback = ? WHERE {member} AND study IS NULL"
            )
            db.execute(
                query,
                [_text(outcome.message), _text(outcome.traceback), run.id, *outcome.system.keys],
            )
            return
        result, row = outcome.result, runs.find(db, run.id)
        if row is None:  # deleted meanwhile
            return
        key = [row["study"], *result.system.keys]
        if runs.sound_result(db, row["study"], result.system, run) is None:
            columns = [run.board.ratio(result.forecasts), *codec.encode_result(result)]
            db.execute("REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)", [*key, *columns])
        query = f"UPDATE members SET study = ?, failure = NULL WHERE {member}"
        db.execute(query, [row["study"], run.id, *result.system.keys])


def save_extras(run: Run, extras: Mapping[str, Forecasts]) -> None:
    rows = [(name, codec.encode_forecasts(found), run.id) for name, found in extras.items()]
    with transaction(write=True) as db:
        db.executemany("INSERT OR IGNORE INTO extras SELECT id, ?, ? FROM runs WHERE id = ?", rows)


def end(run: Run) -> None:
    with transaction(write=True) as db:
        _sign(db, run, None)


def _sign(db: sqlite3.Connection, run: Run, signature: str | None) -> None:
    """Unless another process has taken the run over."""
    query = "UPDATE runs SET owner = ? WHERE id = ? AND instr(owner, ?) = 1"
    db.execute(query, [signature, run.id, owner.this_process()])


def _asks_the_same(
    db: sqlite3.Connection, row: sqlite3.Row, run: Run, keys: Mapping[str, object]
) -> bool:
    def request(of: Run) -> tuple[object, ...]:
        return of.settings, of.test, of.fee, of.tried or len(of.systems), of.series.column

    if request(codec.decode_run(row["details"], run.series.bars, run.systems)) != request(run):
        return False
    if row["prices"] == keys["prices"]:
        return True
    # An upgrade may read columns that were passed over before.
    saved, asked = runs.prices(db, row["prices"]), run.series.bars
    return all(
        np.array_equal(column, getattr(asked, name), equal_nan=True)
        or (name in ("open", "volume") and np.isnan(column).all())
        for name, column in vars(saved).items()
    )


def _insert(db: sqlite3.Connection, run: Run, keys: Mapping[str, object]) -> sqlite3.Row:
    first, last = run.series.iso(run.series.bars.times[[0, -1]])
    values = {
        **keys,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "protocol": run.settings.protocol,
        "first": first,
        "last": last,
        "details": codec.encode_run(run),
    }
    query = """
        INSERT INTO runs VALUES (NULL, :study, :engine, :systems, :name, :started, NULL,
                                 :protocol, :first, :last, :prices, :details)
    """
    number = db.execute(query, values).lastrowid
    members = [(number, *system.keys) for system in run.systems]
    db.executemany("INSERT INTO members VALUES (?, ?, ?, NULL, NULL, NULL)", members)
    row: sqlite3.Row = db.execute("SELECT * FROM runs WHERE id = ?", [number]).fetchone()
    return row


def _take_over(db: sqlite3.Connection, run: Run, keys: Mapping[str, object]) -> None:
    """Make an unfinished run this process's work, under this engine."""
    if not db.execute("SELECT 1 FROM prices WHERE digest = :prices", keys).fetchone():
        archive = codec.encode_bars(run.series.bars)
        db.execute("INSERT INTO prices VALUES (?, ?)", [keys["prices"], archive])
    query = """
        UPDATE runs SET study = :study, engine = :engine, prices = :prices, owner = :owner,
                        details = :details WHERE id = :id
    """
    db.execute(query, {**keys, "owner": owner.signature(), "details": codec.encode_run(run)})
    db.execute("UPDATE members SET failure = NULL WHERE run = :id", keys)
    stale = keys["id"], COMBINED  # it was of fewer systems
    db.execute("DELETE FROM extras WHERE (run, name) = (?, ?)", stale)
    if not keys["fresh"]:
        db.execute(_ADOPT_RESULTS, keys)


def _merged(earlier: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    """A run that was resumed after an upgrade names the versions of both parts."""
    parts = {name: earlier.get(name, version).split(" and ") for name, version in now.items()}
    return {name: " and ".join(dict.fromkeys([*parts[name], now[name]])) for name in now}


def _text(text: str) -> str:
    return text.encode(errors="replace").decode()  # a file's name need not be valid text
