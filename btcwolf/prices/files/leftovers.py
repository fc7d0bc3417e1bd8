"""The rows without a date. Titles and footers may go unsaid, but no price may."""

import re
from itertools import compress

import numpy as np

from btcwolf.engine.arrays import Mask
from btcwolf.prices.files.body import Body
from btcwolf.prices.files.cells import Row, padded, tidy
from btcwolf.prices.files.dates import kind_of
from btcwolf.prices.files.delimited import DELIMITERS
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.shapes import has_digit, is_number
from btcwolf.prices.files.table import Table
from btcwolf.prices.files.words import Role, key, role_of, roles_of
from btcwolf.prices.wording import one_line, quoted

_FEW, _MOST_REMARKS = 3, 20
_ANY_DELIMITER = re.compile(f'[{DELIMITERS}"]+')


def count_undated(table: Table, layout: Layout, body: Body, dated: Mask, closes: set[int]) -> int:
    """Rows with a price but no date. Those that look like a mistake are refused instead."""
    suspect = np.append(np.ones(layout.skip, dtype=bool), ~dated & (body.lengths > 0))
    if dated.sum() < _FEW and suspect[layout.skip :].sum() > _MOST_REMARKS:
        raise Unreadable("is not a table of prices: hardly any of its rows has a date.")
    suspect = np.trim_zeros(suspect, "b")
    data = np.flatnonzero(dated) + layout.skip + 1
    count = 0
    for line, cells in compress(enumerate(table.rows(), 1), suspect.tolist()):
        row = padded(tidy(cells), len(layout.names))
        if line <= layout.skip:
            count += _reads_as_data(row, layout)
            continue
        if amid := bool(data[0] < line < data[-1]):
            _refuse_a_break(row, layout, closes, table.place(line))
        if table.open_ended and line == layout.skip + len(dated) and _is_stump(row, layout):
            count += 1
        else:
            garbled = amid and row[layout.date][:1].isdigit()
            count += _has_price(row, layout, closes, table.place(line)) or garbled
    return count


def _is_stump(row: Row, layout: Layout) -> bool:
    """Whether it stops inside its date."""
    date = row[layout.date]
    shorter = len(date) < max(len(other[layout.date]) for other in layout.sample)
    return shorter and date[:1].isdigit() and not any(row[layout.date + 1 :])


def _has_price(row: Row, layout: Layout, closes: set[int], place: str) -> bool:
    date, priced = row[layout.date], any(is_number(row[i]) for i in closes)
    if priced and has_digit(date):
        raise Unreadable(
            f"has {quoted(date)} in {one_line(layout.names[layout.date])} on {place}, "
            "which is not a date like the others."
        )
    if not priced and _reads_as_data(row, layout):
        raise Unreadable(
            f"has a date and numbers on {place}, but not in the columns of the other rows. "
            "Correct or delete it."
        )
    return priced or (date[:1].isdigit() and any(is_number(row[i]) for i in layout.others()))


def _reads_as_data(row: Row, layout: Layout) -> bool:
    """Whether, split at every delimiter, it has a date and about a row's numbers, but no prose."""
    pieces = [piece for piece in _ANY_DELIMITER.split(" ".join(row)[:2000]) if piece]
    usual = _ANY_DELIMITER.split(" ".join(layout.sample[len(layout.sample) // 2]))
    dates = [cell for cell in (*row, *pieces) if kind_of(cell) is layout.kind]
    numbers = sum(is_number(piece) for piece in pieces if piece not in dates[:1])
    words = sum(not has_digit(piece) for piece in pieces)
    if words > sum(not has_digit(piece) for piece in usual if piece):
        return False
    return numbers > 0 and (bool(dates) or len(pieces) >= len(list(filter(None, usual))) > 2)


def _refuse_a_break(row: Row, layout: Layout, closes: set[int], place: str) -> None:
    """Amid the data: the dots of a shortened printout, or the header of another table."""
    if row.count("...") > 1:
        raise Unreadable(f"is a printout that skips rows at {place}. Save the whole table as CSV.")
    roles = roles_of(row)
    corner = roles[layout.date] is Role.DATE or not row[layout.date]
    if not corner or any(map(is_number, row)) or len(set(roles) - {None}) < 2:
        return
    names = layout.names
    if any(role_of(row[i]) is not layout.roles[i] and key(row[i]) != key(names[i]) for i in closes):
        raise Unreadable(
            f"has another header on {place}, with other columns. Save each table by itself."
        )
