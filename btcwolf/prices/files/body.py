"""One pass over a table's rows, keeping only the columns that are needed."""

from itertools import islice
from operator import itemgetter

import numpy as np

from btcwolf.prices.files.cells import Cells, Row, Texts, tidy
from btcwolf.prices.files.dates import kind_of
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.numbers import is_number
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.table import Table

_CHUNK = 500  # short-lived rows keep memory low, and out of the garbage collector's way


def read_columns(table: Table, layout: Layout, wanted: set[int]) -> dict[int, Cells]:
    parts: dict[int, list[Texts]] = {column: [] for column in wanted}
    width, line = len(layout.names), layout.skip
    rows = islice(table.rows(), layout.skip, None)
    before = length = 0
    while chunk := list(islice(rows, _CHUNK)):
        for row in chunk:
            line += 1
            before, length = length, len(row)
            if length != width:
                _square(row, layout, line)
        for column, texts in parts.items():
            texts.append(np.array(tidy(map(itemgetter(column), chunk)), np.dtypes.StringDType()))
    if table.open_ended and length < min(before, width) and length - 1 in parts:
        parts[length - 1][-1][-1] = ""  # the file breaks off here, perhaps in mid-number
    lines = np.arange(layout.skip, line) + 1
    return {i: Cells(layout.names[i], np.concatenate(parts.pop(i)), lines) for i in wanted}


def _square(row: Row, layout: Layout, line: int) -> None:
    """Pad a short row. Numbers beyond the last column mean that cells have slipped."""
    width = len(layout.names)
    if any(map(is_number, row[width:])) and any(map(kind_of, row[: layout.date + 1])):
        raise Unreadable(
            f"has {len(row)} cells on line {line:,}, but {width} columns. A number may hold the "
            "delimiter: save the file with such numbers in quotes, or without thousands marks."
        )
    row += [""] * (width - len(row))
