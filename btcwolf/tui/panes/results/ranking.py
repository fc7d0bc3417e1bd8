"""A run's figures as one table, sorted by their values and not by their text."""

import math
from dataclasses import dataclass

from btcwolf.engine.methods import System
from btcwolf.runs import Run
from btcwolf.views import numbers, scores
from btcwolf.views.results import describe_params, describe_result
from btcwolf.views.table import Column, Row, Table

RATIO = 4  # the column of the error over the benchmark's


@dataclass(frozen=True)
class Order:
    column: int = RATIO
    reverse: bool = False
    words: str = ""  # only systems whose names hold every one of them


def headers(run: Run) -> list[str]:
    return ["System", *(f.header for f in scores.every_figure(run)), "Time", "Hyperparameters"]


def ranked(run: Run, order: Order) -> list[System]:
    """Finished systems in order, those that lack the figure last, and then the rest."""
    keys = {system: _keys(run, system)[order.column] for system in run.board.systems}
    known = [system for system, key in keys.items() if not math.isnan(key[0])]
    known.sort(key=keys.__getitem__, reverse=order.reverse)
    wanted = order.words.lower().split()
    every = dict.fromkeys([*known, *keys, *run.systems])
    return [system for system in every if all(word in system.label.lower() for word in wanted)]


def ranking_table(run: Run, order: Order, systems: list[System], live: bool) -> Table:
    """The naive row, then `systems`, buy and hold, and the other forecasters."""
    arrow, names = "↓" if order.reverse else "↑", headers(run)
    columns = []
    for index, header in enumerate(names):
        left, mark = index in (0, len(names) - 1), arrow if index == order.column else ""
        columns.append(Column(header + mark if left else mark + header, left))
    what = "the last bar's" if scores.is_volatility(run) else "no change"
    others = [*scores.holding_lines(run), *scores.extra_lines(run)]
    rows = [_row(run, scores.naive_line(run), "", what)]
    rows += [_system_row(run, system, live) for system in systems]
    rows += [_row(run, line, "", "") for line in others if not order.words]
    return Table("", columns, rows)


def _keys(run: Run, system: System) -> list[tuple[float, str]]:
    result, found = run.results[system], run.board.scores[system]
    values = [*(getattr(found, f.key) for f in scores.every_figure(run)), result.seconds]
    name, params = system.label.lower(), describe_params(result.params)
    return [(0, name), *((value, "") for value in values), (0, params)]


def _row(run: Run, line: scores.Line, time: str, remark: str) -> Row:
    label = line.label + "*" * (line.role == "warning")
    return Row([label, *map(line.cell, scores.every_figure(run)), time, remark], line.role)


def _system_row(run: Run, system: System, live: bool) -> Row:
    if result := run.results.get(system):
        line, time = scores.system_line(run, system), numbers.duration(result.seconds)
        return _row(run, line, time, describe_result(run, system))
    blanks = [""] * len(scores.every_figure(run))
    if system in run.failures:
        return Row([system.label, "failed", *blanks, run.failures[system].message], "bad")
    return Row([system.label, "…" if live else "not run", *blanks, ""], "muted")
