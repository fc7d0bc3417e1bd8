"""The table of systems, the heat map, and the verdict."""

from dataclasses import replace
from typing import ClassVar

from rich.console import Group, RenderableType
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input

from btcwolf.engine.methods import OUTSIDE, System
from btcwolf.runs import COMBINED, Run
from btcwolf.tui.panes.base import Pane, no_run
from btcwolf.tui.panes.hunt.pane import HuntPane
from btcwolf.tui.panes.results.detail import Detail, titled
from btcwolf.tui.panes.results.export import Export
from btcwolf.tui.panes.results.ranking import sorted_by
from btcwolf.tui.panes.results.scoring import Scoring
from btcwolf.tui.panes.results.sheet import RankingSheet
from btcwolf.tui.panes.results.standings import Entry, Standings
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.options import Field
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.tui.widgets.text import border_keys, notice
from btcwolf.views import drawings, plots
from btcwolf.views.records import runs_csv
from btcwolf.views.results import describe_test
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain

PROMISE = "Here every system is ranked beside the naive forecast, as it finishes."
MAP_LINES, FINDING_LINES = 7, 4


class ResultsPane(Pane, can_focus=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Inspect its forecasts, errors and equity"),
        Binding("p", "tests", "p-values", show=False, tooltip="Show or hide the p-values"),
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
        self._scoring = Scoring(session)
        self._map_flipped = False
        self.sheet = RankingSheet()
        self._filter = Field(placeholder="Words to look for, such as vmd or knn", id="filter")
        self._heat = Canvas(self._draw_heat, self._state, id="heat", classes="panel")
        self._preview = Canvas(self._draw_preview, self._forecasts, id="preview", classes="panel")
        self._lower = Horizontal(self._heat, self._preview, id="lower")
        self._empty = Canvas(lambda skin: no_run(skin, PROMISE), lambda: 0, classes="panel")

    def compose(self) -> ComposeResult:
        yield from (self._empty, self._filter, self.sheet, self._lower)
        yield Canvas(self._draw_verdict, self._state, id="verdict", classes="caption")

    @property
    def standings(self) -> Standings | None:
        return self._scoring.standings

    @property
    def entry(self) -> Entry | None:
        row = self.sheet.current
        return row if isinstance(row, Entry) else None

    @property
    def system(self) -> System | None:
        row = self.sheet.current
        return row.system if isinstance(row, Entry) else row

    @property
    def subject(self) -> Run | str:
        return self.session.run or super().subject

    def enter(self) -> None:
        self.screen.set_focus(self.sheet)

    def on_resize(self) -> None:
        self.redraw()

    async def on_key(self, event: events.Key) -> None:
        """A key typed ahead of the table waits for it, unless it leads to another pane."""
        if not event.key.isdigit():
            await self._scoring.first()

    def prepare(self) -> None:
        """Out of sight, a run is scored as it starts and ends, and not after each system."""
        if not (self.session.running and self._scoring.is_current):
            self._scoring.follow()

    def update(self) -> None:
        self._scoring.follow()
        standings, empty = self.standings, self.session.run is None
        self._empty.display, self.sheet.display = empty, not empty
        self.sheet.follow(standings, self.session.running)
        self._lay_out(standings.run if standings else None)
        if standings:
            self._entitle(standings.run)
        else:
            entitle(self.sheet, "Scoring…")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.standings is not None and (action != "clear" or self._filter.display)

    @on(Sheet.Chosen)
    def action_open(self) -> None:
        run, system = self.standings and self.standings.run, self.system
        if run and self.entry:
            entries = [row for row in self.sheet.rows if isinstance(row, Entry)]
            self.app.push_screen(Detail(run, entries, self.entry), self._replay)
        elif run and system and system in run.failures:
            self.session.tell(run.failures[system].message, bad=True)

    def action_hunt(self) -> None:
        self._replay(self.system)

    def action_sort(self, by: int) -> None:
        self.sheet.sort_along(by)
        self.redraw()

    def action_reverse(self) -> None:
        self.sheet.reorder(replace(self.sheet.order, reverse=not self.sheet.order.reverse))
        self.redraw()

    def action_tests(self) -> None:
        self.sheet.flip("tests")
        self.redraw()

    def action_columns(self) -> None:
        self.sheet.page_columns()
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
        if self.standings:
            self.session.copy("The table, as CSV,", runs_csv([self.standings.run]))

    @on(Sheet.HeaderClicked)
    def _header_clicked(self, event: Sheet.HeaderClicked) -> None:
        if self.standings is None:
            return
        if event.column == self.sheet.marked:
            self.action_reverse()
        else:
            self.sheet.sort(event.column)
            self.redraw()

    @on(Sheet.Moved)
    def _moved(self) -> None:
        self.redraw()

    @on(Input.Changed)
    def _filtered(self, event: Input.Changed) -> None:
        self.sheet.reorder(replace(self.sheet.order, words=event.value))
        self.redraw()

    @on(Input.Submitted)
    def _filter_done(self, event: Input.Submitted) -> None:
        self._filter.display = bool(event.value)
        self.enter()

    def _lay_out(self, run: Run | None) -> None:
        """The charts get the lines that the table can spare."""
        if run is None:
            self._lower.display, self.sheet.styles.height = False, "1fr"
            return
        several = len(run.systems) > 1 and not run.outside
        self.set_class(not several, "-single")
        room = self.app.size.height - 5 - FINDING_LINES * any(run.findings.values())
        # The combination comes last, and neither it nor a filter should move the charts.
        extras = {*run.extras, *[COMBINED] * several}
        wanted = len(run.systems) + len(extras) + self.sheet.pinned + 3
        fits = room - min(wanted, 16) >= MAP_LINES
        self._lower.display = fits != self._map_flipped
        lines = min(wanted, max(room * 11 // 20, 16 if fits else 6))
        self.sheet.styles.height = lines if self._lower.display else "1fr"

    def _entitle(self, run: Run) -> None:
        last = self.sheet.order.view == "rest" and not self.sheet.goes_on
        keys = border_keys(
            ("p", "Summary" if self.sheet.order.view == "tests" else "p-values"),
            ("n", "Summary" if last else "More columns"),
            ("m", "Hide charts" if self._lower.display else "Charts"),
            ("c", "Copy"),
        )
        mark = "* LOOK-AHEAD · " * run.settings.look_ahead
        by = [f"by {sorted_by(run, self.sheet.order).name}"] * (
            self.sheet.marked not in self.sheet.in_sight
        )
        test, *aim = describe_test(run).split("; ")  # the dates go last, as a long title is cut
        entitle(self.sheet, mark + " · ".join([*aim, *by, test]), keys)
        entitle(self._heat, plots.marked_ratio_title(run))
        hunt = border_keys(("h", "Replay its hunt")) if self.system and not run.outside else ""
        entitle(self._preview, titled(run, self.entry) if self.entry else "", hunt)

    def _replay(self, system: System | None) -> None:
        if system and system.decomp != OUTSIDE:
            self.screen.query_one(HuntPane).replay(system)
            self.go_to("hunt")

    def _state(self) -> object:
        return self.standings, self.sheet.current

    def _forecasts(self) -> object:
        return [self.entry and self.entry.forecasts]

    def _draw_heat(self, skin: Skin) -> RenderableType:
        return plots.ratio_map(self.standings.run, skin, self.system) if self.standings else ""

    def _draw_preview(self, skin: Skin) -> RenderableType:
        if not (self.standings and self.entry and self.entry.forecasts):
            return notice(skin, "No forecasts", "Choose a system that has finished.")
        return plots.chart(drawings.forecasts(self.standings.run, self.entry.forecasts), skin)

    def _draw_verdict(self, skin: Skin) -> RenderableType:
        if self.standings is None:
            return ""
        run = self.standings.run
        words = "So far: " * bool(run.missing and run.results) + self.standings.verdict
        line = plain(words, skin, "warning" if run.settings.look_ahead else "ink", bold=True)
        if run.unsaved:
            line += plain(f" Not saved. {run.unsaved}", skin, "bad")
        findings = self.entry.findings if self.entry else ()
        return Group(*(plain(finding, skin, "warning") for finding in findings), line)
