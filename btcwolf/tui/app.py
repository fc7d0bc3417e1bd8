"""The app: the frame around the panes, and the keys that work in all of them."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import ClassVar

from rich.console import Group, RenderableType
from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.widgets import Input

from btcwolf.errors import BtcwolfError
from btcwolf.tui.choices import Choices
from btcwolf.tui.dialogs.help import Help
from btcwolf.tui.frames import Frames
from btcwolf.tui.keys import KeyOrder
from btcwolf.tui.memory import opening_choices, opening_pane, remember
from btcwolf.tui.panes.base import Opening, Pane
from btcwolf.tui.panes.setup.pane import SetupPane
from btcwolf.tui.screen import HEIGHTS, WIDTHS, MainScreen
from btcwolf.tui.session import Session
from btcwolf.tui.theme import ASCII_CLASS, COARSE_CLASS, AsciiOnly, theme_of
from btcwolf.tui.threads import in_thread
from btcwolf.tui.updates import narrow
from btcwolf.tui.widgets import masthead
from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.hints import Hints, key_name
from btcwolf.views.skin import Skin

LABELS = {
    **{"setup": "Set-up", "hunt": "Hunt", "modes": "Modes", "results": "Results"},
    **{"forecast": "Forecast", "audit": "Audit", "history": "History", "watch": "Watch"},
}
# Loaded while the user reads the form. Later, they would hold up the run's first keys.
BEFORE_A_RUN = "plotext", "btcwolf.jobs.backtest", "btcwolf.engine.compiled"


class WolfApp(App[None]):
    """`given` are options that outrank remembered ones; `presets` what `run` would assume."""

    TITLE = "btcwolf"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS, VERTICAL_BREAKPOINTS = WIDTHS, HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "start", "Run", tooltip="Backtest the systems chosen in Set-up"),
        Binding("R", "start(True)", "Run afresh", show=False, tooltip="Reuse no saved result"),
        Binding("x", "stop", "Stop", tooltip="Stop the work under way; what is done stays saved"),
        Binding("g", "fetch", "Get prices", show=False, tooltip="Read or fetch the source again"),
        Binding("ctrl+p", "command_palette", "Menu", priority=True),
        Binding("t", "flip_theme", "Theme", tooltip="Switch between dark and light"),
        Binding("question_mark", "help", "Help", tooltip="Explain the keys and the terms"),
        Binding("q", "quit", "Quit", tooltip="Leave btcwolf"),
        Binding("ctrl+c", "quit", show=False, priority=True),
        *(
            Binding(str(digit), f"show({name!r})", f"Go to {label}", show=False, tooltip="A pane")
            for digit, (name, label) in enumerate(LABELS.items(), 1)
        ),
    ]

    def __init__(
        self,
        given: Choices | None = None,
        presets: Choices | None = None,
        *,
        ascii: bool = False,
        fine: bool = True,
    ) -> None:
        super().__init__()
        self.animation_level = "none"
        self.keys = KeyOrder(self)
        choices = opening_choices(given or {})
        self.session = Session(self, choices, presets or {}, self.redraw, self.keys.give_way)
        self.current = opening_pane(given or {})
        self.panes: dict[str, Pane] = {}
        self._opening = Opening(self.session)
        self._early: list[events.Event] = []  # keys for a pane that is not there yet
        self._panes_called = False
        self._fetch = "ticker" in (given or {})
        self._frames = Frames(self, self._next_frame)
        self._plain: list[LineFilter] = [NoColor(self.no_color), AsciiOnly(ascii)]
        self._head = Canvas(self._masthead, id="masthead")
        self._hints = Hints()
        for dark in (True, False):
            self.register_theme(theme_of(Skin(dark, fine=fine)))
        self.theme = "light" if self.session.choices["theme"] == "light" else "dark"
        self.set_class(ascii, ASCII_CLASS, update=False)
        self.set_class(not fine, COARSE_CLASS, update=False)

    @property
    def pane(self) -> Pane:
        return self.panes.get(self.current, self._opening)

    def get_default_screen(self) -> MainScreen:
        return MainScreen(self.size)

    def compose(self) -> ComposeResult:
        self.panes["setup"] = SetupPane(self.session)
        yield self._head
        yield Container(self.panes["setup"], self._opening, id="panes")
        yield self._hints

    def on_mount(self) -> None:
        self.session.read(asked=self._fetch)
        self.action_show(self.current)

    async def on_event(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if typed and not self.keys.admits(event):
            return
        if typed and self.pane is self._opening:
            self._early.append(event)
        else:
            await super().on_event(event)

    def on_unmount(self) -> None:
        if self.session.active:
            self.session.active.cancel.set()
        remember(self.session.choices)

    def on_descendant_blur(self) -> None:
        """A pane's keys need the focus, which is dropped when a widget that has it is hidden."""
        if self.app_focus and len(self.screen_stack) == 1 and self.focused is None:
            self.pane.enter()

    def on_command_palette_opened(self) -> None:
        self.screen.query_one(Input).cursor_blink = False

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *(each for each in self._plain if each.enabled)]

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        narrow(renderable)
        super()._display(screen, renderable)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """The palette offers whatever a key does."""
        for node in (self.pane, self):
            bindings = reversed([*Binding.make_bindings(node.BINDINGS)])  # the first key wins
            for binding in {each.action: each for each in bindings}.values():
                if binding.tooltip and node.check_action(binding.action.partition("(")[0], ()):
                    run = partial(self.run_action, binding.action, node)
                    words = f"{binding.tooltip} ({key_name(binding)})"
                    yield SystemCommand(binding.description, words, run)
        yield SystemCommand("ASCII", "Draw with or without braille and box lines", self._flip_ascii)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "stop" or self.session.active is not None

    def redraw(self) -> None:
        activity = self.session.active
        if activity:
            activity.catch_up()
        if not (self.screen_stack and self.is_running):  # work may end while the app closes
            return
        self._call_for_panes()
        for pane in self.panes.values():
            pane.prepare()
        for widget in (self.pane, self._head, self._hints):
            widget.redraw()
        if activity or self.pane.moving:
            self._frames.request(spare_engine=activity is not None)

    def action_show(self, name: str) -> None:
        self.current = name
        for pane in (*self.panes.values(), self._opening):
            pane.display = pane is self.pane
        self.pane.enter()
        self.redraw()

    def action_press_key(self, key: str) -> None:
        """For buttons. A field that has the focus would take a letter for text."""
        if len(key) == 1 and isinstance(self.focused, Input):
            self.pane.enter()
        self.simulate_key(key)

    def action_fetch(self) -> None:
        self.session.read(asked=True)

    def action_start(self, fresh: bool = False) -> None:
        self.session.with_prices(partial(self._start, fresh))

    def action_stop(self) -> None:
        self.session.stop()

    def action_help(self) -> None:
        self.push_screen(Help(LABELS[self.current], self.pane.BINDINGS, self.BINDINGS))

    def action_flip_theme(self) -> None:
        self.theme = "light" if self.current_theme.dark else "dark"
        self.session.choose({"theme": self.theme})

    def _start(self, fresh: bool) -> None:
        try:
            run = self.session.planned()
        except BtcwolfError:
            run = None
        if run is None:
            self.action_show("setup")
            self.query_one(SetupPane).go_to_mistake()
            return
        self.call_after_refresh(remember, self.session.choices)
        self.session.backtest(run, fresh=fresh or self.session.choices["saved"] == "fresh")
        if self.current != "results":
            self.action_show("hunt")

    def _flip_ascii(self) -> None:
        self.toggle_class(ASCII_CLASS)
        self._plain[-1].enabled = self.has_class(ASCII_CLASS)
        for widget in self.query("*"):
            widget.refresh()

    def _masthead(self, skin: Skin) -> Group:
        width = self._head.room
        tabs = masthead.tabs(LABELS, self.current, width, skin)
        return Group(tabs, masthead.status(self.session, self.pane.subject, width, skin))

    def _next_frame(self) -> None:
        if self.session.active:
            self.session.active.catch_up()
        self.pane.advance()
        self.redraw()

    def _call_for_panes(self) -> None:
        """Once a file's chart is drawn, which they would slow down; or once one is wanted."""
        reading = self.session.prices.loading and not self._fetch
        if not self._panes_called and (self.current != "setup" or not reading):
            self._panes_called = True
            self.call_after_refresh(self.session.spawn, "panes", self._add_panes)

    async def _add_panes(self) -> None:
        """The other panes need SciPy, which the first paint must not wait for."""
        later = await in_thread(partial(import_module, "btcwolf.tui.panes.later"))
        panes: dict[str, Pane] = {name: kind(self.session) for name, kind in later.PANES.items()}
        await self.screen_stack[0].query_one("#panes").mount_all(panes.values())
        self.panes |= panes
        if self.current != "setup":
            self.action_show(self.current)
        self.redraw()
        self.keys.put_back(self._early)
        await self.query_one(SetupPane).offer.look()
        for module in BEFORE_A_RUN if self.current == "setup" else ():
            await in_thread(partial(import_module, module))
