"""What a piece of work may ask of whoever runs it."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field
from threading import Event as Flag
from typing import TypeVar

from btcwolf.engine.events import Event
from btcwolf.errors import Cancelled

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Crew:
    """By default it works in the calling thread, tells nobody and is never stopped."""

    pool: Executor | None = None
    report: Callable[[Event], None] = lambda event: None
    stop: Flag = field(default_factory=Flag)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Results in order. Each call is short, so stopping between calls is prompt."""

        def call(item: T) -> R:
            if self.stop.is_set():
                raise Cancelled("Cancelled.")
            return function(item)

        return self.pool.map(call, items) if self.pool else map(call, items)
