"""The keys of the pane in sight, and what the terms mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from rich.console import Group, RenderableType
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from btcwolf.tui.dialogs.base import Dialog
from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.hints import key_name
from btcwolf.tui.widgets.text import pairs
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain

TERMS = {
    "The study": [
        ("System", "One decomposition feeding one model, such as VMD + RGP."),
        ("Naive", "The forecast that nothing changes. It is very hard to beat; a tie is usual."),
        ("Baselines", "Textbook forecasts. A system that only matches one has found nothing."),
        ("Combined", "The systems' mean, trusted only as far as its record has earned."),
        ("Mode", "One component of the price, slow or fast. Modes and remainder add up to it."),
        ("MODWT, EWT", "Wavelet decompositions, with fixed bands or bands fitted to the data."),
        ("EMD, VMD", "Empirical and variational mode decomposition."),
        ("CEEMDAN, SSA", "EMD averaged over added noise; singular spectrum analysis."),
        ("Per mode", "One model for each mode, with their forecasts added up."),
        ("RGP, SVR", "Gaussian process regression; support vector regression."),
        ("kNN, RT, FFNN", "Nearest neighbours; a regression tree; a small neural network."),
        ("Linear", "Ridge regression."),
        ("Causal", "Every forecast uses only prices that were known when it was made."),
        ("Look-ahead", "Later prices leak into a forecast, so nobody could have traded on it."),
        ("Whole", "Look-ahead: the series is decomposed once, future and all."),
        ("Same-day", "Look-ahead: a day's own modes are used to 'forecast' that day."),
    ],
    "The hunt": [
        ("Wolf", "One trial set of a model's hyperparameters, drawn as a point."),
        ("α β δ", "Alpha, beta and delta: the three best so far. The pack closes in on them."),
        ("Validation", "The bars just before the test, on which wolves are scored."),
        ("Shading", "Brighter ground is where the wolves of this hunt found lower errors."),
    ],
    "The risk": [
        ("Cone", "Where the close should fall 50, 80, 90 and 95 times in 100."),
        ("VaR", "Value at risk: the loss that only 5 or 1 outcomes in 100 exceed."),
        ("Shortfall", "The mean of the losses that do exceed it."),
        ("Touch", "The chance of reaching a price at any time within the horizon."),
        ("Pctl", "Expected volatility, as a percentile of the asset's own past."),
    ],
    "The results": [
        ("RMSE, MAE", "Root mean square and mean absolute error, in the price's own units."),
        ("MAPE", "Mean absolute error as a percentage of the price."),
        ("x naive", "RMSE over naive's RMSE. Below 1 is better than naive."),
        ("Verdict", "Beats, ties or worse, once luck and the number of systems are allowed for."),
        ("Beats all", "Better than the strongest baseline too."),
        ("No skill", "Better than naive only by following a steady drift, or rounding."),
        ("Lagged copy", "An outside forecast that repeats the last value that it saw."),
        ("Too good", "An outside forecast so accurate that it has probably seen the future."),
        ("DM p", "Diebold-Mariano test against naive. Above 0.05, the gap may well be luck."),
        ("Holm p", "The same, allowing for the number of systems tried."),
        ("Base p", "The same against the strongest baseline."),
        ("QLIKE, x HAR", "A volatility forecast's loss; the same over that of log-HAR."),
        ("MCS p", "Model confidence set. Above 0.1, it cannot be told from the best."),
        ("Direction", "How often up or down was called rightly; Dir. p tests that."),
        ("Return", "From holding only when a rise is forecast, after fees."),
        ("Luck p", "Whether the trades were timed better than chance. Above 0.05, they were not."),
        ("Cover, Score", "How often the 90% interval held the price; its width plus misses."),
    ],
}


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "close", show=False),
        Binding("down", "scroll(1)", "Scroll", key_display="↑↓", priority=True),
    ]

    def __init__(self, pane: str, own: Sequence[BindingType], rest: Sequence[BindingType]) -> None:
        super().__init__("Help")
        general = [row for row in self._keys(rest) if not row[0][0].isdigit()]
        self._sections = {
            f"Keys in {pane}": list(self._keys(own)),
            "Keys everywhere": [("1 to 8", "Go to a pane"), *general, ("^p", "Open the menu")],
            **TERMS,
        }
        if not rest:  # over another dialog, where those keys do not work
            del self._sections["Keys everywhere"]

    def contents(self) -> Iterable[Widget]:
        yield VerticalScroll(Canvas(self._draw, classes="words"))

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

    def _keys(self, bindings: Sequence[BindingType]) -> Iterator[tuple[str, str]]:
        keys: dict[str, list[str]] = {}
        explained = [each for each in Binding.make_bindings(bindings) if each.tooltip]
        alone = {key_name(each) for each in explained if not each.key_display}
        for binding in explained:
            if alone & set(binding.key_display or ""):  # the footer shows a pair; each has a row
                binding = replace(binding, key_display=None)
            keys.setdefault(binding.tooltip, []).append(key_name(binding))
        return ((" ".join(dict.fromkeys(names)), words) for words, names in keys.items())

    def _draw(self, skin: Skin) -> RenderableType:
        parts: list[RenderableType] = []
        for heading, rows in self._sections.items():
            padded = [(name.ljust(13), words) for name, words in rows]
            parts += [plain(heading, skin, "price", bold=True), pairs(padded, skin, "forecast"), ""]
        return Group(*parts[:-1])
