import numpy as np
import pytest

from btcwolf.prices import clock
from btcwolf.prices.load import load
from btcwolf.prices.source import Source


@pytest.fixture
def read(tmp_path):
    """Load text or bytes as a file, with any options of `Source`."""

    def read(content, encoding="utf-8", **options):
        path = tmp_path / "prices.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return load(Source(str(path), **options))

    return read


@pytest.fixture
def set_clock(monkeypatch):
    return lambda now: monkeypatch.setattr(clock, "now", lambda: np.datetime64(now, "s"))
