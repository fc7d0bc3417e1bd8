"""Buttons to step and play, and a track to click or drag along."""

from collections.abc import Callable

from rich.text import Text
from textual import events

from btcwolf.tui.panes.hunt.playback import Playback
from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.text import pressing
from btcwolf.views.skin import Skin

BUTTON_CELLS, COUNTER_CELLS = 11, 16


class Transport(Canvas):
    def __init__(self, playback: Callable[[], Playback | None], moved: Callable[[], None]) -> None:
        super().__init__(self._line)
        self._playback, self._moved = playback, moved

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        playback, cell = self._playback(), event.x - BUTTON_CELLS
        if playback and event.button and 0 <= cell < self._cells:
            playback.seek(round(cell / (self._cells - 1) * playback.last))
            self._moved()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.on_mouse_down(event)

    @property
    def _cells(self) -> int:
        return max(self.room - BUTTON_CELLS - COUNTER_CELLS, 2)

    def _line(self, skin: Skin) -> Text:
        playback, key = self._playback(), skin.style("price", bold=True)
        if playback is None:
            return Text()
        head = round(playback.at / playback.last * (self._cells - 1))
        return Text.assemble(
            (" ← ", key + pressing("left")),
            ("pause" if playback.playing else " play", key + pressing("space")),
            (" → ", key + pressing("right")),
            ("━" * head + "●", skin.style("alpha")),
            ("─" * (self._cells - head - 1), skin.style("axis")),
            (f" move {playback.at} of {playback.last}", skin.style("muted")),
            no_wrap=True,
            overflow="crop",
        )
