"""The track record, as a part of the Forecast pane."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical

from btcwolf.errors import BtcwolfError
from btcwolf.jobs import track
from btcwolf.tui.fields import told
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.columns import with_short_names
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import border_keys, notice
from btcwolf.views import track as views

SCORE = border_keys(("u", "Score waiting forecasts"))
NONE_YET = "No forecast is saved yet."


class TrackRecord(Vertical):
    """One row for each source, and below them the forecasts of the row under the cursor."""

    def __init__(self, session: Session) -> None:
        super().__init__(id="record", classes="panel")
        self._session = session
        self.records: list[track.Record] = []
        self._excuse = NONE_YET
        self.sources = Sheet(id="sources")
        self._entries = Sheet(cursor=False, id="entries")
        self._empty = Canvas(lambda skin: notice(skin, self._excuse, role="muted"))

    def compose(self) -> ComposeResult:
        yield from (self._empty, self.sources, self._entries)

    def on_mount(self) -> None:
        self.show([])

    def on_resize(self) -> None:
        """The sources scroll, and leave their forecasts half the room."""
        self.sources.styles.height = min(len(self.records) + 1, max(self.size.height // 2, 2))
        room = self.size.width // (2 if self.screen.has_class("-wide") else 1) - 2
        self.sources.show(with_short_names(views.track_table(self.records), room))

    def offer_key(self, offered: bool) -> None:
        entitle(self, "Track record", SCORE if offered else "")

    def read(self, *, score: bool = False) -> None:
        """Only scoring reads prices, and so perhaps the network."""
        self._session.spawn("score" if score else "record", partial(self._read, score))

    def show(self, records: list[track.Record]) -> None:
        self.records = sorted(records, key=lambda record: -record.entries[-1].saved.id)
        self._empty.display = not records
        self.set_class(not records, "-empty")
        self.sources.display = self._entries.display = bool(records)
        self.on_resize()
        name = self._session.prices.name
        own = (at for at, record in enumerate(self.records) if record.name == name)
        self.sources.show(self.sources.table, next(own, None))
        self._show_entries()
        self._empty.redraw()

    @on(Sheet.Moved)
    def _show_entries(self) -> None:
        if self.records:
            record = self.records[self.sources.row]
            self._entries.show(views.entries_table(record, len(record.entries)), 0)

    async def _read(self, score: bool) -> None:
        try:
            if score:
                self._session.tell("Reading prices for the forecasts that are waiting…")
                records, problems = await in_thread(track.track)
                for problem in problems:
                    self._session.tell(f"Not brought up to date. {told(problem)}", bad=True)
            else:
                records = await in_thread(track.records)
            self._excuse = NONE_YET
        except BtcwolfError as error:
            records, self._excuse = [], told(error)
        self.show(records)
