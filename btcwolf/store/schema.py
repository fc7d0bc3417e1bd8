"""The store's tables, and the way to them from every earlier format."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import asdict

from btcwolf.errors import StoreError
from btcwolf.prices.excerpt import Excerpt
from btcwolf.store import codec

FORMAT = 2

_TABLES = """
CREATE TABLE IF NOT EXISTS prices (digest TEXT PRIMARY KEY, arrays BLOB NOT NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    study TEXT NOT NULL,  -- under the engine that last worked on the run
    engine TEXT NOT NULL,
    systems TEXT NOT NULL,
    name TEXT NOT NULL,
    started TEXT NOT NULL,
    owner TEXT,
    protocol TEXT NOT NULL,
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    prices TEXT NOT NULL,
    details TEXT NOT NULL
);
CREATE INDEX run_names ON runs (name, systems, study, engine);
CREATE TABLE members (
    run INTEGER NOT NULL,
    decomp TEXT NOT NULL,
    model TEXT NOT NULL,
    study TEXT,  -- of its result, once it has one
    failure TEXT,
    traceback TEXT,
    PRIMARY KEY (run, decomp, model)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS results (
    study TEXT NOT NULL,
    decomp TEXT NOT NULL,
    model TEXT NOT NULL,
    rmse_ratio REAL,
    details TEXT NOT NULL,
    arrays BLOB NOT NULL,
    PRIMARY KEY (study, decomp, model)
);
CREATE INDEX IF NOT EXISTS result_ratios ON results (study, decomp, model, rmse_ratio);
CREATE TABLE extras (  -- a run's forecasts that are no system's
    run INTEGER NOT NULL,
    name TEXT NOT NULL,
    arrays BLOB NOT NULL,
    PRIMARY KEY (run, name)
);
CREATE TABLE forecasts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    made TEXT NOT NULL,
    late INTEGER NOT NULL,
    details TEXT NOT NULL,
    asset INTEGER  -- the first forecast of the same series, if that is another
);
CREATE TABLE outcomes (
    forecast INTEGER PRIMARY KEY,
    time TEXT,  -- with no time and no close, the bar is missing
    actual REAL,
    seen_to TEXT NOT NULL  -- the last bar of the prices that said so
)
"""

_REBUILT = ("runs", "members", "forecasts", "outcomes")
_FROM_FIRST = """
INSERT INTO runs
    SELECT id, study, '', systems, name, started, owner, protocol, first, last, prices, details
    FROM old_runs;
INSERT INTO members
    SELECT run, decomp, model, results.study, failure, NULL
    FROM old_members JOIN old_runs ON run = id LEFT JOIN results USING (study, decomp, model);
INSERT INTO forecasts
    SELECT *, min(id) OVER (PARTITION BY
        CASE WHEN json_valid(details) THEN json_extract(details, '$.source') END)
    FROM old_forecasts;
INSERT INTO outcomes SELECT *, time FROM old_outcomes;
DELETE FROM sqlite_sequence WHERE name IN ('runs', 'forecasts');
UPDATE sqlite_sequence SET name = substr(name, 5)
"""


def upgrade(db: sqlite3.Connection, version: int) -> None:
    """Within the caller's transaction. Version 0 is an empty file."""
    if version == 0:
        _execute(db, _TABLES)
    else:
        _from_first(db)
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _execute(db: sqlite3.Connection, script: str) -> None:
    for statement in script.split(";"):  # `executescript` would commit
        db.execute(statement)


def _from_first(db: sqlite3.Connection) -> None:
    for table in _REBUILT:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    _execute(db, _TABLES)
    _execute(db, _FROM_FIRST)
    for table in _REBUILT:
        db.execute(f"DROP TABLE old_{table}")
    _add_excerpts(db)


def _add_excerpts(db: sqlite3.Connection) -> None:
    """Format 1 kept one close with a forecast, and the rest with the run that it came from."""
    digests: dict[tuple[str, str], list[str]] = {}
    for name, last, digest in db.execute("SELECT DISTINCT name, last, prices FROM runs"):
        digests.setdefault((name, last), []).append(digest)
    for number, text in db.execute("SELECT id, details FROM forecasts").fetchall():
        with suppress(StoreError), codec.decoding("A forecast"):  # its damage is no other's
            issued = json.loads(text)
            for digest in digests.get((issued["name"], issued["last_date"]), []):
                found = db.execute("SELECT arrays FROM prices WHERE digest = ?", [digest])
                bars = codec.decode_bars(found.fetchone()[0])
                if bars.close[-1] == issued["last_close"]:
                    text = json.dumps(issued | {"excerpt": asdict(Excerpt.of(bars))})
                    db.execute("UPDATE forecasts SET details = ? WHERE id = ?", [text, number])
