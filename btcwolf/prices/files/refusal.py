"""Why a file is refused, and the limits past which it is."""

from collections.abc import Sequence

from btcwolf.errors import named
from btcwolf.prices.wording import listed

MOST_BYTES = 500_000_000
MOST_ROWS = 5_000_000
USE_ISO = "Save the dates as YYYY-MM-DD."


class Unreadable(Exception):
    """What is wrong with a file, as the rest of a sentence that starts with its name."""

    def __init__(self, message: str, field: str = "data") -> None:
        super().__init__(message)
        self.field = field


def choose(problem: str, option: str, choices: Sequence[str]) -> Unreadable:
    """A refusal that an option settles."""
    return Unreadable(f"{problem}. Choose one with {named(option)}: {listed(choices)}.", option)


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Unreadable(f"is over the limit of {MOST_BYTES / 1e6:g} MB. Save a part of it.")


def check_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise Unreadable(f"is over the limit of {MOST_ROWS:,} rows. Save a part of it.")
