"""Two runs side by side: what was different, and what that did to the scores."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from btcwolf.engine.evaluate.scores import Scores
from btcwolf.runs import Run
from btcwolf.views import numbers, scores
from btcwolf.views.flags import written
from btcwolf.views.records import Record, settings_of
from btcwolf.views.table import Column, Row, Table

FIELDS = "forecaster", "name", "a", "b", "change"


class Pair(NamedTuple):
    label: str
    a: Scores
    b: Scores

    def changes(self) -> dict[str, Record]:
        """Of each score that both have."""
        values = ((key, a, getattr(self.b, key)) for key, a in vars(self.a).items())
        return {
            key: {"a": a, "b": b, "change": b - a}
            for key, a, b in values
            if all(isinstance(v, float | int) and not math.isnan(v) for v in (a, b))
            and not isinstance(a, bool)
        }


@dataclass(frozen=True)
class Comparison:
    a: Run
    b: Run

    @cached_property
    def settings(self) -> dict[str, tuple[object, object]]:
        """Those that differ."""
        a, b = _facts(self.a), _facts(self.b)
        both = {name: (a.get(name), b.get(name)) for name in a | b}
        return {name: values for name, values in both.items() if values[0] != values[1]}

    @cached_property
    def pairs(self) -> list[Pair]:
        """Forecasters that both runs have, after the best of each if they share no system."""
        if self.a.settings.target != self.b.settings.target:
            return []
        a, b = ({(bool(n.system), n.label): n for n in scores.lines(r)} for r in (self.a, self.b))
        shared = [
            Pair(line.label, line.scores, b[key].scores) for key, line in a.items() if key in b
        ]
        if any(is_system for is_system, _ in a.keys() & b.keys()):
            return shared
        best = zip(self.a.ranking[:1], self.b.ranking[:1], strict=False)
        return [
            Pair(f"{x.label} to {y.label}", self.a.board.scores[x], self.b.board.scores[y])
            for x, y in best
        ] + shared

    @property
    def same_test(self) -> bool:
        return bool(np.array_equal(self.a.board.actual, self.b.board.actual))

    def record(self) -> Record:
        return {
            "a": self.a.id,
            "b": self.b.id,
            "same_test": self.same_test,
            "settings": {name: {"a": a, "b": b} for name, (a, b) in self.settings.items()},
            "forecasters": [{"name": pair.label, **pair.changes()} for pair in self.pairs],
        }

    def rows(self) -> Iterator[Record]:
        yield from ({"name": name, "a": a, "b": b} for name, (a, b) in self.settings.items())
        for pair in self.pairs:
            named = pair.changes().items()
            yield from ({"forecaster": pair.label, "name": key, **each} for key, each in named)

    def settings_table(self) -> Table:
        headers = "Differs", f"Run {self.a.id}", f"Run {self.b.id}"
        rows = [Row([name, *map(_written, values)]) for name, values in self.settings.items()]
        columns = [Column(header, left=True, wraps=header != "Differs") for header in headers]
        return Table("", columns, rows or [Row(["nothing", "", ""], "muted")])

    def scores_table(self) -> Table:
        """The leading score before and after, and then each score's change."""
        lead = scores.lead(self.a)
        figures = sorted(scores.every_figure(self.a), key=lambda figure: figure.key != lead)
        columns = [
            Column("Forecaster", left=True),
            *(Column(f"Run {r.id}") for r in (self.a, self.b)),
        ]
        columns += [Column(figure.header, spare=place) for place, figure in enumerate(figures)]
        rows = []
        for pair in self.pairs:
            before, after = getattr(pair.a, lead), getattr(pair.b, lead)
            cells = [pair.label, numbers.ratio(before), numbers.ratio(after)]
            rows.append(Row([*cells, *(_change(pair, figure) for figure in figures)]))
        return Table(
            f"Changes from run {self.a.id} to run {self.b.id}", columns, rows, self._cautions()
        )

    def _cautions(self) -> list[str]:
        if self.a.settings.target != self.b.settings.target:
            return ["They forecast different things, so no score can be compared."]
        leaky = [
            f"Run {run.id} looks ahead." for run in (self.a, self.b) if run.settings.look_ahead
        ]
        return leaky + ["Their tests differ, so a change may be the market's."] * (
            not self.same_test
        )


def _facts(run: Run) -> Record:
    series = run.series
    methods = {
        kind: ",".join(dict.fromkeys(system.names[place] for system in run.systems))
        for place, kind in enumerate(("decomp", "model"))
    }
    plugins = dict.fromkeys(m.fingerprint[:6] for s in run.systems for m in s if m.fingerprint)
    return {
        "source": series.name,
        "column": series.column,
        "prices": " to ".join(series.iso(series.bars.times[[0, -1]])),
        "test": " to ".join(series.iso(run.test_times[[0, -1]])),
        **methods,
        "fingerprints": ",".join(plugins) or None,
        **settings_of(run),
        "fee": run.fee,
        **{
            name: version[:8] if name == "engine" else version
            for name, version in run.versions.items()
        },
    }


def _written(value: object) -> str:
    return numbers.MISSING if value is None else written(value)


def _change(pair: Pair, figure: scores.Figure) -> str:
    change: float = getattr(pair.b, figure.key) - getattr(pair.a, figure.key)
    if math.isnan(change):
        return ""
    size = f"{abs(change):.3f}" if figure.key.endswith("_p") else figure.write(abs(change))
    return "0" if not size.strip("0.%") else "+-"[change < 0] + size
