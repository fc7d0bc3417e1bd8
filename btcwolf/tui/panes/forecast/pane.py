"""The next bar's fan chart and figures, and how earlier forecasts have fared."""

import math
import re
from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical
from textual.widgets import Input, Label

from btcwolf.errors import InputError
from btcwolf.jobs.forecast import Forecast, forecast
from btcwolf.tui.choices import plan_of, source_of
from btcwolf.tui.job import Job
from btcwolf.tui.panes.base import Pane
from btcwolf.tui.panes.forecast.record import TrackRecord
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.options import Field
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import button, notice
from btcwolf.views import forecast as views
from btcwolf.views.look import Look
from btcwolf.views.table import plain

GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
PROMISE = (
    "Tomorrow's price is all but unforecastable; its range is not. "
    "Each forecast is saved, and scored once its outcome is known."
)


class ForecastPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f,enter", "forecast", "Forecast", tooltip="Forecast the next bar, and save it"),
        Binding("p", "price", "Your price", tooltip="Give the chance of closing above a price"),
        Binding("k", "record", "Record", tooltip="Give the track record the whole pane, or not"),
        Binding("u", "score", "Score", tooltip="Read new prices, and score waiting forecasts"),
        Binding("escape", "leave", "Done"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.made: Forecast | None = None
        self._job: Job | None = None
        self._refusal = ""
        self.record = TrackRecord(session)
        self._fan = Canvas(self._draw_fan, self._state, id="fan", classes="panel")
        self._intervals = Sheet(cursor=False, id="intervals")
        self._intervals.can_focus = False
        self._price = Field(placeholder="press p, type a price", id="price")
        ask = HorizontalGroup(Label(" Your price", classes="name"), self._price)
        self._ranges = Vertical(self._intervals, ask, id="ranges", classes="panel")
        self._words = Canvas(self._draw_words, self._state, id="skill", classes="panel")
        self._figures = HorizontalGroup(self._ranges, self._words, id="figures")

    def compose(self) -> ComposeResult:
        yield from (self._fan, self._figures, self.record)

    def enter(self) -> None:
        super().enter()
        self.record.read()

    def update(self) -> None:
        made = self.made
        self._figures.set_class(made is None, "-absent")
        entitle(
            self._fan,
            views.headline(made) if made else "Forecast",
            made.run.series.name if made else "",
        )
        if made:
            self._intervals.show(views.intervals_table(made))
            entitle(self._ranges, "Where the close should fall")
            entitle(self._words, "What to make of it")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave":
            return self._price.has_focus
        return action != "price" or (self.made is not None and not self.has_class("-record"))

    def action_forecast(self) -> None:
        if not self.engine_is_free():
            return
        self.remove_class("-record")
        self.made, self._job, self._refusal = None, None, ""
        choices = self.session.choices
        try:
            source, plan = source_of(choices), plan_of(choices)
        except InputError as error:
            self._refusal = f"Set-up has a mistake: {error}"
            self.redraw()
            return
        self._job = Job("forecast")
        task = partial(forecast, source, plan.systems, plan.settings)
        self.session.launch(self._job, task, self._keep, fresh=choices["saved"] == "fresh")

    def action_price(self) -> None:
        self.screen.set_focus(self._price)

    def action_record(self) -> None:
        self.toggle_class("-record")
        self.session.changed()

    def action_score(self) -> None:
        self.record.read(score=True)

    @on(Input.Submitted)
    def action_leave(self) -> None:
        self.screen.set_focus(self)

    @on(Input.Changed)
    def _typed(self) -> None:
        self.redraw()

    @property
    def _mark(self) -> float | None:
        """A comma only counts as a thousands mark where it can be nothing else."""
        text = self._price.value.strip()
        try:
            price = float(text.replace(",", "") if GROUPED.fullmatch(text) else text)
        except ValueError:
            return None
        return price if math.isfinite(price) else None

    def _keep(self, made: Forecast) -> None:
        self.made = made
        self.record.read()

    def _state(self) -> object:
        job, session = self._job, self.session
        doing = job and (job.error, job is session.active)
        return self.made, self._price.value, self._refusal, doing, session.prices

    def _draw_fan(self, look: Look) -> RenderableType:
        if self.made:
            return views.fan(self.made, look, self._mark)
        if self._job and self._job is self.session.active:
            return notice(look, "Forecasting…", "The systems are tuned and tested first.")
        series = self.session.prices.series
        start = button(f"Forecast the next {series.unit if series else 'bar'}", "f", look)
        if why := self._refusal or (self._job and self._job.error):
            return notice(look, "No forecast", why, start, role="bad")
        return notice(look, series.name if series else "No forecast yet", PROMISE, start)

    def _draw_words(self, look: Look) -> RenderableType:
        made, lines = self.made, []
        if made is None:
            return ""
        if self._mark is not None:
            lines.append(plain(views.chances(made, self._mark), look, "good", bold=True))
        elif self._price.value.strip():
            lines.append(plain("Type a price such as 85000 or 0.25.", look, "bad"))
        lines.append(plain(views.skill(made), look))
        lines += [plain(views.LATE, look, "warning")] * made.late
        if made.unsaved:
            lines.append(plain(f"Not saved. {made.unsaved}", look, "bad"))
        return Group(*lines)
