"""A forecast in sentences."""

import math

from btcwolf.engine.evaluate.scores import SIGNIFICANCE
from btcwolf.jobs.forecast import Forecast
from btcwolf.jobs.risk import Chances, Position, Risk
from btcwolf.prices.wording import counted
from btcwolf.views import numbers
from btcwolf.views.results import bars

LATE = "The outcome is already known, wholly or in part, so this stays out of the track record."
CLOSES_ONLY = "The source has no lows or highs, so only a close counts as a touch."
VISIBLE = 5e-5  # a smaller gain or loss is printed as 1.0000
FEW_OUTCOMES = 30


def headline(risk: Risk) -> str:
    series, last = risk.series, risk.last_close
    when = f"Next {series.unit}" if risk.horizon == 1 else f"In {bars(series, risk.horizon)}"
    moved = change(risk, risk.forecast, 2) if last else f"{risk.forecast:+z.3g}"
    return (
        f"{when}, {risk.date}: {numbers.price(risk.forecast)} "
        f"({moved} from the last close, {numbers.price(last)})"
    )


def change(risk: Risk, price: float, decimals: int | None = None) -> str:
    percent = risk.change(price)
    places = decimals or (1 if abs(percent) >= 10 else 2)
    return numbers.MISSING if math.isnan(percent) else f"{percent:+z,.{places}f}%"


def chance(share: float) -> str:
    return "under 0.1%" if share < 0.001 else "over 99.9%" if share > 0.999 else f"{share:.1%}"


def chances(risk: Risk, price: float) -> str:
    above = risk.chance_above(price)
    return (
        f"Chance of closing above {numbers.price(price)}: {chance(above)}; "
        f"below: {chance(1 - above)}."
    )


def touch(risk: Risk, found: Chances) -> str:
    beyond = "above" if found.price > risk.last_close else "below"
    return (
        f"Chance of touching {numbers.price(found.price)} ({change(risk, found.price)}): "
        f"{chance(found.touch)}; of closing {beyond} it: {chance(found.close)}."
    )


def position(risk: Risk, held: Position) -> str:
    if math.isnan(held.units):
        return "No position has that value at risk: even the worst 1% of outcomes are gains."
    share = "" if math.isnan(held.share) else f", {held.share:,.1f}% of the capital"
    borrowed = " That takes leverage." * (held.share > 100)
    return (
        f"{'Short' if risk.trade.short else 'Long'} {held.value:,.2f} "
        f"({numbers.price(held.units)} units{share}) has a 99% value at risk "
        f"of {held.loss:,.2f}.{borrowed}"
    )


def overlap(risk: Risk) -> str:
    record = risk.record
    little = ", so the backtest says little" * (record.independent < FEW_OUTCOMES)
    return (
        f"The {len(record.origins):,} past forecasts overlap: they have "
        f"{counted(record.independent, 'independent outcome')}{little}."
    )


def skill(made: Forecast, risk: Risk) -> str:
    """How far the systems were trusted, and how that has done against naive."""
    record, weight = risk.record, sum(risk.prediction.weights.values())
    ratio, p, how = record.rmse_ratio, record.dm_p, "tied with naive"
    if p < SIGNIFICANCE and abs(ratio - 1) > VISIBLE:
        how = _lead(made) if ratio < 1 else "lost to naive"
    trust = f"The record of {made.system} earns {weight:.0%} of its move"
    if not weight:
        trust = f"The record of {made.system} earns no move from the last close"
    return (
        f"{trust}. Over the last {bars(risk.series, len(record.origins))}, such forecasts "
        f"{how}: {numbers.ratio(ratio)} x its error (p {numbers.p_value(p)})."
    )


def _lead(made: Forecast) -> str:
    """As in `run`, following a steady drift, such as a fund's interest, is no win."""
    drift = made.run.extra_scores.get("drift")
    by_drift = drift and drift.beats_naive and not made.run.winners
    return "led naive only by drift" if by_drift else "beat naive"
