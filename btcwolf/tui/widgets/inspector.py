"""A chart to zoom into, pan along and read values off, by key or mouse."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.geometry import Region
from textual.strip import Strip

from btcwolf.tui.widgets.canvas import Canvas, Draw
from btcwolf.tui.zoom import Zoom
from btcwolf.views.charts.crosshair import Stack, draw_crosshair
from btcwolf.views.charts.dates import seconds
from btcwolf.views.charts.grid import Grid
from btcwolf.views.charts.plot import Plot
from btcwolf.views.skin import Skin

ZOOM_STEP = 1.6
PAN_STEP = 0.2  # of the bars in sight


def _key(keys: str, action: str, label: str, tooltip: str, shown: str = "") -> Binding:
    action = f"chart({action!r})"
    return Binding(keys, action, label, bool(shown), shown or None, tooltip=tooltip)


# For the pane or dialog that holds the chart, whose `action_chart` hands them on.
CHART_KEYS = [
    _key("comma", "step(-1)", "Read", "Move the crosshair back a column (point)", ",."),
    _key("full_stop", "step(1)", "Read on", "Move the crosshair on a column (point)"),
    _key("plus,equals_sign", "zoom(1)", "Zoom", "Zoom in (wheel)", "+-"),
    _key("minus", "zoom(-1)", "Zoom out", "Zoom out (wheel)"),
    _key("left", "pan(-1)", "Pan", "Go back in time (drag)", "←→"),
    _key("right", "pan(1)", "Pan on", "Go on in time (drag)"),
    _key("l", "log", "Log", "Switch the logarithmic scale on or off", "l"),
    _key("0", "zoom(-99)", "All dates", "Show the whole series", "0"),
    _key("left_square_bracket", "nudge(-1)", "Bar before", "Move the crosshair back one bar"),
    _key("right_square_bracket", "nudge(1)", "Next bar", "Move the crosshair on one bar"),
    _key("home", "end(False)", "First bar", "Put the crosshair on the first bar"),
    _key("end", "end(True)", "Last bar", "Put the crosshair on the last bar"),
    _key("i", "crosshair", "Crosshair", "Show or hide the crosshair"),
]


class Inspector(Canvas):
    """The chart is kept, and the crosshair drawn on a copy. `instead` stands in for no chart."""

    def __init__(self, instead: Draw, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(instead, self._state, id=id, classes=classes)
        self.stack: Stack | None = None
        self.zoom = Zoom.of(0)
        self.bar: int | None = None  # under the crosshair
        self.logarithmic = False
        self._plots: list[Plot] = []
        self._plotted: object = None
        self._frames: list[Grid] = []  # the latest two of this chart
        self._grip: tuple[int, Zoom] | None = None  # where a drag began

    def show(self, stack: Stack | None) -> None:
        """The dates in sight, and the crosshair's, stay as far as the new chart has them."""
        before, self.stack = self.stack, stack
        if stack is None or before is None:
            self.zoom, self.bar = Zoom.of(len(stack.times) if stack else 0), None
        elif stack is not before:
            first, last = stack.times.searchsorted(before.times[[self.zoom.start, self.zoom.last]])
            whole = self.zoom.count == self.zoom.total
            self.zoom = Zoom.of(len(stack.times), first, None if whole else last - first + 1)
            if self.bar is not None:
                self.bar = self.zoom.nearest(int(stack.times.searchsorted(before.times[self.bar])))
        self.redraw()

    def action_zoom(self, steps: int) -> None:
        self._move(self.zoom.scaled(ZOOM_STEP**-steps, self.bar), self.bar)

    def action_pan(self, steps: int) -> None:
        self._move(self.zoom.shifted(steps * PAN_STEP), self.bar)

    def action_step(self, columns: int) -> None:
        across = self._plots[0].columns if self._plots else 1
        self.action_nudge(columns * max(round(self.zoom.count / across), 1))

    def action_nudge(self, bars: int) -> None:
        """The first key finds the crosshair on the latest bar in sight."""
        bar = self.zoom.last if self.bar is None else self.bar + bars
        self._move(self.zoom.showing(bar), bar)

    def action_end(self, last: bool) -> None:
        bar = self.zoom.total - 1 if last else 0
        self._move(self.zoom.showing(bar), bar)

    def action_crosshair(self) -> None:
        self._move(self.zoom, self.zoom.last if self.bar is None else None)

    def action_log(self) -> None:
        self.logarithmic = not self.logarithmic
        self.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._move(self.zoom.scaled(1 / ZOOM_STEP, self._bar_at(event)), self.bar)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._move(self.zoom.scaled(ZOOM_STEP, self._bar_at(event)), self.bar)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._grip = event.screen_x, self.zoom
        self._move(self.zoom, self._bar_at(event))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self._grip and self._plots:
            x, zoom = self._grip
            self._move(zoom.shifted((x - event.screen_x) / self._plots[0].columns), self.bar)
        else:
            self._grip = None
            self._move(self.zoom, self._bar_at(event))

    def paint(self, width: int, height: int | None, skin: Skin) -> list[Strip]:
        if self.stack is None or not height:
            self._plots, self._plotted, self._frames = [], None, []
            return super().paint(width, height, skin)
        with np.errstate(all="ignore"):
            frame = self._chart(self.stack, width, height, skin).copied()
            if self.bar is not None:
                plots = [replace(plot, grid=frame) for plot in self._plots]
                draw_crosshair(self.stack, plots, self.bar)
        self._frames = [*self._frames[-1:], frame]
        lines = Segment.split_lines(Segment.apply_style(frame.segments(), self.base))
        return [Strip(line, width) for line in lines]

    def changes(self, before: list[Strip], after: list[Strip]) -> Iterable[Region]:
        if len(self._frames) < 2:
            return super().changes(before, after)
        runs = self._frames[0].differences(self._frames[1])
        return (Region(column, row, length, 1) for row, column, length in runs)

    def _chart(self, stack: Stack, width: int, height: int, skin: Skin) -> Grid:
        wanted = stack, self.zoom, self.logarithmic, width, height, skin
        if wanted != self._plotted:
            self._plotted, self._frames = wanted, []
            self._plots = stack.paint(Grid(width, height, skin), self.zoom.bars, self.logarithmic)
        return self._plots[0].grid

    def _state(self) -> object:
        return (self.stack, self.zoom, self.bar, self.logarithmic) if self.stack else object()

    def _move(self, zoom: Zoom, bar: int | None) -> None:
        self.zoom, self.bar = zoom, None if bar is None else zoom.nearest(bar)
        self.call_later(self.redraw)  # moves that are queued up are drawn as one

    def _bar_at(self, event: events.MouseEvent) -> int | None:
        """None to the left of the plots, so that the pointer can put the crosshair away."""
        at = event.get_content_offset(self)
        if self.stack is None or not self._plots or at is None or at.x < self._plots[0].left:
            return None
        plot, moments = self._plots[0], seconds(self.stack.times[self.zoom.bars])
        moment = np.interp(at.x - plot.left, [0, plot.columns - 1], moments[[0, -1]])
        return self.zoom.start + int(np.abs(moments - moment).argmin())
