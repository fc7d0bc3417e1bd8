"""The blocking work behind a run. The engine and the store are imported on the way."""

from threading import Lock

from btcwolf.engine.backtest.events import Finished, Started
from btcwolf.jobs.execution import Execution
from btcwolf.runs import Run
from btcwolf.tui.activity import Activity

FOLLOW_SECONDS = 0.5

_one_run = Lock()  # a stopped run must sign off in the store before its restart signs on


def complete(run: Run, execution: Execution) -> Run:
    from btcwolf.jobs.backtest import backtest

    with _one_run:
        return backtest(run, execution)


def follow(run: Run, activity: Activity) -> Run:
    """Report what another process saves, as if it were computed here, until that process stops."""
    from btcwolf.store import listing, runs

    activity.listen(run, Started())
    while True:
        summary = next((each for each in listing.summaries() if each.id == run.id), None)
        if summary is None:
            return run
        ended = summary.status != "running"
        if ended or summary.finished != len(run.results):
            run = runs.load(summary.id)
            for result in run.results.values():
                activity.listen(run, Finished(result))
            for failed in run.failures.values():
                activity.listen(run, failed)
        if ended or activity.cancel.wait(FOLLOW_SECONDS):
            return run
