"""A ticker becomes a series of finished daily bars, from the cache where that is enough."""

import re
from dataclasses import replace

import numpy as np

from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError, SourceError, named
from btcwolf.prices import clock
from btcwolf.prices.cadence import day_of
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.faults.zeros import is_price
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.span import Span
from btcwolf.prices.splits import adjust, choose_close
from btcwolf.prices.wording import counted, quoted
from btcwolf.prices.yahoo import cache
from btcwolf.prices.yahoo.history import History

DEFAULT_REACH = np.timedelta64(1826, "D")  # five years
_SYMBOL = re.compile(r"[A-Z0-9^][A-Z0-9^.=&_+-]{0,39}")  # it becomes part of an address
_CLOSE, _ADJUSTED = "Close", "Adj Close"
_COLUMNS = {"close": _CLOSE, "adjclose": _ADJUSTED}


def read_ticker(
    ticker: str, column: str | None, span: Span, *, current: bool, offline: bool
) -> PriceSeries:
    symbol, column, now = _symbol(ticker), _column(column), clock.now()
    history, notes = _cached(symbol) if offline else _history(symbol, span, now)
    span = _bounded(span, history)
    missing = history.missing_day()
    if missing is not None and (span.end is None or missing <= span.end):
        gap = f"Yahoo has no {symbol} bar for {missing}: its prices end on {history.last_day}."
        if current and (span.end is None or span.end >= history.reply.market.day(now)):
            raise SourceError(f"{gap} Try again later, or use {named('end')} {history.last_day}.")
        notes.append(gap)

    bars, column, why = _chosen(history, column, span)
    calendar = history.reply.market.calendar(bars.times)
    series = clean(Rows(f"{symbol} (Yahoo)", bars, column, why, calendar), span)
    running = history.mended.bars[~history.over]
    if unfinished := int((span.holds(running.times) & is_price(running.close)).sum()):
        notes.append(f"Left out {counted(unfinished, 'unfinished bar')}.")
    return replace(
        series,
        dropped=series.dropped + unfinished,
        notes=(*series.notes, *_remarks(history, span), *notes),
        cut=series.cut or history.has_begun(day_of(series.bars.times[-1]), now),
    )


def _symbol(ticker: str) -> str:
    symbol = ticker.strip().upper()
    if not _SYMBOL.fullmatch(symbol):
        message = f"{quoted(ticker)} is not one Yahoo symbol, such as BTC-USD, AAPL or ^GSPC."
        raise InputError(message, "ticker")
    return symbol


def _column(typed: str | None) -> str | None:
    if not typed:
        return None
    if column := _COLUMNS.get(re.sub(r"[ _]", "", typed).lower()):
        return column
    raise InputError(f"With {named('ticker')}, {named('column')} is Close or Adj Close.", "column")


def _history(symbol: str, span: Span, now: np.datetime64) -> tuple[History, list[str]]:
    """With a note if saved prices had to do, although Yahoo may have better ones."""
    saved = cache.recall(symbol)
    if saved is None or not saved.covers(span.end, now):
        history = _fetch(symbol, saved)
    elif not saved.may_have_changed(_bounded(span, saved), now):
        return saved, []
    else:
        used = _used(saved)
        try:
            history = _fetch(symbol, None)
        except (InputError, SourceError) as error:
            return saved, [f"{used} {error}"]
        if history.last_day < saved.last_day:
            return saved, [f"{used} Yahoo has since lost the bar for {saved.last_day}."]
    cache.remember(symbol, history.reply)
    return history, []


def _cached(symbol: str) -> tuple[History, list[str]]:
    if (saved := cache.recall(symbol)) is None:
        raise SourceError(f"No prices of {symbol} are saved yet, and Yahoo was not asked.")
    return saved, [_used(saved)]


def _used(saved: History) -> str:
    fetched = np.datetime_as_string(saved.reply.fetched, "m").replace("T", " ")
    return f"Used the prices saved at {fetched} UTC."


def _fetch(symbol: str, saved: History | None) -> History:
    from btcwolf.prices.yahoo import fetch  # yfinance is slow to import

    try:
        return fetch.fetcher.fetch(symbol)
    except SourceError as error:
        if saved is None:
            raise
        hint = f"Saved prices end on {saved.last_day}: {named('end')} {saved.last_day} uses them."
        raise SourceError(f"{error} {hint}") from error


def _bounded(span: Span, history: History) -> Span:
    if span.start is not None:
        return span
    latest = history.last_day if span.end is None else min(history.last_day, span.end)
    return replace(span, start=day_of(latest) - DEFAULT_REACH)


def _chosen(history: History, column: str | None, span: Span) -> tuple[Bars, str, tuple[str, ...]]:
    bars, adjusted = history.mended.bars[history.over], history.mended.adjusted[history.over]
    if column is None:
        return choose_close(bars, adjusted, (_CLOSE, _ADJUSTED), span)
    return (bars if column == _CLOSE else adjust(bars, adjusted)), column, ()


def _remarks(history: History, span: Span) -> list[str]:
    mended, remarks = history.mended, []
    used = history.over & span.holds(mended.bars.times)
    for time in mended.bars.times[used & mended.quoted]:
        remarks.append(f"Took the close of {day_of(time)} from Yahoo's quote: its row is empty.")
    if converted := int((used & mended.converted).sum()):
        remarks.append(
            f"Converted {counted(converted, 'bar')} to {history.reply.currency}: "
            "Yahoo mixes the currency with its small change."
        )
    if len(skipped := history.skipped_days(span)):
        remarks.append(
            f"Yahoo has no bar for {counted(len(skipped), 'trading day')}, last on {skipped[-1]}."
        )
    return remarks
