"""Text split by a delimiter, or printed in columns."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, pairwise
from typing import TextIO

from btcwolf.prices.files.cells import Row
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.table import HEAD_ROWS, Table, is_priced

DELIMITERS = "\t;|, "  # a comma or a space may also stand inside dates and numbers
_TWO_WORDS = re.compile(r"(?<!\S)(?:Adj\.? Close|Stock Splits|Capital Gains)(?!\S)", re.IGNORECASE)


def delimited_table(text: Callable[[], TextIO], *, open_ended: bool) -> Table:
    head = "".join(islice(text(), HEAD_ROWS))
    marks = [mark for mark in DELIMITERS if mark in head] or DELIMITERS
    tables = (Table(partial(_rows, text, mark), mark, open_ended) for mark in marks)
    return max(tables, key=Table.fit)


def split(line: str, delimiter: str) -> Row:
    line = " ".join(line.splitlines()).strip(" ")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _rows(text: Callable[[], TextIO], delimiter: str) -> Iterator[Row]:
    lines = _printed_lines(text()) if delimiter == " " else text()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 0
    try:
        for row in reader:
            line += 1
            if reader.line_num > line and _swallowed_rows(row, delimiter):
                raise Unreadable(f"has a quotation mark on line {line:,} that is not closed.")
            # A spreadsheet that took each line for one cell saves it in quotes.
            yield split(row[0], delimiter) if len(row) == 1 else row
            while line < reader.line_num:
                line += 1
                yield []
    except csv.Error as error:
        raise Unreadable(f"is not a table at line {line + 1:,}: {error}.") from None


def _swallowed_rows(row: Row, delimiter: str) -> bool:
    inner = (line for cell in row for line in cell.splitlines()[1:])
    return any(is_priced(split(line, delimiter)) for line in inner)


def _printed_lines(text: TextIO) -> Iterator[str]:
    """Lines without padding at their end, and with quotes around names that stand over columns."""
    lines = map(str.rstrip, text)
    head = list(islice(lines, HEAD_ROWS))
    ruler = next((line for line in head if is_priced(line.split(maxsplit=99))), "")
    ends = [word.end() for word in islice(re.finditer(r"\S+", ruler), 99)]
    first = head.index(ruler) if ruler else 0
    names = (_aligned(line, ends) for line in head[:first])
    return (f"{line}\n" for line in chain(names, head[first:], lines))


def _aligned(line: str, ends: list[int]) -> str:
    """A printed name ends where its column does. It may hold spaces, or be missing."""
    straddles = any(line[end : end + 1].strip() and line[end - 1].strip() for end in ends)
    if straddles or len(line) != ends[-1] or "  " not in line or '"' in line:
        return _TWO_WORDS.sub(r'"\g<0>"', line)
    return " ".join(f'"{line[start:end].strip()}"' for start, end in pairwise([0, *ends]))
