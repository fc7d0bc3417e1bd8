"""A ticker becomes a series of finished daily bars, from the cache where that is enough."""

import re
from dataclasses import replace

import numpy as np

from btcwolf.errors import InputError, SourceError
from btcwolf.prices import clock
from btcwolf.prices.cadence import day_of
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.span import Span
from btcwolf.prices.splits import adjust
from btcwolf.prices.wording import counted, quoted
from btcwolf.prices.yahoo import cache
from btcwolf.prices.yahoo.history import History

DEFAULT_REACH = np.timedelta64(1826, "D")  # five years
_SYMBOL = re.compile(r"[A-Z0-9^][A-Z0-9^.=&_+-]{0,39}")  # it becomes part of an address
_COLUMNS = {"close": "Close", "adjclose": "Adj Close"}


def read_ticker(ticker: str, column: str | None, span: Span, *, current: bool) -> PriceSeries:
    symbol = ticker.strip().upper()
    if not _SYMBOL.fullmatch(symbol):
        message = f"{quoted(ticker)} is not one Yahoo symbol, such as BTC-USD, AAPL or ^GSPC."
        raise InputError(message, "ticker")
    column = _COLUMNS.get(re.sub(r"[ _]", "", column or "close").lower())
    if column is None:
        raise InputError("With --ticker, --column is Close or Adj Close.", "column")

    now = clock.now()
    history = _history(symbol, span, now)
    if span.start is None:
        latest = history.last_day if span.end is None else min(history.last_day, span.end)
        span = replace(span, start=day_of(latest) - DEFAULT_REACH)
    notes = []
    missing = history.missing_day()
    past = span.end is not None and span.end < day_of(history.local(now))
    if missing is not None and (span.end is None or missing <= span.end):
        gap = f"Yahoo has no {symbol} bar for {missing}: its prices end on {history.last_day}."
        if current and not past:
            raise SourceError(f"{gap} Try again later, or use --end {history.last_day}.")
        notes.append(gap)

    bars = history.bars if column == "Close" else adjust(history.bars, history.adjusted)
    finished = bars.times <= history.finished_day(history.fetched)
    series = clean(Rows(f"{symbol} (Yahoo)", bars[finished], column), span)
    if unfinished := int(span.holds(bars.times[~finished]).sum()):
        notes.append(f"Left out {counted(unfinished, 'unfinished bar')}.")
    return replace(series, dropped=series.dropped + unfinished, notes=(*series.notes, *notes))


def _history(symbol: str, span: Span, now: np.datetime64) -> History:
    saved = cache.recall(symbol)
    if saved is not None and saved.covers(span.end, now):
        return saved
    from btcwolf.prices.yahoo.fetch import fetch  # yfinance is slow to import

    try:
        history = fetch(symbol)
    except SourceError as error:
        if saved is None:
            raise
        hint = f"Saved prices end on {saved.last_day}: --end {saved.last_day} uses them."
        raise SourceError(f"{error} {hint}") from error
    cache.remember(symbol, history)
    return history
