"""The next bar's forecast: the backtest's last step, saved so that it can be held to account."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

import numpy as np

from btcwolf.engine.backtest.prediction import Prediction
from btcwolf.engine.methods import System
from btcwolf.engine.settings import PRICE, Settings
from btcwolf.errors import BtcwolfError, InputError, SourceError, StoreError, named
from btcwolf.jobs.backtest import backtest
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.outcomes import asset_of, settle
from btcwolf.prices import clock
from btcwolf.prices.excerpt import Excerpt
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.runs import Run
from btcwolf.store import forecasts, identity
from btcwolf.store.forecasts import Issued


@dataclass(frozen=True, eq=False)
class Forecast:
    run: Run
    time: np.datetime64
    prediction: Prediction
    late: bool  # its bar has ended or was in the input, so it stays out of the record
    unsaved: str | None = None  # why it is not in the record at all

    @property
    def date(self) -> str:
        return self.run.series.iso(np.array([self.time]))[0]

    @property
    def system(self) -> str:
        first, *others = self.prediction.weights
        return f"{len(others) + 1} systems combined" if others else first.label


def predict(
    series: PriceSeries,
    systems: Sequence[System],
    settings: Settings,
    execution: Execution,
    prices: Sequence[float] = (),
) -> Forecast:
    """Forecast the bar after the series' last, without adding to the track record.

    `prices` are those whose chances will be asked for.
    """
    _check_settings(settings)
    planned = Run.plan(series, systems, settings)
    if series.stale:
        raise SourceError(series.stale)
    for price in prices:
        check_price(price, series)
    run = backtest(planned, execution)
    if not run.results:
        failed = next(iter(run.failures.values()))
        why = f"{failed.message}\n{failed.traceback}".strip()
        raise BtcwolfError(f"There is no forecast: {failed.system.label} failed. {why}")
    found = Prediction.of(run.board)
    late = series.cut or bool(clock.now() >= series.next_closing())
    return Forecast(run, series.next_time(), found, late)


def forecast(
    source: Source,
    systems: Sequence[System],
    settings: Settings,
    execution: Execution,
    prices: Sequence[float] = (),
) -> Forecast:
    """Forecast from current prices, save it, and score earlier forecasts by the same prices."""
    _check_settings(settings)
    series = load(source, current=True)
    made = predict(series, systems, settings, execution, prices)
    members = ",".join("+".join(system.names) for system in made.prediction.weights)
    issued = Issued(
        source=asset_of(source),
        name=series.name,
        system=made.system,
        last_date=series.iso(series.bars.times[-1:])[0],
        last_close=float(series.bars.close[-1]),
        date=made.date,
        forecast=made.prediction.forecast,
        intervals=made.prediction.intervals,
        excerpt=Excerpt.of(series.bars),
        settings={"systems": members, **asdict(settings)},
        versions=identity.versions(settings.backend),
    )
    try:
        forecasts.add(issued, clock.now(), late=made.late)
    except StoreError as error:
        return replace(made, unsaved=str(error))
    with suppress(StoreError):  # it is saved, and `track` will say what is wrong with the others
        settle(issued.source, series)
    return made


def check_price(price: float, series: PriceSeries) -> None:
    if not math.isfinite(price):
        raise InputError(f"{named('price')} takes a number, not {price}.", "price")
    if price <= 0 < series.bars.close.min():
        message = f"must be above zero, as every close of {series.name} is, not {price:g}."
        raise InputError(f"{named('price')} {message}", "price")


def _check_settings(settings: Settings) -> None:
    if (settings.target, settings.horizon) != (PRICE, 1):
        options = f"{named('target')} and {named('horizon')}"
        raise InputError(
            f"A forecast is of the next price: {options} are for backtests.", "horizon"
        )
    if settings.look_ahead:
        message = f"{settings.protocol} needs prices from the future, so it cannot forecast."
        raise InputError(f"{named('protocol')} {message}", "protocol")
