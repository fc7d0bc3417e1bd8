"""One pass over a table's rows, keeping only the columns that are needed."""

from array import array
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from btcwolf.prices.files.cells import Cells, Row, Texts, tidy
from btcwolf.prices.files.dates import kind_of
from btcwolf.prices.files.delimited import DELIMITERS, split
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.shapes import is_number
from btcwolf.prices.files.table import Table

_CHUNK = 500  # short-lived rows keep memory low, and out of the garbage collector's way


@dataclass(frozen=True)
class Body:
    """`lengths` counts the cells that each row had."""

    columns: dict[int, Cells]
    lengths: NDArray[np.int32]


def read_body(table: Table, layout: Layout, wanted: set[int]) -> Body:
    """The `wanted` columns, and those of the date and the time."""
    wanted = wanted | ({layout.date} if layout.time is None else {layout.date, layout.time})
    parts: dict[int, list[Texts]] = {column: [] for column in wanted}
    width, lengths = len(layout.names), array("i")
    rows = islice(table.rows(), layout.skip, None)
    while chunk := list(islice(rows, _CHUNK)):
        for row in chunk:
            if len(row) == width:
                lengths.append(width)
                continue
            _split_if_pasted(row, layout)
            lengths.append(len(row))
            if _has_surplus(row, layout):
                raise Unreadable(
                    f"has {len(row)} cells on {table.place(layout.skip + len(lengths))}, but "
                    f"{width} columns. A number may hold the delimiter: save the file with such "
                    "numbers in quotes, or without thousands marks."
                )
            row += [""] * (width - len(row))
        for column, texts in parts.items():
            texts.append(np.array(tidy(map(itemgetter(column), chunk)), np.dtypes.StringDType()))
    lines = np.arange(len(lengths)) + layout.skip + 1
    columns = {
        i: Cells(layout.names[i], np.concatenate(parts.pop(i)), lines, table.place) for i in wanted
    }
    return Body(columns, np.asarray(lengths))


def _split_if_pasted(row: Row, layout: Layout) -> None:
    """A row pasted in with another delimiter counts if it then has the same columns."""
    for delimiter in DELIMITERS if len(row) == 1 else "":
        cells = split(row[0], delimiter)
        if len(cells) == len(layout.names) and kind_of(cells[layout.date]) is layout.kind:
            if any(is_number(cells[i]) for i in layout.others()):
                row[:] = cells
            return


def _has_surplus(row: Row, layout: Layout) -> bool:
    """Numbers beyond the last column mean that cells have slipped."""
    beyond = row[len(layout.names) :]
    return any(map(is_number, beyond)) and any(map(kind_of, row[: layout.date + 1]))
