"""Auditing a function that a user wrote."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from btcwolf.engine.leaks.probe import LeakReport, probe
from btcwolf.prices.series import PriceSeries

Build = Callable[[pd.Series], pd.DataFrame | pd.Series | np.ndarray]


def audit_function(build: Build, series: PriceSeries, seed: int = 0) -> LeakReport:
    dates = pd.DatetimeIndex(series.bars.times, name="Date")
    return probe(build, pd.Series(series.bars.close, dates, name="Close"), seed)
