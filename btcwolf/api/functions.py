"""Studies, decompositions and audits on pandas and NumPy objects."""

import json
import os
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from btcwolf.engine.arrays import Floats
from btcwolf.engine.crew import Crew
from btcwolf.engine.leaks import LeakReport, probe
from btcwolf.engine.modes import find_modes
from btcwolf.engine.settings import DEFAULT_FEE, Settings
from btcwolf.engine.systems import choose_decomposition, choose_systems
from btcwolf.errors import InputError
from btcwolf.jobs.backtest import Work, backtest
from btcwolf.jobs.forecast import predict
from btcwolf.jobs.user_code import Build, audit_function
from btcwolf.prices.load import from_pandas, load
from btcwolf.prices.source import Source
from btcwolf.store.run import Run
from btcwolf.views import records, results

Prices = pd.Series | pd.DataFrame


class StudyOptions(TypedDict, total=False):
    """The commands' study options, with the same defaults."""

    protocol: str
    test_size: float
    test_start: str
    wolves: int
    iterations: int
    seed: int
    modes: int
    window: int
    train_rows: int
    search: str
    backend: str


@dataclass(frozen=True, repr=False)
class Result:
    """A finished study."""

    _run: Run

    @property
    def scores(self) -> pd.DataFrame:
        """A row for the naive forecast and one for each system, as in `run --format csv`."""
        return pd.DataFrame(records.system_rows(self._run), columns=records.SYSTEM_FIELDS)

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each system and test bar, as in `run --predictions`."""
        frame = pd.DataFrame(records.prediction_rows(self._run), columns=records.PREDICTION_FIELDS)
        return frame.assign(date=pd.to_datetime(frame["date"]))

    @property
    def verdict(self) -> str:
        return results.verdict(self._run)

    def to_dict(self) -> dict[str, Any]:
        """What `run --compare --format json` prints."""
        return _as_printed(records.run_record(self._run, pairs=True))

    def __repr__(self) -> str:
        return f"<Result: {self.verdict}>"


def load_prices(
    data: str | os.PathLike[str] | None = None,
    *,
    ticker: str | None = None,
    column: str | None = None,
    symbol: str | None = None,
    start: str | None = None,
    end: str | None = None,
) -> pd.DataFrame:
    """Close, High and Low by date, from a file, a ticker or, with neither, the bundled sample."""
    file = None if data is None else os.fspath(data)
    bars = load(Source(file, ticker, column, symbol, start, end)).bars
    columns = {"Close": bars.close, "High": bars.high, "Low": bars.low}
    return pd.DataFrame(columns, pd.DatetimeIndex(bars.times, name="Date"))


def run(
    prices: Prices,
    decomp: str = "vmd",
    model: str = "rgp",
    *,
    fee: float = DEFAULT_FEE,
    jobs: int | None = None,
    **options: Unpack[StudyOptions],
) -> Result:
    """Backtest systems on closes indexed by date. `decomp` and `model` take lists, or "all"."""
    planned = Run.plan(from_pandas(prices), choose_systems(decomp, model), Settings(**options), fee)
    return Result(backtest(planned, Work(jobs=jobs, save=False)))


def forecast(
    prices: Prices,
    decomp: str = "vmd",
    model: str = "rgp",
    *,
    price: float | None = None,
    jobs: int | None = None,
    **options: Unpack[StudyOptions],
) -> dict[str, Any]:
    """The bar after the last, as `forecast --format json` prints it."""
    from btcwolf.views.forecast import forecast_record

    systems, work = choose_systems(decomp, model), Work(jobs=jobs, save=False)
    made = predict(from_pandas(prices), systems, Settings(**options), work)
    return _as_printed(forecast_record(made, price))


def decompose(
    values: ArrayLike, decomp: str = "vmd", *, modes: int = Settings.modes, backend: str = "fast"
) -> Floats:
    """Rows that sum to `values`: the modes, slow to fast, then the remainder.

    Every value depends on later ones. For features to forecast with, use `CausalModes`.
    """
    signal = np.asarray(values, float)
    if signal.ndim != 1 or not np.isfinite(signal).all():
        raise InputError("The values must be one row of finite numbers.")
    settings = Settings(modes=modes, backend=backend)
    return find_modes(signal, choose_decomposition(decomp), settings, Crew(), causal=False).rows


def audit(build: Build, prices: pd.Series | None = None, *, seed: int = 0) -> LeakReport:
    """Find which columns of `build(prices)` see the future; by default on the bundled sample."""
    if prices is None:
        return audit_function(build, load(Source()), seed)
    if not isinstance(prices, pd.Series):
        raise InputError('An audit needs a Series of prices, such as frame["Close"].')
    return probe(build, prices, seed)


def _as_printed(record: records.Record) -> dict[str, Any]:
    return dict(json.loads(records.to_json(record)))
