"""Runs a study's systems on worker threads, and hands their events to the calling thread."""

import os
import threading
import traceback
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from queue import Empty, SimpleQueue
from typing import cast

from btcwolf.engine.backtest.events import Compiling, Event, Failed, Finished
from btcwolf.engine.backtest.study import Report, Study
from btcwolf.engine.methods import System
from btcwolf.engine.workers import Workers
from btcwolf.errors import BtcwolfError, Cancelled

POLL_SECONDS = 0.05


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def one_blas_thread() -> AbstractContextManager[object]:
    """Our threads fill the cores, and BLAS rounds differently with each count of its own."""
    import scipy.linalg  # noqa: F401  (its own BLAS must be loaded before it can be limited)
    from threadpoolctl import threadpool_limits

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
) -> Generator[Event, None, None]:
    """Yield events until every system has finished or failed.

    Setting `cancel` raises Cancelled. Neither that nor closing the generator waits for the
    workers, which drop out after the step that they are on.
    """
    from btcwolf.engine.compiled import on_compile

    jobs = jobs or available_cores()
    events: SimpleQueue[Event] = SimpleQueue()
    # Leaders only hand out work and wait, so `jobs` threads compute, however few the systems.
    leaders, pool = ThreadPoolExecutor(jobs, "system"), ThreadPoolExecutor(jobs, "worker")
    workers = Workers(pool)
    try:
        with one_blas_thread(), on_compile(lambda: events.put(Compiling())):
            for system in systems:
                leaders.submit(
                    lambda one: events.put(attempt(study, one, workers, events.put)), system
                )
            left = len(systems)
            while left:
                if cancel and cancel.is_set():
                    raise Cancelled("Cancelled.")
                with suppress(Empty):
                    event = events.get(timeout=POLL_SECONDS)
                    left -= isinstance(event, Finished | Failed)
                    yield event
    finally:
        workers.stop.set()
        for threads in (leaders, pool):
            threads.shutdown(wait=False, cancel_futures=True)
