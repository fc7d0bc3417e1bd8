"""The rules that turn any source's rows into a series. Rows are only ever left out, never made."""

from dataclasses import dataclass, field, replace

import numpy as np

from btcwolf.engine.arrays import Times
from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError
from btcwolf.prices import cadence, clock
from btcwolf.prices.calendars import Calendar
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.span import Span
from btcwolf.prices.splits import suspected_split
from btcwolf.prices.wording import counted

_DAY = np.timedelta64(1, "D")
_ROUNDING = 1e-6
_FEW_CLASHES = 5


@dataclass(frozen=True)
class Rows:
    """Prices as a source has them: in any order, with gaps (NaN) and repeats.

    `undated` counts prices that were already left out for lack of a date.
    With `live`, the last bar may still be under way.
    """

    name: str
    bars: Bars
    column: str = "Close"
    notes: tuple[str, ...] = ()
    calendar: Calendar = field(default_factory=Calendar)
    undated: int = 0
    live: bool = False


def clean(rows: Rows, span: Span) -> PriceSeries:
    bars = _oldest_first(rows.bars)
    priced = np.isfinite(bars.close) & (bars.close != 0)
    if not priced.any():
        raise InputError(f"{rows.name} has no prices in {rows.column}.", "data")
    _refuse_clashes(rows.name, bars[priced])
    if not cadence.is_intraday(cadence.usual_step(bars.times)):
        bars = replace(bars, times=bars.times.astype("datetime64[D]").astype("datetime64[s]"))

    inside = span.holds(bars.times)
    if not (inside & priced).any():
        raise _nothing_in_range(rows.name, bars.times[priced], span)
    repeated = np.zeros(len(bars), dtype=bool)
    repeated[np.flatnonzero(priced)[:-1]] = np.diff(bars.times[priced]) == np.timedelta64(0, "s")
    distinct, unfinished = priced & ~repeated, np.zeros(len(bars), dtype=bool)
    calendar = rows.calendar.fitted(bars.times[distinct])
    if rows.live:
        unfinished[distinct] = calendar.unfinished(bars.times[distinct])
    kept = bars[inside & priced & ~repeated & ~unfinished]
    if not len(kept):
        raise InputError(f"{rows.name} has no finished bar in these dates yet.", "start")
    left_out = [
        (rows.undated, "row", " without a date"),
        (int((inside & ~np.isfinite(bars.close)).sum()), "row", " without a close"),
        (int((inside & (bars.close == 0)).sum()), "row", " with a close of zero"),
        (int((inside & repeated).sum()), "row", " with a repeated date, keeping the latest"),
        (int((inside & unfinished).sum()), "unfinished bar", ""),
    ]
    notes = [f"Left out {counted(count, noun)}{why}." for count, noun, why in left_out if count]
    return PriceSeries(
        rows.name,
        _with_sound_ranges(kept),
        rows.column,
        sum(count for count, *_ in left_out),
        (*rows.notes, *notes, *_remarks(kept, calendar.local(clock.now()) if rows.live else None)),
        calendar,
        cut=bool(bars.times[priced][-1] > kept.times[-1]),
    )


def _oldest_first(bars: Bars) -> Bars:
    """Equal times keep the source's direction, so that a reversed file reads the same."""
    gaps = np.diff(bars.times).astype(np.int64)
    if (gaps < 0).sum() > (gaps > 0).sum():
        bars = bars[::-1]
    return bars[np.argsort(bars.times, kind="stable")]


def _refuse_clashes(name: str, bars: Bars) -> None:
    clashes = (np.diff(bars.times) == np.timedelta64(0, "s")) & (np.diff(bars.close) != 0)
    if clashes.sum() > max(_FEW_CLASHES, len(bars) / 5):
        first = bars.times[np.argmax(clashes)].astype("datetime64[D]")
        raise InputError(
            f"{name} has {counted(int(clashes.sum()), 'row')} with the time of another but a "
            f"different close, first on {first}. It mixes several assets or lacks its times of "
            "day: save one asset, with one row for each bar.",
            "data",
        )


def _nothing_in_range(name: str, times: Times, span: Span) -> InputError:
    first, last = times[[0, -1]].astype("datetime64[D]")
    field = "end" if span.end is not None and span.end < times[0] else "start"
    return InputError(
        f"{name} has no prices in these dates: it runs from {first} to {last}.", field
    )


def _with_sound_ranges(bars: Bars) -> Bars:
    """A high and a low count only where they enclose the close, and only while most of them have.

    Each bar is judged by those up to it, so that later prices cannot alter earlier intervals.
    """
    slack = _ROUNDING * np.abs(bars.close)
    given = np.isfinite(bars.high) & np.isfinite(bars.low) & (bars.high != 0) & (bars.low != 0)
    sound = given & (bars.low <= bars.close + slack) & (bars.close - slack <= bars.high)
    sound &= (bars.low > 0) | np.logical_or.accumulate(bars.close < 0)
    sound &= np.cumsum(sound) >= 0.8 * np.cumsum(given)
    high, low = np.maximum(bars.high, bars.close), np.minimum(bars.low, bars.close)
    return replace(bars, high=np.where(sound, high, np.nan), low=np.where(sound, low, np.nan))


def _remarks(bars: Bars, now: np.datetime64 | None) -> list[str]:
    remarks = []
    if negative := int((bars.close < 0).sum()):
        remarks.append(
            f"With {counted(negative, 'negative close')}, the series is modelled in "
            "differences instead of log returns."
        )
    if (day := suspected_split(bars)) is not None:
        remarks.append(f"The close leaps on {day}. If that is a split, use adjusted prices.")
    if now is not None and (future := int((bars.times > now + _DAY).sum())):
        remarks.append(f"Kept {counted(future, 'bar')} dated in the future.")
    return remarks
