"""The form's fields: where each stands, what it offers and what it means."""

from typing import NamedTuple

from btcwolf.engine.methods import CHOICES
from btcwolf.engine.settings import DEFAULT_TEST_SIZE
from btcwolf.engine.settings import OPTIONS as STUDY
from btcwolf.errors import BtcwolfError


class Spec(NamedTuple):
    label: str
    meaning: str
    blank: str = ""  # what an empty field stands for


_BLANKS = {"test_size": str(DEFAULT_TEST_SIZE), "test_start": "date"}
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
    "my_decomp": Spec("My split", "Your own split(values, modes), beside ours.", "my.py:split"),
    "my_model": Spec("My model", "Your own regressor: sklearn.svm:SVR works too.", "my.py:make"),
    "space": Spec("Space", "What to tune in your own model.", "C=0.1:10 kernel=rbf,linear"),
    **{name: Spec(each.label, each.help, _BLANKS.get(name, "")) for name, each in STUDY.items()},
    "fee": Spec("Fee %", "The cost of a trade, for the long-or-flat return."),
    "saved": Spec("Saved", "Reuse saved results, or compute everything afresh."),
}
TRADE = {  # the Forecast pane's
    "horizon": Spec("Horizon", "How many bars to look ahead.", "1"),
    "stop": Spec("Stop", "Where to cut a loss: -5% or 65k; above the close, if short."),
    "take_profit": Spec("Take-profit", "Where to take a gain: +10% or 72,500."),
    "capital": Spec("Capital", "The money that you have, such as 100k, to size a position."),
    "risk": Spec("Risk", "The position's 99% value at risk, such as 2% or $500.", "2%"),
    "price": Spec("Your price", "Gives the chance of closing above and below a price."),
}
OPTIONS = {
    "kind": {"sample": "sample", "file": "file", "ticker": "ticker"},
    **{name: {m.name: m.label for m in known.values()} for name, known in CHOICES.items()},
    **{
        name: dict(zip(option.takes, option.takes, strict=True))
        for name, option in STUDY.items()
        if isinstance(option.takes, tuple)
    },
    **{name: {"no": "no", "yes": "yes"} for name, each in STUDY.items() if each.takes == "FLAG"},
    "saved": {"reuse": "reuse", "fresh": "fresh"},
}
MANY = ("decomp", "model")


def _rows(names: list[str]) -> list[tuple[str, ...]]:
    """Choices have a row each, and typed fields stand in pairs."""
    rows: list[tuple[str, ...]] = []
    for name in names:
        if rows and len(rows[-1]) == 1 and not {name, *rows[-1]} & OPTIONS.keys():
            rows[-1] += (name,)
        else:
            rows.append((name,))
    return rows


_USUAL = ["target", "horizon", "protocol", "test_size", "test_start"]
_OWN = [("my_decomp",), ("my_model",), ("space",)]
_RARE = [*_OWN, *_rows([*(name for name in STUDY if name not in _USUAL), "saved", "fee"])]
_ABOUT_A_FILE = [("column", "symbol"), ("sheet", "exchange")]
SECTIONS = {
    "Prices": [("kind",), ("data",), ("ticker",), *_ABOUT_A_FILE, ("start", "end")],
    "Study": [*_rows([*MANY, *_USUAL]), *_RARE],
}
FOLDED = [*_ABOUT_A_FILE, *_RARE]


def label_of(field: str) -> str:
    spec = SPECS.get(field) or TRADE.get(field)
    return spec.label if spec else field


def told(error: BtcwolfError) -> str:
    """With each option named as the form names it."""
    return error.worded(label_of)
