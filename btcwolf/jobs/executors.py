"""Where a batch's tasks run."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress

from btcwolf.engine.workers import available_cores
from btcwolf.errors import InputError, SourceError

CONNECT_SECONDS, WATCH_SECONDS = 4, 1


@contextmanager
def local_cores(jobs: int | None) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(jobs or available_cores())
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def dask_cluster(address: str, say: Callable[[str], None]) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        message = "--scheduler needs Dask: install btcwolf with its `cluster` extra."
        raise InputError(message, "scheduler") from None
    for name in ("distributed", "distributed.client"):  # they log tracebacks of what we report
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{address!r} is not a scheduler's address ({error}).") from error
    except OSError as error:
        raise SourceError(f"No Dask scheduler answers at {address}.") from error
    done = threading.Event()
    with client:
        threading.Thread(target=_watch, args=(client.nthreads, say, done), daemon=True).start()
        try:
            yield client.get_executor(pure=False)
        except CancelledError as error:
            message = f"The scheduler at {address} went away. Finished systems are saved."
            raise SourceError(message) from error
        finally:
            done.set()


def _watch(
    workers: Callable[[], object], say: Callable[[str], None], done: threading.Event
) -> None:
    """Without a worker, tasks wait for ever and in silence."""
    manned = True
    with suppress(Exception):  # the tasks themselves report a scheduler that has gone
        while not done.is_set():
            before, manned = manned, bool(workers())
            if before and not manned:
                say("The cluster has no workers. Waiting for one; Ctrl+C stops.")
            done.wait(WATCH_SECONDS)
