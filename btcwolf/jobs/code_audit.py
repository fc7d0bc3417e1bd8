"""Auditing a function that a user wrote."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from btcwolf.engine.leaks.probe import probe
from btcwolf.engine.leaks.report import Kind, LeakReport
from btcwolf.errors import InputError
from btcwolf.prices.series import PriceSeries

Function = Callable[[Any], object]
COLUMNS = ("Open", "High", "Low", "Close", "Volume")


def audit_function(
    function: Function,
    prices: PriceSeries | pd.Series | pd.DataFrame,
    kind: Kind,
    *,
    frame: bool = False,
    seed: int = 0,
) -> LeakReport:
    """With `frame`, the function gets five columns; otherwise closes, or a DataFrame as it is."""
    if isinstance(prices, PriceSeries):
        columns = {name: getattr(prices.bars, name.lower()) for name in COLUMNS}
        bars = pd.DataFrame(columns, pd.DatetimeIndex(prices.bars.times, name="Date"))
        prices = bars if frame else bars["Close"]
    if not frame:
        return probe(function, prices, seed, kind)
    bars, made_up = _five_columns(prices, seed)
    report = probe(function, bars, seed, kind)
    note = f"The source has no {', '.join(made_up)}: the function was given made-up values."
    return replace(report, notes=(note, *report.notes)) if made_up else report


def _five_columns(prices: pd.Series | pd.DataFrame, seed: int) -> tuple[pd.DataFrame, list[str]]:
    """The bars, and which columns were made up: a leak is in the code, whatever the numbers."""
    bars = prices.to_frame("Close") if isinstance(prices, pd.Series) else prices.copy()
    if "Close" not in bars or bars["Close"].ndim > 1 or bars["Close"].dtypes.kind not in "fiu":
        raise InputError("The prices need one column of numbers named Close.", "prices")
    absent = [name for name in COLUMNS if name not in bars or not bars[name].fillna(0).any()]
    close, rng = bars["Close"], np.random.default_rng(seed)
    if "Open" in absent:
        bars["Open"] = close.shift().fillna(close)
    body = bars[["Open", "Close"]]
    wicks = rng.uniform(0, 0.01, (2, len(bars))) * close.abs().to_numpy()
    if "High" in absent:
        bars["High"] = body.max(axis=1) + wicks[0]
    if "Low" in absent:
        bars["Low"] = body.min(axis=1) - wicks[1]
    if "Open" in absent:
        bars["Open"] = bars["Open"].clip(bars["Low"], bars["High"])
    if "Volume" in absent:
        bars["Volume"] = rng.lognormal(14, 0.5, len(bars)).round()
    return bars[[*COLUMNS, *(name for name in bars if name not in COLUMNS)]], absent
