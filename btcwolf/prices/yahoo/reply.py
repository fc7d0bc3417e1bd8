"""The body of a chart reply, as arrays and a few facts."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Times
from btcwolf.engine.bars import Bars
from btcwolf.prices import zones
from btcwolf.prices.faults.zeros import is_price
from btcwolf.prices.yahoo.failures import NoPrices, Refusal
from btcwolf.prices.yahoo.market import Market

_QUOTE = ("Price", "DayHigh", "DayLow", "Open", "Volume")  # in the order of `Bars`


@dataclass(frozen=True, eq=False)
class Reply:
    """`bars` has one row a day, NaN where Yahoo has null. `fetched` and `last_trade` are in UTC.

    `quote` is the single bar that the reply states apart, for the day of the last trade.
    """

    body: str
    fetched: np.datetime64
    market: Market
    currency: str
    bars: Bars
    adjusted: Floats
    last_trade: np.datetime64
    quote: Bars

    @classmethod
    def parse(cls, body: str, fetched: np.datetime64) -> "Reply":
        chart = json.loads(body)["chart"]
        if error := chart.get("error"):
            raise Refusal(404, body) if "delisted" in body else ValueError(error["description"])
        (result,) = chart["result"]
        meta = result["meta"]
        if not result.get("timestamp"):
            raise NoPrices
        market, stamps = Market.of(meta), np.array(result["timestamp"], dtype="M8[s]")
        last_trade = np.datetime64(meta.get("regularMarketTime") or stamps.max(), "s")
        (given,) = result["indicators"]["quote"]
        columns = (_numbers(given.get(name, [])) for name in ("high", "low", "open", "volume"))
        bars = Bars(_days(stamps, last_trade, market.zone), _numbers(given["close"]), *columns)
        (other,) = result["indicators"].get("adjclose") or [{}]
        adjusted = _numbers(other.get("adjclose") or given["close"])
        if any(len(column) != len(stamps) for column in (adjusted, *vars(bars).values())):
            raise ValueError("its columns differ in length")
        rows = _one_a_day(bars, stamps)
        quote = Bars(
            np.array([market.day(last_trade)], dtype="M8[s]"),
            *(_numbers([meta.get(f"regularMarket{name}")]) for name in _QUOTE),
        )
        currency = str(meta.get("currency"))
        return cls(body, fetched, market, currency, bars[rows], adjusted[rows], last_trade, quote)


def _numbers(values: list[Any]) -> Floats:
    return np.array(values, dtype=np.float64)


def _days(stamps: Times, last_trade: np.datetime64, zone: str) -> Times:
    """Where Yahoo has summer time wrong, a bar meant for midnight is an hour or two early."""
    wall = zones.from_utc(stamps, zone)
    days = wall.astype("M8[D]")
    early = np.isin((wall - days) / np.timedelta64(1, "h"), (22, 23)) & (stamps != last_trade)
    return np.asarray((days + early.astype("m8[D]")).astype("M8[s]"))


def _one_a_day(bars: Bars, stamps: Times) -> Ints:
    """The latest day may come twice. Its later row counts, unless only the other has a price."""
    order = np.lexsort((stamps, is_price(bars.close), bars.times))
    days = bars.times[order]
    return np.asarray(order[np.append(days[1:] != days[:-1], True)])
