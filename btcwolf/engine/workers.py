"""The threads that a piece of work may use."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class Workers:
    """By default only the calling thread, never stopped. `progress` hears the share of each map."""

    pool: Executor | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    progress: Callable[[float], None] = lambda done: None

    def map(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Results in order. Each call is short, so stopping between calls is prompt."""

        def call(item: T) -> R:
            if self.stop.is_set():
                raise Cancelled("Cancelled.")
            return function(item)

        results = []
        for result in self.pool.map(call, items) if self.pool else map(call, items):
            results.append(result)
            self.progress(len(results) / len(items))
        return results
