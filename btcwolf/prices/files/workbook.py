"""A sheet of an xlsx, xls or ods workbook, as a table."""

import io
import re
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from btcwolf.prices.files.content import Archive
from btcwolf.prices.files.refusal import Unreadable, choose
from btcwolf.prices.files.table import Table
from btcwolf.prices.wording import quoted

_XLS = b"\xd0\xcf\x11\xe0"
_SETTINGS = "xl/workbook.xml"
_PARTS = {_SETTINGS, "xl/workbook.bin", "content.xml"}
_FROM_1904 = re.compile(rb"""date1904=["'](?:1|true)""")


def is_workbook(data: bytes, archive: Archive | None) -> bool:
    return not _PARTS.isdisjoint(archive.names) if archive else data.startswith(_XLS)


def sheet_table(data: bytes, archive: Archive | None, asked: str | None) -> Table:
    """The sheet that was asked for, or the visible one that looks most like prices."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [_asked(book.sheet_names, asked)] if asked else _visible(book)
        name, table = max(((n, _table(book, n)) for n in names), key=lambda pair: pair[1].fit())
    except CalamineError as error:
        raise Unreadable(
            f"is a workbook that is damaged or locked ({error}). Save it again as CSV or xlsx."
        ) from None
    several = len(book.sheet_names) > 1
    if several and not asked and not table.has_prices():
        raise choose("has no visible sheet with dates and prices", "sheet", book.sheet_names)
    notes = (f"Read the sheet {quoted(name)}.",) if several else ()
    return replace(table, notes=notes, from_1904=_counts_from_1904(archive))


def _visible(book: CalamineWorkbook) -> list[str]:
    names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if not names:
        raise choose("has no visible sheet", "sheet", book.sheet_names)
    return names


def _asked(names: list[str], asked: str) -> str:
    """By its name or, as with a column, its number."""
    found = [name for name in names if name.strip().casefold() == asked.strip().casefold()]
    found += [name for number, name in enumerate(names, 1) if str(number) == asked]
    if not found:
        raise choose(f"has no sheet {quoted(asked)}", "sheet", names)
    return found[0]


def _counts_from_1904(archive: Archive | None) -> bool:
    """The library allows for this in cells formatted as dates, but not in bare day numbers."""
    if archive is None or _SETTINGS not in archive.names:
        return False
    return _FROM_1904.search(archive.read(_SETTINGS)) is not None


def _table(book: CalamineWorkbook, name: str) -> Table:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return Table(
        lambda: (list(map(_text, row)) for row in (sheet.iter_rows() if sheet.height else ()))
    )


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
