"""A run's figures as one table, sorted by their values and not by their text."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from btcwolf.engine.scores import Scores, Standing
from btcwolf.engine.systems import System
from btcwolf.store.run import Run
from btcwolf.views import numbers
from btcwolf.views.results import describe_params, percent, standing_role
from btcwolf.views.table import Column, Row, Table


@dataclass(frozen=True)
class Figure:
    header: str
    value: Callable[[Scores], float]
    write: Callable[[float], str]


_TENTHS = partial(percent, decimals=1)
SCORES = (
    Figure("RMSE", attrgetter("errors.rmse"), numbers.error),
    Figure("MAE", attrgetter("errors.mae"), numbers.error),
    Figure("MAPE", attrgetter("errors.mape"), partial(percent, decimals=3)),
    Figure("x naive", attrgetter("rmse_ratio"), numbers.ratio),
    Figure("DM p", attrgetter("dm_p"), numbers.p_value),
    Figure("Holm p", attrgetter("holm_p"), numbers.p_value),
    Figure("MCS p", attrgetter("mcs_p"), numbers.p_value),
    Figure("Direction", attrgetter("direction"), _TENTHS),
    Figure("Dir. p", attrgetter("direction_p"), numbers.p_value),
    Figure("Return", attrgetter("strategy_return"), _TENTHS),
    Figure("Cover", attrgetter("coverage90"), _TENTHS),
    Figure("Score", attrgetter("interval_score"), numbers.error),
)
FIGURES = (*SCORES, Figure("Time", attrgetter("result.seconds"), numbers.duration))
HEADERS = ("System", *(figure.header for figure in FIGURES), "Hyperparameters")
RATIO = HEADERS.index("x naive")


@dataclass(frozen=True)
class Order:
    column: int = RATIO
    reverse: bool = False
    words: str = ""  # only systems whose names hold every one of them


def ranked(run: Run, order: Order) -> list[System]:
    """Finished systems in order, those that lack the figure last, and then the rest."""
    keys = {s.result.system: _key(s, order.column) for s in run.board.standings}
    known = [system for system, key in keys.items() if not math.isnan(key[0])]
    known.sort(key=keys.__getitem__, reverse=order.reverse)
    wanted = order.words.lower().split()
    every = dict.fromkeys([*known, *keys, *run.systems])
    return [system for system in every if all(word in system.label.lower() for word in wanted)]


def ranking_table(run: Run, order: Order, systems: list[System], live: bool) -> Table:
    """The naive row, then `systems`, then their combination."""
    arrow = "↓" if order.reverse else "↑"
    columns = []
    for index, header in enumerate(HEADERS):
        left, mark = index in (0, len(HEADERS) - 1), arrow if index == order.column else ""
        columns.append(Column(header + mark if left else mark + header, left))
    standings = {standing.result.system: standing for standing in run.board.standings}
    rows = [_row(run, standings[s]) if s in standings else _pending(run, s, live) for s in systems]
    if run.combined and not order.words:
        cells = [f.write(f.value(run.combined)) for f in SCORES]
        rows.append(Row(["Combined", *cells, "", "as issued"], standing_role(run, run.combined)))
    return Table("", columns, [_naive(run), *rows])


def _key(standing: Standing, column: int) -> tuple[float, str]:
    if column == 0:
        return 0, standing.result.system.label.lower()
    if column > len(FIGURES):
        return 0, describe_params(standing.result.params)
    return FIGURES[column - 1].value(standing), ""


def _naive(run: Run) -> Row:
    board = run.board
    known = {"RMSE": board.naive.rmse, "MAE": board.naive.mae, "MAPE": board.naive.mape}
    known |= {"x naive": 1, "MCS p": board.naive_mcs_p, "Return": board.buy_and_hold}
    cells = [f.write(known[f.header]) if f.header in known else "" for f in FIGURES]
    return Row(["Naive", *cells, "no change; the return is buy and hold"], "naive")


def _row(run: Run, standing: Standing) -> Row:
    cells = [figure.write(figure.value(standing)) for figure in FIGURES]
    label = standing.result.system.label + "*" * run.settings.look_ahead
    return Row(
        [label, *cells, describe_params(standing.result.params)], standing_role(run, standing)
    )


def _pending(run: Run, system: System, live: bool) -> Row:
    blanks = [""] * (len(FIGURES) - 1)
    if system in run.failures:
        return Row([system.label, "failed", *blanks, run.failures[system]], "bad")
    return Row([system.label, "…" if live else "not run", *blanks, ""], "muted")
