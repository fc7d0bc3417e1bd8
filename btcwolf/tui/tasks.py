"""The blocking work behind a run. The engine is slow to import, so it is imported on the way."""

from threading import Lock
from typing import TYPE_CHECKING

from btcwolf.engine.events import Failed, Finished, Started
from btcwolf.store import listing, runs
from btcwolf.store.run import Run
from btcwolf.tui.job import Job

if TYPE_CHECKING:
    from btcwolf.jobs.backtest import Work

FOLLOW_SECONDS = 0.5

_one_run = Lock()  # a stopped run must sign off in the store before its restart signs on


def work_for(job: Job, cores: int | None, fresh: bool) -> "Work":
    from btcwolf.jobs.backtest import Work

    return Work(jobs=cores, fresh=fresh, listen=job.listen, cancel=job.cancel)


def complete(run: Run, work: "Work") -> Run:
    from btcwolf.jobs.backtest import backtest

    with _one_run:
        return backtest(run, work)


def follow(run: Run, job: Job) -> Run:
    """Report what another process saves, as if it were computed here, until that process stops."""
    job.listen(run, Started())
    while True:
        summary = next((each for each in listing.summaries() if each.id == run.id), None)
        if summary is None:
            return run
        ended = summary.status != "running"
        if ended or summary.finished != len(run.results):
            run = runs.load(summary.id)
            for result in run.results.values():
                job.listen(run, Finished(result))
            for system, why in run.failures.items():
                job.listen(run, Failed(system, why))
        if ended or job.cancel.wait(FOLLOW_SECONDS):
            return run
