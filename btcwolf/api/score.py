"""Scoring forecasts that were made elsewhere."""

import pandas as pd

from btcwolf.api.functions import Prices, Result
from btcwolf.engine.settings import DEFAULT_FEE
from btcwolf.errors import InputError, worded
from btcwolf.jobs import score as job
from btcwolf.jobs.execution import Execution
from btcwolf.prices.load import from_pandas
from btcwolf.prices.outside import read_outside


def score(
    forecasts: pd.DataFrame | pd.Series,
    prices: Prices | None = None,
    *,
    series: object = None,
    horizon: int | None = None,
    target: str | None = None,
    fee: float = DEFAULT_FEE,
) -> Result:
    """Judge a table of forecasts, in any layout that `btcwolf score` reads.

    Its dates may be its index. Without `prices`, it needs a column of the actual values.
    """
    if isinstance(forecasts, pd.Series):
        forecasts = forecasts.to_frame("forecast")
    if not isinstance(forecasts, pd.DataFrame):
        kind = type(forecasts).__name__
        raise InputError(f"Forecasts must be a pandas DataFrame, not {kind}.", "forecasts")
    # As text, a frame gets the very reading that a file does.
    text = forecasts.to_csv(index=not pd.api.types.is_integer_dtype(forecasts.index))
    outside = read_outside("The table", None if series is None else str(series), text.encode())
    known = job.actual_series(outside) if prices is None else from_pandas(prices)
    done = job.score(outside, known, Execution(save=False), target=target, horizon=horizon, fee=fee)
    return Result(done.runs, tuple(worded(note, str) for note in (*known.notes, *done.notes)))
