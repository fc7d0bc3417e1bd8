"""The words around the cone."""

from collections.abc import Iterator

from rich.text import Text

from btcwolf.jobs.risk import Risk
from btcwolf.tui.panes.forecast.figures import Figures
from btcwolf.tui.widgets.text import pressing
from btcwolf.views import numbers, watch
from btcwolf.views.forecast import tables, words
from btcwolf.views.scores import percent
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain


def titles(risk: Risk, width: int) -> tuple[str, str]:
    """For the top border and the bottom one, which takes what the top has no room for."""
    title, below = words.headline(risk), risk.series.name
    if risk.forecast == risk.last_close:
        title = (
            f"{title.rpartition(': ')[0]}: around the last close, {numbers.price(risk.forecast)}"
        )
    elif len(title) > width - 6:
        title, _, change = title.partition(" (")
        below = f"{below} · {change.removesuffix(')')}"
    return title, below


def value_at_risk(figures: Figures, skin: Skin) -> Text:
    line = plain(" VaR, short" if figures.risk.trade.short else " Value at risk", skin, bold=True)
    for level, loss in figures.var.items():
        line += plain(f"  {level}%: ", skin, "muted") + plain(percent(loss), skin, "bad", bold=True)
    return line


def centre(figures: Figures, skin: Skin) -> Iterator[Text]:
    """Where the centre comes from, and whether the figures are current."""
    if made := figures.made:
        yield plain(figures.skill, skin)
        if made.unsaved:
            yield plain(f"Not saved. {made.unsaved}", skin, "bad")
        elif made.late:
            yield plain(words.LATE, skin, "warning")
        return
    yield Text.assemble(
        plain("From the volatility model. ", skin, "muted"),
        ("f", skin.style("price", bold=True) + pressing("f")),
        (" lets the systems move the centre, and saves it.", skin.style("muted") + pressing("f")),
    )
    if figures.watched.stale:
        old = f"Out of date: the last close is {watch.age(figures.watched.age)} old."
        yield plain(figures.risk.series.stale or old, skin, "warning")


def reading(figures: Figures, skin: Skin) -> Text:
    """How to read the backtest."""
    closes_only = figures.risk.trade.stop and not figures.risk.series.bars.has_ranges
    return plain(words.CLOSES_ONLY if closes_only else tables.NOTE, skin, "muted")
