"""A line of options to pick one or several from, and a line of text to type."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip
from textual.widgets import Input

from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.text import clickable, solid
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import printable


class Options(Canvas, can_focus=True):
    """`labels` are by value. The owner answers `Picked` by calling `select`.

    With `usual`, which is what "all" picks, several can be picked. The cursor starts on `first`.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", "Choose", key_display="←→"),
        Binding("space,enter", "pick", "Pick"),
        Binding("s", "only", "Only this"),
        Binding("a", "all", "All"),
    ]

    @dataclass
    class Picked(Message):
        options: "Options"
        values: list[str]

    def __init__(
        self,
        labels: Mapping[str, str],
        *,
        usual: Sequence[str] = (),
        first: str | None = None,
        risky: Sequence[str] = (),
        id: str | None = None,
    ) -> None:
        super().__init__(self._line, lambda: (self.values, self._at), id=id)
        self.values: list[str] = []
        self._labels, self._usual, self._risky = labels, usual, risky
        self._many = bool(usual)
        self._at = list(labels).index(first) if first else 0

    def select(self, *values: str) -> None:
        self.values = [value for value in self._labels if value in values]
        if self.values and not self._many:
            self._at = list(self._labels).index(self.values[0])
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._many or action not in ("pick", "only", "all")

    def action_step(self, by: int) -> None:
        self._at = (self._at + by) % len(self._labels)
        if not self._many:
            self.action_pick()
        self.redraw()

    def action_point(self, at: int) -> None:
        self._at = at
        self.action_pick()

    def action_pick(self) -> None:
        value = list(self._labels)[self._at]
        self._pick(*({*self.values} ^ {value} if self._many else {value}))

    def action_only(self) -> None:
        self._pick(list(self._labels)[self._at])

    def action_all(self) -> None:
        self._pick(*self._usual)

    def _pick(self, *values: str) -> None:
        self.select(*values)
        self.post_message(self.Picked(self, self.values))

    def _line(self, skin: Skin) -> Text:
        labels = self._labels
        roomy = self.room >= max(sum(len(label) + 4 for label in labels.values()) - 2, 32)
        inside, between = " " * (roomy or not self._many), " " * (1 + roomy)
        on, off = "■□" if self._many else "●○"
        parts = []
        for at, (value, label) in enumerate(labels.items()):
            chosen = value in self.values
            role: Role = (
                "muted" if not chosen else "warning" if value in self._risky else "forecast"
            )
            style: Style = skin.style(role, bold=chosen)
            if self.has_focus and at == self._at:
                style = solid(skin, role)
            mark = on if chosen else off
            parts.append(Text.assemble((mark + inside + label, style + clickable(f"point({at})"))))
        return Text(between).join(parts)


class Field(Input):
    """One line high, with a cursor that does not blink: a blink is traffic on an idle line."""

    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(value, placeholder, id=id, compact=True)
        self.cursor_blink = False

    def render_line(self, y: int) -> Strip:
        """A file's name may hold characters that would steer the terminal."""
        return Strip(Segment(printable(part.text), part.style) for part in super().render_line(y))
