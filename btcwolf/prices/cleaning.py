"""The rules that turn any source's rows into a series. Rows are only ever left out, never made."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from btcwolf.engine.arrays import Mask, Times
from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError
from btcwolf.prices import cadence, clock, remarks
from btcwolf.prices.calendars import Calendar
from btcwolf.prices.faults import lengths
from btcwolf.prices.faults.filler import filler
from btcwolf.prices.faults.ranges import with_sound_ranges
from btcwolf.prices.faults.spikes import find_spikes, spells
from btcwolf.prices.faults.steadiness import coarse_tick
from btcwolf.prices.faults.zeros import holes, is_price
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.span import Span
from btcwolf.prices.wording import counted, dated

_FEW_CLASHES = 5
_OTHER_UNIT = " in another unit"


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


class _Sieve:
    """The rows up to the span's end that are still in, and an account of those left out.

    Rows before the span's start stay as evidence, but are not counted.
    """

    def __init__(self, bars: Bars, span: Span) -> None:
        seen = Span(end=span.end).holds(bars.times)
        self.bars = bars if seen.all() else bars[seen]
        self.rows = np.flatnonzero(seen)  # their places in the source
        self.inside = span.holds(self.bars.times)
        self.left_out: Counter[tuple[str, str]] = Counter()

    def drop(self, rows: Mask, why: str, *, noun: str = "row", dates: bool = False) -> None:
        if count := int((rows & self.inside).sum()):
            when = f", {dated(self.bars.times[rows & self.inside])}" if dates else ""
            self.left_out[noun, why + when] += count
        if rows.any():
            self.bars, self.rows, self.inside = (
                self.bars[~rows],
                self.rows[~rows],
                self.inside[~rows],
            )

    def drop_repeats(self) -> None:
        repeated = np.append(self.bars.times[:-1] == self.bars.times[1:], False)
        self.drop(repeated, " with a repeated date, keeping the latest")

    def notes(self) -> list[str]:
        return [f"Left out {counted(n, noun)}{why}." for (noun, why), n in self.left_out.items()]


def clean(rows: Rows, span: Span) -> PriceSeries:
    """Rows after the span's end decide nothing but `cut`."""
    source = _oldest_first(rows.bars)
    sieve = _Sieve(source, span)
    if rows.undated:
        sieve.left_out["row", " without a date"] = rows.undated
    sieve.drop(~np.isfinite(sieve.bars.close), " without a close")
    sieve.drop(holes(sieve.bars), " with a close of zero")
    if not sieve.inside.any():
        raise _no_prices(rows, source, span)
    _refuse_clashes(rows.name, sieve.bars)

    _keep_one_length(sieve)
    _keep_one_row_a_bar(sieve)
    sieve.drop(filler(sieve.bars), " that only filled a weekend or holiday")
    calendar = rows.calendar.fitted(sieve.bars.times)
    if rows.live:
        sieve.drop(calendar.unfinished(sieve.bars.times), "", noun="unfinished bar")
    if not sieve.inside.any():
        raise InputError(f"{rows.name} has no finished bar in these dates yet.", "start")
    doubtful = _drop_spikes(sieve)
    if not sieve.inside.any():
        raise InputError(f"{rows.name} has only faulty prices in these dates.", "start")

    bars, ahead = with_sound_ranges(sieve.bars[int(sieve.inside.argmax()) :])
    tick, stale = coarse_tick(bars.close), remarks.on_freezing(rows.name, sieve.bars)
    notes = [*rows.notes, *sieve.notes(), remarks.on_spikes(doubtful)]
    notes += [remarks.on_ranges(ahead), remarks.on_rounding(tick), stale]
    notes += [remarks.on_values(bars), remarks.on_gaps(bars)]
    if rows.live and (span.end is None or source.times[-1] <= span.end):
        notes.append(remarks.on_age(bars, calendar.local(clock.now())))
    series = PriceSeries(
        rows.name,
        bars,
        rows.column,
        dropped=sieve.left_out.total(),
        notes=tuple(filter(None, notes)),
        calendar=calendar,
        coarse=tick is not None,
        stale=stale,
    )
    return replace(series, cut=_is_cut(series, source[sieve.rows[-1] + 1 :]))


def _keep_one_length(sieve: _Sieve) -> None:
    sieve.drop_repeats()
    times = sieve.bars.times
    first = times[lengths.last_change(times)]
    sieve.drop(times < first, f" before {cadence.day_of(first)}, when the length of a bar changes")


def _keep_one_row_a_bar(sieve: _Sieve) -> None:
    """Daily and slower bars move to midnight, and rows inside one bar give way to the latest."""
    if cadence.is_intraday(cadence.usual_step(sieve.bars.times)):
        return
    quotes = lengths.are_quotes(sieve.bars)
    midnights = sieve.bars.times.astype("datetime64[D]").astype("datetime64[s]")
    sieve.bars = replace(sieve.bars, times=midnights)
    sieve.drop_repeats()
    if not quotes:
        sieve.bars, others = lengths.join_last_period(sieve.bars)
        sieve.drop(others, " inside the last bar, keeping the latest close")


def _drop_spikes(sieve: _Sieve) -> Times:
    """Leave out what is an error beyond doubt, and return the times of what only looks like one."""
    sieve.drop(spells(sieve.bars.close), _OTHER_UNIT, dates=True)
    spikes = find_spikes(sieve.bars)
    doubtful: Times = sieve.bars.times[spikes.unexplained & sieve.inside]
    sieve.drop(spikes.wrong_unit, _OTHER_UNIT, dates=True)
    sieve.drop(spikes.wrong_sign[~spikes.wrong_unit], " with the wrong sign", dates=True)
    return doubtful


def _is_cut(series: PriceSeries, later: Bars) -> bool:
    """Whether later rows tell anything: a new price, or any price once the next bar is due."""
    zero_is_a_value = (series.bars.close == 0).any()
    later = later[np.isfinite(later.close) & ((later.close != 0) | zero_is_a_value)]
    if not len(later):
        return False
    moved = (later.close != series.bars.close[-1]).any()
    return bool(moved or later.times[-1] >= series.next_time())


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


def _no_prices(rows: Rows, source: Bars, span: Span) -> InputError:
    times = source.times[is_price(source.close)]
    if not len(times):
        return InputError(f"{rows.name} has no prices in {rows.column}.", "data")
    first, last = times[[0, -1]].astype("datetime64[D]")
    field = "end" if span.end is not None and span.end < times[0] else "start"
    return InputError(
        f"{rows.name} has no prices in these dates: it runs from {first} to {last}.", field
    )
