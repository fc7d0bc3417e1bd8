"""The form beside what was understood of the source, and the command that does the same."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical

from btcwolf.errors import InputError
from btcwolf.prices.source import LIVE_TICKER
from btcwolf.store.run import Run
from btcwolf.tui.choices import KINDS, command_of, members
from btcwolf.tui.dialogs.picker import Picker
from btcwolf.tui.panes.base import Pane, no_prices
from btcwolf.tui.panes.setup.fields import SPECS
from btcwolf.tui.panes.setup.form import Form
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.text import border_keys, pairs, pressing, solid
from btcwolf.views import plots
from btcwolf.views.look import Look
from btcwolf.views.results import LOOK_AHEAD, bars, count
from btcwolf.views.table import plain

STEPS = [
    ("1 Split", "Each day, the latest prices are split into modes, from slow to fast."),
    ("2 Learn", "A model learns the next move from those modes. The pair is a system."),
    ("3 Hunt", "A pack of grey wolves tunes the model, on prices from before the test."),
    ("4 Test", "The system forecasts each test day, against the naive guess of no change."),
]


class Start(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "app.start", show=False)]


class SetupPane(Pane, can_focus=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", "Edit", key_display="↑↓"),
        Binding("o", "browse", "Open file", tooltip="Pick a price file"),
        Binding("l", "live", f"Live {LIVE_TICKER}", tooltip="Fetch Bitcoin's prices from Yahoo"),
        Binding("c", "copy", "Copy command", show=False, tooltip="Copy the same `btcwolf run`"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form = Form(session)
        self.mistakes: dict[str, str] = {}
        self._planned: Run | None = None
        self._checked: object = None
        self._can_list_facts = False
        self._chart = Canvas(self._draw_chart, self._charted, id="prices", classes="panel")
        self._facts = Canvas(self._draw_facts, self._listed, id="facts", classes="panel")
        self._command = Canvas(self._draw_command, self._told, id="command", classes="panel")
        self._start = Start(self._draw_start, lambda: self._checked, id="start")

    def compose(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="choices"):
                yield self.form
                steps = Canvas(partial(pairs, STEPS), lambda: 0, id="steps", classes="panel")
                entitle(steps, "What a run does")
                yield steps
            with Vertical():
                yield self._chart
                yield self._facts
        yield HorizontalGroup(self._start, self._command)

    def on_mount(self) -> None:
        self.call_after_refresh(self.session.spawn, "facts", self._prepare_facts)

    def on_descendant_focus(self) -> None:
        if self.display:
            self.redraw()

    def enter(self) -> None:
        self.screen.set_focus(self._start)

    def update(self) -> None:
        session = self.session
        state = dict(session.choices), session.prices
        if state != self._checked:
            self._checked = state
            self._check()
            self.form.update(self.mistakes)
        entitle(self._chart, session.prices.series.name if session.prices.series else "Prices")
        entitle(self._facts, "As read")
        name = self._editing()
        title = SPECS[name].label if name else "The same from a shell"
        entitle(self._command, title, "" if name else border_keys(("c", "Copy")))

    def go_to_mistake(self) -> None:
        for name in list(self.mistakes)[:1]:
            self.form.controls[name].focus()

    def action_browse(self) -> None:
        def use(path: Path | None) -> None:
            if path:
                self._switch({"kind": "file", "data": str(path)})

        self.app.push_screen(Picker(self.session.choices["data"]), use)

    def action_live(self) -> None:
        self._switch({"kind": "ticker", "ticker": LIVE_TICKER})

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(command_of(self.session.choices, self.session.presets))
        self.session.tell("The command is on the clipboard.")

    def _switch(self, source: dict[str, str]) -> None:
        self.form.fill(dict.fromkeys(("column", "symbol", "start", "end"), "") | source)
        self.session.read(asked=True)

    def _check(self) -> None:
        errors = [self.session.prices.error]
        self._planned = None
        try:
            self._planned = self.session.planned()
        except InputError as error:
            errors.append(error)
        self.mistakes = {self._place(error): str(error) for error in errors if error}

    def _place(self, error: Exception) -> str:
        """The field in sight that a mistake is about."""
        kind = self.session.choices["kind"]
        hidden = {*KINDS["file"], *KINDS["ticker"]} - {*KINDS[kind]}
        name = error.field if isinstance(error, InputError) else None
        if name is not None and name in SPECS and name not in hidden:
            return name
        return "kind" if kind == "sample" else KINDS[kind][0]

    def _editing(self) -> str | None:
        focused = self.screen.focused
        return focused.id if focused and focused.id in SPECS else None

    async def _prepare_facts(self) -> None:
        """Their module needs SciPy, which the first paint must not wait for."""
        await in_thread(partial(import_module, "btcwolf.views.series"))
        self._can_list_facts = True
        self.session.changed()

    def _charted(self) -> object:
        return self.session.prices, self._planned and self._planned.test

    def _listed(self) -> object:
        return self._charted(), self._can_list_facts

    def _told(self) -> object:
        return self._checked, self._editing()

    def _draw_chart(self, look: Look) -> RenderableType:
        series = self.session.prices.series
        if series is None:
            return no_prices(self.session, look)
        return plots.price_chart(series, look, test=self._planned.test if self._planned else None)

    def _draw_facts(self, look: Look) -> RenderableType:
        series, run = self.session.prices.series, self._planned
        if series is None or not self._can_list_facts:
            return plain("Nothing yet.", look, "muted")
        from btcwolf.views.series import facts

        rows = facts(series)
        if run:
            (first,) = series.iso(run.test_times[:1])
            rows.append(("Test", f"{bars(series, len(run.test_times))} from {first}"))
        return Group(pairs(rows, look), *(plain(note, look, "muted") for note in series.notes))

    def _draw_command(self, look: Look) -> Text:
        choices = self.session.choices
        if name := self._editing():
            if name == "protocol" and choices[name] in LOOK_AHEAD:
                return plain(LOOK_AHEAD[choices[name]], look, "warning")
            return plain(SPECS[name].meaning, look)
        return plain(command_of(choices, self.session.presets), look, "forecast")

    def _draw_start(self, look: Look) -> Text:
        choices = self.session.choices
        systems = len(members(choices["decomp"], "decomp")) * len(
            members(choices["model"], "model")
        )
        leaky = choices["protocol"] in LOOK_AHEAD
        style = solid(look, "muted" if self.mistakes else "warning" if leaky else "price")
        width = self._start.size.width
        label = f"Press r to run {count(systems, 'system')}"
        label = f"▶ {label} ◀" if self._start.has_focus else label
        lines = ["", label, "with LOOK-AHEAD" * leaky]
        return Text.assemble(("\n".join(n.center(width) for n in lines), style + pressing("r")))
