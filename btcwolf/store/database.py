"""The SQLite file: its format, its transactions, and what its failures mean."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import BadZipFile

from btcwolf.errors import StoreError
from btcwolf.paths import data_dir

FORMAT = 1
BUSY_SECONDS = 30

SCHEMA = """
CREATE TABLE prices (digest TEXT PRIMARY KEY, arrays BLOB NOT NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    study TEXT NOT NULL,
    systems TEXT NOT NULL,
    name TEXT NOT NULL,
    started TEXT NOT NULL,
    owner TEXT,
    protocol TEXT NOT NULL,
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    prices TEXT NOT NULL,
    details TEXT NOT NULL,
    UNIQUE (study, systems, name)
);
CREATE TABLE members (
    run INTEGER NOT NULL,
    decomp TEXT NOT NULL,
    model TEXT NOT NULL,
    failure TEXT,
    PRIMARY KEY (run, decomp, model)
) WITHOUT ROWID;
CREATE TABLE results (
    study TEXT NOT NULL,
    decomp TEXT NOT NULL,
    model TEXT NOT NULL,
    rmse_ratio REAL,
    details TEXT NOT NULL,
    arrays BLOB NOT NULL,
    PRIMARY KEY (study, decomp, model)
);
CREATE INDEX result_ratios ON results (study, decomp, model, rmse_ratio);
CREATE TABLE forecasts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    made TEXT NOT NULL,
    late INTEGER NOT NULL,
    details TEXT NOT NULL
);
CREATE TABLE outcomes (forecast INTEGER PRIMARY KEY, time TEXT NOT NULL, actual REAL NOT NULL)
"""


def store_path() -> Path:
    return data_dir() / "store.sqlite"


@contextmanager
def transaction(*, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. Reading a store that does not exist finds it empty, and creates nothing.

    The rollback journal is kept: unlike WAL, it works on network and read-only folders.
    """
    path = store_path()
    try:
        with closing(_connect(path, write)) as db:
            db.row_factory = sqlite3.Row
            yield db
            db.commit()
    except (sqlite3.Error, OSError, BadZipFile, ValueError, KeyError, TypeError) as error:
        raise StoreError(_explain(error, path)) from error


def _connect(path: Path, write: bool) -> sqlite3.Connection:
    if write:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    target = path if write or path.exists() else ":memory:"
    db = sqlite3.connect(target, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise StoreError(
                f"The store {path} is from a newer btcwolf (format {version}) and was left "
                "untouched. Upgrade btcwolf, or set BTCWOLF_HOME to another folder."
            )
        if version == 0:
            if not write:  # a writer has made the file, but has not committed yet
                db.close()
                db = sqlite3.connect(":memory:")
            for statement in SCHEMA.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {FORMAT}")
    except BaseException:
        db.close()
        raise
    return db


def _explain(error: Exception, path: Path) -> str:
    if isinstance(error, OSError | sqlite3.OperationalError):
        cause = error.strerror if isinstance(error, OSError) else error
        return (
            f"The store {path} cannot be used ({cause}); what it holds is unchanged. "
            "Check free space and permissions, or set BTCWOLF_HOME to another folder."
        )
    return f"The store {path} is damaged ({error}). Move it aside to start a new one."
