"""Forecasts from the last bar, on pandas objects."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from btcwolf.api.functions import Methods, Prices
from btcwolf.engine.settings import Settings
from btcwolf.errors import InputError
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.forecast import predict
from btcwolf.jobs.horizons import read_horizons
from btcwolf.jobs.methods import choose_systems, load_plugins
from btcwolf.jobs.output_files import check_target, write_output
from btcwolf.jobs.spaces import Given
from btcwolf.jobs.trade import Question
from btcwolf.prices.load import from_pandas
from btcwolf.views.forecast.data import forecast_record, predictions_csv
from btcwolf.views.records import as_printed

Amount = str | float  # as people write it: "-5%", "65k", "$67,143"


def forecast(
    prices: Prices,
    decomp: Methods = "vmd",
    model: Methods = "rgp",
    *,
    space: Given = None,
    horizon: int | str | Sequence[int] | None = 1,
    price: Amount | Sequence[Amount] | None = None,
    stop: Amount | None = None,
    take_profit: Amount | None = None,
    capital: Amount | None = None,
    risk: Amount | None = None,
    predictions: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    **options: object,
) -> dict[str, Any]:
    """Ranges and risks at each horizon, as `forecast --format json` prints them.

    `predictions` names a CSV file for the backtest's forecasts.
    """
    asked = [] if price is None else np.array(price, object).ravel().tolist()
    question, file = Question(asked, stop, take_profit, capital, risk), _file(predictions)
    horizons = read_horizons(1 if horizon is None else horizon)
    systems, settings = load_plugins(choose_systems(decomp, model, space)), Settings.of(options)
    execution = Execution(jobs=jobs, save=False)
    made = predict(from_pandas(prices), systems, settings, execution, horizons, question)
    if file:
        write_output(file, predictions_csv(made))
    return as_printed(forecast_record(made))


def _file(given: object) -> Path | None:
    if given is None:
        return None
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"predictions takes a file's name, not {given!r}.", "predictions")
    check_target(Path(given))
    return Path(given)
