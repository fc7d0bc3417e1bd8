"""A run's scores as columns and rows, for every table of them."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from btcwolf.engine.evaluate.diagnoses import TooGood
from btcwolf.engine.evaluate.scoreboard import NAIVE
from btcwolf.engine.evaluate.scores import Scores
from btcwolf.engine.methods import System
from btcwolf.engine.settings import SAME_DAY, VOLATILITY
from btcwolf.runs import COMBINED, MODEL, Run
from btcwolf.views import numbers
from btcwolf.views.skin import Role


def percent(value: float, decimals: int = 2) -> str:
    """A figure that is already in percent."""
    return f"{value:.1e}%" if value > 1e7 else numbers.percent(value / 100, decimals)


class Figure(NamedTuple):
    """A field of `Scores`. Where room is short, a higher `spare` gives way sooner."""

    key: str
    header: str
    write: Callable[[float], str]
    spare: int = 0


class Line(NamedTuple):
    """A forecaster, which need not be a system."""

    label: str
    scores: Scores
    role: Role | None
    system: System | None = None

    def cell(self, figure: Figure) -> str:
        value = getattr(self.scores, figure.key)
        return "" if self.role == "naive" and math.isnan(value) else figure.write(value)


_TENTHS = partial(percent, decimals=1)
ERRORS = (
    Figure("rmse", "RMSE", numbers.error),
    Figure("mae", "MAE", numbers.error),
    Figure("mape", "MAPE", partial(percent, decimals=3)),
    Figure("rmse_ratio", "x naive", numbers.ratio),
    Figure("dm_p", "DM p", numbers.p_value),
)
TESTS = Figure("holm_p", "Holm p", numbers.p_value), Figure("mcs_p", "MCS p", numbers.p_value)
BASELINE_TEST = Figure("baseline_p", "Base p", numbers.p_value)
DIRECTION = (
    Figure("direction", "Direction", _TENTHS),
    Figure("direction_p", "Dir. p", numbers.p_value),
)
TRADING = (
    Figure("strategy_return", "Return", _TENTHS),
    Figure("max_drawdown", "Drawdown", _TENTHS),
    Figure("sharpe", "Sharpe", partial(numbers.fixed, decimals=2)),
    Figure("trades", "Trades", numbers.fixed),
    Figure("exposure", "Exposure", partial(percent, decimals=0)),
    Figure("break_even_fee", "Even fee", percent),
    Figure("luck_p", "Luck p", numbers.p_value),
)
BAND = (
    Figure("coverage90", "Cover", _TENTHS, 1),
    Figure("interval_score", "Score", numbers.error, 2),
)
VOLATILITY_ERRORS = (
    Figure("qlike", "QLIKE", numbers.ratio),
    Figure("rmse", "Log RMSE", numbers.ratio),
    Figure("mae", "Log MAE", numbers.ratio, 3),
    Figure("qlike_ratio", "x HAR", numbers.ratio),
    BASELINE_TEST,
)
HOLDING = "Buy and hold"
LABELS = {
    **{NAIVE: "Naive", "drift": "Drift", "ar": "AR", "seasonal": "Seasonal"},
    **{"ewma": "RiskMetrics", "garch": "GARCH-t", "har": "log-HAR"},
    **{MODEL: "Model alone", COMBINED: "Combined"},
}


def is_volatility(run: Run) -> bool:
    return run.settings.target == VOLATILITY


def is_too_good(run: Run, system: System) -> bool:
    return any(isinstance(finding, TooGood) for finding in run.findings.get(system, ()))


def lead(run: Run) -> str:
    """The key of the leading score."""
    return "qlike_ratio" if is_volatility(run) else "rmse_ratio"


def benchmark(run: Run) -> str:
    """What the leading score is a multiple of."""
    return "HAR" if is_volatility(run) else NAIVE


def measure(run: Run) -> str:
    return "QLIKE" if is_volatility(run) else "RMSE"


def base(run: Run) -> str:
    """What a search's errors are a multiple of."""
    return "model" if is_volatility(run) and run.settings.protocol != SAME_DAY else NAIVE


def error_figures(run: Run) -> tuple[Figure, ...]:
    return VOLATILITY_ERRORS if is_volatility(run) else ERRORS


def comparison_figures(run: Run) -> tuple[Figure, ...]:
    if is_volatility(run):
        return TESTS
    return (*TESTS, *[BASELINE_TEST] * bool(run.board.baselines), *DIRECTION * is_tradable(run))


def is_tradable(run: Run) -> bool:
    """Nobody can trade a volatility, a rounding, or a series that crosses zero."""
    return run.board.market is not None and not run.series.coarse


def trading_figures(run: Run) -> tuple[Figure, ...]:
    return TRADING * is_tradable(run)


def every_figure(run: Run) -> tuple[Figure, ...]:
    return (*error_figures(run), *comparison_figures(run), *trading_figures(run), *BAND)


def naive_line(run: Run) -> Line:
    return Line("Naive", run.board.naive, "naive")


def holding_lines(run: Run) -> list[Line]:
    return [Line(HOLDING, run.board.holding, "naive")] * is_tradable(run)


def system_line(run: Run, system: System) -> Line:
    role: Role | None = "good" if system in run.winners else None
    role = "warning" if run.settings.look_ahead or is_too_good(run, system) else role
    return Line(system.label, run.board.scores[system], role, system)


def extra_lines(run: Run) -> list[Line]:
    """Our own other forecasts, and then the baselines."""
    names = sorted(run.extras, key=lambda name: name in run.board.baselines)
    return [
        Line(
            LABELS.get(name, name),
            run.extra_scores[name],
            "naive" if name in run.board.baselines else None,
        )
        for name in names
    ]


def lines(run: Run) -> list[Line]:
    return [naive_line(run), *(system_line(run, each) for each in run.ranking), *extra_lines(run)]
