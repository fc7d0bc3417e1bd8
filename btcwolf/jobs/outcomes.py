"""Which saved forecasts a series can judge, and by which of its bars."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from btcwolf.engine.arrays import Times
from btcwolf.prices import cadence
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.store import forecasts
from btcwolf.store.forecasts import Issued, Outcome, SavedForecast

LONGEST_HOLIDAY = 2  # weekdays


def asset_of(source: Source) -> Source:
    """The same asset, whatever the dates, the working folder or the ticker's letter case."""
    data = source.data
    if data not in (None, "-"):
        data = str(Path(data).expanduser().absolute())
    ticker = source.ticker and source.ticker.strip().upper()
    return replace(source, data=data, ticker=ticker, start=None, end=None)


def settle(asset: Source, series: PriceSeries) -> int | None:
    """Bring this series' outcomes up to date, and its forecasts together. Returns their asset."""
    outcomes, assets, everything = {}, set(), forecasts.everything()
    for saved in everything:
        scale = _scale(saved.issued, asset, series)
        if scale is not None or (asset.ticker and saved.issued.source == asset):
            assets.add(saved.asset)
        if scale is not None and (outcome := _news(saved, series, scale)):
            outcomes[saved.id] = outcome
    first = min(assets, default=0)
    forecasts.settle(outcomes, {s.id: first for s in everything if s.asset in assets - {first}})
    return first or None


def _scale(issued: Issued, asset: Source, series: PriceSeries) -> float | None:
    """One close proves nothing, so a forecast that kept no more must name this very source."""
    if len(issued.excerpt.times) == 1 and issued.source != asset:
        return None
    return issued.excerpt.scale_of(series.bars)


def _news(saved: SavedForecast, series: PriceSeries, scale: float) -> Outcome | None:
    """The outcome in the forecast's own units, unless it is known or an older copy disputes it."""
    times, known = series.bars.times, saved.outcome
    row = _candidate(saved.issued, times)
    if row == len(times) or (known and times[-1] < np.datetime64(known.seen_to, "s")):
        return None
    date, seen_to = series.iso(times[[row, -1]])
    outcome = Outcome(None, None, seen_to)
    if _is_the_bar_forecast(saved, series, row):
        outcome = Outcome(date, float(scale * series.bars.close[row]), seen_to)
    return None if outcome == known else outcome


def _candidate(issued: Issued, times: Times) -> int:
    """The next bar or, for a longer horizon, the first that is due, whatever is missing before."""
    row = int(np.searchsorted(times, np.datetime64(issued.last_date, "s"), "right"))
    if issued.horizon == 1:
        return row
    step = cadence.usual_step(times[-100:])
    early = np.timedelta64(step // 2 if step > cadence.DAY else 0, "s")
    return max(row, int(np.searchsorted(times, np.datetime64(issued.date, "s") - early)))


def _is_the_bar_forecast(saved: SavedForecast, series: PriceSeries, row: int) -> bool:
    """Whether the candidate is the one that was due, whatever its date."""
    times = series.bars.times[: row + 1]
    came, due = times[-1], np.datetime64(saved.issued.date, "s")
    if came == due:
        return True
    step = cadence.usual_step(times[-100:])
    if step > cadence.DAY:  # a holiday moves the date of a week or a month
        return bool(abs(came - due) < np.timedelta64(step // 2, "s"))
    if came < due:  # the market traded on a day that was taken for a holiday
        return bool(np.datetime64(saved.made[:19]) < series.calendar.closing(times))
    weekdays = cadence.trading_weekdays(times)
    if weekdays.all() or series.calendar.exchange:  # no holidays, or all of them known
        return False
    before, due_day, day = (cadence.day_of(time) for time in (times[-2], due, came))
    whole_days = before < due_day and came - day == due - due_day
    return bool(whole_days and np.busday_count(due_day, day, weekdays) <= LONGEST_HOLIDAY)
