"""The way in: a `Source`, or a pandas object, becomes a `PriceSeries`."""

from typing import TYPE_CHECKING

from btcwolf.errors import InputError, named
from btcwolf.prices.sample import read_sample
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.prices.span import Span

if TYPE_CHECKING:
    import pandas as pd


def load(source: Source, *, current: bool = False, offline: bool = False) -> PriceSeries:
    """Read a file, a ticker or the sample. Each reader is imported only when it is needed.

    With `current`, a ticker without a past `end` must have its latest completed bar.
    With `offline`, it comes from the cache, however old.
    """
    _check_options(source)
    span = Span.parse(source.start, source.end)
    if source.data is not None:
        from btcwolf.prices.files.reader import read_file

        return read_file(source, span)
    if source.ticker is not None:
        from btcwolf.prices.yahoo.reader import read_ticker

        return read_ticker(source.ticker, source.column, span, current=current, offline=offline)
    return read_sample(span)


def from_pandas(series: "pd.Series | pd.DataFrame") -> PriceSeries:
    """Closes indexed by date, or a frame with Close and perhaps High, Low and Adj Close."""
    from btcwolf.prices.frames import read_pandas

    return read_pandas(series)


def _check_options(source: Source) -> None:
    data, ticker, symbol, column = map(named, ("data", "ticker", "symbol", "column"))
    if source.data is not None and source.ticker is not None:
        raise InputError(f"Give {data} or {ticker}, not both.", "ticker")
    for field, value in (("data", source.data), ("ticker", source.ticker)):
        if value is not None and not value.strip():
            raise InputError(f"{named(field)} is empty.", field)
    if source.symbol and source.data is None:
        hint = f"For a Yahoo symbol, use {ticker}."
        raise InputError(f"{symbol} picks one asset in a {data} file. {hint}", "symbol")
    for field, value in (("sheet", source.sheet), ("exchange", source.exchange)):
        if value and source.data is None:
            raise InputError(f"{named(field)} describes a {data} file.", field)
    if source.column and source.data is None and source.ticker is None:
        message = f"{column} needs {data} or {ticker}: the sample has only closes."
        raise InputError(message, "column")
