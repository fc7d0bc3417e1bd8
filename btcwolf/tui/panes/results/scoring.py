"""Keeping the standings of the run on show up to date, off the thread that answers keys."""

import asyncio
from functools import partial

from btcwolf.errors import BtcwolfError
from btcwolf.runs import Run
from btcwolf.tui.activity import Activity
from btcwolf.tui.panes.results.standings import Standings
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread


class Scoring:
    """One at a time: systems that finish meanwhile are scored together, next."""

    def __init__(self, session: Session) -> None:
        self.standings: Standings | None = None
        self._session = session
        self._activity: Activity | None = None
        self._run: Run | None = None
        self._idle = asyncio.Event()
        self._idle.set()

    @property
    def is_current(self) -> bool:
        """Whether it follows the run on show, if perhaps some systems behind."""
        return self._activity is self._session.shown and self._run is not None

    def follow(self) -> None:
        """A growing run keeps its last standings until the next are ready. Another run does not."""
        shown, run = self._session.shown, self._session.run
        if shown is not self._activity:
            self._activity, self._run, self.standings = shown, None, None
        if run and run is not self._run and self._idle.is_set():
            self._run = run
            self._idle.clear()
            self._session.spawn("scoring", partial(self._score, run))

    async def first(self) -> None:
        """Wait while there are no standings and some are on their way."""
        while self.standings is None and not self._idle.is_set():
            await self._idle.wait()

    async def _score(self, run: Run) -> None:
        try:
            standings = await in_thread(partial(Standings.of, run))
            if run is self._run:
                self.standings = standings
        except BtcwolfError as error:
            self._session.tell(str(error), bad=True)
        finally:
            self._idle.set()
        self._session.changed()
