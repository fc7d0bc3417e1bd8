"""One system, close up."""

from collections.abc import Iterable, Sequence
from functools import partial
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
from btcwolf.tui.widgets.text import notice
from btcwolf.views import drawings, plots, scores
from btcwolf.views.results import LOOK_AHEAD, describe_params
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain
from btcwolf.views.trading import trading_table


class Detail(Dialog[System]):
    """Answers with the system whose hunt the user wants to see."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,left", "step(-1)", show=False),
        Binding("down,right", "step(1)", "Other systems", key_display="↑↓"),
        Binding("p", "trading", "Profit or errors"),
        Binding("h", "hunt", "Replay its hunt"),
    ]

    def __init__(self, run: Run, systems: Sequence[System], system: System) -> None:
        super().__init__(plots.titled(run, system))
        self._run, self._systems, self.system = run, systems, system
        self._trading = False

    @property
    def _result(self) -> SystemResult:
        return self._run.results[self.system]

    def contents(self) -> Iterable[Widget]:
        yield Canvas(self._draw_figures, classes="words")
        yield Canvas(partial(self._draw_chart, 0), id="against")
        yield Canvas(partial(self._draw_chart, 1), id="excess")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "trading" or scores.is_tradable(self._run)

    def action_step(self, by: int) -> None:
        self.system = self._systems[(self._systems.index(self.system) + by) % len(self._systems)]
        entitle(self.box, plots.titled(self._run, self.system))
        self._redraw()

    def action_trading(self) -> None:
        self._trading = not self._trading
        self._redraw()

    def action_hunt(self) -> None:
        self.answer(self.system)

    def _redraw(self) -> None:
        for canvas in self.query(Canvas):
            canvas.redraw()

    def _draw_chart(self, place: int, skin: Skin) -> RenderableType:
        run, result = self._run, self._result
        if not self._trading:
            drawing = (drawings.forecasts, drawings.excess_error)[place](run, result)
            return plots.chart(drawing, skin)
        if drawn := drawings.trading(run, result):
            return plots.chart(drawn[place], skin)
        return "" if place else notice(skin, "No trades", "This system forecasts no real move.")

    def _draw_figures(self, skin: Skin) -> RenderableType:
        run, line = self._run, scores.system_line(self._run, self.system)
        if self._trading:
            table = trading_table(run, [line, *scores.holding_lines(run)])
            parts = [table.drawn(skin)]
        else:
            wide = self.app.size.width >= 160
            figures = scores.error_figures(run)
            figures += (*scores.comparison_figures(run), *scores.BAND) * wide
            named = [(figure.header, line.cell(figure)) for figure in figures]
            tuned = [("Tuned", describe_params(self._result.params))]
            parts = [_line(named, skin), _line(tuned, skin)]
        if run.settings.look_ahead:
            parts.append(plain(LOOK_AHEAD[run.settings.protocol], skin, "warning"))
        return Group(*parts)


def _line(named: Iterable[tuple[str, str]], skin: Skin) -> Text:
    return Text("  ").join(
        Text.assemble(plain(f"{name} ", skin, "muted"), plain(text, skin, "ink", bold=True))
        for name, text in named
    )
