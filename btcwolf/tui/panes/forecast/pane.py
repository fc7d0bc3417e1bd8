"""The cone and its figures, straight from the volatility model. The systems come when asked."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from btcwolf.engine.settings import PRICE
from btcwolf.errors import InputError
from btcwolf.jobs.forecast import Forecast, forecast
from btcwolf.prices.source import Source
from btcwolf.tui.activity import Activity
from btcwolf.tui.assessment import HORIZONS, Assessment
from btcwolf.tui.choices import plan_of, source_of
from btcwolf.tui.fields import TRADE, told
from btcwolf.tui.latest import Latest
from btcwolf.tui.panes.base import Pane, no_prices
from btcwolf.tui.panes.forecast import captions
from btcwolf.tui.panes.forecast.figures import Asked, Figures, horizon_of, work_out
from btcwolf.tui.panes.forecast.record import TrackRecord
from btcwolf.tui.panes.forecast.trade import KEYS, TradeForm
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.ladder import Ladder
from btcwolf.tui.widgets.sheet import NOTHING, Sheet
from btcwolf.tui.widgets.text import notice
from btcwolf.views.forecast.cone import cone_chart
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain

VIEWS = "-backtest", "-record"


class ForecastPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Nearer", show=False, tooltip="Look less far ahead"),
        Binding("right", "step(1)", "Horizon", key_display="←→", tooltip="Look further ahead"),
        Binding("f", "forecast", "Refine", tooltip="Let the systems move the centre, and save it"),
        Binding("b", "view('-backtest')", "Backtest", tooltip="Show each figure with its record"),
        Binding("k", "view('-record')", "Record", tooltip="Give the track record the whole pane"),
        Binding("u", "score", "Score", tooltip="Read new prices, and score waiting forecasts"),
        *(
            Binding(KEYS[name], f"type({name!r})", spec.label, show=False, tooltip=spec.meaning)
            for name, spec in TRADE.items()
        ),
        Binding("escape", "leave", "Done"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.refined: dict[int, Forecast] = {}
        self.form, self.record = TradeForm(), TrackRecord(session)
        self._figures = Latest(session, work_out)
        self._activity: Activity | None = None
        self._refusal = ""
        self._source = session.prices.source  # which the job, the refusal and the trade are about
        self._horizon = ""  # Set-up's, which is followed when it changes
        self._fan = Canvas(self._draw_fan, self._drawn, id="fan", classes="panel")
        self._intervals = Sheet(cursor=False, id="intervals")
        self._risks = Sheet(cursor=False, id="risks", classes="panel")
        self._intervals.can_focus = self._risks.can_focus = False
        self._ladder = Ladder(session)

    @property
    def figures(self) -> Figures | None:
        """Never those of other prices than the session's."""
        return self._figures.answer if self._answered else None

    def compose(self) -> ComposeResult:
        var = Canvas(self._draw_var, lambda: self.figures, id="var")
        ranges = Vertical(self._intervals, var, self._ladder, id="ranges", classes="panel")
        entitle(ranges, "Where the close should fall")
        entitle(self._risks, "Each figure, and its record")
        yield self._fan
        yield Horizontal(ranges, self._risks, self.form, id="figures")
        yield Canvas(self._draw_caption, self._state, id="skill", classes="caption")
        yield self.record

    def enter(self) -> None:
        self._focus()
        self.record.read()

    def prepare(self) -> None:
        self._follow_session()
        if assessment := self._assessment():
            self._figures.ask(Asked(assessment, self.form.typed, self.refined))

    def update(self) -> None:
        self.prepare()
        figures, series = self.figures, self.session.prices.series
        self.form.answers = figures.answers if figures else {}
        self._intervals.show(figures.intervals if figures else NOTHING)
        self._risks.show(figures.risks if figures else NOTHING)
        self._ladder.follow(self._assessment() if figures else None)
        self.record.offer_key(not self.form.editing)
        if figures:
            entitle(self._fan, *captions.titles(figures.risk, self.app.size.width))
        else:
            entitle(self._fan, "Where the price may go", series.name if series else "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave":
            return bool(self.form.editing) or any(map(self.has_class, VIEWS))
        return action != "step" or not self.form.editing

    def action_step(self, by: int) -> None:
        assessment, field = self._assessment(), self.form.fields["horizon"]
        now = int(field.value) if field.value.strip().isdecimal() else 1
        usual = assessment.horizons if assessment else HORIZONS
        if beyond := [horizon for horizon in usual if (horizon - now) * by > 0]:
            field.value = str(min(beyond) if by > 0 else max(beyond))

    def action_forecast(self) -> None:
        if not self.engine_is_free():
            return
        if self.has_class("-record"):
            self.action_leave()
        self.session.read(asked=False)
        self._follow_session()
        self._activity, self._refusal = None, ""
        try:
            self._refine(horizon_of(self.form.typed))
        except InputError as error:
            self._refusal = told(error)
        self.redraw()

    def action_type(self, name: str) -> None:
        self.remove_class(*VIEWS)
        self.screen.set_focus(self.form.fields[name])

    def action_view(self, view: str) -> None:
        """Or back to the cone."""
        for each in VIEWS:
            self.set_class(each == view and not self.has_class(each), each)
        self._focus()
        self.refresh_bindings()
        self.session.changed()

    def action_score(self) -> None:
        self.record.read(score=True)

    @on(Input.Submitted)
    def action_leave(self) -> None:
        self.action_view("")

    @on(Input.Changed)
    @on(events.Resize)
    @on(events.Focus)
    @on(events.DescendantFocus)
    def _changed(self) -> None:
        if self.display:
            self.redraw()

    @property
    def _answered(self) -> bool:
        asked = self._figures.question
        return asked is not None and asked.assessment.series is self.session.prices.series

    def _focus(self) -> None:
        listing = self.has_class("-record") and self.record.records
        self.screen.set_focus(self.record.sources if listing else self)

    def _follow_session(self) -> None:
        prices, horizon = self.session.prices, self.session.choices["horizon"]
        if not all(prices.are(made.run.series) for made in self.refined.values()):
            self.refined = {}
        if prices.source != self._source:
            self._source, self._activity, self._refusal = prices.source, None, ""
            self.form.forget_prices()
            self.remove_class(*VIEWS)
        if horizon != self._horizon:
            self._horizon = self.form.fields["horizon"].value = horizon

    def _assessment(self) -> Assessment | None:
        session, series = self.session, self.session.prices.series
        if series is None:
            return None
        if session.assessment is None or session.assessment.series is not series:
            session.assessment = Assessment(series)
        return session.assessment

    def _refine(self, horizon: int) -> None:
        choices = self.session.choices
        try:
            source, plan = source_of(choices), plan_of(choices)
        except InputError as error:
            raise InputError(f"Set-up has a mistake: {told(error)}") from None
        self._activity = Activity("forecast")
        settings = replace(plan.settings, target=PRICE)
        task = partial(forecast, source, plan.systems, settings, horizons=[horizon])
        keep = partial(self._keep, source)
        self.session.launch(self._activity, task, keep, fresh=choices["saved"] == "fresh")

    def _keep(self, source: Source, made: Forecast) -> None:
        self.session.adopt(source, made.run.series)
        self._follow_session()
        if self.session.prices.are(made.run.series):
            self.refined = self.refined | {made.first.horizon: made}
        self.record.read()

    def _drawn(self) -> object:
        return self.figures, self._answered, self.session.prices, not self.form.editing

    def _state(self) -> object:
        activity = self._activity
        doing = activity and (activity.error, activity is self.session.active)
        return self.figures, self.form.editing, self._refusal, doing, self.classes

    def _draw_fan(self, skin: Skin) -> RenderableType:
        if figures := self.figures:
            return cone_chart([figures.risk], skin, next(iter(figures.risk.trade.prices), None))
        if self.session.prices.series is None:
            return no_prices(self.session, skin, keys=not self.form.editing)
        if self._answered and self._figures.error:
            return notice(skin, "No ranges", told(self._figures.error), role="bad")
        return notice(skin, "Working out the ranges…", role="muted")

    def _draw_var(self, skin: Skin) -> Text:
        return captions.value_at_risk(self.figures, skin) if self.figures else Text()

    def _draw_caption(self, skin: Skin) -> RenderableType:
        activity, figures = self._activity, self.figures
        remark = self.form.remark(skin)
        if remark and self.form.editing:
            return remark
        if activity and activity is self.session.active:
            return plain("Forecasting… The systems are tuned and tested first.", skin, "forecast")
        if why := self._refusal or (activity and activity.error):
            return plain(why, skin, "bad")
        if figures and self.has_class("-backtest"):
            return captions.reading(figures, skin)
        return remark or Group(*captions.centre(figures, skin) if figures else ())
