"""A look at the saved run under the cursor."""

from functools import partial

from rich.console import Group, RenderableType
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from btcwolf.errors import BtcwolfError
from btcwolf.prices.wording import counted
from btcwolf.runs import Run
from btcwolf.store import listing, runs
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import pairs
from btcwolf.views import plots
from btcwolf.views.results import (
    describe_source,
    describe_test,
    protocol_label,
    results_table,
)
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import Table, plain
from btcwolf.views.verdict import verdict


class Preview(Horizontal):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._peeked: Run | BtcwolfError | None = None
        self._about = Canvas(self._draw_about, lambda: [self._peeked], id="about", classes="panel")
        self._map = Canvas(self._draw_map, lambda: [self._peeked], id="peek", classes="panel")
        self._ranking = Sheet(cursor=False, id="peek-ranking", classes="panel")
        self._ranking.can_focus = False

    def compose(self) -> ComposeResult:
        prices = Canvas(
            self._draw_prices, lambda: [self._peeked], id="peek-prices", classes="panel"
        )
        entitle(prices, "Prices")
        yield Vertical(self._about, self._ranking)
        yield Vertical(self._map, prices, id="peeks")

    @property
    def run(self) -> Run | None:
        return self._peeked if isinstance(self._peeked, Run) else None

    def show(self, summary: listing.RunSummary | None) -> None:
        if summary:
            self._session.spawn("preview", partial(self._peek, summary.id))
        else:
            self._peeked = None

    async def _peek(self, run_id: int) -> None:
        try:
            run = await in_thread(partial(runs.load, run_id))
            self._ranking.show(await in_thread(partial(results_table, run)), 0)
            self._peeked = run
            entitle(self._map, plots.ratio_title(run))
        except BtcwolfError as error:
            self._peeked = error
            self._ranking.show(Table("", [], []))
        entitle(self._about, f"Run {run_id}")
        entitle(self._ranking, self._ranking.table.title)
        self._session.changed()

    def _draw_about(self, skin: Skin) -> RenderableType:
        run = self._peeked
        if not isinstance(run, Run):
            return plain(str(run or ""), skin, "bad")
        s = run.settings
        study = f"{protocol_label(s.protocol)}, {s.modes} modes, window {s.window}, seed {s.seed}"
        rows = [
            ("Prices", describe_source(run.series)),
            ("Test", describe_test(run).removeprefix("Test: ")),
            ("Study", study),
            ("Search", f"{s.search}, {s.wolves} wolves, {counted(s.iterations, 'move')}"),
        ]
        rows = rows[:2] if run.outside else rows
        role: Role = "warning" if s.look_ahead else "ink"
        return Group(pairs(rows, skin), plain(verdict(run), skin, role, bold=True))

    def _draw_prices(self, skin: Skin) -> RenderableType:
        return plots.price_chart(self.run.series, skin, test=self.run.test) if self.run else ""

    def _draw_map(self, skin: Skin) -> RenderableType:
        return plots.ratio_map(self.run, skin) if self.run else ""
