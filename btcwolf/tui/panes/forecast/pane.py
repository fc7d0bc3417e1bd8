"""The next bar's fan chart and figures, and how earlier forecasts have fared."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical
from textual.widgets import Input

from btcwolf.engine.settings import PRICE
from btcwolf.errors import InputError
from btcwolf.jobs.forecast import Forecast, forecast
from btcwolf.jobs.trade import Question
from btcwolf.prices.source import Source
from btcwolf.tui.activity import Activity
from btcwolf.tui.choices import plan_of, source_of
from btcwolf.tui.panes.base import Pane, no_prices
from btcwolf.tui.panes.forecast.record import TrackRecord
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.options import Field
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import button, notice
from btcwolf.views import plots
from btcwolf.views.forecast import tables, words
from btcwolf.views.forecast.cone import cone_chart
from btcwolf.views.skin import Skin
from btcwolf.views.table import GAP, plain

RECENT_BARS = 180
PROMISE = "Each forecast is saved, and scored once its outcome is known."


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
        self._activity: Activity | None = None
        self._refusal = ""
        self._source = session.prices.source  # which the job, the refusal and the price are about
        self.record = TrackRecord(session)
        self._fan = Canvas(self._draw_fan, self._state, id="fan", classes="panel")
        self._intervals = Sheet(cursor=False, id="intervals", classes="panel")
        self._intervals.can_focus = False
        self._price = Field(placeholder="press p and type", id="price")

    def compose(self) -> ComposeResult:
        odds = Vertical(self._price, Canvas(self._draw_odds), id="odds", classes="panel")
        entitle(odds, "Your price")
        entitle(self._intervals, "Where the close should fall")
        yield self._fan
        yield Canvas(self._draw_prompt, self._state, id="prompt", classes="panel")
        yield HorizontalGroup(self._intervals, odds, id="figures")
        yield Canvas(self._draw_skill, self._state, id="skill", classes="caption")
        yield self.record

    def enter(self) -> None:
        super().enter()
        self.record.read()

    def update(self) -> None:
        prices = self.session.prices
        if self.made and not prices.are(self.made.run.series):
            self.made = None
        if prices.source != self._source:
            self._source, self._activity, self._refusal = prices.source, None, ""
            self._price.value = ""
        made, series = self.made, prices.series
        self.set_class(made is not None, "-made")
        if made:
            title, below = words.headline(made.first), made.run.series.name
            if len(title) > self.app.size.width - 6:
                title, _, change = title.partition(" (")
                below = f"{below} · {change.removesuffix(')')}"
            entitle(self._fan, title, below)
            table = tables.brief_intervals_table(made.first)
            self._intervals.styles.min_width = sum(table.widths()) + GAP * len(table.columns) + 2
            self._intervals.show(table)
        else:
            entitle(self._fan, "The latest prices", series.name if series else "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave":
            return self._price.has_focus
        return action != "price" or (self.made is not None and not self.has_class("-record"))

    def action_forecast(self) -> None:
        if not self.engine_is_free():
            return
        self.remove_class("-record")
        self.session.read(asked=False)
        self.update()
        self.made, self._activity, self._refusal = None, None, ""
        choices = self.session.choices
        try:
            source, plan = source_of(choices), plan_of(choices)
        except InputError as error:
            self._refusal = f"Set-up has a mistake: {error}"
            self.redraw()
            return
        self._activity = Activity("forecast")
        task = partial(
            forecast, source, plan.systems, replace(plan.settings, target=PRICE, horizon=1)
        )
        keep = partial(self._keep, source)
        self.session.launch(self._activity, task, keep, fresh=choices["saved"] == "fresh")

    def action_price(self) -> None:
        self.screen.set_focus(self._price)

    def action_record(self) -> None:
        self.toggle_class("-record")
        self.action_leave()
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
        if self.made is None:
            return None
        try:
            return Question([self._price.value]).about(self.made.run.series).prices[0]
        except InputError:
            return None

    def _keep(self, source: Source, made: Forecast) -> None:
        self.session.adopt(source, made.run.series)
        self.made = made
        self.record.read()

    def _state(self) -> object:
        activity, session = self._activity, self.session
        doing = activity and (activity.error, activity is session.active)
        return self.made, self._price.value, self._refusal, doing, session.prices

    def _draw_fan(self, skin: Skin) -> RenderableType:
        series = self.session.prices.series
        if self.made:
            return cone_chart(self.made.risks, skin, self._mark)
        if series is None:
            return no_prices(self.session, skin)
        return plots.price_chart(replace(series, bars=series.bars[-RECENT_BARS:]), skin)

    def _draw_prompt(self, skin: Skin) -> RenderableType:
        if self._activity and self._activity is self.session.active:
            return notice(skin, "Forecasting…", "The systems are tuned and tested first.")
        series = self.session.prices.series
        start = button(f"Forecast the next {series.unit if series else 'bar'}", "f", skin)
        if why := self._refusal or (self._activity and self._activity.error):
            return notice(skin, why, start, role="bad")
        return notice(skin, "The next price is hard to call; its range is not", PROMISE, start)

    def _draw_odds(self, skin: Skin) -> RenderableType:
        if self.made and self._mark is not None:
            return plain(words.chances(self.made.first, self._mark), skin, "good", bold=True)
        if self._price.value.strip():
            return plain("Type a price such as 85000 or 0.25.", skin, "bad")
        return plain("Gives the chance of closing above or below it.", skin, "muted")

    def _draw_skill(self, skin: Skin) -> RenderableType:
        if (made := self.made) is None:
            return ""
        lines = [
            plain(words.skill(made, made.first), skin),
            *[plain(words.LATE, skin, "warning")] * made.late,
        ]
        if made.unsaved:
            lines.append(plain(f"Not saved. {made.unsaved}", skin, "bad"))
        return Group(*lines)
