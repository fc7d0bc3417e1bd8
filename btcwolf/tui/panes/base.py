"""What every pane has in common."""

from functools import cached_property

from rich.console import RenderableType
from textual.containers import Vertical

from btcwolf.errors import SourceError
from btcwolf.runs import Run
from btcwolf.tui.fields import told
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.text import button, notice
from btcwolf.views.skin import Skin


class Pane(Vertical, can_focus=True):
    """Only the pane in sight is ever asked to draw."""

    BLANK = True  # all that shows of it is its background

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    @property
    def moving(self) -> bool:
        """Whether it wants `advance` to be called, frame after frame."""
        return False

    @property
    def subject(self) -> Run | str:
        """The run on show, or the name of the prices, for the line above the pane."""
        run, prices = self.session.run, self.session.prices
        return run if run and prices.are(run.series) else prices.name

    def watch_has_focus(self, _: bool) -> None:
        """No style depends on it, and Textual would work out those of all that is inside."""

    def enter(self) -> None:
        """The pane has come into sight."""
        self.screen.set_focus(self)

    def advance(self) -> None:
        """Move on by one frame."""

    def prepare(self) -> None:
        """Start on whatever it will show first. This is called out of sight too."""

    def update(self) -> None:
        """Bring whatever is not a canvas into line with the session."""

    def redraw(self) -> None:
        self.update()
        for canvas in self._canvases:
            canvas.redraw()

    def go_to(self, pane: str) -> None:
        self.app.call_later(self.app.run_action, f"show({pane!r})")

    def engine_is_free(self) -> bool:
        """Says so if it is not."""
        if self.session.active:
            self.session.tell("The wolves are busy. Wait for them, or press x to stop them.")
        return self.session.active is None

    @cached_property
    def _canvases(self) -> list[Canvas]:
        return list(self.query(Canvas))


class Opening(Pane):
    """Stands in for a pane that is still being loaded."""

    @property
    def subject(self) -> str:
        return "Opening…"


def no_run(skin: Skin, promise: str) -> RenderableType:
    start = button("Run the systems chosen in Set-up", "r", skin)
    return notice(skin, "No run yet", promise, start, "History (7) reopens an earlier one.")


def no_prices(session: Session, skin: Skin, keys: bool = True) -> RenderableType:
    """Why there is no series to draw. Without `keys`, no letter is offered."""
    prices = session.prices
    ticker = prices.source.ticker if prices.source else None
    fetch = [button("Fetch it from Yahoo", "g", skin)] if ticker and keys else []
    if prices.error:
        again = fetch if isinstance(prices.error, SourceError) else []
        return notice(skin, "No prices", told(prices.error), *again, role="bad")
    if prices.loading:
        return notice(skin, f"Fetching {ticker} from Yahoo…" if ticker else "Reading the prices…")
    return notice(skin, f"{ticker} is not fetched yet", "The network waits for your word.", *fetch)
