"""The latest reply for each symbol. A file is replaced whole, so adjustments never mix."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from btcwolf.engine.bars import Bars
from btcwolf.paths import cache_dir, write_atomically
from btcwolf.prices.yahoo.history import History

MOST_SYMBOLS = 200


def recall(symbol: str) -> History | None:
    """A missing or damaged file is simply no cache."""
    try:
        with _path(symbol).open("rb") as file, np.load(file, allow_pickle=False) as saved:
            return History(
                Bars(saved["times"], *saved["prices"]),
                saved["adjusted"],
                saved["fetched"][()],
                saved["last_trade"][()],
                str(saved["zone"]),
                saved["closing"][()],
                bool(saved["never_closes"]),
            )
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None


def remember(symbol: str, history: History) -> None:
    """Prices that cannot be saved are still good prices, so failure is quiet."""
    bars, content = history.bars, io.BytesIO()
    np.savez(
        content,
        times=bars.times,
        prices=[bars.close, bars.high, bars.low],
        adjusted=history.adjusted,
        fetched=history.fetched,
        last_trade=history.last_trade,
        zone=history.zone,
        closing=history.closing,
        never_closes=history.never_closes,
    )
    path = _path(symbol)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content.getvalue())
        others = sorted(
            set(path.parent.glob("*.npz")) - {path}, key=lambda p: -p.stat().st_mtime_ns
        )
        for oldest in others[MOST_SYMBOLS - 1 :]:
            oldest.unlink()


def _path(symbol: str) -> Path:
    return cache_dir() / "yahoo" / f"{hashlib.sha256(symbol.encode()).hexdigest()[:24]}.npz"
