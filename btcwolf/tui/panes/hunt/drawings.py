"""A moment of a hunt, as charts and tables."""

import numpy as np

from btcwolf.engine.methods import System
from btcwolf.engine.search.spaces import params_at
from btcwolf.tui.panes.hunt.playback import Playback
from btcwolf.views import numbers, plots, scores
from btcwolf.views.charts.convergence import convergence_chart
from btcwolf.views.charts.grid import Chart
from btcwolf.views.charts.pack import PackAxis, pack_chart
from btcwolf.views.charts.terrain import Trials
from btcwolf.views.results import describe_value
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import Column, Row, Table

LEADERS: dict[Role, str] = {"alpha": "α", "beta": "β", "delta": "δ"}
BAR_CELLS = 8


def pack(playback: Playback, skin: Skin) -> Chart:
    """For a hunt that has begun."""
    hunt, pair = playback.hunt, list(playback.pair)
    at, errors = min(playback.at, len(hunt) - 1), np.array([each.fitness for each in hunt])
    axes = [PackAxis(axis.name, axis.ticks()) for axis in playback.space]
    places, leaders = np.array([each.positions for each in hunt]), hunt[at].leaders
    trials = None
    if len(axes) > 1:
        trials = Trials(places[:, :, pair].reshape(-1, 2), errors.ravel())
    else:  # the pack traces the error along its one axis; ranks spread the near ties out
        ranked = np.unique(errors)
        heights = np.linspace(0, 1, len(ranked))
        ticks = np.unique(np.linspace(0, len(ranked) - 1, 5).astype(int))
        labels = [(float(heights[i]), numbers.ratio(float(ranked[i]))) for i in ticks]
        axes.append(PackAxis("error, by rank", labels))
        places = np.dstack([places, heights[np.searchsorted(ranked, errors)]])
        leaders = np.c_[leaders, heights[np.searchsorted(ranked, hunt[at].leader_fitness)]]
    x, y = (axes[i] for i in pair)
    return pack_chart(places[: at + 1, :, pair], leaders[:, pair], x, y, skin, trials=trials)


def convergence(playback: Playback, skin: Skin) -> Chart:
    curves = np.full((2, playback.last + 1), np.nan)
    if hunt := playback.hunt:
        curves[:, : len(hunt)] = plots.convergence(hunt)
    return convergence_chart(
        curves[0], curves[1], skin, upto=playback.at, base=scores.base(playback.run)
    )


def leaders(playback: Playback) -> Table:
    snapshot, space = playback.snapshot, playback.space
    columns = [Column("", left=True), Column(f"x {scores.base(playback.run)}")]
    columns += [Column(axis.name) for axis in space]
    if snapshot is None:
        return Table("", columns, [])
    rows = []
    for place, (role, glyph) in enumerate(LEADERS.items()):
        params = params_at(space, snapshot.leaders[place].tolist())
        error = numbers.ratio(float(snapshot.leader_fitness[place]))
        rows.append(Row([glyph, error, *map(describe_value, params.values())], role))
    return Table("", columns, rows)


def queue(playback: Playback, live: bool) -> Table:
    columns = [Column("System", left=True), Column("Progress", left=True)]
    columns += [Column("Stage", left=True, spare=1), Column("Validation", spare=2), Column("Test")]
    return Table("", columns, [_queued(playback, each, live) for each in playback.run.systems])


def _queued(playback: Playback, system: System, live: bool) -> Row:
    """Each cell is as wide as it will ever be, so that the columns hold still."""
    run, stage = playback.run, playback.activity.stages.get(system)
    ratios = ["", ""]
    role: Role | None
    if result := run.results.get(system):
        test = run.ratio(system)
        ratios = [numbers.ratio(result.validation_ratio), numbers.ratio(test)]
        done, word, role = 1.0, "done", "warning" if run.settings.look_ahead else None
    elif system in run.failures:
        done, word, role, ratios = 0.0, "failed", "bad", ["", "failed"]
    elif stage and live:
        done, word, role = stage.done, stage.stage, "forecast"
    else:
        done, word, role = 0.0, "waiting" if live else "not run", "muted"
    bar = ("━" * round(done * BAR_CELLS)).ljust(BAR_CELLS, "·")
    return Row([system.label.ljust(12), bar, word.ljust(11), ratios[0], ratios[1].rjust(6)], role)
