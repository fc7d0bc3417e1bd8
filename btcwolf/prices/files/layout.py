"""Where a table's header, dates and other columns are, judged from its first rows."""

from dataclasses import dataclass

import numpy as np

from btcwolf.prices.files.cells import Cells, Row, padded
from btcwolf.prices.files.clocks import holds_clocks
from btcwolf.prices.files.date_column import date_column
from btcwolf.prices.files.dates import Kind, kind_of
from btcwolf.prices.files.header import find_header
from btcwolf.prices.files.numbers import proven_marks
from btcwolf.prices.files.shapes import is_number
from btcwolf.prices.files.table import Table
from btcwolf.prices.files.words import Role, roles_of


@dataclass(frozen=True)
class Layout:
    """Columns are counted from 0, and the data follows `skip` lines.

    `labels` are the header's further rows, such as one of tickers. `sample` is the first data.
    `mark` is the decimal mark, for a column that does not show its own.
    """

    names: list[str]
    roles: list[Role | None]
    labels: list[Row]
    sample: list[Row]
    skip: int
    date: int
    kind: Kind
    time: int | None
    mark: str | None
    has_header: bool

    def others(self) -> list[int]:
        return [i for i in range(len(self.names)) if i not in (self.date, self.time)]

    def with_role(self, role: Role) -> list[int]:
        return [i for i in self.others() if self.roles[i] is role]

    def numeric(self) -> list[int]:
        return [i for i in self.others() if not self.is_text(i)]

    def is_text(self, column: int) -> bool:
        cells = [row[column] for row in self.sample]
        return sum(map(is_number, cells)) <= _strays(cells) < sum(map(_is_word, cells))

    def first_cells(self, column: int) -> Cells:
        texts = np.array([row[column] for row in self.sample], np.dtypes.StringDType())
        return Cells(self.names[column], texts, np.arange(len(texts)), str)

    def has_decimals(self, column: int) -> bool:
        return _has_decimals([row[column] for row in self.sample])


def find_layout(table: Table) -> Layout:
    head = table.head()
    widest = max(map(len, head), default=0)
    rows = [padded(row, widest) for row in head]
    date, kind = date_column(_columns(rows))
    dated = [i for i, row in enumerate(rows) if kind_of(row[date]) is kind]
    header = find_header(head, dated, date)
    width = len(header.names)
    sample = [padded(rows[i][:width], width) for i in dated if i >= header.skip]
    roles = list(map(_role, roles_of(header.names), _columns(sample)))
    time = _time_column(sample, roles, date) if kind is Kind.WRITTEN else None
    cells = [cell for row in sample for i, cell in enumerate(row) if i not in (date, time)]
    return Layout(
        names=[name or f"column {i + 1}" for i, name in enumerate(header.names)],
        roles=roles,
        labels=[padded(row[:width], width) for row in header.labels],
        sample=sample,
        skip=header.skip,
        date=date,
        kind=kind,
        time=time,
        mark=_usual_mark(cells, table.delimiter),
        has_header=any(header.names),
    )


def _columns(rows: list[Row]) -> list[Row]:
    return list(map(list, zip(*rows, strict=True)))


def _strays(cells: Row) -> int:
    """How many cells may be amiss without changing what a column is."""
    return int(len(cells) > 3)


def _role(role: Role | None, cells: Row) -> Role | None:
    """A column of decimals holds no symbols or dates, though it be named COIN or Data."""
    return None if role in (Role.SYMBOL, Role.DATE) and _has_decimals(cells) else role


def _has_decimals(cells: Row) -> bool:
    return sum(is_number(cell) and not cell.isalnum() for cell in cells) > _strays(cells)


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and cell.lower() not in ("null", "nan", "n/a", "na", "#n/a")


def _time_column(sample: list[Row], roles: list[Role | None], date: int) -> int | None:
    dates = [row[date] for row in sample]
    if sum(":" in cell and " 00:00:00" not in cell for cell in dates) > _strays(dates):
        return None
    for column, cells in enumerate(_columns(sample)):
        if column != date and holds_clocks(cells, bare=roles[column] is Role.DATE):
            return column
    return None


def _usual_mark(cells: Row, delimiter: str | None) -> str | None:
    """The decimal mark that the first rows prove. Failing that, a point is one in a plain CSV."""
    if marks := proven_marks(cells):
        return marks.pop() if len(marks) == 1 else None
    continental = delimiter == ";" or any("," in cell for cell in filter(is_number, cells))
    return None if continental else "."
