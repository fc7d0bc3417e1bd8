"""Every format, packed or not, gives the bars that pandas wrote into it."""

import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
import tracemalloc

import pandas as pd
import pytest
from openpyxl.utils.datetime import MAC_EPOCH

from btcwolf.errors import InputError
from btcwolf.prices.files import refusal
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from tests.prices.candles import FRAME, assert_holds, feather, sheet_rows, workbook, zipped

FLAT = FRAME.reset_index()
ROWS = [[int(day.timestamp()) * 1000, *values] for day, *values in FRAME.itertuples()]
LETTERED = [dict(zip("tohlcv", row, strict=True)) for row in ROWS]
NAMES = ["date", "open", "high", "low", "close", "volume"]
COLUMNS = dict(zip(NAMES, map(list, zip(*ROWS, strict=True)), strict=True))
PAIRS = [[row[0], row[4]] for row in ROWS]
DAYS = FRAME.index.strftime("%Y-%m-%d")

FORMATS = {
    "csv": FRAME.to_csv().encode(),
    "printed": FRAME.assign(**{"Two Words": 0.0}).to_string().encode(),
    "xlsx": workbook(Prices=sheet_rows(FRAME)),
    "parquet": FRAME.to_parquet(),
    "feather": feather(FLAT),
    "json": FLAT.to_json(orient="records", date_format="iso").encode(),
    "json lines": FLAT.to_json(orient="records", date_format="iso", lines=True).encode(),
}
PACKINGS = {
    "bare": bytes,
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda data: zipped({"a/b": data, "__MACOSX/a/._b": b"\0\5"}),
    "zip with a readme": lambda data: zipped({"README": "Made 2024-01-01.", "b": data}),
    "gz in zip": lambda data: zipped({"b.gz": gzip.compress(data)}),
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("name", FORMATS)
def test_any_format_in_any_packing_from_standard_input(monkeypatch, name, packing):
    content = PACKINGS[packing](FORMATS[name])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert_holds(load(Source("-")))


@pytest.mark.parametrize("orient", ["split", "index", "columns", "table"])
@pytest.mark.parametrize("frame", [FRAME, FLAT], ids=["index", "column"])
def test_the_orients_of_pandas(read, frame, orient):
    assert_holds(read(frame.to_json(orient=orient, date_format="iso")))


CANDLES = {
    "arrays": ROWS,
    "strings, newest first": {"code": "0", "data": [list(map(str, row)) for row in ROWS[::-1]]},
    "an average before the volume": {"result": {"X": [[*r[:5], r[1], r[5]] for r in ROWS]}},
    "pages": [{"page": 1, "rows": LETTERED[:25]}, {"page": 2, "rows": LETTERED[25:]}],
    "columns": {"status": "ok", **COLUMNS},
    "columns below their dates": {
        "result": [{"time": COLUMNS["date"], "quote": [{n: COLUMNS[n] for n in NAMES[:0:-1]}]}]
    },
    "names beside rows": {"set": {"fields": NAMES[::-1], "data": [row[::-1] for row in ROWS]}},
    "inner objects": [
        {"t": r["t"], "v": r["v"], "mid": {k: r[k] for k in "ohlc"}} for r in LETTERED
    ],
    "a list in each record": [{"x": row[0], "y": row[1:5], "volume": row[5]} for row in ROWS],
    "lines in strings": {"klines": [",".join(map(str, row)) for row in ROWS]},
    "beside dividends": {
        "dividends": [{"date": day, "amount": 0.5} for day in [*DAYS, *DAYS]],
        "latest": [{"date": DAYS[-1], "price": 3}],
        "bars": LETTERED,
    },
}
CLOSES = {
    "named pairs": {"market_caps": [[t, p * 9] for t, p in PAIRS[1:]], "prices": PAIRS},
    "pairs as data": {"data": PAIRS},
    "an object of dates": {"rates": dict(zip(DAYS, FRAME.Close, strict=True))},
    "a series": json.loads(FRAME.Close.to_json(orient="split", date_format="iso")),
}


@pytest.mark.parametrize("name", CANDLES)
def test_candles_in_json(read, name):
    assert_holds(read(json.dumps(CANDLES[name], indent=1)))


@pytest.mark.parametrize("name", CLOSES)
def test_closes_in_json(read, name):
    assert_holds(read(json.dumps(CLOSES[name])), columns=["Close"])


def test_numbers_may_name_assets(read):
    assert_holds(read(json.dumps({"2317": LETTERED[5:], "2330": LETTERED}), symbol="2330"))


def test_two_series_over_the_same_dates_need_a_column(read):
    sets = [{"data": COLUMNS[name]} for name in ("open", "close")]
    with pytest.raises(InputError, match="with column"):
        read(json.dumps({"labels": list(DAYS), "datasets": sets}))


def test_json_copied_from_a_page(read):
    assert_holds(read(f"```json\n// daily\n{json.dumps(ROWS)}\n```\n"))


BESIDE = pd.concat({"A": FRAME * 2, "B": FRAME}, axis=1).swaplevel(axis=1)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"bars": {"A": [row | {"n": 1} for row in LETTERED[5:]], "B": LETTERED}}),
        json.dumps([{"symbol": "A", "rows": ROWS[5:]}, {"symbol": "B", "rows": ROWS}]),
        json.dumps({"A": {k: v[5:] for k, v in COLUMNS.items()}, "B": COLUMNS}),
        BESIDE.to_json(date_format="iso"),
        BESIDE.to_parquet(),
    ],
    ids=["keys", "fields", "columns", "levels in json", "levels in parquet"],
)
def test_several_assets_need_a_symbol(read, content):
    with pytest.raises(InputError, match="with symbol: A, B"):
        read(content)
    assert_holds(read(content, symbol="b"))


