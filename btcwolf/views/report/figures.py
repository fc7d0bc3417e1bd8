"""The figures of a run and of a batch."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.methods import DECOMPOSITIONS, Method, System
from btcwolf.engine.settings import Settings
from btcwolf.jobs.decompose import decompose_series
from btcwolf.jobs.placings import Forecaster, Placing, finishes
from btcwolf.runs import Run
from btcwolf.views import drawings, numbers, plots, scores
from btcwolf.views.batch import label_of
from btcwolf.views.charts.drawing import Drawing
from btcwolf.views.report.drawing import Picture, name_ticks
from btcwolf.views.series import describe_modes
from btcwolf.views.skin import Skin

WIDTH = 7.0  # inches, as a page's two columns together
DENSE = 5000  # points, beyond which bands and dots are embedded as images to keep the file small
OFF_SCALE = 2  # a baseline this far behind, as naive is on volatility, would squash the rest
SKIN = Skin(dark=False)
TINT = "#e8710a"
RUN_PICTURES = "ratios", "forecast", "trading", "convergence", "modes"


def pictures(run: Run) -> dict[str, Picture]:
    """Those of RUN_PICTURES for which the run has something to show."""
    if not run.results:
        return {}
    result = run.front_runner
    name = plots.titled(run, result.system)
    chosen = (
        ", which had the lowest validation error"
        if len(run.results) > 1 and not run.outside
        else ""
    )
    decomps = (system.decomp for system in (result.system, *run.systems))
    decomp = next((each for each in decomps if each.load), DECOMPOSITIONS["vmd"])
    test = drawings.forecasts(run, result.forecasts), drawings.excess_error(run, result.forecasts)
    found = {
        "ratios": Picture(
            f"In the test: {plots.marked_ratio_title(run)}.", partial(_heat_map, run)
        ),
        "forecast": Picture(f"Forecast and outcome for {name}{chosen}.", partial(_stacked, *test)),
    }
    if trading := drawings.trading(run, result.forecasts):
        caption = f"Trading on {name} beside buy and hold, after a fee of {run.fee:g}% a trade."
        found["trading"] = Picture(caption, partial(_stacked, *trading))
    if len(result.hunt) > 1:  # something was searched
        caption = f"Convergence of the search for {name}."
        found["convergence"] = Picture(caption, partial(_convergence, run, result))
    found["modes"] = Picture(describe_modes(decomp, causal=False), partial(_modes, run, decomp))
    if run.outside:
        del found["ratios"], found["modes"]
    return found


def ranks_picture(runs: Sequence[Run], placed: Mapping[Forecaster, Placing]) -> Picture:
    ratio = plots.marked_ratio_title(runs[0])
    caption = f"Mean rank, and {ratio} in each run (dots) and on average (strokes)."
    return Picture(caption, partial(_ranks, runs, placed))


def _ranks(runs: Sequence[Run], placed: Mapping[Forecaster, Placing]) -> Figure:
    figure, found = Figure(), finishes(runs)
    ranks, ratios = figure.subplots(1, 2, sharey=True, width_ratios=(1, 2))
    for row, (who, placing) in enumerate(placed.items()):
        colour = TINT if isinstance(who, System) else SKIN.hex("naive")
        bar = ranks.barh(row, placing.mean_rank, 0.6, color=colour)
        ranks.bar_label(bar, fmt="%.1f", padding=2, fontsize=8)
        if placing.mean_ratio > OFF_SCALE and not isinstance(who, System):
            text, edge = f"{placing.mean_ratio:,.1f} →", ratios.get_yaxis_transform()
            ratios.text(1, row, text, transform=edge, ha="right", va="center", fontsize=8)
            continue
        each = [finish.ratio for finish in found[who]]
        ratios.plot(each, [row] * len(each), "o", color=colour, alpha=0.5, markersize=3)
        ratios.plot(placing.mean_ratio, row, "|", color=SKIN.hex("ink"), markersize=9)
    lines = name_ticks(ranks.yaxis, [label_of(who) for who in placed], 40)
    ranks.set(xlabel="Mean rank", xmargin=0.2, ylim=(len(placed) - 0.5, -0.5))
    ratios.axvline(1, color=SKIN.hex("naive"), linestyle="--", zorder=0)
    ratios.set(xlabel=plots.marked_ratio_title(runs[0]), xmargin=0.03)
    ratios.tick_params(left=False)
    figure.set_size_inches(WIDTH, 0.8 + len(placed) * (0.18 * lines - 0.03))
    return figure


def _heat_map(run: Run) -> Figure:
    decomps, models, ratios = plots.ratio_grid(run)
    figure = Figure()
    axes, known = figure.subplots(), np.ma.masked_invalid(ratios)
    # The scale never narrows below 5%, or noise around a tie would look like a finding.
    reach = float(np.clip(np.abs(known.filled(1) - 1).max(), 0.05, 1))
    image = axes.imshow(known, cmap="RdBu_r", norm=CenteredNorm(1, reach), aspect="auto")
    for (row, column), ratio in np.ndenumerate(ratios):
        ink = "white" if np.isfinite(ratio) and abs(ratio - 1) > 0.6 * reach else "black"
        text = "failed" if np.isinf(ratio) else numbers.ratio(ratio)
        axes.text(column, row, text, ha="center", va="center", color=ink)
    below = name_ticks(axes.xaxis, models, max(60 // len(models), 6))
    beside = name_ticks(axes.yaxis, decomps, 20)
    figure.set_size_inches(WIDTH, 0.55 + 0.15 * below + len(decomps) * max(0.5, 0.16 * beside))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(image, aspect=5 * len(decomps))
    return figure


def _stacked(upper: Drawing, lower: Drawing) -> Figure:
    figure = Figure(figsize=(WIDTH, 4.4))
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    _render(top, upper)
    _render(bottom, lower)
    _legend(top)
    return figure


def _render(axes: Axes, drawing: Drawing) -> None:
    title, times, lines, band, level, dots, log, _ = drawing
    dense = len(times) > DENSE
    if dots:
        size = float(np.clip(60 / len(times) ** 0.5, 1.6, 3))
        kinds = (
            (~dots.marked, dots.name, dots.role, "o", size * 0.7),
            (dots.marked, dots.mark, dots.mark_role, "x", size + 0.8),
        )
        for which, name, role, marker, points in kinds:
            (drawn,) = axes.plot(times[which], dots.values[which], marker, label=name)
            drawn.set(color=SKIN.hex(role), markersize=points, rasterized=dense)
            drawn.set(markeredgewidth=0.7 * (marker == "x"))
    for line in lines:
        axes.plot(times, line.values, color=SKIN.hex(line.role), label=line.name, linewidth=0.8)
    if band:
        shade = axes.fill_between(times, band.low, band.high, label=band.name)
        shade.set(color=SKIN.hex(band.role), alpha=0.15, linewidth=0, rasterized=dense)
    if level:
        axes.axhline(level.value, color=SKIN.hex(level.role), linestyle="--")
    axes.set_yscale("log" if log else "linear")
    axes.set_title(title, loc="left", fontsize=9)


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
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, borderaxespad=0, columnspacing=1)
