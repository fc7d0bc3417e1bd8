"""The form beside what was understood of the source, and the command that does the same."""

import math
from pathlib import Path
from typing import ClassVar

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Input

from btcwolf.errors import InputError
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import LIVE_TICKER
from btcwolf.prices.wording import counted
from btcwolf.runs import Run
from btcwolf.tui.choices import KINDS, command_of, members
from btcwolf.tui.dialogs.picker import Picker
from btcwolf.tui.fields import MANY, SPECS, told
from btcwolf.tui.panes.base import Pane, no_prices
from btcwolf.tui.panes.setup.form import Form
from btcwolf.tui.panes.setup.offer import Offer
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.text import pairs, pressing, solid
from btcwolf.views import numbers, plots
from btcwolf.views.results import LOOK_AHEAD, bars
from btcwolf.views.skin import Skin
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
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("down", "move(1)", "Fields", key_display="↑↓", priority=True),
        Binding("u", "resume", "Resume", tooltip="Go on with the run that was cut off"),
        Binding("d", "methods", "Methods", tooltip="Go to the decompositions and models"),
        Binding("m", "fold", "More", show=False, tooltip="Show or hide the rarely used fields"),
        Binding("o", "browse", "Open file", tooltip="Pick a price file"),
        Binding("l", "live", f"Live {LIVE_TICKER}", tooltip="Fetch Bitcoin's prices from Yahoo"),
        Binding("c", "copy", "Copy command", show=False, tooltip="Copy the same `btcwolf run`"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form = Form(session)
        self.offer = Offer(session)
        self.mistakes: dict[str, str] = {}
        self._planned: Run | None = None
        self._checked: object = None
        self._chart = Canvas(self._draw_chart, self._charted, id="prices", classes="panel")
        self._start = Start(self._draw_start, self._told)

    def compose(self) -> ComposeResult:
        steps = Canvas(self._draw_steps, lambda: 0, id="steps", classes="panel")
        words = Canvas(self._draw_facts, self._charted, classes="words")
        facts = VerticalScroll(words, id="facts", classes="panel", can_focus=False)
        entitle(steps, "What a run does")
        entitle(facts, "As read")
        yield self.offer
        with Horizontal():
            yield Vertical(self.form, self._start, steps, id="choices")
            yield Vertical(self._chart, facts)
        yield Canvas(self._draw_command, self._told, id="command", classes="caption")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "resume" or self.offer.stands

    def on_descendant_focus(self) -> None:
        if self.display:
            self.form.update(self.mistakes)
            self.redraw()

    @on(Form.Left)
    def enter(self) -> None:
        self.screen.set_focus(self._start)

    def update(self) -> None:
        session = self.session
        self.offer.display = self.offer.stands
        state = dict(session.choices), session.prices
        if state != self._checked:
            self._checked = state
            self._check()
            self.form.update(self.mistakes)
        name = session.prices.series.name if session.prices.series else "Prices"
        short, bracket, rest = name.rpartition(" (")
        if bracket and rest.endswith(")"):  # a long name is spread over both borders
            entitle(self._chart, short, rest[:-1])
        else:
            entitle(self._chart, name)

    def go_to_mistake(self) -> None:
        for name in list(self.mistakes)[:1]:
            self.form.controls[name].focus()

    def action_move(self, by: int) -> None:
        self.screen.set_focus(self.form.next_below(self.screen.focused, by, self._start))

    def action_methods(self) -> None:
        self.screen.set_focus(self.form.controls["decomp"])

    def action_fold(self) -> None:
        self.form.fold(not self.form.unfolded)
        self.set_class(self.form.unfolded, "-unfolded")
        if self.form.unfolded:
            self.form.call_after_refresh(self.form.scroll_end, animate=False)

    def action_resume(self) -> None:
        self.session.spawn("open", self.offer.resume)

    def action_browse(self) -> None:
        def use(path: Path | None) -> None:
            if path:
                self._switch({"kind": "file", "data": str(path)})

        self.app.push_screen(Picker(self.session.choices["data"]), use)

    def action_live(self) -> None:
        self._switch({"kind": "ticker", "ticker": LIVE_TICKER})

    def action_copy(self) -> None:
        self.session.copy("The command", command_of(self.session.choices, self.session.presets))

    def _switch(self, source: dict[str, str]) -> None:
        self.form.fill(dict.fromkeys(KINDS["file"][1:], "") | source)
        self.session.read(asked=True)

    def _check(self) -> None:
        errors = [self.session.prices.error]
        self._planned = None
        try:
            self._planned = self.session.planned()
        except InputError as error:
            errors.append(error)
        self.mistakes = {self._place(error): told(error) for error in errors if error}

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

    def _charted(self) -> object:
        return self.session.prices, self._planned and self._planned.test

    def _told(self) -> object:
        return self._checked, self._editing()

    def _draw_steps(self, skin: Skin) -> RenderableType:
        return pairs(STEPS, skin, "price", apart=self.app.size.height >= 56)

    def _draw_chart(self, skin: Skin) -> RenderableType:
        series = self.session.prices.series
        if series is None:
            return no_prices(self.session, skin)
        return plots.price_chart(series, skin, test=self._planned.test if self._planned else None)

    def _draw_facts(self, skin: Skin) -> RenderableType:
        series = self.session.prices.series
        if series is None:
            return plain("Nothing yet.", skin, "muted")
        notes = (plain(note, skin, "muted") for note in series.notes)
        return Group(pairs(_facts(series, self._planned), skin), *notes)

    def _draw_command(self, skin: Skin) -> Text:
        """While a field is in use, its meaning stands in for the command."""
        choices = self.session.choices
        if name := self._editing():
            if name == "protocol" and choices[name] in LOOK_AHEAD:
                return plain(LOOK_AHEAD[choices[name]], skin, "warning")
            return plain(f"{SPECS[name].label}: ", skin, "muted") + plain(SPECS[name].meaning, skin)
        return Text.assemble(
            plain("$ ", skin, "muted"),
            plain(command_of(choices, self.session.presets), skin, "forecast"),
            ("  c", skin.style("price", bold=True) + pressing("c")),
            (" Copy", skin.style("muted") + pressing("c")),
        )

    def _draw_start(self, skin: Skin) -> Text:
        choices, (width, height) = self.session.choices, self._start.size
        lists = (f"{','.join(members(choices[n], n))},{choices[f'my_{n}']}" for n in MANY)
        systems = math.prod(len([*filter(str.strip, text.split(","))]) for text in lists)
        leaky = choices["protocol"] in LOOK_AHEAD
        style = solid(skin, "muted" if self.mistakes else "warning" if leaky else "price")
        label = f"Press r to run {'with LOOK-AHEAD' if leaky else counted(systems, 'system')}"
        if isinstance(self.screen.focused, Input):  # there, r is a letter
            label = "Enter or Escape when you have typed it"
        lines = [""] * max(height, 1)
        lines[(height - 1) // 2] = f"▶ {label} ◀" if self._start.has_focus else label
        return Text.assemble(("\n".join(n.center(width) for n in lines), style + pressing("r")))


def _facts(series: PriceSeries, run: Run | None) -> list[tuple[str, str]]:
    """Short enough to leave the chart its room at 80 columns."""
    first, last = series.iso(series.bars.times[[0, -1]])
    ranges = ", High, Low" if np.isfinite(series.bars.high).any() else ""
    rows = [
        ("Rows", f"{bars(series, len(series.bars))}, {series.dropped:,} dropped"),
        ("Dates", f"{first} to {last}"),
        ("Last", f"{numbers.price(series.bars.close[-1])} ({series.column}{ranges})"),
    ]
    if run:
        times = series.bars.times[run.test + run.settings.horizon - 1 :]  # needs no calendar
        rows.append(("Test", f"{bars(series, len(times))} from {series.iso(times[:1])[0]}"))
    return rows