def test_parquet_keeps_the_dates_of_its_zone_and_skips_what_is_no_price(read):
    frame = FRAME.tz_localize("Asia/Tokyo").rename_axis(None)
    frame = frame.assign(tags=[[1, 2]] * len(frame), raw=b"\xff", kind=pd.Categorical(["x"] * 40))
    assert_holds(read(frame.to_parquet()))


SHEETS = workbook(hidden=["Old"], Old=sheet_rows(FRAME * 2), New=sheet_rows(FRAME[:30]))


def test_a_hidden_sheet_is_read_only_when_asked_for(read):
    assert_holds(read(SHEETS), FRAME[:30])
    assert_holds(read(SHEETS, sheet="old"), FRAME * 2)
    assert_holds(read(zipped({"book": SHEETS}), sheet="2"), FRAME * 2)


@pytest.mark.parametrize(
    ("content", "sheet", "cause"),
    [
        (SHEETS, "Other", "no sheet 'Other'. Choose one with sheet: Sheet, Old, New"),
        (workbook(hidden=["Old"], Old=sheet_rows(FRAME)), None, "no visible sheet with"),
        (FORMATS["csv"], "Old", "not a workbook"),
        (zipped({"a": FORMATS["parquet"], "b": "text"}), "Old", "not a workbook"),
    ],
    ids=["unknown", "hidden", "text", "archive"],
)
def test_sheets_that_cannot_be_read(read, content, sheet, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(content, sheet=sheet)
    assert caught.value.field == "sheet"


@pytest.mark.parametrize("formatted", [True, False])
def test_a_workbook_that_counts_from_1904(read, formatted):
    frame = FRAME if formatted else FRAME.set_axis((FRAME.index - MAC_EPOCH).days)
    assert_holds(read(workbook(epoch=MAC_EPOCH, Prices=sheet_rows(frame))))


REFUSED = {
    "several files of prices. Unpack the one you want: a, b": zipped(
        {"a": FORMATS["csv"], "b": FORMATS["json"]}
    ),
    "cannot be unpacked": gzip.compress(FORMATS["csv"])[:-20],
    "archive within archives": gzip.compress(bz2.compress(zipped({"a": lzma.compress(b"1")}))),
    "Parquet or Feather file that is damaged": FORMATS["parquet"][:-20],
    "cut short at line 40": FORMATS["json lines"][:-20],
    "nested too deeply": b"[" * 100_000,
    "Too many requests": b'{"error": "Too many requests"}',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("name", ["csv", "parquet", "feather", "json", "json lines"])
def test_the_limit_on_rows(read, monkeypatch, name):
    monkeypatch.setattr(refusal, "MOST_ROWS", 39)
    with pytest.raises(InputError, match="over the limit of 39 rows"):
        read(FORMATS[name])


WORDY = FLAT.assign(note="x" * 50_000)
LARGE = {
    "gz": lambda: gzip.compress(bytes(20_000_000), 1),
    "zip": lambda: zipped({"a": bytes(2_000_000)}),
    "gz beside a readme": lambda: zipped({"README": "text", "a": gzip.compress(bytes(2_000_000))}),
    "parquet": WORDY.to_parquet,
    "feather": lambda: feather(WORDY),
}


@pytest.mark.parametrize("name", LARGE)
def test_the_limit_on_size_holds_after_unpacking(read, monkeypatch, name):
    content = LARGE[name]()
    monkeypatch.setattr(refusal, "MOST_BYTES", 1_000_000)
    assert len(content) < 1_000_000
    read(FORMATS["parquet"])  # what importing allocates does not count
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="over the limit of 1 MB"):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize("name", ["csv", "parquet", "xlsx"])
def test_a_small_file_needs_little_address_space(name):
    command = ["sh", "-c", 'ulimit -v 600000; exec "$0" -m btcwolf data --data -', sys.executable]
    done = subprocess.run(command, input=FORMATS[name], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    assert b"2023-04-25" in done.stdout
