"""Real daily Bitcoin closes that work offline. LICENCE.md beside them has the credit."""

from importlib.resources import files

import numpy as np

from btcwolf.engine.bars import Bars
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.span import Span

NAME = "BTC-USD (bundled Coin Metrics sample)"


def read_sample(span: Span) -> PriceSeries:
    lines = files(__name__).joinpath("btc-usd.csv").read_text("ascii").splitlines()
    table = np.loadtxt(lines, "datetime64[s],float64", delimiter=",", skiprows=1)
    bars = Bars.of_closes(table["f0"], table["f1"])
    ends = bars.times[-1].astype("datetime64[D]")
    hint = f"The sample ends on {ends}. For current prices, use the ticker BTC-USD."
    return clean(Rows(NAME, bars, notes=(hint,)), span)
