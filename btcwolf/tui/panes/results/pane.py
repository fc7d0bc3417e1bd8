"""The table of systems, the heat map, and the verdict."""

from dataclasses import replace
from typing import ClassVar

from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input

from btcwolf.engine.methods import System
from btcwolf.runs import Run
from btcwolf.tui.panes.base import Pane, no_run
from btcwolf.tui.panes.hunt.pane import HuntPane
from btcwolf.tui.panes.results.detail import Detail
from btcwolf.tui.panes.results.export import Export
from btcwolf.tui.panes.results.ranking import RATIO, Order, headers, ranked, ranking_table
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.options import Field
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import border_keys, notice
from btcwolf.views import drawings, plots, scores
from btcwolf.views.records import runs_csv
from btcwolf.views.results import describe_test
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import plain
from btcwolf.views.verdict import verdict

PROMISE = "Here every system is ranked beside the naive forecast, as it finishes."
MAP_LINES = 9


class ResultsPane(Pane, can_focus=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Show the system's forecasts and errors"),
        Binding("s,right", "sort(1)", "Sort", tooltip="Sort by the next column, or click a header"),
        Binding("left", "sort(-1)", "Sort back", show=False, tooltip="Sort by the column before"),
        Binding("v", "reverse", "Reverse", tooltip="Reverse the order"),
        Binding("slash", "filter", "Filter", tooltip="Show only systems with these words"),
        Binding("e", "export", "Export", tooltip="Save the results as data or a report"),
        Binding("c", "copy", "Copy", tooltip="Copy the results as CSV"),
        Binding("h", "hunt", "Hunt", tooltip="Replay the system's hunt"),
        Binding("n", "columns", "More columns", show=False, tooltip="Show the other columns"),
        Binding("m", "map", "Heat map", show=False, tooltip="Show or hide the heat map"),
        Binding("escape", "clear", "Clear filter"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.order = Order()
        self.systems: list[System] = []
        self._picked: System | None = None  # the cursor stays with it as rows move
        self._listed: object = None
        self._map_flipped = False
        self.sheet = Sheet(pinned=1, colour=self._colour, id="ranking", classes="panel")
        self._filter = Field(placeholder="Words to look for, such as vmd or knn", id="filter")
        self._heat = Canvas(self._draw_heat, self._state, id="heat", classes="panel")
        self._preview = Canvas(self._draw_preview, self._result, id="preview", classes="panel")
        self._lower = Horizontal(self._heat, self._preview, id="lower")
        self._empty = Canvas(lambda skin: no_run(skin, PROMISE), lambda: 0, classes="panel")

    def compose(self) -> ComposeResult:
        yield from (self._empty, self._filter, self.sheet, self._lower)
        yield Canvas(self._draw_verdict, self._state, id="verdict", classes="caption")

    @property
    def system(self) -> System | None:
        return self.systems[self.sheet.row - 1] if 0 < self.sheet.row <= len(self.systems) else None

    @property
    def subject(self) -> Run | str:
        return self.session.run or super().subject

    def enter(self) -> None:
        self.screen.set_focus(self.sheet)

    def on_resize(self) -> None:
        self.redraw()

    def update(self) -> None:
        run, live = self.session.run, self.session.running
        self._empty.display, self.sheet.display = run is None, run is not None
        self._lower.display = run is not None and self._has_room(run) != self._map_flipped
        if run is None:
            return
        self.set_class(len(run.systems) == 1, "-single")
        rows = len(run.systems) + len(run.extras) + len(scores.holding_lines(run))
        lines = min(rows + 4, max((self.app.size.height - 5) * 11 // 20, 5))
        self.sheet.styles.height = lines if self._lower.display else "1fr"
        if (run, self.order, live) != self._listed:
            self.order = replace(self.order, column=min(self.order.column, len(headers(run)) - 1))
            self._listed, self.systems = (run, self.order, live), ranked(run, self.order)
            row = self.systems.index(self._picked) if self._picked in self.systems else 0
            self.sheet.marked = self.order.column
            self.sheet.show(ranking_table(run, self.order, self.systems, live), row + 1)
        keys = [("c", "Copy"), ("m", "Hide charts" if self._lower.display else "Heat map")]
        if hidden := self._columns - len(self._in_sight()):
            keys.append(("n", f"{hidden} more columns"))
        mark = "* LOOK-AHEAD · " * run.settings.look_ahead
        entitle(self.sheet, mark + describe_test(run), border_keys(*keys))
        entitle(self._heat, plots.ratio_title(run) + " (look-ahead)" * run.settings.look_ahead)
        name = plots.titled(run, self.system) if self.system else ""
        entitle(self._preview, name, border_keys(("h", "Replay its hunt")))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.session.run is not None and (action != "clear" or self._filter.display)

    @on(Sheet.Chosen)
    def action_open(self) -> None:
        run, system = self.session.run, self.system
        if run and system and system in run.results:
            finished = [each for each in self.systems if each in run.results]
            self.app.push_screen(Detail(run, finished, system), self._replay)
        elif run and system and system in run.failures:
            self.session.tell(run.failures[system].message, bad=True)

    def action_hunt(self) -> None:
        self._replay(self.system)

    def action_sort(self, by: int) -> None:
        column = (self.order.column + by) % self._columns
        self.sheet.first_column = min(self.sheet.first_column, max(column, 1))
        while column not in self._in_sight() and self.sheet.first_column < column:
            self.sheet.first_column += 1
        self._arrange(replace(self.order, column=column, reverse=False))

    def action_reverse(self) -> None:
        self._arrange(replace(self.order, reverse=not self.order.reverse))

    def action_columns(self) -> None:
        following = max(self._in_sight()) + 1
        self.sheet.first_column = following if 1 < following < self._columns else 1
        self.redraw()

    def action_map(self) -> None:
        self._map_flipped = not self._map_flipped
        self.redraw()

    def action_filter(self) -> None:
        self._filter.display = True
        self.screen.set_focus(self._filter)

    def action_clear(self) -> None:
        self._filter.value, self._filter.display = "", False
        self.enter()

    def action_export(self) -> None:
        def confirm(message: str | None) -> None:
            if message:
                self.session.tell(message)

        if run := self.session.run:
            self.app.push_screen(Export(run), confirm)

    def action_copy(self) -> None:
        if run := self.session.run:
            self.session.copy("The table, as CSV,", runs_csv([run]))

    @on(Sheet.HeaderClicked)
    def _header_clicked(self, event: Sheet.HeaderClicked) -> None:
        if event.column == self.order.column:
            self.action_reverse()
        else:
            self.action_sort(event.column - self.order.column)

    @on(Sheet.Moved)
    def _moved(self) -> None:
        self._picked = self.system
        self.redraw()

    @on(Input.Changed)
    def _filtered(self, event: Input.Changed) -> None:
        self._arrange(replace(self.order, words=event.value))

    @on(Input.Submitted)
    def _filter_done(self, event: Input.Submitted) -> None:
        self._filter.display = bool(event.value)
        self.enter()

    def _arrange(self, order: Order) -> None:
        self.order, self._picked = order, None
        self.session.changed()

    def _replay(self, system: System | None) -> None:
        if system:
            self.screen.query_one(HuntPane).replay(system)
            self.go_to("hunt")

    @property
    def _columns(self) -> int:
        return len(self.sheet.table.columns)

    def _in_sight(self) -> list[int]:
        return list(self.sheet.fit(self.app.size.width - 2).sizes)

    def _has_room(self, run: Run) -> bool:
        return self.app.size.height - 9 - min(len(run.systems), 12) >= MAP_LINES

    def _colour(self, row: int, column: int) -> Role | None:
        return "price" if column == RATIO and self.sheet.table.rows[row].role is None else None

    def _state(self) -> object:
        return self._listed, self.system

    def _result(self) -> object:
        run, system = self.session.run, self.system
        return [run and system and run.results.get(system)]

    def _draw_heat(self, skin: Skin) -> RenderableType:
        run = self.session.run
        return plots.ratio_map(run, skin, self.system) if run else ""

    def _draw_preview(self, skin: Skin) -> RenderableType:
        run, system = self.session.run, self.system
        if run is None or system is None or system not in run.results:
            return notice(skin, "No forecasts", "Choose a system that has finished.")
        return plots.chart(drawings.forecasts(run, run.results[system]), skin)

    def _draw_verdict(self, skin: Skin) -> RenderableType:
        run = self.session.run
        if run is None:
            return ""
        words = ("So far: " if run.missing and run.results else "") + verdict(run)
        line = plain(words, skin, "warning" if run.settings.look_ahead else "ink", bold=True)
        return line + plain(f" Not saved. {run.unsaved}", skin, "bad") if run.unsaved else line
