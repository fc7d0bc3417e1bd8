"""Where prices come from. Light to import: the readers load only when they are used."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from btcwolf.dates import as_typed

LIVE_TICKER = "BTC-USD"


@dataclass(frozen=True)
class Source:
    """A file (`-` is standard input), a ticker or, with neither, the bundled sample.

    `start` and `end` are ISO dates as the user typed them, both inclusive.
    """

    data: str | None = None
    ticker: str | None = None
    column: str | None = None
    symbol: str | None = None
    start: str | None = None
    end: str | None = None
    sheet: str | None = None
    exchange: str | None = None

    @classmethod
    def of(cls, *given: object) -> "Source":
        """From Python's own values, such as paths and dates."""
        return cls(*(None if each is None else as_typed(each) for each in given))

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def with_options(self, options: "Source") -> "Source":
        """With those of the options that are given and that apply to its kind."""
        if self.ticker is not None:
            options = replace(options, symbol=None, sheet=None, exchange=None)
        return replace(self, **options.given)


def several(files: Iterable[str], tickers: Iterable[str]) -> list[Source]:
    return [*(Source(data=file) for file in files), *(Source(ticker=each) for each in tickers)]
