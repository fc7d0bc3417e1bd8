"""One made-up asset, and the ways in which tests write it down."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd


def candles(rows=40, seed=0, level=1500.0, places=2):
    rng = np.random.default_rng(seed)
    close = level * np.exp(rng.normal(0, 0.015, rows).cumsum())
    opening = np.append(level, close[:-1]) * (1 + rng.normal(0, 0.002, rows))
    prices = {
        "Open": opening,
        "High": np.maximum(opening, close) * (1 + rng.uniform(0.001, 0.006, rows)),
        "Low": np.minimum(opening, close) * (1 - rng.uniform(0.001, 0.006, rows)),
        "Close": close,
    }
    frame = pd.DataFrame(prices, pd.bdate_range("2023-03-01", periods=rows, name="Date"))
    return frame.round(places).assign(Volume=rng.integers(10**5, 10**9, rows))


FRAME = candles()


def assert_holds(series, frame=FRAME, columns=("Open", "High", "Low", "Close", "Volume")):
    np.testing.assert_array_equal(series.bars.times, frame.index)
    for name in columns:
        np.testing.assert_array_equal(getattr(series.bars, name.lower()), frame[name], name)


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def feather(frame, **options):
    frame.to_feather(content := io.BytesIO(), **options)
    return content.getvalue()


def sheet_rows(frame):
    return [["Date", *frame.columns], *map(list, frame.itertuples())]


def workbook(hidden=(), epoch=None, **sheets):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()
