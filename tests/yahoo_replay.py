"""Yahoo, replayed: the real yfinance code runs, and no request leaves the process.

    yahoo = replay(monkeypatch, {"BTC-USD": chart(ending_yesterday(random_walk(400)))})
    load(Source(ticker="BTC-USD"), current=True)
    yahoo.replies["BTC-USD"] = OFFLINE   # a later visit: any rest after a failure is over
    yahoo.set_clock("2024-03-05T09:00")  # the time (UTC) that the price readers see

A reply is a body (a dict from `chart`, or text), a `(status, body)` pair such as RATE_LIMITED,
an exception to raise such as OFFLINE, SILENCE, or a list of those: one for each request for
prices, the last repeating. Any other symbol is unknown to Yahoo. `yahoo.cookies` is the reply to
the requests for a cookie and a crumb, and `yahoo.everything` overrides all replies.

`yahoo.requests` lists the symbols whose prices were asked for, and `yahoo.urls` every request.
The waits between attempts (`yahoo.pauses`) and timeouts take no time, but add to `yahoo.waited`.
"""

import json
from dataclasses import replace
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import requests

from btcwolf.engine.bars import Bars
from btcwolf.prices import clock
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.prices.yahoo import client, fetch

OFFLINE = requests.ConnectionError("no route to host")
SILENCE = object()  # no answer until the request's timeout
RATE_LIMITED = (429, "Too Many Requests")
_NOT_FOUND = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
UNKNOWN = (404, {"chart": {"result": None, "error": _NOT_FOUND}})

# The kind, the zone, the hours that Yahoo states, and its name for the exchange
CRYPTO = ("CRYPTOCURRENCY", "UTC", "00:00", "23:59", "CCC")
CURRENCY = ("CURRENCY", "Europe/London", "00:00", "23:59", "CCY")
FUTURES = ("FUTURE", "America/New_York", "00:00", "23:59", "CMX")
NEW_YORK = ("EQUITY", "America/New_York", "09:30", "16:00", "NYQ")
FUND = ("MUTUALFUND", "America/New_York", "09:30", "16:00", "NAS")
LONDON = ("EQUITY", "Europe/London", "08:00", "16:30", "LSE")
XETRA = ("EQUITY", "Europe/Berlin", "09:00", "17:30", "GER")
SAO_PAULO = ("EQUITY", "America/Sao_Paulo", "10:00", "17:00", "SAO")
SEOUL = ("EQUITY", "Asia/Seoul", "09:00", "15:00", "KSC")
TOKYO = ("EQUITY", "Asia/Tokyo", "09:00", "15:30", "JPX")
ELSEWHERE = ("EQUITY", "Asia/Colombo", "09:30", "14:30", "CSE")  # an exchange with no calendar


def ending_yesterday(bars):
    """Daily bars moved in time, so that they are current for a coin."""
    yesterday = clock.now().astype("datetime64[D]") - np.timedelta64(1, "D")
    return replace(bars, times=bars.times + (yesterday - bars.times[-1]))


def until(last, freq="D", rows=60):
    """Bars up to a date, whose closes count up from 100."""
    close = 100.0 + np.arange(rows)
    times = pd.date_range(end=last, periods=rows, freq=freq).to_numpy("datetime64[s]")
    return Bars(times, close, close + 2, close - 2, close - 1, close * 10)


def chart(bars, market=CRYPTO, last_trade=None, adjusted=None, **meta):
    """The chart API's reply for daily bars, with `meta` added to its facts.

    `last_trade` is on the exchange's clock, and defaults to the end of the last bar's session.
    """
    kind, zone, opens, closes, exchange = market
    days = np.datetime_as_string(bars.times, unit="D")

    def epochs(texts):
        return pd.DatetimeIndex(texts).tz_localize(zone).as_unit("s").asi8.tolist()

    def numbers(values):
        return [None if np.isnan(value) else value for value in values.tolist()]

    last_trade = last_trade or f"{days[-1]}T{closes}"
    start, end = epochs([f"{last_trade[:10]}T{opens}", f"{last_trade[:10]}T{closes}"])
    session = {"timezone": zone, "start": start, "end": end, "gmtoffset": 0}
    usual = {
        "currency": "USD",
        "exchangeName": exchange,
        "instrumentType": kind,
        "exchangeTimezoneName": zone,
        "regularMarketTime": epochs([last_trade])[0],
        "currentTradingPeriod": {name: dict(session) for name in ("pre", "regular", "post")},
        "priceHint": 2,
        "dataGranularity": "1d",
        "validRanges": ["1d", "5d", "1mo", "1y", "5y", "max"],
    }
    columns = ("open", "high", "low", "close", "volume")
    result = {
        "meta": usual | meta,
        "timestamp": epochs([f"{day}T{opens}" for day in days]),
        "indicators": {
            "quote": [{name: numbers(getattr(bars, name)) for name in columns}],
            "adjclose": [{"adjclose": numbers(bars.close if adjusted is None else adjusted)}],
        },
    }
    return {"chart": {"result": [result], "error": None}}


def ticker(symbol="X", current=False, **options):
    return load(Source(ticker=symbol, **options), current=current)


class _Replies(dict):
    def __setitem__(self, symbol, reply):
        super().__setitem__(symbol, reply)
        fetch.fetcher = fetch.Fetcher()


class Replay(requests.adapters.BaseAdapter):
    def __init__(self, monkeypatch, replies):
        self.replies = _Replies(replies)
        self.cookies = "crumb"
        self.everything = None
        self.requests, self.urls, self.pauses = [], [], []
        self.waited = 0.0
        self._monkeypatch = monkeypatch

    def set_clock(self, now):
        self._monkeypatch.setattr(clock, "now", lambda: np.datetime64(now, "s"))

    def session(self):
        session = requests.Session()
        session.mount("https://", self)
        session.mount("http://", self)
        return session

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.waited += seconds

    def send(self, request, timeout=None, **_):
        self.urls.append(request.url)
        reply = self._reply(urlsplit(request.url).path)
        reply = self.everything or reply
        if reply is SILENCE:
            self.waited += timeout
            raise requests.ConnectTimeout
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

    def _reply(self, path):
        if "/finance/chart/" not in path:
            return self.cookies
        symbol = unquote(path.rpartition("/")[2])
        self.requests.append(symbol)
        reply = self.replies.get(symbol, UNKNOWN)
        if not isinstance(reply, list):
            return reply
        return reply.pop(0) if len(reply) > 1 else reply[0]


def replay(monkeypatch, replies, now=None):
    """Answer from `replies`, by symbol, until the test ends. `now` sets the clock."""
    yahoo = Replay(monkeypatch, replies)
    monkeypatch.setattr(client, "new_session", yahoo.session)
    monkeypatch.setattr(fetch, "fetcher", fetch.Fetcher())
    monkeypatch.setattr(fetch, "sleep", yahoo.sleep)
    for module in (client, fetch):
        monkeypatch.setattr(module, "monotonic", lambda: yahoo.waited)
    if now is not None:
        yahoo.set_clock(now)
    return yahoo
