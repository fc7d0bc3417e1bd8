"""Where a table's header, dates and other columns are, judged from its first rows."""

from collections import Counter
from dataclasses import dataclass

from btcwolf.prices.files.cells import Row
from btcwolf.prices.files.dates import Kind, is_clock, kind_of, usual_kind
from btcwolf.prices.files.numbers import has_digit, is_number
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.words import Role, role_of
from btcwolf.prices.wording import printable, quoted

_MANGLED = "A spreadsheet has turned the dates into numbers and lost digits: download them again."
_USE_ISO = "Save the dates as YYYY-MM-DD."


@dataclass(frozen=True)
class Layout:
    """Columns are counted from 0, and the data follows `skip` lines.

    `labels` are the header's further rows, such as one of tickers. `sample` is the first data.
    """

    names: list[str]
    roles: list[Role | None]
    labels: list[Row]
    sample: list[Row]
    skip: int
    date: int
    kind: Kind
    time: int | None

    def others(self) -> list[int]:
        return [i for i in range(len(self.names)) if i not in (self.date, self.time)]

    def with_role(self, role: Role) -> list[int]:
        return [i for i in self.others() if self.roles[i] is role]

    def is_text(self, column: int) -> bool:
        cells = [row[column] for row in self.sample]
        return not any(map(is_number, cells)) and any(map(_is_word, cells))


def find_layout(head: list[Row]) -> Layout:
    widest = max(map(len, head), default=0)
    rows = [row + [""] * (widest - len(row)) for row in head]
    date, kind = _date_column(_columns(rows))
    dated = [i for i, row in enumerate(rows) if kind_of(row[date]) is kind]
    # A title may hold a date too, but the data has several in a row.
    filled = [i for i, row in enumerate(rows) if any(row)]
    runs = (i for n, i in enumerate(filled) if set(filled[n : n + 3]) <= set(dated))
    first = next(runs, dated[0])
    top = _header_row(rows[:first], date)
    skip = 0 if top is None else top + 1
    body = [i for i in dated if i >= skip]
    header = _full_header(None if top is None else head[top], [head[i] for i in body], date)
    sample = [[*rows[i], ""][: len(header)] for i in body]
    roles = list(map(_role, header, _columns(sample)))
    return Layout(
        names=[name or f"column {i + 1}" for i, name in enumerate(header)],
        roles=roles,
        labels=[] if top is None else rows[skip : body[0]] + rows[max(top - 1, 0) : top],
        sample=sample,
        skip=skip,
        date=date,
        kind=kind,
        time=_time_column(sample, roles, date) if kind is Kind.WRITTEN else None,
    )


def _columns(rows: list[Row]) -> list[Row]:
    return list(map(list, zip(*rows, strict=True)))


def _role(name: str, cells: Row) -> Role | None:
    """A column of decimals holds no symbols or dates, though it be named COIN or Data."""
    role = role_of(name)
    decimals = any(is_number(cell) and not cell.isalnum() for cell in cells)
    return None if role in (Role.SYMBOL, Role.DATE) and decimals else role


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and cell.lower() not in ("null", "nan", "n/a", "na", "#n/a")


def _date_column(columns: list[Row]) -> tuple[int, Kind]:
    """The first written dates, unless numbers tell far more rows apart."""
    dated = [(i, *dates) for i, cells in enumerate(columns) if (dates := _dates_in(cells))]
    # Numbers need a date's name; without one, they must be epochs that come first or in order.
    found = [d for d in dated if d[1] is Kind.WRITTEN or _date_title(columns[d[0]])] or [
        d for d in dated if d[1] is Kind.EPOCH and (d[0] == 0 or _is_sorted(columns[d[0]]))
    ][:1]
    if not found:
        raise _no_dates(columns)
    if any(map(_holds_clocks, columns)):
        found = [entry for entry in found if entry[1] is Kind.WRITTEN] or found
    most = max(count for *_, count in found)
    fine = [(column, kind) for column, kind, count in found if count * 1.5 >= most]
    return min(fine, key=lambda entry: entry[1].value)


def _dates_in(cells: Row) -> tuple[Kind, int] | None:
    """The kind of dates that most cells could be, and how many of them differ."""
    kind = usual_kind(cells)
    dates = [cell for cell in cells if kind_of(cell) is kind]
    if kind is None or len(dates) * 2 < sum(map(has_digit, cells)):
        return None
    return kind, len(set(dates))


def _is_sorted(cells: Row) -> bool:
    epochs = [cell for cell in cells if kind_of(cell)]
    return len(epochs) > 2 and sorted(set(epochs)) in (epochs, epochs[::-1])


def _date_title(cells: Row) -> str | None:
    return next((c for c in cells if not has_digit(c) and role_of(c) is Role.DATE), None)


def _holds_clocks(cells: Row) -> bool:
    return sum(map(is_clock, cells)) * 2 > sum(map(has_digit, cells))


def _no_dates(columns: list[Row]) -> Unreadable:
    if not any(has_digit(cell) for cells in columns for cell in cells[1:]):
        return Unreadable("has no rows of prices.")
    for cells in columns:
        title = _date_title(cells)
        example = next(filter(has_digit, cells[cells.index(title) :]), None) if title else None
        if title and example:
            cause = _MANGLED if is_number(example) and not example.isdigit() else _USE_ISO
            return Unreadable(f"has {quoted(example)} in {printable(title)}: not a date. {cause}")
    return Unreadable("has no column of dates. It needs a date and a close on each row.")


def _header_row(above: list[Row], date: int) -> int | None:
    """The row with the most familiar names, and of those the nearest to the data."""
    scores = {
        i: sum(role_of(cell) not in (None, Role.SYMBOL) for cell in row)
        for i, row in enumerate(above)
        if any(cell and not is_number(cell) for cell in row[:date] + row[date + 1 :])
        and kind_of(row[date]) is None
    }
    return max(reversed(scores), key=scores.__getitem__, default=None)


def _full_header(header: Row | None, body: list[Row], date: int) -> Row:
    """A name, if only a blank one, for each column that rightly has none."""
    width = Counter(map(len, body)).most_common(1)[0][0]
    if header is None:
        return [""] * width
    first = role_of(header[0])
    lacks_corner = date == 1 if first is Role.DATE else date == 0 and first is not None
    if len(header) == width - 1 and lacks_corner:  # R writes no name above its row names
        return ["", *header]
    return header + [""] * (date + 1 - len(header))


def _time_column(sample: list[Row], roles: list[Role | None], date: int) -> int | None:
    if any(":" in row[date] and not row[date].endswith(" 00:00:00") for row in sample):
        return None
    for column, cells in enumerate(_columns(sample)):
        bare = roles[column] is Role.DATE and all(c.isdigit() and len(c) == 6 for c in cells)
        if column != date and (bare or _holds_clocks(cells)):
            return column
    return None
