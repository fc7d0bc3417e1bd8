"""Yahoo, replayed: the real yfinance code runs, and no request leaves the process.

    yahoo = replay(monkeypatch, {"BTC-USD": chart(ending_yesterday(random_walk(400)))})
    load(Source(ticker="BTC-USD"), current=True)
    yahoo.replies["BTC-USD"] = OFFLINE   # replies can be changed as a test goes on
    yahoo.set_clock("2024-03-05T09:00")  # and so can the time (UTC) that the price readers see

A reply is a body (a dict from `chart`, or text), a `(status, body)` pair such as RATE_LIMITED,
an exception to raise such as OFFLINE, or a list of those: one for each request for prices, the
last repeating. Any other symbol is unknown to Yahoo. `yahoo.requests` lists the symbols whose
prices were asked for, and `yahoo.pauses` the waits between attempts, which take no time.
"""

import json
from dataclasses import replace
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import requests
import yfinance
from yfinance.data import SingletonMeta, YfData

from btcwolf.prices import clock
from btcwolf.prices.yahoo import fetch

OFFLINE = requests.ConnectionError("no route to host")
RATE_LIMITED = (429, "Too Many Requests")
_NOT_FOUND = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
UNKNOWN = (404, {"chart": {"result": None, "error": _NOT_FOUND}})

CRYPTO = ("CRYPTOCURRENCY", "UTC", "00:00", "23:59")
NEW_YORK = ("EQUITY", "America/New_York", "09:30", "16:00")
TOKYO = ("EQUITY", "Asia/Tokyo", "09:00", "15:30")


def ending_yesterday(bars):
    """Daily bars moved in time, so that they are current for a coin."""
    yesterday = clock.now().astype("datetime64[D]") - np.timedelta64(1, "D")
    return replace(bars, times=bars.times + (yesterday - bars.times[-1]))


def chart(bars, market=CRYPTO, last_trade=None, adjusted=None):
    """The chart API's reply for daily bars.

    `last_trade` is on the exchange's clock, and defaults to the end of the last bar's session.
    """
    kind, zone, opens, closes = market
    days = np.datetime_as_string(bars.times, unit="D")

    def epochs(texts):
        return pd.DatetimeIndex(texts).tz_localize(zone).as_unit("s").asi8.tolist()

    def numbers(values):
        return [None if np.isnan(value) else value for value in values.tolist()]

    last_trade = last_trade or f"{days[-1]}T{closes}"
    start, end = epochs([f"{last_trade[:10]}T{opens}", f"{last_trade[:10]}T{closes}"])
    session = {"timezone": zone, "start": start, "end": end, "gmtoffset": 0}
    meta = {
        "currency": "USD",
        "instrumentType": kind,
        "exchangeTimezoneName": zone,
        "regularMarketTime": epochs([last_trade])[0],
        "currentTradingPeriod": {name: dict(session) for name in ("pre", "regular", "post")},
        "priceHint": 2,
        "dataGranularity": "1d",
        "validRanges": ["1d", "5d", "1mo", "1y", "5y", "max"],
    }
    prices = {"open": bars.close, "high": bars.high, "low": bars.low, "close": bars.close}
    quote = {name: numbers(values) for name, values in prices.items()}
    result = {
        "meta": meta,
        "timestamp": epochs([f"{day}T{opens}" for day in days]),
        "indicators": {
            "quote": [{**quote, "volume": [1000] * len(bars)}],
            "adjclose": [{"adjclose": numbers(bars.close if adjusted is None else adjusted)}],
        },
    }
    return {"chart": {"result": [result], "error": None}}


class Replay(requests.adapters.BaseAdapter):
    def __init__(self, monkeypatch, replies):
        self.replies = dict(replies)
        self.requests = []
        self.pauses = []
        self._monkeypatch = monkeypatch

    def set_clock(self, now):
        self._monkeypatch.setattr(clock, "now", lambda: np.datetime64(now, "s"))

    def send(self, request, **_):
        reply = self._reply(urlsplit(request.url))
        if isinstance(reply, Exception):
            raise reply
        status, body = reply if isinstance(reply, tuple) else (200, reply)
        response = requests.Response()
        response.status_code, response.url, response.request = status, request.url, request
        response.encoding = "utf-8"
        response._content = (body if isinstance(body, str) else json.dumps(body)).encode()
        return response

    def close(self):
        pass

    def _reply(self, url):
        if "/finance/chart/" not in url.path:
            return {"quoteResponse": {"result": []}} if "/quote" in url.path else "crumb"
        symbol = unquote(url.path.rpartition("/")[2])
        reply = self.replies.get(symbol, UNKNOWN)
        for_prices = "events=" in url.query  # yfinance first asks for the time zone alone
        if for_prices:
            self.requests.append(symbol)
        if not isinstance(reply, list):
            return reply
        if not for_prices:
            return reply[-1]
        return reply.pop(0) if len(reply) > 1 else reply[0]


def replay(monkeypatch, replies, now=None):
    """Answer yfinance from `replies`, by symbol, until the test ends. `now` sets the clock."""
    yahoo = Replay(monkeypatch, replies)
    session = requests.Session()
    session.mount("https://", yahoo)
    session.mount("http://", yahoo)
    monkeypatch.setattr(SingletonMeta, "_instances", {})
    YfData(session=session)
    monkeypatch.setattr(yfinance.cache._TzCacheManager, "_tz_cache", None)
    monkeypatch.setattr(yfinance.cache._CookieCacheManager, "_Cookie_cache", None)
    monkeypatch.setattr(fetch, "sleep", yahoo.pauses.append)
    if now is not None:
        yahoo.set_clock(now)
    return yahoo
