"""The SQLite file: its transactions, and what its failures mean."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from btcwolf.errors import StoreError
from btcwolf.paths import data_dir
from btcwolf.store.schema import FORMAT, upgrade

BUSY_SECONDS = 30
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def store_path() -> Path:
    return data_dir() / "store.sqlite"


@contextmanager
def transaction(*, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. Reading creates and changes nothing, even if the store is old or absent.

    The rollback journal is kept: unlike WAL, it works on network and read-only folders.
    """
    path = store_path()
    try:
        with ExitStack() as stack:
            db = _connect(path, write, stack)
            db.row_factory = sqlite3.Row
            yield db
            db.commit()
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(
            f"The store {path} cannot be used ({cause}); what it holds is unchanged. "
            "Check free space and permissions, or set BTCWOLF_HOME to another folder."
        ) from error
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
            raise  # a fault of ours, and the store is sound
        message = f"The store {path} is damaged ({error}). Move it aside to start a new one."
        raise StoreError(message) from error


def _connect(path: Path, write: bool, stack: ExitStack) -> sqlite3.Connection:
    def opened(target: Path | str) -> sqlite3.Connection:
        db = sqlite3.connect(target, timeout=BUSY_SECONDS, isolation_level=None)
        return stack.enter_context(closing(db))

    if write:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    db = opened(path if write or path.exists() else ":memory:")
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise StoreError(
            f"The store {path} is from a newer btcwolf (format {version}) and was left "
            "untouched. Upgrade btcwolf, or set BTCWOLF_HOME to another folder."
        )
    if version < FORMAT:
        if not write:
            original, db = db, opened(":memory:")
            original.backup(db)
            original.rollback()
        upgrade(db, version)
    return db
