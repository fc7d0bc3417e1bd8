"""The cone of the asset under the cursor, in the room that the list leaves."""

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from btcwolf.jobs.risk import Risk
from btcwolf.tui.assessment import Assessment
from btcwolf.tui.latest import Latest
from btcwolf.tui.panes.watch.board import Asset
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.ladder import Ladder
from btcwolf.tui.widgets.text import notice
from btcwolf.views import plots
from btcwolf.views.forecast.cone import cone_chart
from btcwolf.views.results import bars
from btcwolf.views.skin import Skin

AHEAD = 30


class Preview(Horizontal):
    def __init__(self, session: Session) -> None:
        super().__init__(id="glance")
        self._risk = Latest(session, _ahead)
        self._assessment: Assessment | None = None
        self._cone = Canvas(self._draw_cone, lambda: (self.risk, self._assessment), classes="panel")
        self._past = Canvas(self._draw_past, lambda: self._assessment, classes="panel")
        self._ladder = Ladder(session, "panel")

    @property
    def risk(self) -> Risk | None:
        return self._risk.answer if self._risk.question is self._assessment else None

    def compose(self) -> ComposeResult:
        entitle(self._ladder, "By horizon")
        entitle(self._past, "All prices")
        yield self._cone
        yield Vertical(self._ladder, self._past)

    def follow(self, asset: Asset | None) -> None:
        self._assessment = asset.assessment if asset else None
        if self._assessment and self.display:
            self._risk.ask(self._assessment)
        risk, name = self.risk, asset.name if asset else ""
        self._ladder.follow(self._assessment if risk else None)
        entitle(self._cone, f"{name}: the next {bars(risk.series, risk.horizon)}" if risk else name)

    def _draw_cone(self, skin: Skin) -> RenderableType:
        if self.risk:
            return cone_chart([self.risk], skin)
        return notice(
            skin, "Working out the ranges…" if self._assessment else "No prices", role="muted"
        )

    def _draw_past(self, skin: Skin) -> RenderableType:
        return plots.price_chart(self._assessment.series, skin) if self._assessment else ""


def _ahead(assessment: Assessment) -> Risk:
    risk = assessment.at(max(each for each in assessment.horizons if each <= AHEAD))
    _ = risk.intervals  # the costly part, which drawing must not wait for
    return risk
