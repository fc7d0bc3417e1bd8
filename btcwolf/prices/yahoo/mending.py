"""A reply's bars, put right by what the same reply says elsewhere."""

from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.arrays import Floats, Mask
from btcwolf.engine.bars import Bars
from btcwolf.prices.cadence import day_of
from btcwolf.prices.faults.zeros import is_price
from btcwolf.prices.yahoo.market import COIN, FUND
from btcwolf.prices.yahoo.reply import Reply
from btcwolf.prices.yahoo.units import in_one_unit

_PRICES = ("close", "high", "low", "open", "volume")


@dataclass(frozen=True, eq=False)
class Mended:
    """`quoted` marks a bar that was taken from the quote, `converted` those in another unit."""

    bars: Bars
    adjusted: Floats
    quoted: Mask
    converted: Mask


def mend(reply: Reply) -> Mended:
    quoted = ~is_price(reply.bars.close) & (reply.bars.times == reply.quote.times[0])
    quoted &= _is_quote_usable(reply)
    filled = Bars(
        reply.bars.times,
        *(_filled(getattr(reply.bars, n), getattr(reply.quote, n), quoted) for n in _PRICES),
    )
    # The latest adjusted close is the close itself: only later payouts would lower it.
    latest = reply.bars.times >= reply.quote.times[0]
    adjusted = _filled(reply.adjusted, filled.close, latest)
    bars, adjusted = in_one_unit(filled, adjusted, reply.currency)
    converted = is_price(bars.close) & (bars.close != filled.close)
    held = _stand_ins(reply, bars)
    bars = replace(bars, close=np.where(held, np.nan, bars.close))
    return Mended(bars, np.where(held, np.nan, adjusted), quoted & ~held, converted & ~held)


def _filled(values: Floats, others: Floats, rows: Mask) -> Floats:
    return np.where(rows & ~is_price(values) & is_price(others), others, values)


def _is_quote_usable(reply: Reply) -> bool:
    """A share's last trade of the day is its close. A fund or a coin has one only at the end."""
    opens, closes = reply.market.hours(day_of(reply.quote.times[0]))
    earliest = closes if reply.market.kind in (FUND, COIN) else opens
    return bool(is_price(reply.quote.close)[0] and reply.last_trade >= earliest)


def _stand_ins(reply: Reply, bars: Bars) -> Mask:
    """Until a fund is priced, which may take until morning, its row can repeat the day before."""
    held, rows = np.zeros(len(bars), dtype=bool), np.flatnonzero(is_price(bars.close))
    if reply.market.kind != FUND:
        return held
    for row, before in zip(rows[:0:-1], rows[-2::-1], strict=False):
        priced = reply.last_trade >= reply.market.hours(day_of(bars.times[row]))[1]
        if priced or not np.isclose(bars.close[row], bars.close[before], rtol=1e-6, atol=0):
            break
        held[row] = True
    return held
