"""One forecaster, close up."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from btcwolf.engine.methods import System
from btcwolf.runs import Run
from btcwolf.tui.dialogs.base import Dialog
from btcwolf.tui.dialogs.help import Help
from btcwolf.tui.panes.results.ranking import views
from btcwolf.tui.panes.results.standings import Entry
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.inspector import CHART_KEYS, Inspector
from btcwolf.tui.widgets.text import border_keys, notice
from btcwolf.views import drawings, numbers, plots, scores
from btcwolf.views.charts.drawing import Drawing
from btcwolf.views.charts.timeline import Timeline
from btcwolf.views.results import LOOK_AHEAD
from btcwolf.views.skin import Skin
from btcwolf.views.table import GAP, plain
from btcwolf.views.trading import trading_table


def titled(run: Run, entry: Entry) -> str:
    return plots.titled(run, entry.system) if entry.system else entry.line.label


class Detail(Dialog[System]):
    """Answers with the system whose hunt the user wants to see."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False, tooltip="Show the row above"),
        Binding("down", "step(1)", "Others", key_display="↑↓", tooltip="Show the row below"),
        *CHART_KEYS,
        Binding("v", "alone", show=False, tooltip="Give each chart in turn the whole space"),
        Binding("p", "trading", show=False, tooltip="Switch between errors and trading"),
        Binding("h", "hunt", show=False, tooltip="Replay the system's hunt"),
        Binding("question_mark", "help", "Help"),
    ]

    def __init__(self, run: Run, entries: Sequence[Entry], entry: Entry) -> None:
        super().__init__(titled(run, entry))
        self._run, self._entries, self.entry = run, entries, entry
        self._trading = False
        self._alone = 0  # which chart, counted from 1, has all the space
        self._figures = Canvas(self._draw_figures, classes="words")
        self.chart = Inspector(lambda skin: notice(skin, "No trades", "It forecasts no real move."))

    def contents(self) -> Iterable[Widget]:
        return self._figures, self.chart

    def on_mount(self) -> None:
        self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "hunt":
            return self.entry.system is not None and not self._run.outside
        return action != "trading" or scores.is_tradable(self._run)

    def action_step(self, by: int) -> None:
        self.entry = self._entries[(self._entries.index(self.entry) + by) % len(self._entries)]
        self._show()

    def action_trading(self) -> None:
        self._trading, self._alone = not self._trading, 0
        self._show()

    def action_alone(self) -> None:
        self._alone += 1
        self._show()

    def action_hunt(self) -> None:
        self.answer(self.entry.system)

    def action_help(self) -> None:
        self.app.push_screen(Help("the detail view", self.BINDINGS, []))

    async def action_chart(self, action: str) -> None:
        await self.chart.run_action(action)

    def _show(self) -> None:
        drawn = self._drawings()
        self._alone *= self._alone <= len(drawn)
        shown = [drawn[self._alone - 1]] if self._alone else drawn
        self.chart.show(Timeline(shown) if shown else None)
        self._figures.redraw()
        keys = {
            "alone": ("v", "Next chart" if self._alone else "One chart"),
            "trading": ("p", "Errors" if self._trading else "Trading"),
            "hunt": ("h", "Replay its hunt"),
        }
        offered = (hint for action, hint in keys.items() if self.check_action(action, ()))
        title = " · ".join(filter(None, (titled(self._run, self.entry), self.entry.remark)))
        entitle(self.box, title, border_keys(*offered))

    def _drawings(self) -> list[Drawing]:
        run, made = self._run, self.entry.forecasts
        if made is None:
            return []
        trading = drawings.trading(run, made)
        if self._trading:
            return trading
        return [drawings.forecasts(run, made), drawings.excess_error(run, made), *trading[:1]]

    def _draw_figures(self, skin: Skin) -> RenderableType:
        run, entry = self._run, self.entry
        parts: list[RenderableType] = []
        if self._trading:
            parts.append(trading_table(run, [entry.line, *scores.holding_lines(run)]).drawn(skin))
        else:
            parts.append(self._scores(skin))
        if not (self._trading or self._alone):
            parts += [plain(finding, skin, "warning") for finding in entry.findings]
        if run.settings.look_ahead and entry.system:
            parts.append(plain(LOOK_AHEAD[run.settings.protocol], skin, "warning"))
        return Group(*parts)

    def _scores(self, skin: Skin) -> RenderableType:
        every = (each for view in views(self._run).values() for each in view)
        cells = {each.name: each.cell(self.entry) for each in every if not each.left}
        figures = [
            Text.assemble(plain(f"{name} ", skin, "muted"), plain(text, skin, "ink", bold=True))
            for name, text in cells.items()
            if text not in ("", numbers.MISSING)
        ]
        return _OneLine([plain(self.entry.verdict, skin, "price", bold=True), *figures])


@dataclass(frozen=True)
class _OneLine:
    """As many of the parts as fit whole."""

    parts: list[Text]

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[Text]:
        ends = accumulate(part.cell_len + GAP for part in self.parts)
        count = sum(end - GAP <= options.max_width for end in ends)
        yield Text(" " * GAP).join(self.parts[:count])
