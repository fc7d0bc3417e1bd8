"""Where prices come from. Light to import: the readers load only when they are used."""

from dataclasses import dataclass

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
