"""The one shape that every format takes: rows of text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from btcwolf.prices.files.cells import Row, tidy
from btcwolf.prices.files.dates import kind_of
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.shapes import is_number

HEAD_ROWS = 200
_LEADING_COLUMNS = 30


@dataclass(frozen=True)
class Table:
    """`rows` starts afresh at each call. Delimited text gives one row for each line.

    `open_ended` says that the last line has no line break, as when a download was cut short.
    `from_1904` is a workbook's own word that its day numbers count from that year.
    """

    rows: Callable[[], Iterator[Row]]
    delimiter: str | None = None
    open_ended: bool = False
    from_1904: bool = False
    notes: tuple[str, ...] = ()

    def head(self) -> list[Row]:
        return list(map(tidy, islice(self.rows(), HEAD_ROWS)))

    def place(self, number: int) -> str:
        return f"{'line' if self.delimiter else 'row'} {number:,}"

    def fit(self) -> tuple[int, bool, int]:
        """How well it sets dates and prices apart; failing that, how many rows it splits.

        A fault that shows in one table only is worth telling, if no other does better.
        """
        rows, faulty = [], False
        try:
            for row in islice(self.rows(), HEAD_ROWS):
                rows.append(tidy(row))
        except Unreadable:
            faulty = True
        priced = sum(map(is_priced, rows))
        return (priced, False, 0) if priced else (0, faulty, sum(len(row) > 1 for row in rows))

    def has_prices(self) -> bool:
        return self.fit()[0] > 0


def is_priced(row: Row) -> bool:
    """Whether it has a date, and something else that is a number or is left blank."""
    cells = row[:_LEADING_COLUMNS] + row[_LEADING_COLUMNS:][-1:]  # pandas stores its index last
    date = next((i for i, cell in enumerate(cells) if kind_of(cell)), None)
    others = (cell for i, cell in enumerate(cells) if i != date)
    return date is not None and any(is_number(cell) or not cell for cell in others)
