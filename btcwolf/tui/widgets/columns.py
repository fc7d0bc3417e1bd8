"""Which of a table's columns fit a width, and how wide each is."""

from collections.abc import Sequence
from typing import NamedTuple

from btcwolf.views.table import GAP, Column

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
