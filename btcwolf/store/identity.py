"""What makes two pieces of work the same: the prices, the settings and the engine."""

import hashlib
import json
import platform
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from pathlib import Path

import btcwolf
from btcwolf.engine.bars import Bars
from btcwolf.runs import Run

_LIBRARIES = {
    "fast": ("numpy", "scipy", "numba"),
    "reference": ("numpy", "scipy", "numba", "PyWavelets", "ewtpy", "EMD-signal", "vmdpy"),
}


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


@cache
def engine_versions(backend: str) -> dict[str, str]:
    """All that decides the numbers. The engine counts by its source, so no edit goes unnoticed."""
    sources = sorted((Path(btcwolf.__file__).parent / "engine").rglob("*.py"))
    engine = digest(*(source.read_text("utf-8").encode() for source in sources))
    return {"engine": engine, **{name: version(name) for name in _LIBRARIES[backend]}}


def engine_key(backend: str) -> str:
    return digest(json.dumps(engine_versions(backend), sort_keys=True).encode())


def versions(backend: str) -> dict[str, str]:
    own = {"btcwolf": btcwolf.__version__, "python": platform.python_version()}
    return own | engine_versions(backend)


def prices_digest(bars: Bars) -> str:
    return digest(*(array.tobytes() for array in vars(bars).values()))


def study_key(run: Run) -> str:
    # A split is the same split whether it was given as a date or as a size.
    settings = asdict(run.settings) | {"test_size": None, "test_start": run.test}
    facts = [prices_digest(run.series.bars), settings, engine_versions(run.settings.backend)]
    return digest(json.dumps(facts, sort_keys=True).encode())
