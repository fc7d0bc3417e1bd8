"""The track record, as a part of the Forecast pane."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical

from btcwolf.errors import BtcwolfError
from btcwolf.jobs import track
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import border_keys, notice
from btcwolf.views import track as views

NONE_YET = "No forecast is saved yet."


class TrackRecord(Vertical):
    """One row for each source, and below them the forecasts of the row under the cursor."""

    def __init__(self, session: Session) -> None:
        super().__init__(id="record", classes="panel")
        self._session = session
        self.records: list[track.Record] = []
        self._excuse = NONE_YET
        self._sources = Sheet(id="sources")
        self._entries = Sheet(cursor=False, id="entries")
        self._empty = Canvas(lambda skin: notice(skin, self._excuse, role="muted"))

    def compose(self) -> ComposeResult:
        entitle(self, "Track record", border_keys(("u", "Score waiting forecasts")))
        yield from (self._empty, self._sources, self._entries)

    def on_mount(self) -> None:
        self.show([])

    def read(self, *, score: bool = False) -> None:
        """Only scoring reads prices, and so perhaps the network."""
        self._session.spawn("score" if score else "record", partial(self._read, score))

    def show(self, records: list[track.Record]) -> None:
        self.records = sorted(records, key=lambda record: -record.entries[-1].saved.id)
        self._empty.display = not records
        self._sources.display = self._entries.display = bool(records)
        self._sources.styles.height = min(len(records), 5) + 1
        self._sources.show(views.track_table(self.records))
        self._show_entries()
        self._empty.redraw()

    @on(Sheet.Moved)
    def _show_entries(self) -> None:
        if self.records:
            record = self.records[self._sources.row]
            self._entries.show(views.entries_table(record, len(record.entries)), 0)

    async def _read(self, score: bool) -> None:
        try:
            if score:
                self._session.tell("Reading prices for the forecasts that are waiting…")
                records, problems = await in_thread(track.track)
                for problem in problems:
                    self._session.tell(f"Not brought up to date. {problem}", bad=True)
            else:
                records = await in_thread(track.records)
            self._excuse = NONE_YET
        except BtcwolfError as error:
            records, self._excuse = [], str(error)
        self.show(records)
