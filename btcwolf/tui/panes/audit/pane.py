"""The same systems under the three protocols, side by side, and the proof of look-ahead."""

from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup

from btcwolf.engine.settings import PROTOCOLS
from btcwolf.errors import InputError
from btcwolf.jobs.audit import Audit, audit
from btcwolf.runs import Run
from btcwolf.tui.activity import Activity
from btcwolf.tui.fields import told
from btcwolf.tui.panes.audit.bars import (
    gains,
    leaky_colour,
    protocol_colour,
    protocols_chart,
    side_by_side,
)
from btcwolf.tui.panes.base import Pane
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.options import Options
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import button, notice
from btcwolf.views import audit as views
from btcwolf.views.plots import ratio_title
from btcwolf.views.results import protocol_label
from btcwolf.views.scores import benchmark
from btcwolf.views.skin import Skin
from btcwolf.views.table import Column, Table, plain

MEANINGS = {
    "causal": "Each day is decomposed from its own past alone, as in life.",
    "whole": "The series is decomposed once, so the modes see the future.",
    "same-day": "A day's price is 'forecast' from that same day's modes.",
}
PARTS = {"real": "Your prices", "walk": "Random walk", "gain": "Gain", "proof": "Proof"}
PROMISE = (
    "The systems chosen in Set-up run under all three protocols, on your prices and on a random "
    "walk. Then the future is changed, to see which past features move."
)
CHART_LINES = 8
WAITING = Table("", [Column("This comes last, after the six runs.", left=True)], [])


class AuditPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a,enter", "audit", "Audit", tooltip="Measure and prove look-ahead"),
        Binding("v,right", "view(1)", "View", tooltip="Show the next part of the audit"),
        Binding("left", "view(-1)", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: Audit | None = None
        self.activity: Activity | None = None
        self._refusal = ""
        self._part = Options(PARTS, id="part")
        self._part.can_focus = False

        self._sheets = {
            "real": Sheet(cursor=False, colour=protocol_colour, id="real", classes="panel"),
            "walk": Sheet(cursor=False, colour=protocol_colour, id="walk", classes="panel"),
            "gain": Sheet(cursor=False, colour=leaky_colour, id="gain", classes="panel"),
            "proof": Sheet(cursor=False, id="proof", classes="panel"),
        }
        self._toolbar = HorizontalGroup(self._part, id="parts", classes="toolbar")
        real, walk, gain, proof = self._sheets.values()
        self._halves = Horizontal(real, walk), Horizontal(gain, proof)
        self._intro = Canvas(self._draw_intro, id="intro")
        self._chart = Canvas(self._draw_chart, lambda: [*self._runs], id="leak", classes="panel")

    def compose(self) -> ComposeResult:
        with HorizontalGroup(id="protocols"):
            for protocol, meaning in MEANINGS.items():
                card = Canvas(partial(plain, meaning), lambda: 0, classes=f"panel {protocol}")
                entitle(card, protocol_label(protocol))
                yield card
        yield from (self._intro, self._toolbar, *self._halves, self._chart)
        yield Canvas(self._draw_verdict, classes="caption")

    def on_mount(self) -> None:
        self._part.select("real")

    @property
    def subject(self) -> Run | str:
        """An audit is slow to make, so it stays on show when other prices are opened."""
        runs = self._runs
        if runs and not self.session.prices.are(runs[0].series):
            return runs[0].series.name
        return super().subject

    def enter(self) -> None:
        self.update()
        part = self._sheets[self._part.values[0]]
        self.screen.set_focus(part if self._runs else self)

    def on_resize(self) -> None:
        self.redraw()

    def update(self) -> None:
        runs, (width, height) = self._runs, self.app.size
        paired = width >= 160 and height >= 50
        frame = 13 if height >= 32 else 7  # the lines above and below the tables
        spare = height - frame - CHART_LINES
        stacked = not paired and bool(runs) and _lines(runs[0], False, True) <= spare
        together = paired or stacked
        self.set_class(stacked, "-stacked")
        shown = {name: bool(runs) and (together or name in self._part.values) for name in PARTS}
        self.set_class(bool(runs), "-begun")
        self._toolbar.display = bool(runs) and not together
        self._halves[0].display = shown["real"] or shown["walk"]
        self._halves[1].display = shown["gain"] or shown["proof"]
        for name, sheet in self._sheets.items():
            sheet.display = shown[name]
        # Each table is as tall as its rows if that leaves room for a chart.
        self.set_class(bool(runs) and _lines(runs[0], paired, together) <= spare, "-charted")
        if not runs:
            return
        entitle(self._chart, f"What look-ahead gains: loss so far, % over {benchmark(runs[0])}'s")
        real, walk, gain, proof = self._sheets.values()
        room, systems = width // (1 + paired), runs[0].systems
        real.show(side_by_side(systems, runs[:3], room))
        walk.show(side_by_side(systems, runs[3:], room))
        gain.show(gains(self.found) if self.found else WAITING)
        proof.show(views.probes_table(self.found) if self.found else WAITING)
        key = f"shorter looks better; ┊ is {benchmark(runs[0])}"
        entitle(real, f"{ratio_title(runs[0])} on {runs[0].series.name}", key)
        entitle(walk, "The same on a random walk, where any skill is false")
        entitle(gain, "How much of the apparent gain is look-ahead")
        entitle(proof, "The proof: past features that moved when the future was changed")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "view" or self._toolbar.display

    def action_audit(self) -> None:
        if self.engine_is_free():
            self.session.with_prices(self._begin)

    def action_view(self, by: int) -> None:
        self._part.action_step(by)

    @on(Options.Picked)
    def _picked(self) -> None:
        self.enter()
        self.redraw()

    @property
    def _runs(self) -> list[Run]:
        """Three on the prices and then three on a random walk, as far as they have come."""
        if self.found:
            return [*self.found.runs.values(), *self.found.random_walk.values()]
        return self.activity.runs if self.activity else []

    def _begin(self) -> None:
        self.found, self.activity, self._refusal = None, None, ""
        try:
            run = self.session.planned()
        except InputError as error:
            run, self._refusal = None, f"Set-up has a mistake: {told(error)}"
        if run is None:
            unread = self.session.prices.error
            self._refusal = self._refusal or (told(unread) if unread else "")
            self.session.changed()
            return
        self.activity = Activity("audit", parts=2 * len(PROTOCOLS))
        task = partial(audit, run.series, run.systems, run.settings)
        self.session.launch(
            self.activity, task, self._keep, self.session.choices["saved"] == "fresh"
        )

    def _keep(self, found: Audit) -> None:
        self.found = found
        if self.has_focus:
            self.enter()

    def _draw_chart(self, skin: Skin) -> RenderableType:
        return protocols_chart(self._runs[:3], skin)

    def _draw_intro(self, skin: Skin) -> RenderableType:
        if self.activity and self.activity is self.session.active:
            return notice(skin, "Auditing…")
        start = button("Start the audit", "a", skin)
        if why := self._refusal or (self.activity and self.activity.error):
            return notice(skin, "No audit", why, start, role="bad")
        return notice(skin, "How much of the accuracy is look-ahead?", PROMISE, start)

    def _draw_verdict(self, skin: Skin) -> Text:
        activity = self.activity
        if self.found:
            line = plain(views.audit_verdict(self.found), skin, "ink", bold=True)
            unsaved = next(filter(None, (run.unsaved for run in self._runs)), None)
            return line + plain(f" Not saved. {unsaved}", skin, "bad") if unsaved else line
        if activity is None or not activity.runs:
            return Text()
        if activity is not self.session.active:
            return plain(activity.error or "Stopped. Press a to go on.", skin, "warning")
        run = activity.runs[-1]
        doing = f"Running {protocol_label(run.settings.protocol)} on {run.series.name}…"
        return plain(doing if activity.done < 1 else "Changing the future…", skin, "muted")


def _lines(run: Run, paired: bool, together: bool) -> int:
    """The height of the tables in sight: two by two, one above another, or one at a time."""
    systems, probes = (
        3 + len(run.systems),
        3 + len(PROTOCOLS) * len({s.decomp for s in run.systems}),
    )
    if paired:
        return systems + max(systems, probes)
    return 3 * systems + probes if together else max(systems, probes)
