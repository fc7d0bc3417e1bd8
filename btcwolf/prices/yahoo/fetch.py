"""Asking Yahoo for a history, and saying plainly why that failed."""

import logging
from datetime import time
from time import sleep

import numpy as np
import yfinance as yf
from yfinance.data import YfData
from yfinance.exceptions import (
    YFPricesMissingError,
    YFRateLimitError,
    YFTzMissingError,
)

from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError, SourceError
from btcwolf.paths import cache_dir
from btcwolf.prices import clock
from btcwolf.prices.wording import printable
from btcwolf.prices.yahoo.history import History

PAUSES = (1.0, 3.0)  # seconds before the second and the third attempt
_TIMEOUT = 10


def fetch(symbol: str) -> History:
    yf.config.debug.hide_exceptions = False  # or being offline looks like a delisting
    yf.set_tz_cache_location(str(cache_dir() / "yfinance"))
    logging.getLogger("yfinance").setLevel(logging.CRITICAL)  # it would write over the screen
    for pause in PAUSES:
        try:
            return _attempt(symbol)
        except SourceError:
            sleep(pause)
    return _attempt(symbol)


def _attempt(symbol: str) -> History:
    unknown = InputError(
        f"Yahoo does not know the symbol {symbol}. Symbols look like BTC-USD, AAPL or ^GSPC.",
        "ticker",
    )
    empty = SourceError(f"Yahoo sent no prices for {symbol}. Check the symbol, or try again later.")
    try:
        history = _download(symbol)
    except YFRateLimitError as error:
        raise SourceError("Yahoo is limiting requests. Try again in a few minutes.") from error
    except YFTzMissingError as error:
        raise unknown from error
    except YFPricesMissingError as error:
        raise (unknown if "delisted" in (error.yahoo_reason or "") else empty) from error
    except Exception as error:  # yfinance trusts its replies, so a bad one can raise anything
        if isinstance(error, OSError) and not isinstance(error, ValueError):
            raise SourceError("Yahoo cannot be reached. Check the network connection.") from error
        cause = printable(str(error) or type(error).__name__)
        raise SourceError(f"Yahoo's reply could not be read ({cause}). Try again later.") from error
    if not len(history.finished):
        raise empty
    return history


def _download(symbol: str) -> History:
    asked = clock.now()  # before the request: a bar that ends meanwhile may be caught unfinished
    YfData.cache_get.cache_clear()  # it keeps failed replies too, which would defeat a retry
    ticker = yf.Ticker(symbol)
    frame = ticker.history(
        period="max", auto_adjust=False, actions=False, keepna=True, timeout=_TIMEOUT
    )
    if frame.empty:
        raise YFPricesMissingError(symbol, "")
    meta = ticker.get_history_metadata()
    close, high, low, adjusted = frame[["Close", "High", "Low", "Adj Close"]].to_numpy(float).T
    days = frame.index.tz_localize(None).normalize().to_numpy("datetime64[s]")
    # Without these two, a bar counts as finished at midnight, and as the latest that is due.
    ends = meta.get("currentTradingPeriod", {}).get("regular", {}).get("end", time())
    last_trade = meta.get("regularMarketTime") or frame.index[-1]
    return History(
        Bars(days, close, high, low),
        adjusted,
        asked,
        np.datetime64(int(last_trade.timestamp()), "s"),
        meta["exchangeTimezoneName"],
        np.timedelta64(60 * ends.hour + ends.minute or 24 * 60, "m"),
        meta["instrumentType"] == "CRYPTOCURRENCY",
    )
