"""What is plotted of a forecaster's test. The terminal and matplotlib only render these."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.forecasts import Forecasts
from btcwolf.runs import Run
from btcwolf.views import numbers, scores
from btcwolf.views.charts.axis import LARGEST, LOG_FROM
from btcwolf.views.charts.drawing import Band, Dots, Drawing, Level, Line
from btcwolf.views.results import bars


def forecasts(run: Run, made: Forecasts) -> Drawing:
    """As prices, a forecast and its outcome lie on top of each other, so the moves are drawn."""
    tested, actual = run.target.tested(made), run.board.actual
    title, (came, called, low, high) = _as_plotted(run, actual, tested.points, *tested.band)
    forecast = Line("forecast", called, "forecast")
    band = None if np.isnan(low + high).all() else Band("90%", low, high)  # a file may give none
    if run.settings.look_ahead:  # it has no honest band, and the likeness is what there is to see
        return Drawing(title, run.test_times, [Line("actual", came), forecast])
    if scores.is_volatility(run):
        return Drawing(title, run.test_times, [Line("actual", came), forecast], band)
    missed = (actual < tested.band[0]) | (actual > tested.band[1])
    mark = f"missed {numbers.percent(missed.mean(), 0)}" if band else ""
    return Drawing(title, run.test_times, [forecast], band, dots=Dots("actual", came, missed, mark))


def _as_plotted(run: Run, *columns: Floats) -> tuple[str, Floats]:
    """With a title. Moves are in price where the price crosses zero."""
    values, previous, horizon = np.array(columns), run.board.previous, run.settings.horizon
    span = f" over {bars(run.series, horizon)}" * (horizon > 1)
    if scores.is_volatility(run):
        return f"Volatility{span}", values
    if run.board.market is None:
        return f"Moves{span}", values - previous
    return f"Moves{span}, %", 100 * (values / previous - 1)


def excess_error(run: Run, made: Forecasts) -> Drawing:
    """Loss accumulated beyond the benchmark's, in percent of its total: below 0 is better."""
    theirs = run.board.losses(run.board.references[run.target.benchmark])
    excess = 100 * np.cumsum(run.board.losses(made) - theirs) / (theirs.sum() or 1)
    loss, rival = "QLIKE" if scores.is_volatility(run) else "squared error", scores.benchmark(run)
    title, line = f"Cumulative {loss}, % over {rival}", Line("", excess, "forecast")
    return Drawing(title, run.test_times, [line], level=Level(rival, 0))


def trading(run: Run, made: Forecasts) -> list[Drawing]:
    """Equity and drawdown beside buy and hold's; nothing for a system that does not trade."""
    if (rule := run.board.account(made)) is None:
        return []
    held, times = rule.market.hold(), rule.market.bars.times
    equity = 100 * np.clip([rule.equity, held.equity], 1 / LARGEST, LARGEST)
    log = bool(equity.max() > LOG_FROM * equity.min())
    return [
        Drawing("Equity, from 100", times, _beside_holding(*equity), log=log),
        Drawing("Drawdown, %", times, _beside_holding(-rule.drawdown, -held.drawdown)),
    ]


def _beside_holding(rule: Floats, held: Floats) -> list[Line]:
    return [Line(scores.HOLDING.lower(), held), Line("long or flat", rule, "forecast")]
