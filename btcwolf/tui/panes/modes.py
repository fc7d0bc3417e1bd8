"""The price and its modes on one date axis, to zoom into and pan along."""

import threading
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from btcwolf.engine.decompose.modes import Modes
from btcwolf.engine.methods import DECOMPOSITIONS, Method
from btcwolf.engine.settings import MODE_COUNTS, Settings
from btcwolf.errors import BtcwolfError, InputError
from btcwolf.jobs.decompose import decompose_series
from btcwolf.prices.series import PriceSeries
from btcwolf.tui.choices import plan_of
from btcwolf.tui.panes.base import Pane, no_prices
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.options import Options
from btcwolf.tui.widgets.text import notice, pressing
from btcwolf.tui.zoom import Zoom
from btcwolf.views import plots
from btcwolf.views.series import describe_modes
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain

ZOOM_STEP = 1.6
PAN_STEP = 0.2


@dataclass(frozen=True)
class Request:
    series: PriceSeries
    decomp: Method
    settings: Settings
    causal: bool


class ModesPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "method", "Method", tooltip="Use the next decomposition"),
        Binding("up", "count(1)", "Modes", key_display="↑↓", tooltip="Find one mode more"),
        Binding("down", "count(-1)", "Fewer modes", show=False, tooltip="Find one mode fewer"),
        Binding("k", "flip", "Knowable", tooltip="Switch between hindsight and what was knowable"),
        Binding("plus,equals_sign", "zoom(1)", "Zoom", key_display="+-", tooltip="Zoom in (wheel)"),
        Binding("minus", "zoom(-1)", "Zoom out", show=False, tooltip="Zoom out (wheel)"),
        Binding("left", "pan(-1)", "Pan", key_display="←→", tooltip="Go back in time (drag)"),
        Binding("right", "pan(1)", "Pan on", show=False, tooltip="Go on in time (drag)"),
        Binding("0", "zoom(-99)", "All dates", tooltip="Show the whole series"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.zoom = Zoom()
        self.found: tuple[Request, Modes | BtcwolfError] | None = None
        self._count: int | None = None  # until it is changed here, the form's
        self._asked: Request | None = None
        self._cancel = threading.Event()
        self._method = Options({m.name: m.label for m in DECOMPOSITIONS.values()}, id="method")
        sights = {"hindsight": "hindsight", "knowable": "knowable"}
        self._sight = Options(sights, risky=["hindsight"], id="sight")
        self._method.can_focus = self._sight.can_focus = False
        self._chart = Canvas(self._draw, self._drawn, id="stack", classes="panel")

    def compose(self) -> ComposeResult:
        counter = Canvas(self._draw_count, id="count")
        yield HorizontalGroup(self._method, counter, self._sight, classes="toolbar")
        yield self._chart
        yield Canvas(self._draw_caption, classes="caption")

    def on_mount(self) -> None:
        self._method.select("vmd")
        self._sight.select("hindsight")

    def update(self) -> None:
        series = self.session.prices.series
        method = DECOMPOSITIONS[self._method.values[0]]
        request = Request(series, method, self._settings, self._causal) if series else None
        if request != self._asked:
            if not (request and self._asked and request.series is self._asked.series):
                self.zoom, self.found = Zoom(), None
            self._asked = request
            self._cancel.set()
            if request:
                self._cancel = threading.Event()
                self.session.spawn("modes", partial(self._find, request, self._cancel))
        busy = self.found is not None and self.found[0] != request
        legend = "working…" if busy else "each mode: period, share of energy"
        entitle(self._chart, series.name if series else "Modes", legend if self.found else "")

    def action_method(self) -> None:
        self._method.action_step(1)

    def action_flip(self) -> None:
        self._sight.action_step(1)

    def action_count(self, by: int) -> None:
        low, high = MODE_COUNTS[0], MODE_COUNTS[-1]
        self._count = min(max(self._settings.modes + by, low), high)
        self.redraw()

    def action_zoom(self, steps: int) -> None:
        self._move(self.zoom.scaled(ZOOM_STEP**-steps, self._bars))

    def action_pan(self, steps: int) -> None:
        self._move(self.zoom.shifted(steps * PAN_STEP))

    @on(Options.Picked)
    def _picked(self) -> None:
        self.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._move(self.zoom.scaled(1 / ZOOM_STEP, self._bars, event.screen_x / self.size.width))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._move(self.zoom.scaled(ZOOM_STEP, self._bars, event.screen_x / self.size.width))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and event.delta_x:
            self._move(self.zoom.shifted(-event.delta_x / self.size.width))

    @property
    def _causal(self) -> bool:
        return self._sight.values == ["knowable"]

    @property
    def _settings(self) -> Settings:
        try:
            form = plan_of(self.session.choices).settings
        except InputError:
            form = Settings()
        return Settings(modes=self._count or form.modes, window=form.window, backend=form.backend)

    @property
    def _bars(self) -> int:
        return len(self._asked.series.bars) if self._asked else 1

    def _move(self, zoom: Zoom) -> None:
        self.zoom = zoom
        self.call_later(self.redraw)  # moves that are queued up are drawn as one

    async def _find(self, request: Request, cancel: threading.Event) -> None:
        find = partial(decompose_series, request.series, request.decomp, request.settings)
        try:
            self.found = (
                request,
                await in_thread(lambda: find(causal=request.causal, cancel=cancel)),
            )
        except BtcwolfError as error:
            self.found = request, error
        self.session.changed()

    def _drawn(self) -> object:
        return self.session.prices, self.found, self.zoom

    def _draw(self, skin: Skin) -> RenderableType:
        if self.session.prices.series is None:
            return no_prices(self.session, skin)
        if self.found is None:
            return notice(skin, "Decomposing…", "The very first time, kernels are compiled too.")
        request, modes = self.found
        if isinstance(modes, BtcwolfError):
            return notice(skin, "No modes", str(modes), role="bad")
        span = self.zoom.span(len(request.series.bars), modes.first)
        return plots.stacked_modes(request.series, modes, skin, span)

    def _draw_count(self, skin: Skin) -> Text:
        key = skin.style("price", bold=True)
        modes = (f"{self._settings.modes} modes", skin.style("forecast", bold=True))
        return Text.assemble((" ↓ ", key + pressing("down")), modes, (" ↑ ", key + pressing("up")))

    def _draw_caption(self, skin: Skin) -> Text:
        if self.found is None:
            return Text(" ")
        request = self.found[0]
        words = describe_modes(request.decomp, request.causal)
        return plain(words, skin, "good" if request.causal else "warning")
