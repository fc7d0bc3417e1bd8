"""A run: systems on one series under one set of settings, at any stage of completion."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from btcwolf.engine.arrays import Times
from btcwolf.engine.events import Event, Failed, Finished
from btcwolf.engine.results import Forecasts, SystemResult
from btcwolf.engine.scores import Errors, Scoreboard, Scores, Standing
from btcwolf.engine.settings import DEFAULT_FEE, Settings
from btcwolf.engine.split import first_test_bar
from btcwolf.engine.systems import System
from btcwolf.errors import InputError
from btcwolf.prices.series import PriceSeries

COMBINED = "combined"


@dataclass(frozen=True, eq=False)
class Run:
    """Immutable, so that one thread can draw it while another carries on."""

    series: PriceSeries
    systems: tuple[System, ...]
    settings: Settings
    test: int  # index of the first test bar
    fee: float = DEFAULT_FEE
    results: Mapping[System, SystemResult] = field(default_factory=dict)
    failures: Mapping[System, str] = field(default_factory=dict)
    extras: Mapping[str, Forecasts] = field(default_factory=dict)  # by name, once it has ended
    tried: int | None = None  # how many systems claims are corrected for, if more than its own
    id: int | None = None  # in the store
    versions: Mapping[str, str] = field(default_factory=dict)
    unsaved: str | None = None  # why the store could not be used

    @classmethod
    def plan(
        cls,
        series: PriceSeries,
        systems: Sequence[System],
        settings: Settings,
        fee: float = DEFAULT_FEE,
    ) -> "Run":
        """A run with nothing done yet. Raises InputError if the series cannot carry it."""
        if not 0 <= fee < 100:
            raise InputError(f"--fee takes a percentage from 0 to under 100, not {fee:g}.", "fee")
        local = series.calendar.local if series.intraday else None
        try:
            test = first_test_bar(series.bars, settings, local)
        except InputError as error:  # rows that were left out may be why there are too few
            left_out = [note for note in series.notes if note.startswith("Left out")]
            raise InputError(" ".join([str(error), *left_out]), error.field) from None
        return cls(series, tuple(systems), settings, test, float(fee))

    def after(self, event: Event) -> "Run":
        if isinstance(event, Finished):
            return replace(self, results={**self.results, event.result.system: event.result})
        if isinstance(event, Failed):
            return replace(self, failures={**self.failures, event.system: event.message})
        return self

    @property
    def missing(self) -> list[System]:
        return [system for system in self.systems if system not in self.results]

    @property
    def test_times(self) -> Times:
        return self.series.bars.times[self.test :]

    @cached_property
    def board(self) -> Scoreboard:
        results = [self.results[system] for system in self.systems if system in self.results]
        close = self.series.bars.close[self.test - 1 :]
        tried = self.tried or len(self.systems)
        return Scoreboard(close, results, tried, self.fee, self.series.coarse)

    @cached_property
    def combined(self) -> Scores | None:
        """How the forecast that `forecast` would issue from these systems has done."""
        forecasts = self.extras.get(COMBINED)
        runs = self.board.tried // len(self.systems)
        return self.board.scores(forecasts, runs) if forecasts else None

    def ratio(self, system: System) -> float:
        """RMSE over naive's, NaN if unfinished, without the costly tests of a whole ranking."""
        if system not in self.results:
            return math.nan
        return self.board.ratio(self.results[system].forecast)

    @property
    def front_runner(self) -> SystemResult:
        """The best on the validation bars. The best on the test bars would flatter the method."""
        close = self.series.bars.close[: self.test]

        def error(result: SystemResult) -> float:
            return Errors.of(close[-len(result.validation) :], result.validation).rmse

        return min(self.board.results, key=error)

    @property
    def ranking(self) -> list[Standing]:
        """The finished systems, lowest test RMSE first."""
        return sorted(self.board.standings, key=lambda standing: standing.errors.rmse)
