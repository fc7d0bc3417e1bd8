"""Which of a table's columns fit a width, and how wide each is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from btcwolf.views.table import GAP, Column, Row, Table

WIDEST_GAP = 5
LEAST_TEXT = 14  # a column of words is cut this short before any column goes out of sight


class Fit(NamedTuple):
    sizes: dict[int, int]  # by the column's place in the table
    gap: int


def fit_columns(columns: Sequence[Column], widths: Sequence[int], room: int, first: int) -> Fit:
    """The first column, then those from `first` on. Spare ones go first, then the rightmost."""
    sizes = {i: width for i, width in enumerate(widths) if i == 0 or i >= first}

    def excess() -> int:
        return sum(sizes.values()) + GAP * (len(sizes) - 1) - room

    for i in sorted(sizes, key=lambda i: -columns[i].spare):
        if columns[i].spare and excess() > 0:
            del sizes[i]
    while excess() > 0:
        words = max(sizes, key=lambda i: sizes[i] * columns[i].left)
        if len(sizes) == 1 or (columns[words].left and sizes[words] - excess() >= LEAST_TEXT):
            sizes[words] = max(sizes[words] - excess(), 1)
            break
        del sizes[max(sizes)]
    return Fit(sizes, min(GAP + max(-excess(), 0) // max(len(sizes) - 1, 1), WIDEST_GAP))


def with_short_names(table: Table, room: int) -> Table:
    """The first column gives way in the middle, since names may differ at either end."""
    most = max(room - sum(width + GAP for width in table.widths()[1:]), LEAST_TEXT)

    def short(name: str) -> str:
        return name if len(name) <= most else f"{name[: (most - 1) // 2]}…{name[-(most // 2) :]}"

    rows = [Row([short(row.cells[0]), *row.cells[1:]], row.role) for row in table.rows]
    return replace(table, rows=rows)
