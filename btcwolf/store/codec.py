"""Runs, results and prices as JSON and as NumPy archives, which carry checksums and no pickles."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from typing import Any
from zipfile import BadZipFile

import numpy as np

from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.bars import Bars
from btcwolf.engine.forecasts import BAND, Forecasts
from btcwolf.engine.methods import System
from btcwolf.engine.search.gwo import Snapshot
from btcwolf.engine.search.spaces import ChoiceAxis, RangeAxis
from btcwolf.engine.settings import Settings
from btcwolf.errors import StoreError
from btcwolf.prices.calendars import Calendar
from btcwolf.prices.series import PriceSeries
from btcwolf.runs import Run

_PACK = ("positions", "fitness", "leaders", "leader_fitness")
_DESCRIPTION = ("name", "column", "dropped", "notes", "coarse")


@contextmanager
def decoding(what: str, remedy: str = "") -> Iterator[None]:
    """One record that cannot be decoded says nothing of the others."""
    try:
        yield
    except (BadZipFile, EOFError, ValueError, KeyError, TypeError) as error:
        message = f"{what} is damaged in the store ({error}); the rest is unharmed. {remedy}"
        raise StoreError(message.strip()) from error


def encode_bars(bars: Bars) -> bytes:
    given = {name: column for name, column in vars(bars).items() if not np.isnan(column).all()}
    return _archive(given)


def decode_bars(archive: bytes) -> Bars:
    # NumPy 2.0 and 2.1 store an option of `savez` as one more array.
    arrays = _arrays(archive)
    return Bars(**{f.name: arrays[f.name] for f in fields(Bars) if f.name in arrays})


def encode_run(run: Run) -> str:
    """All but the prices, the systems and what they found."""
    described = {name: getattr(run.series, name) for name in _DESCRIPTION}
    facts = {name: getattr(run, name) for name in ("test", "fee", "tried", "only", "versions")}
    return json.dumps(
        {
            "series": described | {"calendar": asdict(run.series.calendar)},
            "settings": asdict(run.settings),
            "run": facts,
        }
    )


def decode_run(text: str, bars: Bars, systems: tuple[System, ...]) -> Run:
    with decoding("A run"):
        details = json.loads(text)
        described = {name: _frozen(value) for name, value in details["series"].items()}
        calendar = {name: _frozen(value) for name, value in described.pop("calendar", {}).items()}
        series = PriceSeries(bars=bars, calendar=Calendar(**calendar), **described)
        return Run(series, systems, Settings.unchecked(details["settings"]), **details["run"])


def encode_forecasts(forecasts: Forecasts) -> bytes:
    return _archive(_columns(forecasts))


def decode_forecasts(archive: bytes) -> Forecasts:
    return _forecasts(_arrays(archive))


def encode_result(result: SystemResult) -> tuple[str, bytes]:
    details = {
        "params": result.params,
        "space": [asdict(axis) for axis in result.space],
        "seconds": result.seconds,
    }
    hunt = {name: np.array([getattr(state, name) for state in result.hunt]) for name in _PACK}
    return json.dumps(details), _archive(_columns(result.forecasts) | hunt)


def decode_result(system: System, text: str, archive: bytes, test: int) -> SystemResult:
    details, arrays = json.loads(text), _arrays(archive)
    states = zip(*(arrays[name] for name in _PACK), strict=True)
    return SystemResult(
        system=system,
        params=details["params"],
        forecasts=_forecasts(arrays) if "points" in arrays else _first_format(arrays, test),
        space=tuple(
            ChoiceAxis(axis["name"], tuple(axis["choices"]))
            if "choices" in axis
            else RangeAxis(**axis)
            for axis in details["space"]
        ),
        hunt=tuple(Snapshot(iteration, *state) for iteration, state in enumerate(states)),
        seconds=details["seconds"],
    )


def _columns(forecasts: Forecasts) -> dict[str, Any]:
    chances, quantiles = list(forecasts.quantiles), list(forecasts.quantiles.values())
    return vars(forecasts) | {"chances": chances, "quantiles": quantiles}


def _forecasts(arrays: dict[str, np.ndarray]) -> Forecasts:
    quantiles = dict(zip(arrays["chances"].tolist(), arrays["quantiles"], strict=True))
    return Forecasts(arrays["origins"], int(arrays["horizon"]), arrays["points"], quantiles)


def _first_format(arrays: dict[str, np.ndarray], test: int) -> Forecasts:
    held = len(arrays["validation"])
    points = np.hstack([arrays[part] for part in ("validation", "forecast", "next_forecast")])
    bounds = (np.pad(arrays[end], (held, 1), constant_values=np.nan) for end in ("lo90", "hi90"))
    origins = test - 1 - held + np.arange(len(points))
    return Forecasts(origins, 1, points, dict(zip(BAND, bounds, strict=True)))


def _frozen(value: Any) -> Any:
    """JSON has turned tuples into lists."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _archive(arrays: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _arrays(archive: bytes) -> dict[str, np.ndarray]:
    return dict(np.lib.npyio.NpzFile(io.BytesIO(archive), allow_pickle=False))
