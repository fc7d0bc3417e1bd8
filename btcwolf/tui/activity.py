"""A piece of engine work as the app sees it: its runs so far, its live hunts, its progress."""

import threading
import time
from collections import deque
from typing import Literal

from btcwolf.engine.backtest.events import (
    Compiling,
    Event,
    Finished,
    PackMoved,
    Progressed,
    Started,
)
from btcwolf.engine.methods import System
from btcwolf.engine.search.gwo import Snapshot
from btcwolf.runs import Run

Kind = Literal["run", "follow", "forecast", "audit"]

ESTIMATE_FROM = 0.05  # the share of the work from which time left is worth guessing


class Activity:
    """`listen` is for the engine's thread. Everything else belongs to the app's."""

    def __init__(self, kind: Kind, run: Run | None = None, parts: int = 1) -> None:
        self.kind, self.run, self._parts = kind, run, parts
        self.cancel = threading.Event()
        self.runs: list[Run] = []
        self.stages: dict[System, Progressed] = {}
        self.compiling = False
        self.reused = 0
        self.seconds: float | None = None  # once it has run to its end
        self.error: str | None = None
        self._hunts: dict[System, list[Snapshot]] = {}
        self._events: deque[tuple[Run, Event]] = deque()
        self._began = time.monotonic()

    def listen(self, run: Run, event: Event) -> None:
        self._events.append((run, event))

    def catch_up(self) -> None:
        while self._events:
            self._take(*self._events.popleft())

    def finish(self) -> None:
        self.seconds = time.monotonic() - self._began

    def hunt(self, system: System) -> tuple[Snapshot, ...]:
        """Every snapshot so far."""
        if self.run and system in self.run.results:
            return self.run.results[system].hunt
        return tuple(self._hunts.get(system, ()))

    @property
    def done(self) -> float:
        """From 0 to 1."""
        if not (self.runs and self.run):
            return 0.0
        ended = {*self.run.results, *self.run.failures}
        under_way = sum(stage.done for system, stage in self.stages.items() if system not in ended)
        return (len(self.runs) - 1 + (len(ended) + under_way) / len(self.run.systems)) / self._parts

    @property
    def seconds_left(self) -> float | None:
        if self.run is None or self.kind == "follow":
            return None
        computed = self.done - self.reused / (len(self.run.systems) * self._parts)
        spent = time.monotonic() - self._began
        return spent * (1 - self.done) / computed if computed > ESTIMATE_FROM else None

    def _take(self, run: Run, event: Event) -> None:
        if isinstance(event, Started):
            self.runs.append(run)
            self.stages, self._hunts = {}, {}
        elif isinstance(event, Compiling):
            self.compiling = True
        elif isinstance(event, Progressed):
            self.stages[event.system] = event
        elif isinstance(event, PackMoved):
            if event.snapshot.iteration == 0:  # prices that turn negative are hunted on twice
                self._hunts[event.system] = []
            self._hunts[event.system].append(event.snapshot)
        elif isinstance(event, Finished):
            self.reused += event.reused
            self.compiling = False
        self.run = self.runs[-1] = run
