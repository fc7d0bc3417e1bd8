"""The charts of series, runs and forecasts."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.methods import System
from btcwolf.engine.search.gwo import Snapshot
from btcwolf.prices.series import PriceSeries
from btcwolf.runs import Run
from btcwolf.views import numbers, scores
from btcwolf.views.charts.drawing import Drawing, Line, Stretch
from btcwolf.views.charts.grid import Chart
from btcwolf.views.charts.heat import heat_map
from btcwolf.views.charts.modes import Mode, ModeStack
from btcwolf.views.charts.timeline import time_chart
from btcwolf.views.results import bars
from btcwolf.views.skin import Skin

if TYPE_CHECKING:  # it needs SciPy, and a price chart does not
    from btcwolf.engine.decompose.modes import Modes


def price_chart(series: PriceSeries, skin: Skin, test: int | None = None) -> Chart:
    """`test` is the index of the first test bar, from which the chart is shaded."""
    times, lines = series.bars.times, [Line(series.column, series.bars.close)]
    stretch = None if test is None else Stretch("test", times[test])
    return time_chart(Drawing("", times, lines, stretch=stretch), skin)


def chart(drawing: Drawing, skin: Skin, whose: str = "", height: int = 16) -> Chart:
    title = f"{whose}: {drawing.title}" if whose else drawing.title
    return time_chart(drawing._replace(title=title), skin, height)


def ratio_title(run: Run) -> str:
    return f"{scores.measure(run)} x {scores.benchmark(run)}"


def marked_ratio_title(run: Run) -> str:
    return ratio_title(run) + " (look-ahead)" * run.settings.look_ahead


def convergence(hunt: Sequence[Snapshot]) -> tuple[Floats, Floats]:
    """The best fitness so far, and the pack's median, at each iteration."""
    best = np.array([snapshot.leader_fitness[0] for snapshot in hunt])
    return best, np.array([np.median(snapshot.fitness) for snapshot in hunt])


def ratio_grid(run: Run) -> tuple[list[str], list[str], Floats]:
    """Decompositions, models and their RMSE ratios: NaN if pending, infinite if failed."""
    decomps = list(dict.fromkeys(system.decomp for system in run.systems))
    models = list(dict.fromkeys(system.model for system in run.systems))
    known = {system: run.ratio(system) for system in run.results}
    known |= dict.fromkeys(run.failures, math.inf)
    grid = np.array([[known.get(System(d, m), math.nan) for m in models] for d in decomps])
    return [d.label for d in decomps], [m.label for m in models], grid


def ratio_map(run: Run, skin: Skin, selected: System | None = None, title: str = "") -> Chart:
    decomps, models, ratios = ratio_grid(run)
    cell = selected and (decomps.index(selected.decomp.label), models.index(selected.model.label))
    return heat_map(
        decomps, models, ratios, skin, title=title, selected=cell, benchmark=scores.benchmark(run)
    )


def stacked_modes(series: PriceSeries, modes: "Modes") -> ModeStack:
    shown = series.bars[modes.first :]
    rows = map(Mode, modes.names, mode_captions(series, modes), modes.rows)
    return ModeStack(shown.times, [Mode("price", "", shown.close), *rows])


def mode_captions(series: PriceSeries, modes: "Modes") -> list[str]:
    """Each row's period and share of the energy."""
    unit = bars(series, 2).removeprefix("2 ")
    return [
        f"{period:,.{int(period < 100)}f} {unit}, {numbers.percent(energy)}" if energy else "empty"
        for period, energy in zip(modes.periods, modes.energy, strict=True)
    ]


def titled(run: Run, system: System) -> str:
    return f"{system.label} (look-ahead)" if run.settings.look_ahead else system.label
