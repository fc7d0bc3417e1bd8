"""Forecasts from the last bar, on pandas objects."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from btcwolf.api.functions import Methods, Prices, _as_printed
from btcwolf.engine.settings import Settings, read_number
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.forecast import predict
from btcwolf.jobs.methods import choose_systems, load_plugins
from btcwolf.jobs.spaces import Given
from btcwolf.prices.load import from_pandas
from btcwolf.views.forecast import forecast_record


def forecast(
    prices: Prices,
    decomp: Methods = "vmd",
    model: Methods = "rgp",
    *,
    space: Given = None,
    price: ArrayLike | None = None,
    jobs: int | None = None,
    **options: object,
) -> dict[str, Any]:
    """The bar after the last, as `forecast --format json` prints it."""
    asked = [] if price is None else [read_number("price", each) for each in np.ravel(price)]
    systems, execution = (
        load_plugins(choose_systems(decomp, model, space)),
        Execution(jobs=jobs, save=False),
    )
    made = predict(from_pandas(prices), systems, Settings.of(options), execution, asked)
    return _as_printed(forecast_record(made, asked))
