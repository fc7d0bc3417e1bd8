"""A price file becomes a series."""

import sys
from pathlib import Path

import pandas as pd

from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError
from btcwolf.prices import clock
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.span import Span


def read_file(path: str, column: str | None, symbol: str | None, span: Span) -> PriceSeries:
    name, column = Path(path).name, column or "Close"
    try:
        frame = pd.read_csv(sys.stdin if path == "-" else path, float_precision="round_trip")
        times = pd.to_datetime(frame["Date"]).dt.tz_localize(None).to_numpy("datetime64[s]")
        close = frame[column].to_numpy(float)
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{name} cannot be read: {error}.", "data") from None
    high, low = frame.reindex(columns=["High", "Low"]).to_numpy(float).T
    return clean(Rows(name, Bars(times, close, high, low), column, now=clock.now()), span)
