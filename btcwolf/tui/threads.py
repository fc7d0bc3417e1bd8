"""Blocking work, off the thread that answers keys."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from btcwolf.errors import BtcwolfError

T = TypeVar("T")


async def in_thread(work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(started(work))


def started(work: Callable[[], T]) -> Future[T]:
    """It fails with nothing but BtcwolfError, so that no failure can end the app.

    The thread is a daemon. Quitting would wait for one of asyncio's, stuck in a download.
    """
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BtcwolfError as error:
            outcome.set_exception(error)
        except Exception as error:
            fault = f"{type(error).__name__}: {error}. This is a fault in btcwolf."
            outcome.set_exception(BtcwolfError(fault))

    Thread(target=attempt, daemon=True).start()
    return outcome
