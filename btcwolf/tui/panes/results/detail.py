"""One system, close up."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from btcwolf.engine.results import SystemResult
from btcwolf.engine.systems import System
from btcwolf.store.run import Run
from btcwolf.tui.dialogs.base import Dialog
from btcwolf.tui.panes.results.ranking import FIGURES
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.views import plots
from btcwolf.views.look import Look
from btcwolf.views.results import LOOK_AHEAD, describe_params
from btcwolf.views.table import plain

FEW_FIGURES = 5


class Detail(Dialog[System]):
    """Answers with the system whose hunt the user wants to see."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,left", "step(-1)", show=False),
        Binding("down,right", "step(1)", "Other systems", key_display="↑↓"),
        Binding("h", "hunt", "Replay its hunt"),
    ]

    def __init__(self, run: Run, systems: Sequence[System], system: System) -> None:
        super().__init__(plots.titled(run, system))
        self._run, self._systems, self.system = run, systems, system

    @property
    def _result(self) -> SystemResult:
        return self._run.results[self.system]

    def contents(self) -> Iterable[Widget]:
        run = self._run
        yield Canvas(self._draw_figures, classes="words")
        yield Canvas(
            lambda look: plots.forecast_chart(run, self._result, look, "Forecast against actual"),
            id="against",
        )
        yield Canvas(lambda look: plots.excess_error_chart(run, self._result, look), id="excess")

    def action_step(self, by: int) -> None:
        self.system = self._systems[(self._systems.index(self.system) + by) % len(self._systems)]
        entitle(self.box, plots.titled(self._run, self.system))
        for canvas in self.query(Canvas):
            canvas.redraw()

    def action_hunt(self) -> None:
        self.answer(self.system)

    def _draw_figures(self, look: Look) -> RenderableType:
        run = self._run
        standing = next(s for s in run.board.standings if s.result.system == self.system)
        figures = FIGURES if self.app.size.width >= 160 else FIGURES[:FEW_FIGURES]
        named = [(figure.header, figure.write(figure.value(standing))) for figure in figures]
        lines = [_line(named, look), _line([("Tuned", describe_params(self._result.params))], look)]
        if run.settings.look_ahead:
            lines.append(plain(LOOK_AHEAD[run.settings.protocol], look, "warning"))
        return Group(*lines)


def _line(named: Iterable[tuple[str, str]], look: Look) -> Text:
    return Text("  ").join(
        Text.assemble(plain(f"{name} ", look, "muted"), plain(text, look, "ink", bold=True))
        for name, text in named
    )
