"""Carrying out a run: reuse what is saved, compute the rest, save each system as it finishes."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from threading import Event as Flag
from typing import Self

from btcwolf.engine.events import Event, Failed, Finished, Started
from btcwolf.engine.runner import stream
from btcwolf.engine.study import Study
from btcwolf.errors import InputError, StoreError
from btcwolf.store import recording, runs
from btcwolf.store.run import COMBINED, Run

MAX_JOBS = 1024

Listener = Callable[[Run, Event], None]


@dataclass(frozen=True, kw_only=True)
class Work:
    """How work is carried out; none of it changes the numbers.

    `listen` gets each event, with the run as it then stands, on the thread that called the job.
    Setting `cancel` makes the job raise Cancelled.
    """

    jobs: int | None = None
    fresh: bool = False
    save: bool = True
    listen: Listener = lambda run, event: None
    cancel: Flag | None = None

    def __post_init__(self) -> None:
        usable = isinstance(self.jobs, Integral) and 1 <= int(self.jobs) <= MAX_JOBS
        if self.jobs is not None and not usable:
            raise InputError(f"--jobs takes 1 to {MAX_JOBS}, not {self.jobs!r}.", "jobs")


class Ledger:
    """Keeps a run, the store and the listener in step. A failing store never stops the run."""

    def __init__(self, run: Run, work: Work) -> None:
        self.run = replace(run, results={}, failures={}, extras={}, unsaved=None)
        self._work = work

    def __enter__(self) -> Self:
        asked, self.run = self.run, replace(self.run, id=None)
        self._try_store(lambda: self._begin(asked))
        self._announce(Started())
        if not self._work.fresh:
            self._try_store(self._reuse)
        return self

    def __exit__(self, *_: object) -> None:
        if self.run.id is not None:
            self._try_store(lambda: recording.end(self.run))

    def record(self, event: Event) -> None:
        if isinstance(event, Finished | Failed) and self.run.id is not None:
            self._try_store(lambda: recording.save(self.run, event))
        self._announce(event)

    @cached_property
    def study(self) -> Study:
        return study_of(self.run)

    def combine(self) -> None:
        """Once every system has ended."""
        run = self.run
        if len(run.results) > 1 and not run.extras and not run.settings.look_ahead:
            self.run = replace(run, extras={COMBINED: self.study.combine(run.board.results)[0]})
            if run.id is not None:
                self._try_store(lambda: recording.save_extras(run, self.run.extras))

    def _announce(self, event: Event) -> None:
        self.run = self.run.after(event)
        self._work.listen(self.run, event)

    def _begin(self, asked: Run) -> None:
        self.run = recording.begin(asked, fresh=self._work.fresh)

    def _reuse(self) -> None:
        results, extras = runs.reusable(self.run)
        for result in results:
            self._announce(Finished(result, reused=True))
        self.run = replace(self.run, extras=extras)

    def _try_store(self, action: Callable[[], None]) -> None:
        try:
            if self._work.save:
                action()
        except StoreError as error:
            self.run = replace(self.run, unsaved=self.run.unsaved or str(error))


def study_of(run: Run) -> Study:
    return Study(run.series.bars, run.series.next_time(), run.settings, run.test)


def backtest(run: Run, work: Work) -> Run:
    """Complete a planned run, or resume a saved one."""
    run = replace(run, settings=replace(run.settings))  # checked anew: it may be a saved run
    with Ledger(run, work) as ledger:
        if missing := ledger.run.missing:
            with closing(stream(ledger.study, missing, work.jobs, work.cancel)) as events:
                for event in events:
                    ledger.record(event)
        ledger.combine()
    return ledger.run
