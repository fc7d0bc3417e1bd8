"""Studies and decompositions on pandas and NumPy objects."""

import os
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from btcwolf.engine.arrays import Floats
from btcwolf.engine.decompose.modes import find_modes
from btcwolf.engine.settings import DEFAULT_FEE, Settings
from btcwolf.engine.workers import Workers
from btcwolf.errors import InputError
from btcwolf.jobs.backtest import backtest
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.methods import choose_decomposition, choose_systems, load_plugins
from btcwolf.jobs.spaces import Given
from btcwolf.prices.load import from_pandas, load
from btcwolf.prices.source import Source
from btcwolf.runs import Run
from btcwolf.views import records
from btcwolf.views.findings import describe_findings
from btcwolf.views.records import as_printed
from btcwolf.views.scored import scored_record
from btcwolf.views.verdict import verdict

Methods = object  # a name, a comma list, a function, a regressor, or a list of these
Moment = str | date | np.datetime64
Prices = pd.Series | pd.DataFrame


@dataclass(frozen=True, repr=False)
class Result:
    """A finished study."""

    _runs: list[Run]  # outside forecasts have one for each horizon
    notes: tuple[str, ...] = ()

    @property
    def scores(self) -> pd.DataFrame:
        """A row for naive, each system and each other forecaster, as in `run --format csv`."""
        rows = (row for run in self._runs for row in records.system_rows(run))
        return pd.DataFrame(rows, columns=records.system_fields(self._runs))

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each system and test bar, as in `run --predictions`."""
        rows = (row for run in self._runs for row in records.prediction_rows(run))
        frame = pd.DataFrame(rows, columns=records.PREDICTION_FIELDS)
        return frame.assign(**{name: pd.to_datetime(frame[name]) for name in ("date", "origin")})

    @property
    def verdict(self) -> str:
        return " ".join([verdict(self._runs[0]), *describe_findings(self._runs[0])])

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--compare --format json`."""
        first = self._runs[0]
        if first.outside:
            return as_printed(scored_record(self._runs, pairs=True))
        return as_printed(records.run_record(first, pairs=True))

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
    bars = load(Source.of(data, ticker, column, symbol, start, end, sheet, exchange)).bars
    columns = {name.title(): column for name, column in vars(bars).items() if name != "times"}
    extra = [name for name in ("Open", "Volume") if not np.isnan(columns[name]).all()]
    frame = pd.DataFrame(columns, pd.DatetimeIndex(bars.times, name="Date"))
    return frame[["Close", "High", "Low", *extra]]


def run(
    prices: Prices,
    decomp: Methods = "vmd",
    model: Methods = "rgp",
    *,
    space: Given = None,
    fee: float = DEFAULT_FEE,
    jobs: int | None = None,
    **options: object,
) -> Result:
    """Backtest systems on closes indexed by date. `decomp` and `model` take lists, or "all".

    Your own are a `split(values, modes)` function, and a regressor or a callable that makes one.
    `space` gives that a range, as {"alpha": (1e-3, 1e3)}, or choices, as {"kernel": ["rbf"]}.
    `options` are the study options of `btcwolf run`, with the same defaults.
    """
    systems, settings = load_plugins(choose_systems(decomp, model, space)), Settings.of(options)
    planned = Run.plan(from_pandas(prices), systems, settings, fee)
    return Result([backtest(planned, Execution(jobs=jobs, save=False))], planned.series.notes)


def decompose(
    values: ArrayLike, decomp: object = "vmd", *, modes: int = Settings.modes, backend: str = "fast"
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
    return find_modes(signal, choose_decomposition(decomp), settings, Workers(), causal=False).rows
