"""The threads that a piece of work may use."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import length_hint
from typing import TypeVar, TypeVarTuple

from btcwolf.errors import Cancelled

T = TypeVar("T")
R = TypeVar("R")
Ts = TypeVarTuple("Ts")


def once(function: Callable[[*Ts], R]) -> Callable[[*Ts], R]:
    """`functools.cache`, but a thread waits for a result that another is working out."""
    results: dict[tuple[*Ts], R] = {}
    locks: dict[tuple[*Ts], threading.Lock] = {}

    def call(*key: *Ts) -> R:
        with locks.setdefault(key, threading.Lock()):
            if key not in results:
                results[key] = function(*key)
            return results[key]

    return call


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """The calling thread, and a helper for each core that is `spare`. By default none is.

    `progress` hears the share of each map that is done, and `pause` may hold up the next call.
    """

    spare: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(0))
    stop: threading.Event = field(default_factory=threading.Event)
    progress: Callable[[float], None] = lambda done: None
    pause: Callable[[], object] = lambda: None

    @classmethod
    def on(cls, cores: int | None = None, stop: threading.Event | None = None) -> "Workers":
        return cls(threading.Semaphore((cores or available_cores()) - 1), stop or threading.Event())

    def map(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Results in order. Each call is short, so a stop or a freed core is noticed promptly."""
        tasks, results = list(enumerate(items)), dict[int, R]()
        untaken, pool = iter(tasks), ThreadPoolExecutor(len(tasks) or 1, "helper")
        helpers: list[Future[None]] = []

        def work(before_each: Callable[[], None]) -> None:
            try:
                for place, item in untaken:
                    self.pause()
                    if self.stop.is_set():
                        raise Cancelled("Cancelled.")
                    before_each()
                    results[place] = function(item)
            finally:
                tasks.clear()  # after a failure, nobody goes on

        def assist() -> None:
            try:
                work(lambda: None)
            finally:
                self.spare.release()

        def recruit() -> None:
            self.progress(len(results) / len(items))
            while length_hint(untaken) > len(helpers) and self.spare.acquire(blocking=False):
                helpers.append(pool.submit(assist))

        try:
            work(recruit)
            for helper in helpers:
                helper.result()
        finally:
            pool.shutdown(wait=False)
        self.progress(1)
        return [results[place] for place in range(len(items))]

    @contextmanager
    def holding(self, lock: "threading.Lock") -> Iterator[None]:
        """While it waits for the lock, this thread's core may help the one that has it."""
        if not lock.acquire(blocking=False):
            self.spare.release()
            with lock:
                pass
            self.spare.acquire()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
