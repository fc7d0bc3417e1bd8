"""Bars that are not as long as the others: an earlier part, or a quote inside the last bar."""

from dataclasses import replace

import numpy as np

from btcwolf.engine.arrays import Ints, Mask, Times
from btcwolf.engine.bars import Bars
from btcwolf.prices import cadence
from btcwolf.prices.cadence import DAY, FRIDAY, MONDAY, WEEK
from btcwolf.prices.faults.stretches import runs, totals, window_totals

_PROOF = 12  # steps in a row that establish a length
_INTRADAY_PROOF = 50  # thin trading skips minutes, and may do so evenly for a while
_OTHER = 1.9  # times as long
_MOST = 0.7  # nights, weekends and holidays take the rest
_RECENT = 26
_MONTHS = 27 * DAY, 32 * DAY


def last_change(times: Times) -> int:
    """The first row of the bars that are as long as the latest ones. `times` are distinct."""
    if len(times) <= _PROOF:
        return 0
    gaps = np.diff(times).astype(np.int64)
    step = cadence.usual_step(times[-_PROOF - 1 :])
    row = max(_after_longer(gaps, step), _after_shorter(gaps, step))
    # A few quotes of the last day do not displace a daily history: the latest is that day's bar.
    fewest = _INTRADAY_PROOF if cadence.is_intraday(step) else _PROOF // 2
    return row if len(gaps) - row >= fewest else 0


def _after_longer(gaps: Ints, step: int) -> int:
    starts, stops = runs(gaps > _OTHER * step)
    spans_days = totals(gaps, starts, stops) >= _PROOF // 2 * DAY
    enough = stops - starts >= np.where(spans_days, _PROOF // 2, _INTRADAY_PROOF)
    for start, stop in zip(starts[enough][::-1], stops[enough][::-1], strict=True):
        # The first part of a series needs less proof: nothing is lost with it but itself.
        if _is_regular(gaps[start:stop][-_INTRADAY_PROOF:], halved=start == 0):
            return int(stop)
    return 0


def _after_shorter(gaps: Ints, step: int) -> int:
    shorter = gaps * _OTHER < step
    dense = np.flatnonzero(window_totals(shorter, _PROOF) >= _MOST * _PROOF)
    if not len(dense):
        return 0
    row = int(np.flatnonzero(shorter[: dense[-1] + _PROOF])[-1]) + 1
    return row if _is_regular(gaps[row:]) else 0


def _is_regular(gaps: Ints, *, halved: bool = False) -> bool:
    if not len(gaps):
        return False
    step = int(np.median(gaps))
    proof = _INTRADAY_PROOF if cadence.is_intraday(step) else _PROOF // (1 + halved)
    return len(gaps) >= proof and bool(np.mean(np.abs(gaps - step) <= 0.15 * step) >= _MOST)


def are_quotes(bars: Bars) -> bool:
    """Rows with a time of day and no range are prices at a moment, and span no week or month."""
    timed = bars.times[-_RECENT:] != bars.times[-_RECENT:].astype("datetime64[D]")
    return bool(timed.all() and np.isnan(bars.high[-_RECENT:]).all())


def join_last_period(bars: Bars) -> tuple[Bars, Mask]:
    """Make the last row stand for its whole week or month, and flag the others inside that."""
    others = np.zeros(len(bars), dtype=bool)
    periods, dated_at_start = _periods(bars.times[-_RECENT:])
    count = int((periods == periods[-1]).sum())
    if count == 1:
        return bars, others
    others[-count:-1] = True
    parts, whole = bars[-count:], {name: np.array(column) for name, column in vars(bars).items()}
    whole["times"][-1] = parts.times[0 if dated_at_start else -1]
    whole["open"][-1], whole["volume"][-1] = parts.open[0], np.nan  # the volumes may overlap
    whole["high"][-1], whole["low"][-1] = parts.high.max(), parts.low.min()
    return replace(bars, **whole), others


def _periods(times: Times) -> tuple[Ints, bool]:
    """A number for each row's week, month or quarter, and whether rows bear its first day."""
    step = cadence.usual_step(times[:-1])
    days = times.astype("datetime64[D]").astype(np.int64)
    if step == WEEK:
        usual = int(np.bincount(cadence.weekday(times[:-1])).argmax())
        first = MONDAY if usual == FRIDAY else usual
        # A holiday may bring a midweek bar forward by a day.
        if first == MONDAY or days[-1] - days[-2] < 6:
            return (days + 3 - first) // 7, usual != FRIDAY
    for span in (1, 3):
        if span * _MONTHS[0] <= step <= span * _MONTHS[1]:
            months = times.astype("datetime64[M]")
            at_start = bool(np.median((times - months)[:-1] / np.timedelta64(1, "D")) < 20)
            numbers = months.astype(np.int64)
            return (numbers - (numbers[0] if at_start else numbers[0] + 1)) // span, at_start
    return days, True
