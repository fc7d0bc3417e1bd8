"""One horizon's figures, each beside its own record in the backtest."""

import math
from collections.abc import Iterator, Sequence

from btcwolf.engine.backtest.risk_record import Size
from btcwolf.engine.bars import Scale
from btcwolf.engine.evaluate.scores import SIGNIFICANCE
from btcwolf.engine.risk.frequency import Frequency
from btcwolf.jobs.risk import Chances, Risk
from btcwolf.views import numbers
from btcwolf.views.forecast.words import chance, change
from btcwolf.views.results import bars
from btcwolf.views.scores import percent
from btcwolf.views.table import Column, Row, Table

NOTE = (
    "Covered, Below, Above: where the backtest's closes fell. A p under 0.05 says that a figure "
    "was off by more than luck explains."
)


def intervals_table(risk: Risk) -> Table:
    columns = [*map(Column, ("Interval", "Low", "High")), Column("In percent", spare=1)]
    columns += [Column("Covered"), Column("Below", spare=2), Column("Above", spare=2)]
    rows = []
    for level, ends in risk.intervals.items():
        misses = risk.record.misses(level)
        shares = (percent(share, 1) for share in (misses.inside, misses.below, misses.above))
        cells = f"{level}%", *map(numbers.price, ends), _moves(risk, ends), *shares
        rows.append(_row(*cells, p=misses.p))
    return Table("", [*columns, Column("p", spare=3)], rows)


def horizons_table(risks: Sequence[Risk]) -> Table:
    columns = [*map(Column, ("Ahead", "90% low", "90% high"))]
    columns += [Column("In percent", spare=1), Column("VaR 99%")]
    rows = []
    for risk in risks:
        ends, ahead = risk.intervals[90], bars(risk.series, risk.horizon)
        rows.append(
            Row([ahead, *map(numbers.price, ends), _moves(risk, ends), percent(risk.var[99])])
        )
    return Table("", columns, rows)


def risks_table(risk: Risk) -> Table:
    columns = [Column("Risk, if short" if risk.trade.short else "Risk", left=True, wraps=True)]
    columns += [Column("Now"), Column("In the backtest", left=True, wraps=True)]
    rows = [_volatility(risk), *_losses(risk)]
    for name, chances in risk.exits.items():
        rows += _exit(risk, name.replace("_", "-"), chances)
    return Table("", [*columns, Column("p", spare=1)], rows)


def _moves(risk: Risk, ends: tuple[float, float]) -> str:
    return " ".join(f"{change(risk, end):>6}" for end in ends)


def _volatility(risk: Risk) -> Row:
    write = percent if risk.target.scale is Scale.LOG else numbers.error
    past, unit = risk.record.volatility, "bar" if " " in risk.series.unit else risk.series.unit
    told = f"{write(past.actual)}, for {write(past.expected)} expected"
    return _row(f"Volatility per {unit}", write(risk.volatility), told)


def _losses(risk: Risk) -> Iterator[Row]:
    record, side = risk.record, risk.trade.losing_side
    for level, loss in risk.var.items():
        past = record.breaches(level, side)
        told = f"exceeded {percent(past.actual, 1)} of the time"
        yield _row(f"Value at risk, {level}%", percent(loss), told, p=past.p)
    for level, loss in risk.shortfall.items():
        yield _row(f"Shortfall, {level}%", percent(loss), _mean(record.shortfall(level, side)))


def _exit(risk: Risk, name: str, chances: Chances) -> Iterator[Row]:
    asked, record = risk.as_far_as(chances.price), risk.record
    beyond = "above" if chances.price > risk.last_close else "below"
    level = f"Touch {name} {numbers.price(chances.price)}"
    yield _happened(level, chances.touch, record.touches(*asked))
    closing = f"Close {beyond} it ({change(risk, chances.price)})"
    yield _happened(closing, chances.close, record.closes_beyond(*asked))


def _happened(label: str, now: float, past: Frequency) -> Row:
    told = f"{percent(past.actual, 1)}, for {percent(past.expected, 1)} expected"
    return _row(label, chance(now), told, p=past.p)


def _mean(past: Size) -> str:
    if math.isnan(past.actual):
        return "no such loss"
    return f"{percent(past.actual)}, for {percent(past.expected)} expected"


def _row(*cells: str, p: float | None = None) -> Row:
    off = p is not None and p < SIGNIFICANCE
    return Row([*cells, "" if p is None else numbers.p_value(p)], "warning" if off else None)
