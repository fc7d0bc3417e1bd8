"""Saved runs: reopen, resume, follow or delete one."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer

from btcwolf.errors import BtcwolfError
from btcwolf.prices.wording import counted
from btcwolf.runs import Run
from btcwolf.store import listing, runs
from btcwolf.tui.dialogs.base import Confirm
from btcwolf.tui.fields import told
from btcwolf.tui.panes.base import Pane
from btcwolf.tui.panes.history.compared import Compared
from btcwolf.tui.panes.history.preview import Preview
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import button, notice
from btcwolf.views.listings import saved_runs_table
from btcwolf.views.skin import Role, Skin

POLL_SECONDS = 1.0
STATUS_ROLES: dict[str, Role] = {
    "done": "good",
    "running": "forecast",
    "unfinished": "warning",
    "failed": "bad",
}


class HistoryPane(Pane, can_focus=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Reopen the run, or follow it if it is running"),
        Binding("h", "open('hunt')", "Replay", tooltip="Reopen the run at its hunts"),
        Binding("space", "mark", "Compare", tooltip="Mark two runs to see what differs"),
        Binding("n", "columns", "More scores", tooltip="Show the changes that do not fit"),
        Binding("escape", "unmark", "Unmark"),
        Binding("u", "resume", "Resume", tooltip="Compute what an unfinished run lacks"),
        Binding("d,delete", "delete", "Delete", tooltip="Delete the run, after asking"),
        Binding("f5", "list", "Refresh", tooltip="Look for runs that were started elsewhere"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.summaries: list[listing.RunSummary] = []
        self._problem = ""
        self._preview = Preview(session)
        self._compared = Compared(session)
        self._marked: list[int] = []  # the ids of at most two runs
        self._listed_during: object = None
        self._poll: Timer | None = None
        self._sheet = Sheet(colour=self._colour, id="saved-runs", classes="panel")
        self._empty = Canvas(self._draw_empty, lambda: [self._problem], classes="panel")

    def compose(self) -> ComposeResult:
        yield from (self._empty, self._sheet, self._preview, self._compared)

    @property
    def summary(self) -> listing.RunSummary | None:
        return self.summaries[self._sheet.row] if self.summaries else None

    @property
    def subject(self) -> Run | str:
        return (self._preview.display and self._preview.run) or "Saved runs"

    def enter(self) -> None:
        self.screen.set_focus(self._sheet)
        self.action_list()

    def update(self) -> None:
        if self._listed_during is not self.session.active:
            self.action_list()
        self._empty.display = not self.summaries
        self._sheet.display = bool(self.summaries)
        self._compared.display = len(self._marked) == 2
        self._preview.display = self._sheet.display and not self._compared.display
        marked = (
            "Space marks another" if len(self._marked) == 1 else " ".join(self._sheet.table.notes)
        )
        entitle(self._sheet, counted(len(self.summaries), "saved run"), marked)
        self._sheet.styles.max_height = max(len(self.summaries) + 3, self.app.size.height // 3)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        status = self.summary.status if self.summary else None
        if action == "resume":
            return status in ("unfinished", "failed")
        if action in ("unmark", "columns"):
            return len(self._marked) > (action == "columns")
        if action == "delete":
            return status not in (None, "running")
        return action not in ("open", "mark") or status is not None

    def action_list(self) -> None:
        self._listed_during = self.session.active
        self.session.spawn("history", self._list)

    def action_open(self, pane: str = "results") -> None:
        session, summary = self.session, self.summary
        if summary and session.running and session.run and session.run.id == summary.id:
            self.go_to(pane)
        elif summary and self._may_replace():
            self._with_run(session.follow if summary.status == "running" else session.open, pane)

    def action_mark(self) -> None:
        """A third mark takes the second one's place."""
        if self.summary and self.summary.id in self._marked:
            self._mark([number for number in self._marked if number != self.summary.id])
        elif self.summary:
            self._mark([*self._marked[:1], self.summary.id])

    def action_unmark(self) -> None:
        self._mark([])

    def action_columns(self) -> None:
        self._compared.page_columns()

    def action_resume(self) -> None:
        if self._may_replace():
            self._with_run(partial(self.session.backtest, fresh=False), "hunt")

    def action_delete(self) -> None:
        def answered(agreed: bool | None) -> None:
            if agreed and summary:
                self.session.spawn("delete", partial(self._delete, summary.id))

        if summary := self.summary:
            what = f"{counted(summary.systems, 'system')} on {summary.name}"
            question = f"Delete run {summary.id}, of {what}? This cannot be undone."
            self.app.push_screen(Confirm("Delete a run", question), answered)

    @on(Sheet.Chosen)
    def _chosen(self) -> None:
        self.action_open()

    @on(Sheet.Moved)
    def _moved(self) -> None:
        self._preview.show(self.summary)
        self.session.changed()

    def _mark(self, numbers: list[int], row: int | None = None) -> None:
        self._marked = numbers
        self._sheet.show(saved_runs_table(self.summaries, numbers), row)
        if len(numbers) == 2:
            self._compared.show(*sorted(numbers))
        self.refresh_bindings()
        self.session.changed()

    def _may_replace(self) -> bool:
        """Following costs nothing to give up; the app's own work is not dropped unasked."""
        activity = self.session.active
        return (activity is not None and activity.kind == "follow") or self.engine_is_free()

    def _with_run(self, use: Callable[[Run], None], pane: str) -> None:
        async def load(run_id: int) -> None:
            try:
                use(await in_thread(partial(runs.load, run_id)))
                self.go_to(pane)
            except BtcwolfError as error:
                self.session.tell(told(error), bad=True)

        if self.summary:
            self.session.spawn("open", partial(load, self.summary.id))

    async def _list(self) -> None:
        try:
            found, self._problem = await in_thread(listing.summaries), ""
        except BtcwolfError as error:
            found, self._problem = [], told(error)
        before, ids = self.summary, [summary.id for summary in found]
        row = ids.index(before.id) if before and before.id in ids and self._sheet.row else None
        if found != self.summaries:
            self.summaries = found
            self._mark([number for number in self._marked if number in ids], row)
        if self._poll:
            self._poll.stop()
        if self.display and any(summary.status == "running" for summary in found):
            self._poll = self.set_timer(POLL_SECONDS, self.action_list)
        if self.summary != before:
            self._preview.show(self.summary)
        self.session.changed()

    async def _delete(self, run_id: int) -> None:
        try:
            await in_thread(partial(runs.delete, [run_id]))
        except BtcwolfError as error:
            self.session.tell(told(error), bad=True)
        self.action_list()

    def _colour(self, row: int, column: int) -> Role | None:
        cells = self._sheet.table.rows[row].cells
        return STATUS_ROLES.get(cells[column]) if column == len(cells) - 1 else None

    def _draw_empty(self, skin: Skin) -> RenderableType:
        if self._problem:
            return notice(skin, "The saved runs cannot be read", self._problem, role="bad")
        promise = "Every run is saved as it goes, whether it starts here or in a shell."
        return notice(skin, "No saved runs", promise, button("Start one", "r", skin))
