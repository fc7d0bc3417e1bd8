"""Runs a study's systems on worker threads, and hands their events to the calling thread."""

import os
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from itertools import takewhile
from typing import cast

from btcwolf.engine.backtest.events import Compiling, Event, Failed, Finished
from btcwolf.engine.backtest.study import Report, Study
from btcwolf.engine.methods import System
from btcwolf.engine.workers import Workers, available_cores
from btcwolf.errors import BtcwolfError, Cancelled

POLL_SECONDS = 0.05


def one_blas_thread() -> AbstractContextManager[object]:
    """Our threads fill the cores, and BLAS rounds differently with each count of its own."""
    from threadpoolctl import threadpool_limits

    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        import scipy.linalg  # noqa: F401  (its own BLAS must be loaded before it can be limited)

    return cast("AbstractContextManager[object]", threadpool_limits(1, "blas"))


def attempt(study: Study, system: System, workers: Workers, report: Report) -> Finished | Failed:
    """One system's failure is an outcome, so that the others go on."""
    try:
        return Finished(study.run(system, workers, report))
    except BtcwolfError as error:
        return Failed(system, str(error), error.traceback)
    except Exception as error:
        return Failed(system, f"{type(error).__name__}: {error}", traceback.format_exc())


def stream(
    study: Study,
    systems: Sequence[System],
    jobs: int | None = None,
    cancel: threading.Event | None = None,
    pause: Callable[[], object] = lambda: None,
) -> Generator[Event, None, None]:
    """Yield events until every system has finished or failed.

    Setting `cancel` raises Cancelled. Neither that nor closing the generator waits for the
    workers, which drop out after the step that they are on.
    """
    from btcwolf.engine.compiled import on_compile

    jobs = jobs or available_cores()
    events: deque[Event] = deque()
    ended = threading.Event()  # waking for every event would take the GIL from the workers
    # Each thread leads a system. When none is left to lead, its core helps the others.
    leaders, workers = ThreadPoolExecutor(jobs, "system"), Workers(pause=pause)
    unled = iter(systems)

    def lead() -> None:
        for system in takewhile(lambda _: not workers.stop.is_set(), unled):
            events.append(attempt(study, system, workers, events.append))
            ended.set()
        workers.spare.release()

    try:
        with one_blas_thread(), on_compile(lambda: events.append(Compiling())):
            for _ in range(jobs):
                leaders.submit(lead)
            left = len(systems)
            while left:
                if cancel and cancel.is_set():
                    raise Cancelled("Cancelled.")
                if events:
                    pause()
                    left -= isinstance(events[0], Finished | Failed)
                    yield events.popleft()
                else:
                    ended.wait(POLL_SECONDS)
                    ended.clear()
    finally:
        workers.stop.set()
        leaders.shutdown(wait=False, cancel_futures=True)
