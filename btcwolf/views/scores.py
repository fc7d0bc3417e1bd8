"""A run's scores as columns and rows, for every table of them."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from btcwolf.engine.evaluate.scores import Scores
from btcwolf.engine.methods import System
from btcwolf.runs import Run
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
TRADING = (
    Figure("direction", "Direction", _TENTHS),
    Figure("direction_p", "Dir. p", numbers.p_value),
    Figure("strategy_return", "Return", _TENTHS),
)
BAND = (
    Figure("coverage90", "Cover", _TENTHS, 1),
    Figure("interval_score", "Score", numbers.error, 2),
)


def error_figures(run: Run) -> tuple[Figure, ...]:
    return ERRORS


def comparison_figures(run: Run) -> tuple[Figure, ...]:
    return (*TESTS, *TRADING)


def every_figure(run: Run) -> tuple[Figure, ...]:
    return (*error_figures(run), *comparison_figures(run), *BAND)


def naive_line(run: Run) -> Line:
    return Line("Naive", run.board.naive, "naive")


def system_line(run: Run, system: System) -> Line:
    scores = run.board.scores[system]
    return Line(system.label, scores, _role(run, scores), system)


def extra_lines(run: Run) -> list[Line]:
    return [Line("Combined", run.combined, _role(run, run.combined))] if run.combined else []


def lines(run: Run) -> list[Line]:
    return [naive_line(run), *(system_line(run, each) for each in run.ranking), *extra_lines(run)]


def _role(run: Run, scores: Scores) -> Role | None:
    return "warning" if run.settings.look_ahead else "good" if scores.beats_naive else None
