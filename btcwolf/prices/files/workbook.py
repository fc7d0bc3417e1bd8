"""The sheets of an xlsx, xls or ods workbook, as rows of text."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from btcwolf.prices.files.cells import Row
from btcwolf.prices.files.refusal import Unreadable, check_size
from btcwolf.prices.wording import quoted


def sheets(data: bytes) -> Iterator[tuple[Callable[[], Iterator[Row]], tuple[str, ...]]]:
    """For each sheet that is not blank: a way to start on its rows, and notes."""
    try:
        if is_zipfile(io.BytesIO(data)):
            check_size(sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            notes = (f"Read the sheet {quoted(name)}.",) if len(book.sheet_names) > 1 else ()
            if sheet.height:
                yield partial(_rows, sheet), notes
    except (CalamineError, BadZipFile) as error:
        raise Unreadable(
            f"is an archive, or a workbook that is damaged or locked ({error}). "
            "Unpack it, or save it again as CSV or xlsx."
        ) from None


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    return ([_text(cell) for cell in row] for row in sheet.iter_rows())


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
