"""Carrying out a run: reuse what is saved, compute the rest, save each system as it finishes."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Self

from btcwolf.engine.backtest.combination import combine
from btcwolf.engine.backtest.events import Event, Failed, Finished, Started
from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.backtest.study import Study
from btcwolf.engine.backtest.targets import Target, Volatility
from btcwolf.engine.evaluate.baselines import baselines
from btcwolf.engine.forecasts import Forecasts
from btcwolf.errors import StoreError
from btcwolf.jobs.execution import Execution
from btcwolf.runs import COMBINED, MODEL, Run
from btcwolf.store import recording, runs


class Recorder:
    """Keeps a run, the store and the listener in step. A failing store never stops the run."""

    def __init__(self, run: Run, execution: Execution, target: Target | None = None) -> None:
        self.run = replace(run, results={}, failures={}, extras={}, unsaved=None)
        self._execution = execution
        self._reused: list[SystemResult] = []
        # One for all of the run's states, as it keeps what it computes.
        self.target = target or run.target

    def __enter__(self) -> Self:
        asked, self.run = self.run, replace(self.run, id=None)
        self._try_store(lambda: self._begin(asked))
        if not self._execution.fresh:
            self._try_store(self._reuse)
        if not self.run.extras and self.target.has_history:
            self._add(_references(self.target))
        self._announce(Started())
        for result in self._reused:
            self._announce(Finished(result, reused=True))
        return self

    def __exit__(self, *_: object) -> None:
        if self.run.id is not None:
            self._try_store(lambda: recording.end(self.run))

    def record(self, event: Event) -> None:
        if isinstance(event, Finished | Failed) and self.run.id is not None:
            self._try_store(lambda: recording.save(self.run, event))
        self._announce(event)

    def combine(self) -> None:
        """Once every system has ended."""
        run = self.run
        if len(run.results) > 1 and COMBINED not in run.extras and not run.settings.look_ahead:
            self._add({COMBINED: combine(self.target, [*run.board.systems.values()])[0]})

    def _add(self, extras: dict[str, Forecasts]) -> None:
        self.run = replace(self.run, extras={**self.run.extras, **extras})
        if self.run.id is not None:
            self._try_store(lambda: recording.save_extras(self.run, extras))

    def _announce(self, event: Event) -> None:
        self.run = self.run.after(event)
        self._execution.listen(self.run, event)

    def _begin(self, asked: Run) -> None:
        self.run = recording.begin(asked, fresh=self._execution.fresh)

    def _reuse(self) -> None:
        self._reused, extras = runs.reusable(self.run)
        self.run = replace(self.run, extras=extras)

    def _try_store(self, action: Callable[[], None]) -> None:
        try:
            if self._execution.save:
                action()
        except StoreError as error:
            self.run = replace(self.run, unsaved=self.run.unsaved or str(error))


@lru_cache(maxsize=1)
def _references(target: Target) -> dict[str, Forecasts]:
    found = baselines(target)
    if isinstance(target, Volatility):
        found[MODEL] = target.with_band(target.forecasts(target.base[target.test - 1 :]))
    return found


def backtest(run: Run, execution: Execution, target: Target | None = None) -> Run:
    """Complete a planned run, or resume a saved one. `target` may be one that equals its own."""
    run = replace(run, settings=replace(run.settings))  # checked anew: it may be a saved run
    with Recorder(run, execution, target) as recorder:
        if missing := recorder.run.missing:
            study = Study(recorder.target, run.settings)
            with execution.events(study, missing) as events:
                for event in events:
                    recorder.record(event)
        recorder.combine()
    return recorder.run


def under_protocols(run: Run, protocols: Iterable[str], execution: Execution) -> dict[str, Run]:
    """A planned run under each in turn. They share its volatility and baselines."""
    variants = {protocol: replace(run.settings, protocol=protocol) for protocol in protocols}
    return {
        protocol: backtest(replace(run, settings=settings), execution, run.target)
        for protocol, settings in variants.items()
    }
