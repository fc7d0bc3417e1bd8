"""The latest reply for each symbol. A file is replaced whole, so adjustments never mix."""

import gzip
import hashlib
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from btcwolf.paths import cache_dir, write_atomically
from btcwolf.prices.yahoo.history import History
from btcwolf.prices.yahoo.reply import Reply

MOST_SYMBOLS = 200


def recall(symbol: str) -> History | None:
    """A missing or damaged file is simply no cache."""
    try:
        fetched, _, body = gzip.decompress(_path(symbol).read_bytes()).decode().partition("\n")
        history = History.of(Reply.parse(body, np.datetime64(fetched, "s")))
    except (OSError, EOFError, zlib.error, ValueError, LookupError):
        return None
    return history if len(history.finished) else None


def remember(symbol: str, reply: Reply) -> None:
    """Prices that cannot be saved are still good prices, so failure is quiet."""
    path = _path(symbol)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, gzip.compress(f"{reply.fetched}\n{reply.body}".encode(), 1))
        others = set(path.parent.glob("[!.]*")) - {path}  # a hidden file is being written
        for oldest in sorted(others, key=lambda p: -p.stat().st_mtime_ns)[MOST_SYMBOLS - 1 :]:
            oldest.unlink()


def _path(symbol: str) -> Path:
    return cache_dir() / "yahoo" / f"{hashlib.sha256(symbol.encode()).hexdigest()[:24]}.gz"
