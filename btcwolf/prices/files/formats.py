"""Which format some bytes are in, told by their content alone."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import chardet

from btcwolf.errors import named
from btcwolf.prices.files import columnar, workbook
from btcwolf.prices.files.content import ZIP, Archive, decompressed
from btcwolf.prices.files.delimited import delimited_table
from btcwolf.prices.files.json_text import is_json, json_table
from btcwolf.prices.files.refusal import Unreadable, check_rows
from btcwolf.prices.files.table import Table
from btcwolf.prices.wording import listed, quoted

_MOST_LAYERS = 3
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1254", "gb18030", "big5", "cp932", "cp949"),
]
_MARKUP = ("<!", "<html", "<?xml", "<table", "<head", "<body", "<div", "<meta")


def table_of(data: bytes, sheet: str | None = None, layers: int = 0) -> Table:
    if layers > _MOST_LAYERS:
        raise Unreadable("is an archive within archives. Unpack it.")
    if (inner := decompressed(data)) is not None:
        return table_of(inner, sheet, layers + 1)
    archive = Archive(data) if data.startswith(ZIP) else None
    if workbook.is_workbook(data, archive):
        return workbook.sheet_table(data, archive, sheet)
    if archive:
        return _archived(archive, sheet, layers + 1)
    if sheet:
        hint = f"Leave out {named('sheet')}."
        raise Unreadable(f"is not a workbook, so it has no sheets. {hint}", "sheet")
    if data.startswith(columnar.SIGNATURES):
        return columnar.columnar_table(data)
    return _text_table(data)


def _archived(archive: Archive, sheet: str | None, layers: int) -> Table:
    """The one file with prices. Failing that, the largest, whose fault is the one to tell."""

    def priced() -> Iterator[Table]:
        for name in archive.names:
            with suppress(Unreadable):
                table = table_of(archive.read(name), sheet, layers)
                if table.has_prices():
                    yield replace(table, notes=(f"Read the file {quoted(name)}.", *table.notes))

    found = list(islice(priced(), 2)) if len(archive.names) > 1 else []
    if len(found) > 1:
        raise Unreadable(
            "is an archive with several files of prices. "
            f"Unpack the one you want: {listed(sorted(archive.names))}."
        )
    if not archive.names:
        raise Unreadable("is an empty archive.")
    return found[0] if found else table_of(archive.read(archive.names[0]), sheet, layers)


def _text_table(data: bytes) -> Table:
    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    encoding = guess["encoding"]

    def text() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(data), encoding, "replace", newline="")

    if encoding is None:
        raise Unreadable("is not text, a workbook, Parquet or Feather. Save it as CSV.")
    start = text().read(4096).lstrip()
    if not start and len(data) < 4096:
        raise Unreadable("is empty.")
    if start.lower().startswith(_MARKUP):
        raise Unreadable("is a web page (HTML or XML), not a table. Download the CSV file itself.")
    if is_json(start):
        return json_table(text().read())
    check_rows(max(data.count(b"\n"), data.count(b"\r")))
    return delimited_table(text, open_ended=not data[-4:].rstrip(b"\0").endswith((b"\n", b"\r")))
