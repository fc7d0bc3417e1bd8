"""Judging forecasts that were made anywhere, as a run whose systems came from outside."""

from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.backtest.events import Finished
from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.bars import Bars
from btcwolf.engine.evaluate.diagnoses import on_another_scale
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import OUTSIDE, Method, System
from btcwolf.engine.settings import DEFAULT_FEE, VOLATILITY, Settings
from btcwolf.errors import InputError, named
from btcwolf.jobs.alignment import Placed, check_actual
from btcwolf.jobs.backtest import Recorder
from btcwolf.jobs.execution import Execution
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.outside import Outside
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.span import Span
from btcwolf.prices.wording import counted, listed, quoted
from btcwolf.runs import Run, read_fee
from btcwolf.store.identity import digest


@dataclass(frozen=True, eq=False)
class Scored:
    """A run for each horizon, nearest first."""

    runs: list[Run]
    notes: list[str]


def score(
    outside: Outside,
    series: PriceSeries,
    execution: Execution,
    *,
    target: object = None,
    horizon: object = None,
    fee: float | str = DEFAULT_FEE,
) -> Scored:
    """Only the first horizon's run is saved."""
    asked = {"horizon": horizon} | outside.stated | ({"target": target} if target else {})
    settings = Settings.of(asked)
    placed = Placed.of(outside, series, settings.horizon)
    horizons = np.unique(placed.horizons[placed.horizons > 0]).tolist()
    if horizon is not None and settings.horizon not in horizons:
        held = listed([*map(str, horizons)])
        raise InputError(f"{outside.name} has the horizons {held}, not {horizon}.", "horizon")
    horizons = horizons if horizon is None else [settings.horizon]
    found = {each: forecasts for each in horizons if (forecasts := placed.forecasts(each))}
    if not found:
        raise InputError(f"{outside.name} has no forecast whose outcome is known.", "forecasts")
    tried = sum(map(len, found.values()))
    first, *farther = (
        _planned(series, each, replace(settings, horizon=bars), fee, tried)
        for bars, each in found.items()
    )
    notes = [*outside.notes, *placed.notes, *_checked(first, placed, found[first.target.horizon])]
    hows = [execution, *[replace(execution, save=False)] * len(farther)]
    return Scored([*map(_judged, (first, *farther), found.values(), hows)], notes)


def actual_series(outside: Outside, span: Span | None = None) -> PriceSeries:
    if outside.actual is None or outside.stated.get("target") == VOLATILITY:
        sources = f"{named('data')} or {named('ticker')}"
        raise InputError(f"{outside.name} has no actual prices: give {sources}.", "data")
    # A table may give a date many times over, once for each forecaster and horizon.
    known = ~np.isnan(outside.actual)
    pairs = np.unique(np.rec.fromarrays([outside.dates.times[known], outside.actual[known]]))
    bars = Bars.of_closes(pairs["f0"], pairs["f1"].copy())
    return clean(
        Rows(outside.name, bars, "actual", calendar=outside.dates.calendar), span or Span()
    )


def _planned(
    series: PriceSeries,
    found: dict[str, Forecasts],
    settings: Settings,
    fee: float | str,
    tried: int,
) -> Run:
    origins = next(iter(found.values())).origins
    first, last = int(origins[0]), int(origins[-1])
    systems = tuple(
        System(OUTSIDE, Method(name, name, fingerprint=_fingerprint(each)))
        for name, each in found.items()
    )
    series = replace(series, bars=series.bars[: last + settings.horizon + 1])
    only = None if len(origins) > last - first else tuple(origins.tolist())
    return Run(series, systems, settings, first + 1, read_fee(fee), tried=tried, only=only)


def _fingerprint(forecasts: Forecasts) -> str:
    columns = forecasts.origins, forecasts.points, *forecasts.quantiles.values()
    return digest(repr([*forecasts.quantiles]).encode(), *(each.tobytes() for each in columns))


def _checked(run: Run, placed: Placed, found: dict[str, Forecasts]) -> list[str]:
    """Raises InputError for what cannot be scored, and gives notes on the rest."""
    target, outside = run.target, placed.outside
    if run.settings.target == VOLATILITY and not target.has_history:
        raise InputError(
            "Volatility is scored against log-HAR, which needs earlier prices.", "data"
        )
    notes = check_actual(placed, replace(target, bars=placed.series.bars).values)
    for name, forecasts in found.items():
        if on_another_scale(target, forecasts):
            theirs, ours = forecasts.points[-1], target.actual(forecasts)[-1]
            raise InputError(
                f"{quoted(name)} is on another scale: it has {theirs:,.6g} where the "
                f"{run.settings.target} was {ours:,.6g}. Undo any scaling or differencing.",
                "forecasts",
            )
    wanted = placed.horizons == target.horizon
    most = max(wanted[entries.rows].sum() for entries in outside.forecasters.values())
    if lost := most - len(target.origins):
        notes.append(f"Left out {counted(lost, 'date')} that not every forecaster has.")
    if not target.has_history:
        notes.append(f"Baselines need the prices before the test: give them with {named('data')}.")
    return notes


def _judged(run: Run, found: dict[str, Forecasts], execution: Execution) -> Run:
    with Recorder(run, execution) as recorder:
        for system in recorder.run.missing:
            recorder.record(Finished(SystemResult(system, {}, found[system.label], (), (), 0.0)))
    return recorder.run
