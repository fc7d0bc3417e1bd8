"""The footer: the keys that work just now, as many as fit, each one a button."""

from rich.text import Text
from textual.binding import Binding
from textual.keys import format_key

from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.text import pressing
from btcwolf.views.skin import Skin

ALWAYS = ("start", "stop", "help", "quit")  # the last actions to give way


def key_name(binding: Binding) -> str:
    key = binding.key
    return binding.key_display or (key if key == "enter" else format_key(key)).replace("ctrl+", "^")


class Hints(Canvas):
    def __init__(self) -> None:
        super().__init__(self._line, self._shown)

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def _shown(self) -> list[tuple[Binding, bool]]:
        """Each action's first key, and whether it works throughout the app."""
        found: dict[str, tuple[Binding, bool]] = {}
        for node, binding, enabled, _ in self.screen.active_bindings.values():
            if binding.show and enabled:
                found.setdefault(binding.action, (binding, node is self.app))
        return list(found.values())

    def _line(self, skin: Skin) -> Text:
        shown = self._shown()
        hints = {binding: self._hint(binding, skin) for binding, _ in shown}
        room = self.room + 1  # the last hint's trailing space can go
        by_need = sorted(hints, key=lambda each: each.action not in ALWAYS)
        for binding in reversed(by_need):
            if sum(hint.cell_len for hint in hints.values()) > room:
                del hints[binding]
        left, right = (
            Text().join(hints[key] for key, general in shown if key in hints and general == side)
            for side in (False, True)
        )
        gap = " " * (room - 1 - left.cell_len - right.cell_len)
        return Text.assemble(left, gap, right, no_wrap=True, overflow="crop")

    def _hint(self, binding: Binding, skin: Skin) -> Text:
        key = key_name(binding)
        return Text.assemble(
            (f" {key} ", skin.style("price", bold=True) + pressing(binding.key)),
            (f"{binding.description} ", skin.style("ink") + pressing(binding.key)),
        )
