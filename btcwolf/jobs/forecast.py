"""The forecast from the last bar: the backtest's next step, saved to be held to account."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from btcwolf.engine.methods import System
from btcwolf.engine.settings import PRICE, Settings
from btcwolf.errors import InputError, SourceError, StoreError, named
from btcwolf.jobs.backtest import backtest
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.horizons import extended, issued
from btcwolf.jobs.outcomes import asset_of, settle
from btcwolf.jobs.risk import Risk
from btcwolf.jobs.trade import Question
from btcwolf.prices import clock
from btcwolf.prices.excerpt import Excerpt
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.runs import Run
from btcwolf.store import forecasts, identity
from btcwolf.store.forecasts import Issued

NO_QUESTION = Question()


@dataclass(frozen=True, eq=False)
class Forecast:
    run: Run  # at the shortest horizon
    risks: Sequence[Risk]  # one for each horizon, in the order asked
    late: bool  # its first bar has ended or was in the input, so it stays out of the record
    unsaved: str | None = None  # why it is not in the record at all

    @property
    def first(self) -> Risk:
        return self.risks[0]

    @property
    def system(self) -> str:
        first, *others = self.first.prediction.weights
        return f"{len(others) + 1} systems combined" if others else first.label


def predict(
    series: PriceSeries,
    systems: Sequence[System],
    settings: Settings,
    execution: Execution,
    horizons: Sequence[int] = (1,),
    question: Question = NO_QUESTION,
) -> Forecast:
    """Forecast from the series' last bar, without adding to the track record."""
    _check_settings(settings)
    shortest, *longer = (
        Run.plan(series, systems, replace(settings, horizon=each)) for each in sorted(horizons)
    )
    if series.stale:
        raise SourceError(series.stale)
    trade = question.about(series)
    run = backtest(shortest, execution)
    first = issued(run, run.target)
    found = {first.target.horizon: first}
    for planned in longer:
        found[planned.settings.horizon], run = extended(run, first, planned, execution)
    late = series.cut or bool(clock.now() >= series.next_closing())
    return Forecast(run, [Risk(series, found[each], trade) for each in horizons], late)


def forecast(
    source: Source,
    systems: Sequence[System],
    settings: Settings,
    execution: Execution,
    horizons: Sequence[int] = (1,),
    question: Question = NO_QUESTION,
) -> Forecast:
    """Forecast from current prices, save it, and score earlier forecasts by the same prices."""
    _check_settings(settings)
    series, asset = load(source, current=True), asset_of(source)
    made = predict(series, systems, settings, execution, horizons, question)
    try:
        for risk in made.risks:
            forecasts.add(_to_save(made, risk, asset), clock.now(), late=made.late)
    except StoreError as error:
        return replace(made, unsaved=str(error))
    with suppress(StoreError):  # it is saved, and `track` will say what is wrong with the others
        settle(asset, series)
    return made


def _to_save(made: Forecast, risk: Risk, asset: Source) -> Issued:
    series, settings = risk.series, replace(made.run.settings, horizon=risk.horizon)
    members = ",".join("+".join(system.names) for system in risk.prediction.weights)
    return Issued(
        source=asset,
        name=series.name,
        system=made.system,
        last_date=series.iso(series.bars.times[-1:])[0],
        last_close=risk.last_close,
        date=risk.date,
        forecast=risk.forecast,
        intervals=risk.intervals,
        excerpt=Excerpt.of(series.bars),
        settings={"systems": members, **asdict(settings)},
        versions=identity.versions(settings.backend),
        horizon=risk.horizon,
    )


def _check_settings(settings: Settings) -> None:
    if settings.target != PRICE:
        message = "is for backtests: a forecast is of the price, and gives its volatility too."
        raise InputError(f"{named('target')} {message}", "target")
    if settings.look_ahead:
        message = f"{settings.protocol} needs prices from the future, so it cannot forecast."
        raise InputError(f"{named('protocol')} {message}", "protocol")
