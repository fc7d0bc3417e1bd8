"""Results and prices as JSON and as NumPy archives, which carry checksums and no pickles."""

import io
import json
from dataclasses import asdict

import numpy as np

from btcwolf.engine.bars import Bars
from btcwolf.engine.gwo import Snapshot
from btcwolf.engine.models.space import ChoiceAxis, LogAxis
from btcwolf.engine.results import SystemResult
from btcwolf.engine.systems import System

_SERIES = ("validation", "forecast", "lo90", "hi90")
_PACK = ("positions", "fitness", "leaders", "leader_fitness")


def _archive(arrays: dict[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def _arrays(archive: bytes) -> dict[str, np.ndarray]:
    return dict(np.lib.npyio.NpzFile(io.BytesIO(archive), allow_pickle=False))


def encode_bars(bars: Bars) -> bytes:
    return _archive(vars(bars))


def decode_bars(archive: bytes) -> Bars:
    return Bars(**_arrays(archive))


def encode_result(result: SystemResult) -> tuple[str, bytes]:
    details = {
        "params": result.params,
        "space": [asdict(axis) for axis in result.space],
        "seconds": result.seconds,
    }
    arrays = {name: getattr(result, name) for name in (*_SERIES, "next_forecast")}
    arrays |= {name: np.array([getattr(state, name) for state in result.hunt]) for name in _PACK}
    return json.dumps(details), _archive(arrays)


def decode_result(system: System, text: str, archive: bytes) -> SystemResult:
    details, arrays = json.loads(text), _arrays(archive)
    states = zip(*(arrays[name] for name in _PACK), strict=True)
    return SystemResult(
        system=system,
        params=details["params"],
        **{name: arrays[name] for name in _SERIES},
        next_forecast=float(arrays["next_forecast"]),
        space=tuple(
            ChoiceAxis(axis["name"], tuple(axis["choices"]))
            if "choices" in axis
            else LogAxis(**axis)
            for axis in details["space"]
        ),
        hunt=tuple(Snapshot(iteration, *state) for iteration, state in enumerate(states)),
        seconds=details["seconds"],
    )
