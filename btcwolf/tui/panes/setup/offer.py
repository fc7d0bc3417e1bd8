"""The offer to go on with a run that was cut off."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from btcwolf.errors import BtcwolfError
from btcwolf.tui.fields import told
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.text import button
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain

if TYPE_CHECKING:  # the first paint must not wait for the store
    from btcwolf.store.listing import RunSummary


class Offer(Canvas):
    """It stands until the app shows a run."""

    def __init__(self, session: Session) -> None:
        super().__init__(self._line, lambda: self._unfinished, id="offer", classes="caption")
        self._session = session
        self._unfinished: RunSummary | None = None

    @property
    def stands(self) -> bool:
        return self._unfinished is not None and self._session.shown is None

    async def look(self) -> None:
        from btcwolf.store import listing

        with suppress(BtcwolfError):  # History says what is wrong with the store
            latest = await in_thread(partial(listing.summaries, 1))
            self._unfinished = next((run for run in latest if run.status == "unfinished"), None)
            self._session.changed()
            self.refresh_bindings()

    async def resume(self) -> None:
        from btcwolf.store import runs

        try:
            if self._unfinished:
                run = await in_thread(partial(runs.load, self._unfinished.id))
                self._session.backtest(run, fresh=False)
                await self.app.run_action("show('hunt')")
        except BtcwolfError as error:
            self._session.tell(told(error), bad=True)

    def _line(self, skin: Skin) -> Text:
        if (run := self._unfinished) is None:
            return Text()
        words = f" Run {run.id} stopped at {run.finished} of {run.systems}, on {run.name}."
        return button("Resume", "u", skin, "warning") + plain(words, skin, "warning")
