"""The panes that are loaded once the first is on the screen."""

from btcwolf.tui.panes.audit.pane import AuditPane
from btcwolf.tui.panes.base import Pane
from btcwolf.tui.panes.forecast.pane import ForecastPane
from btcwolf.tui.panes.history.pane import HistoryPane
from btcwolf.tui.panes.hunt.pane import HuntPane
from btcwolf.tui.panes.modes import ModesPane
from btcwolf.tui.panes.results.pane import ResultsPane
from btcwolf.tui.panes.watch.pane import WatchPane

PANES: dict[str, type[Pane]] = {
    "hunt": HuntPane,
    "modes": ModesPane,
    "results": ResultsPane,
    "forecast": ForecastPane,
    "audit": AuditPane,
    "history": HistoryPane,
    "watch": WatchPane,
}
