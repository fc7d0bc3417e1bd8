"""A run: systems on one series under one set of settings, at any stage of completion."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Times
from btcwolf.engine.backtest.events import Event, Failed, Finished
from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.backtest.split import first_test_bar
from btcwolf.engine.backtest.targets import TARGETS, Target
from btcwolf.engine.evaluate.diagnoses import Finding, diagnose
from btcwolf.engine.evaluate.scoreboard import Scoreboard
from btcwolf.engine.evaluate.scores import Scores
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import OUTSIDE, System
from btcwolf.engine.settings import DEFAULT_FEE, VOLATILITY, Settings, read_number
from btcwolf.errors import InputError, named
from btcwolf.prices.series import PriceSeries

COMBINED, MODEL = "combined", "volatility_model"


def read_fee(fee: float | str) -> float:
    if not 0 <= (percent := read_number("fee", fee)) < 100:
        message = f"{named('fee')} takes a percentage from 0 to under 100, not {percent:g}."
        raise InputError(message, "fee")
    return percent


@dataclass(frozen=True, eq=False)
class Run:
    """Immutable, so that one thread can draw it while another carries on."""

    series: PriceSeries
    systems: tuple[System, ...]
    settings: Settings
    test: int  # index of the first test bar
    fee: float = DEFAULT_FEE
    results: Mapping[System, SystemResult] = field(default_factory=dict)
    failures: Mapping[System, Failed] = field(default_factory=dict)
    extras: Mapping[str, Forecasts] = field(default_factory=dict)  # baselines, MODEL, COMBINED
    tried: int | None = None  # how many systems claims are corrected for, if more than its own
    only: Sequence[int] | None = None  # the test's origins, where outside forecasts skip some
    id: int | None = None  # in the store
    versions: Mapping[str, str] = field(default_factory=dict)
    unsaved: str | None = None  # why the store could not be used

    @classmethod
    def plan(
        cls,
        series: PriceSeries,
        systems: Sequence[System],
        settings: Settings,
        fee: float | str = DEFAULT_FEE,
    ) -> "Run":
        """A run with nothing done yet. Raises InputError if the series cannot carry it."""
        percent = read_fee(fee)
        local = series.calendar.local if series.intraday else None
        try:
            test = first_test_bar(series.bars, settings, local)
        except InputError as error:  # rows that were left out may be why there are too few
            left_out = [note for note in series.notes if note.startswith("Left out")]
            raise InputError(" ".join([*error.args, *left_out]), error.field) from None
        return cls(series, tuple(systems), settings, test, percent)

    def after(self, event: Event) -> "Run":
        if isinstance(event, Finished):
            return replace(self, results={**self.results, event.result.system: event.result})
        if isinstance(event, Failed):
            return replace(self, failures={**self.failures, event.system: event})
        return self

    @property
    def missing(self) -> list[System]:
        return [system for system in self.systems if system not in self.results]

    @cached_property
    def target(self) -> Target:
        series, horizon = self.series, self.settings.horizon
        kind, coming = TARGETS.get(self.settings.target, Target), series.next_times(horizon)
        only = None if self.only is None else np.array(self.only)
        return kind(series.bars, coming, self.test, horizon, series.coarse, only)

    @property
    def outside(self) -> bool:
        """Whether its forecasts were made elsewhere, and only scored here."""
        return any(system.decomp == OUTSIDE for system in self.systems)

    @cached_property
    def findings(self) -> dict[System, list[Finding]]:
        """Only outside forecasts can have been made by unknown means."""
        board = self.board
        judged = board.systems.items() if self.outside else ()
        return {system: diagnose(board, each, board.scores[system]) for system, each in judged}

    @property
    def test_times(self) -> Times:
        """Of the bars forecast."""
        return self.series.bars.times[self.target.origins + self.target.horizon]

    @cached_property
    def board(self) -> Scoreboard:
        finished = {s: self.results[s].forecasts for s in self.systems if s in self.results}
        baselines = {name: f for name, f in self.extras.items() if name not in (COMBINED, MODEL)}
        tried = self.tried or len(self.systems)
        return Scoreboard(self.target, finished, tried, self.fee, baselines)

    @cached_property
    def extra_scores(self) -> dict[str, Scores]:
        """Each of them has one try in every run of a batch."""
        runs = self.board.tried // len(self.systems)
        return {name: self.board.score(each, runs) for name, each in self.extras.items()}

    def ratio(self, system: System) -> float:
        """NaN if unfinished."""
        return self._ratios.get(system, math.nan)

    @cached_property
    def _ratios(self) -> dict[System, float]:
        return {system: self.board.ratio(each) for system, each in self.board.systems.items()}

    @property
    def front_runner(self) -> SystemResult:
        """The best in validation. The best in the test would flatter the method."""
        if self.outside:
            return self.results[self.ranking[0]]
        target, systems = self.target, self.board.systems
        best = min(systems, key=lambda each: target.losses(target.validated(systems[each])).mean())
        return self.results[best]

    @cached_property
    def ranking(self) -> list[System]:
        """The finished systems, lowest test loss first."""
        board = self.board
        return sorted(board.systems, key=lambda each: board.losses(board.systems[each]).mean())

    @cached_property
    def winners(self) -> list[System]:
        return [system for system in self.ranking if self.is_win(self.board.scores[system])]

    def is_win(self, scores: Scores) -> bool:
        """Beating the last bar's volatility is no feat, so there the baselines are the bar."""
        return bool(
            scores.beats_baseline if self.settings.target == VOLATILITY else scores.beats_naive
        )
