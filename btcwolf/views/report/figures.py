"""A run's figures, as SVG. No text of the user's is drawn, so none can be read as mathematics."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.methods import DECOMPOSITIONS, Method
from btcwolf.engine.settings import Settings
from btcwolf.jobs.decompose import decompose_series
from btcwolf.runs import Run
from btcwolf.views import numbers, plots, scores
from btcwolf.views.series import describe_modes
from btcwolf.views.skin import Skin

WIDTH = 8.0  # inches
DENSE = 5000  # points, beyond which a band is embedded as an image to keep the page small
SKIN = Skin(dark=False)
STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.xmargin": 0,
    "lines.linewidth": 1,
    "legend.frameon": False,
    "date.converter": "concise",
    "figure.constrained_layout.use": True,
    "svg.hashsalt": "btcwolf",
}


@dataclass(frozen=True)
class Picture:
    caption: str
    svg: bytes


def pictures(run: Run) -> list[Picture]:
    with mpl.rc_context(STYLE):  # type: ignore[arg-type]
        return [Picture(caption, _svg(figure)) for caption, figure in _figures(run)]


def _figures(run: Run) -> Iterator[tuple[str, Figure]]:
    if not run.results:
        return
    result = run.front_runner
    name = plots.titled(run, result.system)
    chosen = ", which had the lowest validation error" if len(run.results) > 1 else ""
    mark = " (look-ahead)" if run.settings.look_ahead else ""
    yield f"In the test: {plots.ratio_title(run)}{mark}.", _heat_map(run)
    yield f"Forecast against actual for {name}{chosen}.", _forecasts(run, result)
    yield f"Convergence of the search for {name}.", _convergence(run, result)
    decomps = (system.decomp for system in (result.system, *run.systems))
    decomp = next((each for each in decomps if each.package), DECOMPOSITIONS["vmd"])
    yield describe_modes(decomp, causal=False), _modes(run, decomp)


def _heat_map(run: Run) -> Figure:
    decomps, models, ratios = plots.ratio_grid(run)
    figure = Figure(figsize=(WIDTH, 0.7 + 0.5 * len(decomps)))
    axes, known = figure.subplots(), np.ma.masked_invalid(ratios)
    # The scale never narrows below 5%, or noise around a tie would look like a finding.
    reach = float(np.clip(np.abs(known.filled(1) - 1).max(), 0.05, 1))
    image = axes.imshow(known, cmap="RdBu_r", norm=CenteredNorm(1, reach), aspect="auto")
    for (row, column), ratio in np.ndenumerate(ratios):
        ink = "white" if np.isfinite(ratio) and abs(ratio - 1) > 0.6 * reach else "black"
        text = "failed" if np.isinf(ratio) else numbers.ratio(ratio)
        axes.text(column, row, text, ha="center", va="center", color=ink)
    axes.set_xticks(range(len(models)), models)
    axes.set_yticks(range(len(decomps)), decomps)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(image, aspect=5 * len(decomps))
    return figure


def _forecasts(run: Run, result: SystemResult) -> Figure:
    figure, times, tint = Figure(figsize=(WIDTH, 4.4)), run.test_times, "#e8710a"
    tested = run.target.tested(result.forecasts)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(5, 2))
    if not run.settings.look_ahead:
        band = top.fill_between(times, *tested.band, label="90% interval")
        band.set(color=tint, alpha=0.15, linewidth=0, rasterized=len(times) > DENSE)
    top.plot(times, run.board.actual, color=SKIN.hex("ink"), label="Actual")
    top.plot(times, tested.points, color=tint, label="Forecast")
    top.set_ylabel(run.settings.target.capitalize())
    _legend(top)
    bottom.axhline(0, color=SKIN.hex("naive"), linestyle="--")
    bottom.plot(times, plots.excess_error(run, result), color=tint)
    bottom.set_ylabel(f"{plots.loss_name(run)}\nover {scores.benchmark(run)}, %")
    return figure


def _convergence(run: Run, result: SystemResult) -> Figure:
    figure = Figure(figsize=(WIDTH, 2.8))
    axes, (best, median) = figure.subplots(), plots.convergence(result.hunt)
    axes.plot(best, color=SKIN.hex("price"), marker="o", markersize=3, label="Best so far")
    axes.plot(median, color=SKIN.hex("pack"), marker="s", markersize=2.5, label="Pack median")
    axes.axhline(1, color=SKIN.hex("naive"), linestyle="--", label=scores.base(run).capitalize())
    axes.set(xlabel="Iteration", ylabel=f"Validation error / {scores.base(run)}")
    axes.set_yscale("log" if 0 < best[-1] < 0.05 else "linear")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(axes)
    return figure


def _modes(run: Run, decomp: Method) -> Figure:
    series = run.series
    modes = decompose_series(series, decomp, Settings(modes=run.settings.modes), causal=False)
    rows, labels = [series.bars.close, *modes.rows], ["price", *modes.names]
    figure = Figure(figsize=(WIDTH, 0.95 * len(rows)))
    stack = figure.subplots(len(rows), sharex=True)
    captions = ["", *plots.mode_captions(series, modes)]
    for axes, row, label, caption in zip(stack, rows, labels, captions, strict=True):
        colour = SKIN.hex("forecast" if caption else "ink")
        axes.plot(series.bars.times, row, color=colour, linewidth=0.7)
        axes.set_ylabel(label.capitalize())
        axes.set_title(caption, loc="right", fontsize=8, pad=2)
    figure.align_ylabels()
    return figure


def _legend(axes: Axes) -> None:
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0)


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", dpi=200, metadata={"Date": None})
    return buffer.getvalue()
