"""One choice among several, on one line however many there are."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.message import Message

from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.text import clickable, solid
from btcwolf.views.skin import Skin
from btcwolf.views.table import printable


class Carousel(Canvas):
    """Labels that do not fit give way to an arrow, those farthest from the chosen one first."""

    class Turned(Message):
        pass

    def __init__(self, labels: Sequence[str], at: int, *, id: str | None = None) -> None:
        super().__init__(self._line, lambda: (self.labels, self.at), id=id)
        self.labels, self.at = labels, at

    def action_point(self, at: int) -> None:
        self.at = at % len(self.labels)
        self.post_message(self.Turned())

    def _line(self, skin: Skin) -> Text:
        shown = list(range(len(self.labels)))
        while len(shown) > 1 and self._width(shown) > self.room:
            shown.remove(max(shown[0], shown[-1], key=lambda at: abs(at - self.at)))
        parts = [(f" {printable(self.labels[at])} ", at) for at in shown]
        parts = [("←", shown[0] - 1), *parts, ("→", shown[-1] + 1)]
        line = Text(no_wrap=True, overflow="ellipsis")
        for text, at in parts:
            if 0 <= at < len(self.labels):
                style = solid(skin, "forecast") if at == self.at else skin.style("muted")
                line.append(text, style + clickable(f"point({at})"))
        return line

    def _width(self, shown: list[int]) -> int:
        arrows = (shown[0] > 0) + (shown[-1] < len(self.labels) - 1)
        return sum(cell_len(self.labels[at]) + 2 for at in shown) + arrows
