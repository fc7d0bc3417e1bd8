"""The pack, its convergence, its leaders and the queue of systems."""

from collections.abc import Callable
from typing import ClassVar

from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical

from btcwolf.engine.methods import System
from btcwolf.runs import Run
from btcwolf.tui.panes.base import Pane, no_run
from btcwolf.tui.panes.hunt import drawings
from btcwolf.tui.panes.hunt.playback import Playback
from btcwolf.tui.panes.hunt.transport import Transport
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.masthead import time_left
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import border_keys, notice
from btcwolf.views import plots, scores
from btcwolf.views.skin import Role, Skin

PROMISE = "Here a pack of grey wolves closes in on each model's best hyperparameters."
COMPILING = "The numerical kernels are being compiled. This takes a few seconds, once."
READING = (
    "Each wolf tries some hyperparameters on bars before the test. The pack follows its three "
    "best. An error of 1 means that nothing was learnt."
)
DONE_COLOURS: dict[int, Role] = {1: "good", 2: "muted"}  # by column


class HuntPane(Pane, can_focus=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,enter", "toggle_play", "Play", tooltip="Play, pause or replay the hunt"),
        Binding("left", "step(-1)", "Step back", show=False, tooltip="Go back one move"),
        Binding("right", "step(1)", "Step", key_display="←→", tooltip="Go on one move"),
        Binding("n", "next", "System", key_display="↑↓", tooltip="Watch another system's hunt"),
        Binding("a", "axes", "Axes", tooltip="Draw another pair of hyperparameters"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.playback: Playback | None = None
        self._pack = Canvas(self._draw_pack, self._moment, id="pack", classes="panel")
        self._curves = Canvas(self._draw_curves, self._moment, id="curves", classes="panel")
        self._leaders = Sheet(cursor=False, id="leaders", classes="panel")
        self._leaders.can_focus = False
        self._queue = Sheet(colour=self._queue_colour, id="queue", classes="panel")
        self._transport = Transport(lambda: self.playback, session.changed)
        reading = Canvas(lambda skin: READING, lambda: 0, id="reading", classes="panel")
        entitle(reading, "How to read it")
        self._below = HorizontalGroup(self._leaders, reading)
        self._side = Vertical(self._curves, self._queue, id="side")

    def compose(self) -> ComposeResult:
        yield Horizontal(Vertical(self._pack, self._transport, self._below), self._side)

    @property
    def moving(self) -> bool:
        return self.playback is not None and self.playback.playing

    @property
    def subject(self) -> Run | str:
        return self.session.run or super().subject

    def enter(self) -> None:
        self.update()
        self.screen.set_focus(self._queue if self.playback else None)

    def advance(self) -> None:
        if self.playback and self.playback.playing:
            self.playback.advance(live=self.session.running)

    def replay(self, system: System) -> None:
        self.update()
        self._steer(lambda playback: playback.watch(system))

    def update(self) -> None:
        activity = self.session.shown
        if (
            activity
            and activity.run
            and (self.playback is None or self.playback.activity is not activity)
        ):
            self.playback = Playback(activity, activity.run)
            self._queue.styles.height = len(activity.run.systems) + 3
        for widget in (self._side, self._transport, self._below):
            widget.display = self.playback is not None
        if (playback := self.playback) is None:
            return
        run, live = playback.run, self.session.running
        self._queue.show(drawings.queue(playback, live), run.systems.index(playback.system))
        self._leaders.show(drawings.leaders(playback))
        entitle(self._pack, plots.titled(run, playback.system), border_keys(("a", "Other axes")))
        entitle(self._curves, f"Validation error, x {scores.base(run)}")
        entitle(self._leaders, "Leaders")
        tally = f"{len(run.results)} of {len(run.systems)}"
        left = time_left(playback.activity) if live else ""
        entitle(
            self._queue,
            f"Queue, errors x {scores.benchmark(run)}",
            f"{tally} · {left}" if left else tally,
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.playback is not None

    def action_toggle_play(self) -> None:
        self._steer(Playback.toggle)

    def action_step(self, by: int) -> None:
        self._steer(lambda playback: playback.seek(playback.at + by))

    def action_axes(self) -> None:
        self._steer(Playback.turn_axes)

    def action_next(self) -> None:
        self._watch_row((self._queue.row + 1) % len(self._queue.table.rows))

    @on(Sheet.Moved)
    @on(Sheet.Chosen)
    def _picked(self, event: Sheet.Moved | Sheet.Chosen) -> None:
        self._watch_row(event.row)

    def _watch_row(self, row: int) -> None:
        self._steer(lambda playback: playback.watch(playback.run.systems[row]))

    def _steer(self, change: Callable[[Playback], None]) -> None:
        if self.playback:
            change(self.playback)
            self.session.changed()

    def _queue_colour(self, row: int, column: int) -> Role | None:
        done = self._queue.table.rows[row].cells[2].startswith("done")
        return DONE_COLOURS.get(column) if done else None

    def _moment(self) -> object:
        if (now := self.playback) is None:
            return 0
        return now, now.system, now.at, now.pair, len(now.hunt) or self._excuse(now)

    def _excuse(self, playback: Playback) -> tuple[str, str]:
        """Why there are no wolves to draw."""
        activity = playback.activity
        failed = playback.run.failures.get(playback.system)
        if why := activity.error or (failed and failed.message):
            return "Failed", why
        if playback.run.outside:
            return "No hunt", "These forecasts were made elsewhere. Results (4) scores them."
        if playback.hunt:
            return "No hunt", "Without a Space, this model has nothing to tune."
        if not self.session.running:
            return "Not run", "The run stopped before this system. History (7) resumes it."
        if activity.kind == "follow":
            return "Waiting", "Another process is at work. Each hunt appears as it is saved."
        if activity.compiling:
            return "Compiling", COMPILING
        return "The pack is gathering", "The prices are split into modes first."

    def _draw_pack(self, skin: Skin) -> RenderableType:
        if self.playback is None:
            return no_run(skin, PROMISE)
        if not (self.playback.hunt and self.playback.space):
            return notice(skin, *self._excuse(self.playback))
        return drawings.pack(self.playback, skin)

    def _draw_curves(self, skin: Skin) -> RenderableType:
        return drawings.convergence(self.playback, skin) if self.playback else ""
