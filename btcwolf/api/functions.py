"""Studies, decompositions and audits on pandas and NumPy objects."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from btcwolf.api.arguments import Moment, Names, iso, number, settings_of, systems_of, text
from btcwolf.engine.arrays import Floats
from btcwolf.engine.crew import Crew
from btcwolf.engine.leaks import LeakReport, probe
from btcwolf.engine.modes import find_modes
from btcwolf.engine.settings import DEFAULT_FEE, Settings
from btcwolf.engine.systems import choose_decomposition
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
    test_start: Moment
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
        """A row for naive, each system and their combination, as in `run --format csv`."""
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
    column: str | int | None = None,
    symbol: str | None = None,
    start: Moment | None = None,
    end: Moment | None = None,
    sheet: str | None = None,
    exchange: str | None = None,
) -> pd.DataFrame:
    """Bars by date, from a file, a ticker or, with neither, the bundled sample."""
    names = {"data": data, "ticker": ticker, "column": column, "symbol": symbol}
    names |= {"sheet": sheet, "exchange": exchange}
    texts = {field: text(value, field) for field, value in names.items()}
    bars = load(Source(**texts, start=iso(start, "start"), end=iso(end, "end"))).bars
    columns = {name.title(): column for name, column in vars(bars).items() if name != "times"}
    given = [name for name in ("Open", "Volume") if not np.isnan(columns[name]).all()]
    frame = pd.DataFrame(columns, pd.DatetimeIndex(bars.times, name="Date"))
    return frame[["Close", "High", "Low", *given]]


def run(
    prices: Prices,
    decomp: Names = "vmd",
    model: Names = "rgp",
    *,
    fee: float = DEFAULT_FEE,
    jobs: int | None = None,
    **options: Unpack[StudyOptions],
) -> Result:
    """Backtest systems on closes indexed by date. `decomp` and `model` take lists, or "all"."""
    systems, settings = systems_of(decomp, model), settings_of(options)
    planned = Run.plan(from_pandas(prices), systems, settings, number(fee, "fee"))
    return Result(backtest(planned, Work(jobs=jobs, save=False)))


def forecast(
    prices: Prices,
    decomp: Names = "vmd",
    model: Names = "rgp",
    *,
    price: float | Iterable[float] | None = None,
    jobs: int | None = None,
    **options: Unpack[StudyOptions],
) -> dict[str, Any]:
    """The bar after the last, as `forecast --format json` prints it."""
    from btcwolf.views.forecast import forecast_record

    several = price if isinstance(price, Iterable) else [] if price is None else [price]
    asked = [number(each, "price") for each in several]
    systems, work = systems_of(decomp, model), Work(jobs=jobs, save=False)
    made = predict(from_pandas(prices), systems, settings_of(options), work, asked)
    return _as_printed(forecast_record(made, asked))


def decompose(
    values: ArrayLike, decomp: str = "vmd", *, modes: int = Settings.modes, backend: str = "fast"
) -> Floats:
    """Rows that sum to `values`: the modes, slow to fast, then the remainder.

    Every value depends on later ones. For features to forecast with, use `CausalModes`.
    """
    refusal = InputError("The values must be one row of finite numbers.", "values")
    try:
        signal = np.asarray(values, float)
    except (TypeError, ValueError):
        raise refusal from None
    if signal.ndim != 1 or not np.isfinite(signal).all():
        raise refusal
    settings = Settings(modes=modes, backend=backend)
    return find_modes(signal, choose_decomposition(decomp), settings, Crew(), causal=False).rows


def audit(build: Build, prices: pd.Series | None = None, *, seed: int = 0) -> LeakReport:
    """Find which columns of `build(prices)` see the future; by default on the bundled sample."""
    seed = Settings(seed=seed).seed
    if not callable(build):
        raise InputError(f"An audit needs a function, not {type(build).__name__}.", "build")
    if prices is None:
        return audit_function(build, load(Source()), seed)
    if not isinstance(prices, pd.Series):
        raise InputError('An audit needs a Series of prices, such as frame["Close"].', "prices")
    return probe(build, prices, seed)


def _as_printed(record: records.Record) -> dict[str, Any]:
    return dict(json.loads(records.to_json(record)))
