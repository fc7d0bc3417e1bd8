"""Which of the rows above the data names the columns."""

import re
from collections import Counter
from dataclasses import dataclass

from btcwolf.prices.files.cells import Row, padded
from btcwolf.prices.files.clocks import is_clock
from btcwolf.prices.files.dates import kind_of
from btcwolf.prices.files.shapes import is_number
from btcwolf.prices.files.words import Role, role_of, roles_of

_FAMILIAR = 3  # what a row scores with one familiar name, and a name over each column
_LEVELS = re.compile(r"\('(.*)', '(.*)'\)")  # how pandas writes two header rows as one


@dataclass(frozen=True)
class Header:
    """The data follows `skip` lines. `labels` are the rows beside the names, such as of tickers."""

    names: Row
    labels: list[Row]
    skip: int


def find_header(head: list[Row], dated: list[int], date: int) -> Header:
    first = _first_of_a_run(head, dated)
    usual = _usual_row([head[i] for i in dated if i >= first])
    top = _header_row(head[:first], dated, usual, date)
    if top is None:
        numbered = [i + 1 for i, row in enumerate(head[:first]) if _is_numbering(row)]
        return Header([""] * len(usual), [], max(numbered, default=0))
    names = _fitted(head[top], usual, date)
    levels = [_LEVELS.fullmatch(name) for name in names]
    if any(levels):
        pairs = [m.groups() if m else (name, "") for m, name in zip(levels, names, strict=True)]
        names, labels = sorted(map(list, zip(*pairs, strict=True)), key=_familiar, reverse=True)
        return Header(names, [labels], top + 1)
    below = next(i for i in dated if i > top)
    return Header(names, head[top + 1 : below] + head[max(top - 1, 0) : top], top + 1)


def _header_row(above: list[Row], dated: list[int], usual: Row, date: int) -> int | None:
    """The best, and of those the nearest. Only familiar names make a header below some data."""
    scores = {i: _score(row, usual, date) for i, row in enumerate(above) if i not in dated}
    data = next((i for i in dated if i < len(above) and _is_data(above[i], usual)), len(above))
    familiar = [i for i, score in scores.items() if score > _FAMILIAR]
    found = (
        [i for i in familiar if i < data]
        or familiar
        or [i for i in scores if i < data and scores[i]]
    )
    return max(reversed(found), key=scores.__getitem__, default=None)


def _first_of_a_run(head: list[Row], dated: list[int]) -> int:
    """A title may hold a date too, but the data has several in a row."""
    filled, known = [i for i, row in enumerate(head) if any(row)], set(dated)
    return next((i for n, i in enumerate(filled) if known.issuperset(filled[n : n + 3])), dated[0])


def _usual_row(rows: list[Row]) -> Row:
    """The fullest row of the usual length."""
    length = Counter(map(len, rows)).most_common(1)[0][0]
    return min((row for row in rows if len(row) == length), key=lambda row: row.count(""))


def _is_data(row: Row, usual: Row) -> bool:
    return len(row) == len(usual) and sum(map(is_number, row)) >= max(sum(map(is_number, usual)), 1)


def _is_numbering(row: Row) -> bool:
    """Whether it is the 0, 1, 2 that pandas writes over columns without names."""
    numbers = list(filter(None, row))
    return len(numbers) > 1 and numbers == [str(n) for n in range(len(numbers))]


def _is_figure(cell: str) -> bool:
    return is_number(cell) or is_clock(cell) or kind_of(cell) is not None


def _familiar(row: Row) -> int:
    return len(set(roles_of(row)) - {None, Role.SYMBOL})


def _score(row: Row, usual: Row, date: int) -> float:
    """Familiar names count, and so does a name over each column. 0 for what is no header."""
    corner = row[date] if date < len(row) else ""
    names = [cell for i, cell in enumerate(row) if i != date and cell and not is_number(cell)]
    cells, columns = (len(cells) - cells.count("") for cells in (row, usual))
    cornered, numeric = role_of(corner) is Role.DATE, any(map(_is_figure, row))
    if not names or (cells * 2 < columns and not cornered):
        return 0
    if numeric and corner and not cornered and _familiar(row) < 4:  # a label and its figures
        return 0
    covers = cells >= columns - 1
    prose = sum(len(name.split()) > 3 for name in names) / len(names)
    fits = cornered and cells == len(usual)
    return 1 + _familiar(row) + covers + 2 * fits - prose / 2 - numeric / 4


def _fitted(header: Row, usual: Row, date: int) -> Row:
    """A name, if only a blank one, for each column that rightly has none."""
    if len(header) == len(usual) - 1:
        first = role_of(header[0])
        if first is not None and date == (1 if first is Role.DATE else 0):
            return ["", *header]  # R writes no name above its row names
        after = header[date + 1 : date + 2]
        if after and is_clock(usual[date + 1]) and role_of(after[0]) is not Role.DATE:
            return [*header[: date + 1], "", *header[date + 1 :]]  # a space split the time off
    return padded(header, date + 1)
