"""Fitting a table to a two-column page without scaling it: widen, then wrap, then cut in parts.

Lengths are in ems of the table's font, for the narrowest usual page: `article` on A4.
"""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from btcwolf.views.report.escaping import spelled_out, unbroken
from btcwolf.views.table import Row, Table

ONE_COLUMN, BOTH_COLUMNS = 26, 53
PLAIN_PAGE = 40  # a one-column article, which a table should fit too if it can
GAP = 0.7  # between columns
SHORT_TEXT = 12  # a column of text may keep this much, however many others there are
HEADER_LETTERS = 15
MOST_LINES = 55  # on a page, with the caption and the notes
CAPTION_SCALE = 1.5  # the area of a caption's letter, over that of the table's

_LETTERS = {
    **dict.fromkeys(" .,:;'!|ijlft()[]-Ir", 0.37),
    **dict.fromkeys("mw%+=<>&#@×", 0.85),
    **dict.fromkeys("MWÆŒ…—", 1.05),
}


@dataclass(frozen=True)
class Part:
    """What one float holds. `shares` divides what the other columns leave among those that wrap."""

    table: Table
    wide: bool
    shares: dict[int, float]
    fixed: float


def parts(table: Table, caption: str) -> Iterator[Part]:
    headers = (_folded(column.header) for column in table.columns)
    columns = [replace(c, header=header) for c, header in zip(table.columns, headers, strict=True)]
    for some in _column_groups(replace(table, columns=columns)):
        laid = _laid_out(some)
        for rows in _pages(laid, caption):
            yield replace(laid, table=replace(some, rows=rows))


def _width(text: str) -> float:
    """A little more than Computer Modern's, so that bold figures fit as well."""
    return sum(_LETTERS.get(c, 0.78 if c.isupper() else 0.56) for c in spelled_out(text))


def _widths(table: Table) -> list[float]:
    cells = zip(*(row.cells for row in table.rows), strict=True)
    return [
        max(map(_width, [*column.header.split("\n"), *below])) + GAP
        for column, below in zip(table.columns, cells, strict=True)
    ]


def _folded(header: str) -> str:
    lines = (textwrap.fill(spelled_out(line), HEADER_LETTERS) for line in header.split("\n"))
    return "\n".join(lines)


def _column_groups(table: Table) -> Iterator[Table]:
    """Each begins with the first column, which names the rows."""
    pairs = zip(table.columns, _widths(table), strict=True)
    least = [min(width, SHORT_TEXT) if column.left else width for column, width in pairs]
    groups = [[0]]
    for i in range(1, len(least)):
        if sum(least[j] for j in groups[-1]) + least[i] > BOTH_COLUMNS:
            groups.append([0])
        groups[-1].append(i)
    for group in groups:
        rows = [replace(row, cells=[row.cells[i] for i in group]) for row in table.rows]
        yield replace(table, columns=[table.columns[i] for i in group], rows=rows)


def _laid_out(table: Table) -> Part:
    widths = _widths(table)
    long = {i: w for i, w in enumerate(widths) if table.columns[i].left and w > SHORT_TEXT}
    wrapped = long if sum(widths) > PLAIN_PAGE else {}
    # By the root, so that a very long column does not squeeze the other to nothing.
    roots = {i: math.sqrt(width) for i, width in wrapped.items()}
    shares = {i: root / sum(roots.values()) for i, root in roots.items()}
    fixed = sum(GAP if i in wrapped else width for i, width in enumerate(widths))
    return Part(table, sum(widths) > ONE_COLUMN, shares, fixed)


def _pages(part: Part, caption: str) -> Iterator[Sequence[Row]]:
    table, line = part.table, BOTH_COLUMNS if part.wide else ONE_COLUMN
    words = CAPTION_SCALE * _width(caption) + _width(" ".join(table.notes))
    header = max(column.header.count("\n") for column in table.columns) + 1
    room = max(MOST_LINES - header - words / line, 10)
    heights = [_height(row, part) for row in table.rows]
    even = sum(heights) / math.ceil(sum(heights) / room)  # no last part of a row or two
    first = 0
    for last in range(len(heights)):
        used = sum(heights[first:last])
        if used and (used >= even or used + heights[last] > room):
            yield table.rows[first:last]
            first = last
    yield table.rows[first:]


def _height(row: Row, part: Part) -> int:
    rest = BOTH_COLUMNS - part.fixed
    return max((_lines(row.cells[i], share * rest) for i, share in part.shares.items()), default=1)


def _lines(text: str, room: float) -> int:
    lines, used = 1, 0.0
    for width in map(_width, unbroken(text)):
        lines, used = (lines, used + width) if used + width <= room else (lines + 1, width)
    return lines
