"""The form's fields: where each stands, what it offers and what it means."""

from typing import NamedTuple

from btcwolf.engine.settings import CHOICES
from btcwolf.engine.systems import CONTROL, DECOMPOSITIONS, MODELS


class Spec(NamedTuple):
    label: str
    meaning: str
    blank: str = ""  # what an empty field stands for


SPECS = {
    "kind": Spec("Source", "The bundled Bitcoin sample, a file of yours, or a Yahoo symbol."),
    "data": Spec("File", "A CSV, JSON, Parquet or xlsx file. Enter reads it.", "prices.csv"),
    "ticker": Spec("Ticker", "A Yahoo symbol. Enter fetches it.", "BTC-USD"),
    "column": Spec("Column", "The column of prices, if it is not the close.", "auto"),
    "symbol": Spec("Symbol", "One asset in a file of many.", "auto"),
    "sheet": Spec("Sheet", "One sheet of a workbook.", "auto"),
    "exchange": Spec("Market", "The exchange whose holidays and hours apply: XNYS, LSE.", "auto"),
    "start": Spec("From", "The first date to use, such as 2020-01-31.", "first"),
    "end": Spec("To", "The last date to use, inclusive.", "last"),
    "decomp": Spec("Decomp", "How the price is split into modes; none is a control."),
    "model": Spec("Models", "What learns the next move from the modes."),
    "protocol": Spec("Protocol", "Only causal is honest: the other two see the future."),
    "test_size": Spec("Test", "The share of bars kept for the test, or their number.", "0.2"),
    "test_start": Spec("or from", "The first test date, in place of a size.", "date"),
    "wolves": Spec("Wolves", "The size of the pack. Each wolf tries one set of values."),
    "iterations": Spec("Moves", "Iterations: how many times the pack moves."),
    "modes": Spec("Modes", "How many components the price is split into."),
    "window": Spec("Window", "The bars that are decomposed for each forecast."),
    "train_rows": Spec("Rows", "The most rows that a model learns from."),
    "seed": Spec("Seed", "Fixes every random choice."),
    "search": Spec("Search", "Grey wolves, or random search as a control."),
    "fee": Spec("Fee %", "The cost of a trade, for the long-or-flat return."),
    "backend": Spec("Backend", "Our kernels, or the much slower stock libraries."),
    "saved": Spec("Saved", "Reuse saved results, or compute everything afresh."),
}
OPTIONS = {
    "kind": {"sample": "sample", "file": "file", "ticker": "ticker"},
    "decomp": DECOMPOSITIONS | {CONTROL: CONTROL},
    "model": MODELS,
    **{name: dict(zip(values, values, strict=True)) for name, values in CHOICES.items()},
    "saved": {"reuse": "reuse", "fresh": "fresh"},
}
MANY = ("decomp", "model")
SECTIONS = {
    "Prices": [
        *[("kind",), ("data",), ("ticker",)],
        *[("column", "symbol"), ("sheet", "exchange"), ("start", "end")],
    ],
    "Study": [
        *[("decomp",), ("model",), ("protocol",), ("test_size", "test_start")],
        *[("wolves", "iterations"), ("modes", "window"), ("train_rows", "seed")],
        *[("search",), ("backend",), ("saved",), ("fee",)],
    ],
}
