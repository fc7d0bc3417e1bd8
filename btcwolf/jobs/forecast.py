"""The next bar's forecast: the backtest's last step, saved so that it can be held to account."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

import numpy as np

from btcwolf.engine.outlook import Outlook, outlook
from btcwolf.engine.settings import Settings
from btcwolf.engine.systems import System
from btcwolf.errors import BtcwolfError, InputError, SourceError, StoreError
from btcwolf.jobs.backtest import Work, backtest, study_of
from btcwolf.jobs.outcomes import asset_of, settle
from btcwolf.prices import clock
from btcwolf.prices.excerpt import Excerpt
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.store import forecasts, identity
from btcwolf.store.forecasts import Issued
from btcwolf.store.run import Run


@dataclass(frozen=True, eq=False)
class Forecast:
    run: Run
    time: np.datetime64
    outlook: Outlook
    late: bool  # its bar has ended or was in the input, so it stays out of the record
    unsaved: str | None = None  # why it is not in the record at all

    @property
    def date(self) -> str:
        return self.run.series.iso(np.array([self.time]))[0]

    @property
    def system(self) -> str:
        first, *others = self.outlook.weights
        return f"{len(others) + 1} systems combined" if others else first.label


def predict(
    series: PriceSeries,
    systems: Sequence[System],
    settings: Settings,
    work: Work,
    prices: Sequence[float] = (),
) -> Forecast:
    """Forecast the bar after the series' last, without adding to the track record.

    `prices` are those whose chances will be asked for.
    """
    _refuse_look_ahead(settings)
    planned = Run.plan(series, systems, settings)
    if series.stale:
        raise SourceError(series.stale)
    for price in prices:
        check_price(price, series)
    run = backtest(planned, work)
    if not run.results:
        system, why = next(iter(run.failures.items()))
        raise BtcwolfError(f"There is no forecast: {system.label} failed. {why}")
    found = outlook(study_of(run), run.board.results, run.board)
    late = series.cut or bool(clock.now() >= series.next_closing())
    return Forecast(run, series.next_time(), found, late)


def forecast(
    source: Source,
    systems: Sequence[System],
    settings: Settings,
    work: Work,
    prices: Sequence[float] = (),
) -> Forecast:
    """Forecast from current prices, save it, and score earlier forecasts by the same prices."""
    _refuse_look_ahead(settings)
    series = load(source, current=True)
    made = predict(series, systems, settings, work, prices)
    issued = Issued(
        source=asset_of(source),
        name=series.name,
        system=made.system,
        last_date=series.iso(series.bars.times[-1:])[0],
        last_close=float(series.bars.close[-1]),
        date=made.date,
        forecast=made.outlook.forecast,
        intervals=made.outlook.intervals,
        excerpt=Excerpt.of(series.bars),
        settings={"systems": ",".join(map("+".join, made.outlook.weights)), **asdict(settings)},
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
        raise InputError(f"--price takes a number, not {price}.", "price")
    if price <= 0 < series.bars.close.min():
        message = f"--price must be above zero, as every close of {series.name} is, not {price:g}."
        raise InputError(message, "price")


def _refuse_look_ahead(settings: Settings) -> None:
    if settings.look_ahead:
        raise InputError(
            f"--protocol {settings.protocol} needs prices from the future, so it cannot forecast.",
            "protocol",
        )
