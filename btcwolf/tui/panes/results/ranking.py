"""A run's standings as a table, sorted by their values and not by their text."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from btcwolf.engine.methods import System
from btcwolf.runs import Run
from btcwolf.tui.panes.results.standings import VERDICTS, Entry, Standings
from btcwolf.views import numbers, scores
from btcwolf.views.table import Column, Row, Table

View = Literal["summary", "tests", "rest"]

SPARES = 6  # more figures that the summary takes on, where a wide screen has the room


class Heading(NamedTuple):
    """A column: how to write an entry's cell, and what it sorts by. NaN sorts last."""

    name: str
    cell: Callable[[Entry], str]
    key: Callable[[Entry], float | str]
    left: bool = False
    spare: int = 0


@dataclass(frozen=True)
class Order:
    view: View = "summary"
    by: str = ""  # a heading's name; with none that the run has, the error over the benchmark's
    reverse: bool = False
    words: str = ""  # only rows whose names hold every one of them

    def admits(self, name: str) -> bool:
        return all(word in name.lower() for word in self.words.lower().split())


def _name(entry: Entry) -> str:
    return entry.line.label + "*" * (entry.line.role == "warning")


NAME = Heading("System", _name, lambda entry: entry.line.label.lower(), left=True)
VERDICT = Heading("Verdict", lambda e: e.verdict, lambda e: VERDICTS.index(e.verdict), left=True)
REMARK = Heading("Notes", lambda entry: entry.remark, lambda entry: entry.remark, left=True)


def views(run: Run) -> dict[View, list[Heading]]:
    """Each starts with the name and the error over the benchmark's."""
    figures = {figure.key: _heading(figure) for figure in scores.every_figure(run)}
    first = [NAME, figures.pop(scores.lead(run))]
    chosen = [figures.pop(key) for key in ("coverage90", "strategy_return") if key in figures]
    tests = [figures.pop(key) for key in list(figures) if key.endswith("_p")]
    if_room = [each._replace(spare=n) for n, each in enumerate(figures.values(), 1)][:SPARES]
    seconds = partial(_seconds, run)
    time = Heading("Time", lambda entry: numbers.duration(seconds(entry)), seconds)
    return {
        "summary": [*first, VERDICT, *chosen, *if_room, REMARK],
        "tests": [*first, VERDICT._replace(spare=1), *tests],
        "rest": [*first, *figures.values(), *[time, REMARK] * (not run.outside)],
    }


def sorted_by(run: Run, order: Order) -> Heading:
    every = views(run)
    named = {heading.name: heading for view in every.values() for heading in view}
    return named.get(order.by, every["summary"][1])


def ranked(standings: Standings, order: Order) -> list[Entry]:
    """Those that lack the figure come last. Look-ahead is never ranked among honest forecasts."""
    run, key = standings.run, sorted_by(standings.run, order).key
    entries = [entry for entry in standings.entries if order.admits(entry.line.label)]
    lacking = [entry for entry in entries if _is_nan(key(entry))]
    known = sorted(
        (each for each in entries if each not in lacking), key=key, reverse=order.reverse
    )
    return sorted(known + lacking, key=lambda entry: run.settings.look_ahead and not entry.system)


def unfinished(run: Run, order: Order) -> list[System]:
    return [system for system in run.missing if order.admits(system.label)]


def ranking_table(standings: Standings, order: Order, live: bool) -> Table:
    """The yardsticks, the ranked entries, and then the systems that have not finished."""
    run = standings.run
    headings, by = views(run)[order.view], sorted_by(run, order).name
    arrow = "↓" if order.reverse else "↑"
    columns = [_column(heading, arrow * (heading.name == by)) for heading in headings]
    rows = [
        Row([heading.cell(entry) for heading in headings], entry.line.role)
        for entry in (*standings.yardsticks, *ranked(standings, order))
    ]
    rows += [_unfinished_row(run, system, headings, live) for system in unfinished(run, order)]
    return Table("", columns, rows)


def _heading(figure: scores.Figure) -> Heading:
    return Heading(
        figure.header,
        lambda entry: entry.line.cell(figure),
        lambda entry: float(getattr(entry.line.scores, figure.key)),
    )


def _column(heading: Heading, arrow: str) -> Column:
    header = heading.name + arrow if heading.left else arrow + heading.name
    return Column(header, heading.left, heading.spare)


def _seconds(run: Run, entry: Entry) -> float:
    return run.results[entry.system].seconds if entry.system else math.nan


def _is_nan(key: float | str) -> bool:
    return isinstance(key, float) and math.isnan(key)


def _unfinished_row(run: Run, system: System, headings: list[Heading], live: bool) -> Row:
    failure = run.failures.get(system)
    state = "failed" if failure else "…" if live else "not run"
    rest = [failure.message if failure and each is REMARK else "" for each in headings[2:]]
    return Row([system.label, state, *rest], "bad" if failure else "muted")
