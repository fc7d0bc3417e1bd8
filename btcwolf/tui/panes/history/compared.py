"""Two marked runs, in place of the preview."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical

from btcwolf.errors import BtcwolfError
from btcwolf.store import runs
from btcwolf.tui.fields import label_of, told
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import entitle
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.views.comparison import Comparison
from btcwolf.views.table import Row, Table


class Compared(Vertical):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._settings = Sheet(cursor=False, id="differences", classes="panel")
        self.changes = Sheet(cursor=False, id="changes", classes="panel")

    def compose(self) -> ComposeResult:
        yield from (self._settings, self.changes)

    def show(self, first: int, second: int) -> None:
        self._session.spawn("compare", partial(self._load, first, second))

    def page_columns(self) -> None:
        following = max(self.changes.fit(self.size.width - 2).sizes) + 1
        self.changes.first_column = (
            following if 1 < following < len(self.changes.table.columns) else 1
        )
        self.changes.redraw()

    async def _load(self, *numbers: int) -> None:
        try:
            settings, changes = await in_thread(partial(_tables, *numbers))
        except BtcwolfError as error:
            self._session.tell(told(error), bad=True)
            return
        self._settings.show(settings, 0)
        self.changes.show(changes, 0)
        entitle(self.changes, changes.title, " ".join(changes.notes))
        self._session.changed()


def _tables(first: int, second: int) -> tuple[Table, Table]:
    both = Comparison(runs.load(first), runs.load(second))
    settings = both.settings_table()
    rows = [Row([label_of(row.cells[0]).capitalize(), *row.cells[1:]]) for row in settings.rows]
    return Table("", settings.columns, rows), both.scores_table()
