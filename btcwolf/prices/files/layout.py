"""Where a table's header, dates and other columns are, judged from its first rows."""

from collections import Counter
from dataclasses import dataclass

from btcwolf.prices.files.cells import Unreadable
from btcwolf.prices.files.dates import Kind, is_clock, kind_of, usual_kind
from btcwolf.prices.files.numbers import has_digit, is_number
from btcwolf.prices.files.table import Row
from btcwolf.prices.files.words import Role, role_of
from btcwolf.prices.wording import printable, quoted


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
    date, kind = _date_column(rows)
    dated = [i for i, row in enumerate(rows) if kind_of(row[date]) is kind]
    # A title may hold a date too, but the data has several in a row.
    filled = [i for i, row in enumerate(rows) if any(row)]
    runs = (i for n, i in enumerate(filled) if set(filled[n : n + 3]) <= set(dated))
    first = next(runs, dated[0])
    top = _header_row(rows[:first], date)
    skip = 0 if top is None else top + 1
    body = [i for i in dated if i >= skip]
    width = Counter(len(head[i]) for i in body).most_common(1)[0][0]
    header = [""] * width if top is None else head[top]
    if len(header) == width - 1 and _lacks_corner(header, date):
        header = ["", *header]
    if top is not None and not all(map(is_number, filter(None, rows[body[0]][len(header) :]))):
        header = header + [""] * (width - len(header))
    sample = [[*rows[i], ""][: len(header)] for i in body]
    roles = [role_of(name) for name in header]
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


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and cell.lower() not in ("null", "nan", "n/a", "na", "#n/a")


def _date_column(rows: list[Row]) -> tuple[int, Kind]:
    """The first written dates, unless numbers tell far more rows apart.

    Numbers pass for dates only under a date's name or, as epochs, in the first column.
    """
    found = []
    named = []
    for column, cells in enumerate(zip(*rows, strict=True)):
        title = next((c for c in cells if not has_digit(c) and role_of(c) is Role.DATE), None)
        example = (
            next((c for c in cells[cells.index(title) :] if has_digit(c)), "") if title else ""
        )
        named += [(title, example)] if title and example else []
        kind = usual_kind(cells)
        dates = [cell for cell in cells if kind and kind_of(cell) is kind]
        if kind is None or len(dates) * 2 < sum(map(has_digit, cells)):
            continue
        if kind is Kind.WRITTEN or title or (kind is Kind.EPOCH and column == 0):
            found.append((column, kind, len(set(dates))))
    if not found:
        raise _no_dates(rows, named)
    if any(
        all(map(is_clock, filter(has_digit, cells[-3:]))) and is_clock(cells[-1])
        for cells in zip(*rows, strict=True)
    ):
        found = [entry for entry in found if entry[1] is Kind.WRITTEN] or found
    most = max(count for *_, count in found)
    fine = [(column, kind) for column, kind, count in found if count * 1.5 >= most]
    return min(fine, key=lambda entry: entry[1].value)


def _no_dates(rows: list[Row], named: list[tuple[str, str]]) -> Unreadable:
    if not any(has_digit(cell) for row in rows[1:] for cell in row):
        return Unreadable("has no rows of prices.")
    if not named:
        return Unreadable("has no column of dates. It needs a date and a close on each row.")
    title, example = named[0]
    cause = (
        "A spreadsheet has turned the dates into numbers, losing digits: download the file again."
    )
    if not is_number(example) or example.isdigit():
        cause = "Save the dates as YYYY-MM-DD."
    return Unreadable(f"has {quoted(example)} in {printable(title)}, which is not a date. {cause}")


def _header_row(above: list[Row], date: int) -> int | None:
    """The row with the most familiar names, and of those the nearest to the data."""
    scores = {
        i: sum(role_of(cell) not in (None, Role.SYMBOL) for cell in row)
        for i, row in enumerate(above)
        if any(cell and not is_number(cell) for cell in row[:date] + row[date + 1 :])
        and kind_of(row[date]) is None
    }
    return max(reversed(scores), key=scores.__getitem__, default=None)


def _lacks_corner(header: Row, date: int) -> bool:
    """R writes no name above its row names."""
    first = role_of(header[0])
    return date == 1 if first is Role.DATE else date == 0 and first is not None


def _time_column(sample: list[Row], roles: list[Role | None], date: int) -> int | None:
    if any(":" in row[date] and not row[date].endswith(" 00:00:00") for row in sample):
        return None
    for column, cells in enumerate(zip(*sample, strict=True)):
        bare = roles[column] is Role.DATE and all(c.isdigit() and len(c) == 6 for c in cells)
        if column != date and (bare or sum(map(is_clock, cells)) * 2 > len(cells)):
            return column
    return None
