"""How a job is carried out. Light to import, as the commands' options need it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

from btcwolf.errors import InputError, named

if TYPE_CHECKING:
    from btcwolf.engine.backtest.events import Event
    from btcwolf.engine.backtest.study import Study
    from btcwolf.engine.methods import System
    from btcwolf.runs import Run

MAX_JOBS = 1024


@dataclass(frozen=True, kw_only=True)
class Execution:
    """None of this changes the numbers.

    `listen` gets each event, with the run as it then stands, on the thread that called the job.
    Setting `cancel` makes the job raise Cancelled. Between its steps, it calls `pause`.
    """

    jobs: int | None = None
    fresh: bool = False
    save: bool = True
    listen: Callable[["Run", "Event"], None] = lambda run, event: None
    cancel: threading.Event | None = None
    pause: Callable[[], object] = lambda: None

    def __post_init__(self) -> None:
        usable = isinstance(self.jobs, Integral) and 1 <= int(self.jobs) <= MAX_JOBS
        if self.jobs is not None and not usable:
            raise InputError(f"{named('jobs')} takes 1 to {MAX_JOBS}, not {self.jobs!r}.", "jobs")

    def events(
        self, study: "Study", systems: Sequence["System"]
    ) -> AbstractContextManager[Iterator["Event"]]:
        """Of the systems as they run. Leaving the context stops them."""
        from btcwolf.engine.backtest.threads import stream

        return closing(stream(study, systems, self.jobs, self.cancel, self.pause))
