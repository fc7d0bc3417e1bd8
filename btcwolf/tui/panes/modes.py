"""The price and its modes on one date axis, to zoom into and read values off."""

import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from btcwolf.engine.decompose.modes import Modes
from btcwolf.engine.methods import DECOMPOSITIONS, Method
from btcwolf.engine.settings import MODE_COUNTS, Settings
from btcwolf.errors import BtcwolfError, InputError
from btcwolf.jobs.decompose import decompose_series
from btcwolf.jobs.methods import choose_decomposition
from btcwolf.prices.series import PriceSeries
from btcwolf.tui.choices import plan_of
from btcwolf.tui.fields import told
from btcwolf.tui.panes.base import Pane, no_prices
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.carousel import Carousel
from btcwolf.tui.widgets.inspector import CHART_KEYS, Inspector
from btcwolf.tui.widgets.options import Options
from btcwolf.tui.widgets.text import notice, pressing
from btcwolf.views import plots
from btcwolf.views.series import describe_modes
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain

REMEMBERED = 4  # decompositions, so that going back to a slow one is instant


@dataclass(frozen=True)
class Request:
    series: PriceSeries
    decomp: Method
    settings: Settings
    causal: bool
    cancel: threading.Event = field(default_factory=threading.Event, compare=False)


class ModesPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "method(1)", "Method", tooltip="Use the next decomposition"),
        Binding("D", "method(-1)", "Method before", show=False, tooltip="Use the one before"),
        Binding("up", "count(1)", "More modes", show=False, tooltip="Find one mode more"),
        Binding("down", "count(-1)", "Fewer modes", show=False, tooltip="Find one mode fewer"),
        Binding("k", "flip", "Knowable", tooltip="Switch between hindsight and what was knowable"),
        *CHART_KEYS,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: tuple[Request, Modes | BtcwolfError] | None = None
        self.chart = Inspector(self._draw_instead, id="stack", classes="panel")
        self._form = Settings()
        self._count: int | None = None  # until it is changed here, the form's
        self._asked: Request | None = None
        self._methods = list(DECOMPOSITIONS.values())
        self._method = Carousel([], self._methods.index(DECOMPOSITIONS["vmd"]), id="method")
        sights = {"hindsight": "hindsight", "knowable": "knowable"}
        self._sight = Options(sights, risky=["hindsight"], id="sight")
        self._sight.can_focus = False
        self._turns: dict[Method, threading.Lock] = defaultdict(threading.Lock)
        self._modes = lru_cache(REMEMBERED)(_decompose)

    def compose(self) -> ComposeResult:
        counter = Canvas(self._draw_count, id="count")
        yield HorizontalGroup(self._method, counter, self._sight, classes="toolbar")
        yield self.chart
        yield Canvas(self._draw_caption, classes="caption")

    def on_mount(self) -> None:
        self._sight.select("hindsight")

    def enter(self) -> None:
        """The form can only have changed while this pane was out of sight."""
        super().enter()
        with suppress(InputError):  # Set-up explains it
            self._form = plan_of(self.session.choices).settings
        self._methods = [*DECOMPOSITIONS.values(), *_own(self.session.choices["my_decomp"])]
        self._method.labels = [method.label for method in self._methods]
        self._method.at = min(self._method.at, len(self._methods) - 1)

    def update(self) -> None:
        series, method = self.session.prices.series, self._methods[self._method.at]
        causal = self._sight.values == ["knowable"]
        request = Request(series, method, self._settings, causal) if series else None
        if request != self._asked:
            self._ask(request)
        scale = " (log)" * self.chart.logarithmic
        legend = "each mode: period, share of energy" if self.chart.stack else ""
        entitle(self.chart, series.name + scale if series else "Modes", legend)

    def action_method(self, by: int) -> None:
        self._method.action_point(self._method.at + by)

    def action_flip(self) -> None:
        self._sight.action_step(1)

    def action_count(self, by: int) -> None:
        low, high = MODE_COUNTS[0], MODE_COUNTS[-1]
        self._count = min(max(self._settings.modes + by, low), high)
        self.redraw()

    async def action_chart(self, action: str) -> None:
        await self.chart.run_action(action)
        self.update()

    @on(Options.Picked)
    @on(Carousel.Turned)
    def _picked(self) -> None:
        self.redraw()

    @property
    def _settings(self) -> Settings:
        form = self._form
        return Settings(modes=self._count or form.modes, window=form.window, backend=form.backend)

    def _ask(self, request: Request | None) -> None:
        if self._asked:
            self._asked.cancel.set()
        if not (request and self._asked and request.series is self._asked.series):
            self.found = None
            self.chart.show(None)
        self._asked = request
        if request:
            self.session.spawn("modes", partial(self._find, request))

    async def _find(self, request: Request) -> None:
        found: Modes | BtcwolfError
        try:
            found = await in_thread(partial(self._in_turn, request, self._turns[request.decomp]))
        except BtcwolfError as error:
            found = error
        if request is self._asked:
            self.found = request, found
            stack = plots.stacked_modes(request.series, found) if isinstance(found, Modes) else None
            self.chart.show(stack)
            self.session.changed()

    def _in_turn(self, request: Request, turn: threading.Lock) -> Modes:
        """A whole series cannot be stopped halfway, so a held key must not start one each time."""
        with turn:
            if request.cancel.is_set():
                raise BtcwolfError("No longer wanted.")
            return self._modes(request)

    def _draw_instead(self, skin: Skin) -> RenderableType:
        if self.session.prices.series is None:
            return no_prices(self.session, skin)
        if self.found and self.found[0] is self._asked and isinstance(self.found[1], BtcwolfError):
            return notice(skin, "No modes", told(self.found[1]), role="bad")
        return notice(skin, "Decomposing…", "The very first time, kernels are compiled too.")

    def _draw_count(self, skin: Skin) -> Text:
        key = skin.style("price", bold=True)
        modes = (f"{self._settings.modes} modes", skin.style("forecast", bold=True))
        return Text.assemble((" ↓ ", key + pressing("down")), modes, (" ↑ ", key + pressing("up")))

    def _draw_caption(self, skin: Skin) -> Text:
        asked, shown = self._asked, self.found[0] if self.found else None
        if asked is None:
            return Text(" ")
        if asked is not shown:
            words = f"Working on {asked.decomp.label} of {len(asked.series.bars):,} bars…"
            still = (
                f" The chart is still {shown.decomp.label}." if shown and self.chart.stack else ""
            )
            return plain(words, skin, "forecast", bold=True) + plain(still, skin, "muted")
        words = describe_modes(asked.decomp, asked.causal)
        return plain(words, skin, "good" if asked.causal else "warning")


def _decompose(request: Request) -> Modes:
    series, decomp, settings = request.series, request.decomp, request.settings
    return decompose_series(series, decomp, settings, causal=request.causal, cancel=request.cancel)


def _own(names: str) -> list[Method]:
    """The user's decompositions that can be found. None is imported until it is chosen."""
    found = []
    for name in names.split(","):
        with suppress(InputError):
            found.append(choose_decomposition(name))
    return [method for method in found if method.fingerprint]
