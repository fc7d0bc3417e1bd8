"""Each system's error under the three protocols, as bars beside the naive forecast's."""

import math
from collections.abc import Sequence

import numpy as np
from rich.console import RenderableType

from btcwolf.engine.methods import System
from btcwolf.engine.settings import CAUSAL, PROTOCOLS
from btcwolf.jobs.audit import Audit
from btcwolf.runs import Run
from btcwolf.views import numbers
from btcwolf.views.audit import LEAKY
from btcwolf.views.charts.drawing import Line
from btcwolf.views.drawings import excess_error
from btcwolf.views.plots import chart
from btcwolf.views.results import protocol_label
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import Column, Row, Table

ROLES: dict[int, Role] = {1: "forecast", 2: "warning", 3: "bad"}  # by column
SHARE_CELLS = 20
LONGEST_BAR = 1.25  # x naive


def side_by_side(systems: Sequence[System], runs: Sequence[Run], width: int) -> Table:
    cells = max((width - 22) // len(PROTOCOLS) - 10, 4)
    headers = [protocol_label(protocol).ljust(cells + 9) for protocol in PROTOCOLS]
    rows = []
    for system in systems:
        bars = [_bar(run, system, cells) for run in runs]
        rows.append(Row([system.label, *bars, *[""] * (len(PROTOCOLS) - len(runs))]))
    return Table("", [Column(name, left=True) for name in ("System", *headers)], rows)


def gains(audit: Audit) -> Table:
    columns = [Column(name, left=True) for name in ("System", *LEAKY)]
    rows = []
    for system in audit.runs[CAUSAL].systems:
        shares = [audit.look_ahead_share(system, protocol) for protocol in LEAKY]
        rows.append(Row([system.label, *map(_share, shares)]))
    return Table("", columns, rows)


def _share(share: float) -> str:
    if math.isnan(share):
        return "no gain"
    return f"{numbers.percent(share, 0):>4} {'━' * round(share * SHARE_CELLS):·<{SHARE_CELLS}}"


def _bar(run: Run, system: System, cells: int) -> str:
    if system not in run.results:
        return "failed" if system in run.failures else ""
    ratio = run.ratio(system)
    if math.isnan(ratio):
        return numbers.MISSING
    naive, length = round(cells / LONGEST_BAR), min(ratio / LONGEST_BAR, 1) * cells
    bar = ("━" * round(length)).ljust(cells)
    bar = bar[:naive] + ("┊" if round(length) <= naive else "╋") + bar[naive:]
    figure = f"{ratio:.1e}" if 0 < ratio < 0.001 else numbers.ratio(ratio)
    return f"{figure:>7} {bar[:-1] + '▶' if ratio > LONGEST_BAR else bar}"


def protocol_colour(row: int, column: int) -> Role | None:
    return ROLES.get(column)


def leaky_colour(row: int, column: int) -> Role | None:
    return ROLES[column + 1] if column else None


def protocols_chart(runs: Sequence[Run], skin: Skin) -> RenderableType:
    """The first system under each protocol so far: look-ahead gains on every bar."""
    done = [run for run in runs if run.systems[0] in run.results]
    drawn = [excess_error(run, run.results[run.systems[0]].forecasts) for run in done]
    lines = []
    for each, protocol, role in zip(drawn, PROTOCOLS, ROLES.values(), strict=False):
        values = each.lines[0].values  # a model that cannot add modes up would dwarf the others
        lines.append(Line(protocol, np.where(values < 100, values, np.nan), role))
    return (
        chart(drawn[0]._replace(title=runs[0].systems[0].label, lines=lines), skin) if drawn else ""
    )
