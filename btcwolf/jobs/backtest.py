"""Carrying out a run: reuse what is saved, compute the rest, save each system as it finishes."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from threading import Event as Flag
from typing import Self

from btcwolf.engine.events import Event, Failed, Finished, Started
from btcwolf.engine.runner import stream
from btcwolf.engine.study import Study
from btcwolf.errors import InputError, StoreError
from btcwolf.store import runs
from btcwolf.store.run import Run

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
        if self.jobs is not None and not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"--jobs takes 1 to {MAX_JOBS}, not {self.jobs}.", "jobs")


class Ledger:
    """Keeps a run, the store and the listener in step. A failing store never stops the run."""

    def __init__(self, run: Run, work: Work) -> None:
        self.run, self._work = replace(run, results={}, failures={}, id=None, unsaved=None), work

    def __enter__(self) -> Self:
        self._try_store(self._begin)
        self._announce(Started())
        if not self._work.fresh:
            self._try_store(self._reuse)
        return self

    def __exit__(self, *_: object) -> None:
        if self.run.id is not None:
            self._try_store(lambda: runs.end(self.run))

    def record(self, event: Event) -> None:
        if isinstance(event, Finished | Failed) and self.run.id is not None:
            self._try_store(lambda: runs.save(self.run, event))
        self._announce(event)

    def _announce(self, event: Event) -> None:
        self.run = self.run.after(event)
        self._work.listen(self.run, event)

    def _begin(self) -> None:
        self.run = runs.begin(self.run)

    def _reuse(self) -> None:
        for result in runs.reusable(self.run):
            self._announce(Finished(result, reused=True))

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
    with Ledger(run, work) as ledger:
        if missing := ledger.run.missing:
            with closing(stream(study_of(run), missing, work.jobs, work.cancel)) as events:
                for event in events:
                    ledger.record(event)
    return ledger.run
