"""One system, close up."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.methods import System
from btcwolf.runs import Run
from btcwolf.tui.dialogs.base import Dialog
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.views import plots, scores
from btcwolf.views.results import LOOK_AHEAD, describe_params
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain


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
            lambda skin: plots.forecast_chart(run, self._result, skin, "Forecast against actual"),
            id="against",
        )
        yield Canvas(lambda skin: plots.excess_error_chart(run, self._result, skin), id="excess")

    def action_step(self, by: int) -> None:
        self.system = self._systems[(self._systems.index(self.system) + by) % len(self._systems)]
        entitle(self.box, plots.titled(self._run, self.system))
        for canvas in self.query(Canvas):
            canvas.redraw()

    def action_hunt(self) -> None:
        self.answer(self.system)

    def _draw_figures(self, skin: Skin) -> RenderableType:
        run = self._run
        line = scores.system_line(run, self.system)
        figures = scores.every_figure if self.app.size.width >= 160 else scores.error_figures
        named = [(figure.header, line.cell(figure)) for figure in figures(run)]
        lines = [_line(named, skin), _line([("Tuned", describe_params(self._result.params))], skin)]
        if run.settings.look_ahead:
            lines.append(plain(LOOK_AHEAD[run.settings.protocol], skin, "warning"))
        return Group(*lines)


def _line(named: Iterable[tuple[str, str]], skin: Skin) -> Text:
    return Text("  ").join(
        Text.assemble(plain(f"{name} ", skin, "muted"), plain(text, skin, "ink", bold=True))
        for name, text in named
    )
