"""A file's bytes as rows of text, whether it is delimited text or a workbook."""

import csv
import io
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from btcwolf.prices.files.cells import Row, tidy
from btcwolf.prices.files.dates import kind_of
from btcwolf.prices.files.numbers import is_number
from btcwolf.prices.files.refusal import MOST_BYTES, Unreadable, check_rows, check_size
from btcwolf.prices.files.workbook import sheets

_HEAD_ROWS = 200
_LEADING_COLUMNS = 30
_DELIMITERS = "\t;|, "  # a comma or a space may also stand inside dates and numbers
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "cp1254", "gb18030", "cp950", "cp932", "cp949"),
]


@dataclass(frozen=True)
class Table:
    """`rows` starts afresh at each call, and gives one row for each line.

    `open_ended` says that the last line has no line break, as when a download was cut short.
    """

    rows: Callable[[], Iterator[Row]]
    delimiter: str | None = None
    open_ended: bool = False
    notes: tuple[str, ...] = ()

    def head(self) -> list[Row]:
        return list(map(tidy, islice(self.rows(), _HEAD_ROWS)))


def open_table(path: str) -> Table:
    data = _read(path)
    if data.startswith(_WORKBOOKS):
        tables = (Table(rows, notes=notes) for rows, notes in sheets(data))
        return max(tables, key=_fit, default=Table(lambda: iter(())))
    check_rows(max(data.count(b"\n"), data.count(b"\r")))
    encoding = _encoding(data)
    return max((_delimited(data, encoding, mark) for mark in _DELIMITERS), key=_fit)


def _read(path: str) -> bytes:
    try:
        if path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise Unreadable("has nothing piped into it.")
            return _read_within_limit(sys.stdin.buffer)
        file = Path(path).expanduser()
        check_size(file.stat().st_size)
        with file.open("rb") as stream:
            return _read_within_limit(stream)
    except FileNotFoundError:
        raise Unreadable("does not exist.") from None
    except IsADirectoryError:
        raise Unreadable("is a folder, not a file.") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise Unreadable(f"cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _read_within_limit(stream: BinaryIO) -> bytes:
    data = stream.read(MOST_BYTES + 1)
    check_size(len(data))
    return data


def _encoding(data: bytes) -> str:
    """The encoding of text that may hold a table; anything else is refused by its kind."""
    # Rows of digits and currency signs do not score as prose: set no bar, and rank UTF-8 first.
    matches = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS)
    match = max(
        matches, key=lambda m: m.encoding == "utf_8" and b"\0" not in data[:99], default=None
    )
    start = data[:4096].decode(match.encoding, "ignore") if match else "\0"
    if match is None or "\0" in start or start.startswith("%PDF"):
        raise Unreadable("is not text or a workbook. Unpack it, or save it as CSV or xlsx.")
    start = start.lstrip("\ufeff \t\r\n").lower()
    if not start and len(data) < 4096:
        raise Unreadable("is empty.")
    if start.startswith(("<!", "<html", "<?xml", "<table", "<head", "<body", "<div", "<meta")):
        raise Unreadable("is a web page (HTML or XML), not a table. Download the CSV file itself.")
    if start.startswith(('{"', "{\n", "{\r", "[{", "[[", "[\n", "[\r")):
        raise Unreadable("is JSON, not a table. Save the prices as CSV or xlsx.")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _delimited(data: bytes, encoding: str, delimiter: str) -> Table:
    def rows() -> Iterator[Row]:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, "replace", newline="")
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
        line = 0
        try:
            for row in reader:
                line += 1
                if reader.line_num > line and _swallowed_rows(row, delimiter):
                    raise Unreadable(f"has a quotation mark on line {line:,} that is not closed.")
                # A spreadsheet that took each line for one cell saves it in quotes.
                yield _cells(row[0], delimiter) if len(row) == 1 else row
                while line < reader.line_num:
                    line += 1
                    yield []
        except csv.Error as error:
            raise Unreadable(f"is not a table at line {line + 1:,}: {error}.") from None

    return Table(rows, delimiter, open_ended=not data[-4:].rstrip(b"\0").endswith((b"\n", b"\r")))


def _cells(line: str, delimiter: str) -> Row:
    return next(csv.reader([" ".join(line.splitlines())], delimiter=delimiter), [])


def _swallowed_rows(row: Row, delimiter: str) -> bool:
    inner = (line for cell in row for line in cell.splitlines()[1:])
    return any(_is_priced(_cells(line, delimiter)) for line in inner)


def _is_priced(row: Row) -> bool:
    """Whether it has a date, and something else that is a number or is left blank."""
    cells = row[:_LEADING_COLUMNS]
    date = next((i for i, cell in enumerate(cells) if kind_of(cell)), None)
    others = (cell for i, cell in enumerate(cells) if i != date)
    return date is not None and any(is_number(cell) or not cell for cell in others)


def _fit(table: Table) -> tuple[int, bool, int]:
    """The right delimiter sets dates and prices apart; failing that, it splits the most rows.

    A fault that shows with one delimiter only is worth telling, if no other does better.
    """
    rows, faulty = [], False
    try:
        for row in islice(table.rows(), _HEAD_ROWS):
            rows.append(tidy(row))
    except Unreadable:
        faulty = True
    priced = sum(map(_is_priced, rows))
    return (priced, False, 0) if priced else (0, faulty, sum(len(row) > 1 for row in rows))
