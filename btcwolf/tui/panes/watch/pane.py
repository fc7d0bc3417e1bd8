"""The watchlist: sort it, change it, bring it up to date, and open an asset's forecast."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.console import Group, RenderableType
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widgets import Input

from btcwolf.prices.source import Source
from btcwolf.prices.wording import counted
from btcwolf.tui.dialogs.base import Confirm
from btcwolf.tui.dialogs.picker import Picker
from btcwolf.tui.panes.base import Pane
from btcwolf.tui.panes.watch.adding import Adding
from btcwolf.tui.panes.watch.board import Board
from btcwolf.tui.panes.watch.preview import Preview
from btcwolf.tui.panes.watch.rows import Order, Rows
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import border_keys, button, notice
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain

TIMER_MINUTES = 5
LEAST_CONE = 9  # lines
PROMISE = "Each one's next range and value at risk, side by side. The list is saved."


class WatchPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Open the asset's forecast; other panes follow"),
        Binding("a", "add", "Add", tooltip="Add a file or a ticker"),
        Binding("d,delete", "remove", "Remove", tooltip="Take the asset off the list"),
        Binding("s,right", "sort(1)", "Sort", tooltip="Sort by the next column, or click a header"),
        Binding("left", "sort(-1)", "Sort back", show=False, tooltip="Sort by the column before"),
        Binding("v", "reverse", "Reverse", tooltip="Reverse the order"),
        Binding("o", "browse", "Add a file", tooltip="Pick a file to add"),
        Binding("g", "fetch", "Fetch all", show=False, tooltip="Fetch tickers, and read files"),
        Binding("w", "timer", "Timer", show=False, tooltip=f"Fetch every {TIMER_MINUTES} minutes"),
        Binding("escape", "leave", "Cancel"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.board = Board(session)
        self.rows, self.adding = Rows(self.board), Adding(session)
        self._preview = Preview(session)
        self._empty = Canvas(self._draw_empty, self._state, classes="panel")
        self._timer: Timer | None = None

    @property
    def subject(self) -> str:
        return (
            f"Watching {counted(sum(each.saved for each in self.board.assets.values()), 'asset')}"
        )

    def compose(self) -> ComposeResult:
        entitle(self._empty, "Watchlist")
        yield from (self.rows, self._empty, self.adding)
        yield Canvas(self._draw_notes, self._state, id="remarks", classes="caption")
        yield self._preview

    async def on_mount(self) -> None:
        await self.board.read_list()  # for keys that were typed ahead

    def enter(self) -> None:
        self.board.look()
        self.action_leave()

    def update(self) -> None:
        rows, count = self.rows, len(self.board.assets)
        rows.fill()
        rows.display, self._empty.display = count > 0, count == 0
        if count and self.screen.focused is self:
            self.screen.set_focus(rows)
        self._share_room(count)
        self._preview.follow(rows.selected)
        timer = f"Timer: every {TIMER_MINUTES} min" if self._timer else "Timer: off"
        keys = timer if self.adding.display else border_keys(("g", "Fetch"), ("w", timer))
        entitle(rows, "Watchlist", keys)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("open", "remove", "sort", "reverse"):
            return bool(self.board.assets) and not self.adding.display
        return action != "leave" or self.adding.display

    @on(Sheet.Chosen)
    def action_open(self) -> None:
        if asset := self.rows.selected:
            self.session.switch(asset.source, asset.assessment)
            self.go_to("forecast")

    def action_add(self) -> None:
        """What was last refused is still there, to be mended."""
        if not any(asset.refused for asset in self.board.assets.values()):
            self.adding.field.value = ""
        self.adding.display = True
        self.screen.set_focus(self.adding.field)
        self.redraw()

    def action_browse(self) -> None:
        def use(path: Path | None) -> None:
            if path:
                self._add(Source(data=str(path)))

        self.app.push_screen(Picker(self.session.choices["data"]), use)

    def action_remove(self) -> None:
        def answered(agreed: bool | None) -> None:
            if agreed and asset:
                self.session.spawn(f"remove {asset.name}", partial(self.board.remove, asset))

        asset = self.rows.selected
        if asset and asset.refused:
            answered(True)
        elif asset:
            question = f"Take {asset.name} off the list? Its prices and forecasts are kept."
            self.app.push_screen(Confirm("Remove an asset", question), answered)

    def action_sort(self, by: int) -> None:
        self._sort(self.rows.order.step(by))

    def action_reverse(self) -> None:
        self._sort(self.rows.order._replace(reverse=not self.rows.order.reverse))

    def action_fetch(self) -> None:
        self.board.look(fetch=True)

    def action_timer(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
        else:
            self._timer = self.set_interval(60 * TIMER_MINUTES, self.action_fetch)
            self.action_fetch()
        self.redraw()

    def action_leave(self) -> None:
        self.adding.display = False
        self.screen.set_focus(self)
        self.redraw()

    @on(Sheet.HeaderClicked)
    def _header_clicked(self, event: Sheet.HeaderClicked) -> None:
        if event.column == self.rows.order.column:
            self.action_reverse()
        else:
            self._sort(Order.by(event.column))

    @on(Sheet.Moved)
    @on(Input.Changed)
    @on(events.Resize)
    def _changed(self) -> None:
        self.redraw()

    @on(Input.Submitted)
    def _submit(self) -> None:
        if source := self.adding.source:
            self._add(source)

    def _add(self, source: Source) -> None:
        self.rows.fill(self.board.add(source))
        self.action_leave()

    def _sort(self, order: Order) -> None:
        self.rows.order = order
        self.redraw()

    def _share_room(self, count: int) -> None:
        """A long list on a short screen leaves none for the cone."""
        room = self.app.size.height - 5 - 4 * self.adding.display
        height = min(count + 3, max(room // 2, 18))
        self._preview.display = count > 0 and room - height >= LEAST_CONE
        self.rows.styles.height = height if self._preview.display else "1fr"

    def _state(self) -> object:
        board = self.board
        return self.rows.selected, self.rows.table, board.problem, self.adding.display

    def _draw_empty(self, skin: Skin) -> RenderableType:
        if self.board.problem:
            return notice(skin, "No watchlist", self.board.problem, role="bad")
        keys = [] if self.adding.display else [button("Add a file or a ticker", "a", skin)]
        return notice(skin, "No asset is watched yet", PROMISE, *keys)

    def _draw_notes(self, skin: Skin) -> RenderableType:
        """What the row under the cursor has to say, and then what the marks mean."""
        if (asset := self.rows.selected) is None:
            return ""
        if asset.problem:
            return plain(self.rows.excuse(asset)[0], skin, self.rows.excuse(asset)[1])
        legend, *marks = self.rows.table.notes or [""]
        said = " ".join(each for each in asset.notes if asset.source.ticker)
        return Group(*(plain(line, skin, "muted") for line in (said or legend, " ".join(marks))))
