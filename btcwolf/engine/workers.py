"""The threads that a piece of work may use."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TypeVar

from btcwolf.errors import Cancelled

T = TypeVar("T")
R = TypeVar("R")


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
