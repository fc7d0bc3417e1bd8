"""The screen under the panes, which is styled once. Textual would style it three times over."""

from textual import events
from textual.geometry import Size
from textual.screen import Screen

WIDTHS = [(0, "-narrow"), (110, "-medium"), (160, "-wide")]
HEIGHTS = [(0, "-short"), (32, "-middling"), (50, "-tall")]


class MainScreen(Screen[object]):
    BLANK = True

    def __init__(self, size: Size) -> None:
        reached = (
            [name for least, name in points if length >= least][-1]
            for length, points in zip(size, (WIDTHS, HEIGHTS), strict=True)
        )
        super().__init__(id="_default", classes=" ".join(reached))

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False
