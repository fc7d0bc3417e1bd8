"""The next bar's forecast: the backtest's last step, saved so that it can be held to account."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.outlook import Outlook, outlook
from btcwolf.engine.settings import Settings
from btcwolf.engine.systems import System
from btcwolf.errors import BtcwolfError, InputError, SourceError, StoreError
from btcwolf.jobs import track
from btcwolf.jobs.backtest import Work, backtest, study_of
from btcwolf.prices import clock
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.store import forecasts
from btcwolf.store.forecasts import Claim
from btcwolf.store.run import Run


@dataclass(frozen=True, eq=False)
class Forecast:
    run: Run
    time: np.datetime64
    outlook: Outlook
    late: bool  # its outcome is already known, so it stays out of the record
    unsaved: str | None

    @property
    def date(self) -> str:
        return self.run.series.iso(np.array([self.time]))[0]

    @property
    def system(self) -> str:
        first, *others = self.outlook.weights
        return f"{len(others) + 1} systems combined" if others else first.label


def predict(
    series: PriceSeries, systems: Sequence[System], settings: Settings, work: Work
) -> Forecast:
    """Forecast the bar after the series' last, without adding to the track record."""
    _refuse_look_ahead(settings)
    run = backtest(Run.plan(series, systems, settings), work)
    if not run.results:
        system, why = next(iter(run.failures.items()))
        raise BtcwolfError(f"There is no forecast: {system.label} failed. {why}")
    found = outlook(study_of(run), run.board.results, run.board)
    time = series.next_time()
    return Forecast(run, time, found, _has_closed(series, time), run.unsaved)


def forecast(source: Source, systems: Sequence[System], settings: Settings, work: Work) -> Forecast:
    """Forecast from current prices, save it, and score earlier forecasts by the same prices."""
    _refuse_look_ahead(settings)
    series = load(source, current=True)
    made = predict(series, systems, settings, work)
    made = replace(made, late=made.late or _is_withheld(source, series))
    claim = Claim(
        source=track.asset_of(source),
        name=series.name,
        system=made.system,
        last_date=series.iso(series.bars.times[-1:])[0],
        last_close=float(series.bars.close[-1]),
        date=made.date,
        forecast=made.outlook.forecast,
        intervals=made.outlook.intervals,
    )
    try:
        forecasts.add(claim, clock.now(), late=made.late)
        track.settle(claim.source, series)
    except StoreError as error:
        return replace(made, unsaved=str(error))
    return made


def _refuse_look_ahead(settings: Settings) -> None:
    if settings.look_ahead:
        raise InputError(
            f"--protocol {settings.protocol} needs prices from the future, so it cannot forecast.",
            "protocol",
        )


def _has_closed(series: PriceSeries, time: np.datetime64) -> bool:
    """A weekly or monthly bar may be dated by its last day, so it too gets just that day."""
    length = min(np.diff(series.bars.times[-50:]).min(), np.timedelta64(1, "D"))
    return bool(clock.now() >= time + length)


def _is_withheld(source: Source, series: PriceSeries) -> bool:
    """Whether --end hides a bar that the source already has, as it can once an exchange shuts."""
    if source.end is None or source.data == "-":
        return False
    try:
        return bool(load(replace(source, end=None)).bars.times[-1] > series.bars.times[-1])
    except SourceError:
        return True  # a forecast that cannot be shown to be in time does not count
