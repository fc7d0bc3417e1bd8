"""Small files in the layouts of vendors and spreadsheets. All hold the same three bars."""

import io
import sys
from datetime import datetime, time

import numpy as np
import pytest

from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from tests.prices.candles import workbook

DAYS = ["2024-03-13", "2024-03-14", "2024-03-15"]
CLOSES = [1210.5, 1195.25, 1230.0]
BARS = [
    (13, 1200, 1220, 1190, 1210.5),
    (14, 1211, 1215, 1180, 1195.25),
    (15, 1195, 1240, 1193, 1230),
]


def table(header, row, footer="", marks=",."):
    """`row` has d for the day, e for its epoch, s for its serial number, and o, h, l and c."""
    lines = [header] if header else []
    for day, *prices in BARS:
        cells = (
            f"{price:,.2f}".translate({44: marks[0].strip("_"), 46: marks[1]}) for price in prices
        )
        epoch = 1709251200 + (day - 1) * 86400
        numbers = dict(zip("ohlc", cells, strict=True))
        lines.append(row.format(d=day, e=epoch, s=45351 + day, **numbers))
    return "\n".join(lines) + "\n" + footer


def plain(header, row, footer=""):
    return table(header, row, footer, marks="_.")


def assert_usual(series):
    assert series.iso(series.bars.times) == DAYS
    assert series.bars.close.tolist() == CLOSES


WITH_RANGES = {
    "yahoo page": table(
        "Date\tOpen\tHigh\tLow\tClose*\tAdj Close**\nMar 14, 2024\t0.24 Dividend",
        "Mar {d}, 2024\t{o}\t{h}\t{l}\t{c}\t{c}",
        "*Close price adjusted for splits.\n",
    ),
    "yahoo page with explanations": table(
        "Date\tOpen\tHigh\tLow\tClose Close price adjusted for splits.\tAdj Close Adjusted close",
        "Mar {d}, 2024\t{o}\t{h}\t{l}\t{c}\t{c}",
    ),
    "investing with a footer": table(
        '"Date","Price","Open","High","Low"',
        '"Mar {d}, 2024","{c}","{o}","{h}","{l}"',
        '""\n"Highest:1,240.00","Lowest:1,180.00","Difference:60.00"\n',
    ),
    "yfinance": plain(
        "Price,Close,High,Low\nTicker,7203.T,7203.T,7203.T\nDate,,,", "2024-03-{d},{c},{h},{l}"
    ),
    "metatrader 4": plain("", "2024.03.{d},00:00,{o},{h},{l},{c},77"),
    "finam": plain(
        "<TICKER>;<PER>;<DATE>;<TIME>;<OPEN>;<HIGH>;<LOW>;<CLOSE>;<VOL>",
        "SBER;D;{d}/03/24;000000;{o};{h};{l};{c};5",
    ),
    "stooq bulk": plain(
        "<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>,<OPENINT>",
        "X.US,D,202403{d},000000,{o},{h},{l},{c},5,0",
    ),
    "binance": plain("", "{e}000,{o},{h},{l},{c},1205,{e}999,9,3,0"),
    "binance futures": plain(
        "open_time,open,high,low,close,close_time", "{e}000,{o},{h},{l},{c},{e}999"
    ),
    "coinbase order": plain("", "{e},{l},{h},{o},{c},12.5"),
    "unknown language": plain("Päivä,Päätös,Avaus,Ylin,Alin", "{d}.3.2024,{c},{o},{h},{l}"),
    "alpha vantage": plain("date,1. open,2. high,3. low,4. close", "2024-03-{d},{o},{h},{l},{c}"),
    "tiingo": plain(
        "date,adjClose,adjHigh,adjLow,close,high,low", "2024-03-{d},{c},9,1,{c},{h},{l}"
    ),
    "quantmod": plain('"X.Open" "X.High" "X.Low" "X.Close"', '"2024-03-{d}" {o} {h} {l} {c}'),
    "nse": table(
        '"Date ","series ","HIGH ","LOW ","PREV. CLOSE ","ltp ","close ","52W H "',
        '"{d}-Mar-2024","EQ","{h}","{l}","{o}","{o}","{c}","{h}"',
    ),
    "dukascopy": plain("Gmt time,Open,High,Low,Close", "{d}.03.2024 00:00:00.000,{o},{h},{l},{c}"),
    "polygon": plain("v,o,c,h,l,t", "5,{o},{c},{h},{l},{e}000"),
    "letters apart": plain("c,h,l,n,o,t,v", "{c},{h},{l},7,{o},2024-03-{d}T00:00:00Z,5"),
    "abbreviations": plain(
        "TradDt,OpnPric,HghPric,LwPric,ClsPric,LastPric", "2024-03-{d},{o},{h},{l},{c},{o}"
    ),
    "numbered by pandas": plain(",0,1,2,3,4", "{d},{e},{o},{h},{l},{c}"),
    "two levels in one": plain(
        "Date," + ",".join(f"\"('{name}', 'SPY')\"" for name in ("Close", "High", "Low")),
        "2024-03-{d},{c},{h},{l}",
    ),
    "spaces in names": plain("Date High Low Adj Close Close", "2024-03-{d} {h} {l} {c} {c}"),
    "markdown": plain(
        "| Date | High | Low | Close |\n|---|---|---|---|", "| 2024-03-{d} | {h} | {l} | {c} |"
    ),
    "each line in quotes": table(
        '"Date,""High"",""Low"",""Close"""', '"2024-03-{d},""{h}"",""{l}"",""{c}"""'
    ),
}

CLOSES_ONLY = {
    "sep line": table("sep=;\nDatum;Schlusskurs", "{d}.03.2024;{c} €", marks=".,"),
    "titles with dates": plain(
        "Report 7\nFrom,2024-03-13\nTo,2024-03-15\n\nDate,Close", "2024-03-{d},{c}"
    ),
    "comments": plain("# prices, daily\n# made 2024-04-01 10:00", "2024-03-{d},{c}"),
    "serial dates": plain("Date,Close", "{s},{c}"),
    "google sheets": plain("Date,Close", "3/{d}/2024 16:00:00,{c}"),
    "row numbers": plain(",ds,y", "{d},2024-03-{d},{c}"),
    "r row names": plain('"Date" "Close"', '"{d}" 2024-03-{d} {c}'),
    "weekdays": plain("Day,Date,Value", 'D{d},"Wednesday, March {d}th, 2024",{c}'),
    "swiss": table("Datum;Kurs", "{d}.03.24;CHF {c}", marks="'."),
    "brazilian": table("Data;Fechamento", "{d} de mar. de 2024;R$ {c}", marks=".,"),
    "east of utc": plain("Date,Close", "2024-03-{d} 00:00:00+09:00,{c}"),
    "west of utc": plain("Date,Close", "2024-03-{d}T23:00:00-05:00,{c}"),
    "javascript dates": plain("time,price", "Wed Mar {d} 2024 00:00:00 GMT+0100 (CET),{c}"),
    "a volume like an epoch": plain("Volume,Date,Close", "{e},2024-03-{d},{c}"),
    "epochs cut by a spreadsheet": plain("unix,date,close", "1.71E+12,3/{d}/2024 0:00,{c}"),
    "prices named data": plain("Date,Data", "2024-03-{d},{c}"),
    "epochs with thousands marks": plain("time;close", "{e:,};{c}"),
    "date last": plain("close,date", "{c},2024-03-{d}"),
    "a remark past the header": plain("Date,Close", "2024-03-{d},{c},checked"),
    "a remark of two lines": plain("Date,Close,Note", '2024-03-{d},{c},"one\ntwo"'),
    "dollar price": plain("time,PriceBTC,PriceEUR,PriceUSD", "2024-03-{d},1,{l},{c}"),
    "closing price": plain("Date,Closing Price (USD),24h Open (USD)", "2024-03-{d},{c},{o}"),
    "formula guards": plain("Date,Close", '="2024-03-{d}",="{c}"'),
    "old mac lines": plain("Date,Close", "2024-03-{d},{c}").replace("\n", "\r"),
}

LANGUAGES = {
    "cp1252": ("Datum;Zuletzt;Eröffn.;Hoch;Tief", "{d}. März 2024", ".,"),
    "latin-1": ("Date;Clôture;Ouv.;Plus Haut;Plus Bas", "mar. {d} mars 2024", "\u00a0,"),
    "iso8859-15": ("Data;Último;Abertura;Máxima;Mínima", "{d}/mar/2024", ".,"),
    "cp1250": ("Data;Zamknięcie;Otwarcie;Najwyższy;Najniższy", "{d} marca 2024", " ,"),
    "cp1251": ("Дата;Цена;Откр.;Макс.;Мин.", "{d} марта 2024 г.", " ,"),
    "cp1254": ("Tarih;Şimdi;Açılış;Yüksek;Düşük", "{d} Mart 2024 Pazartesi", ".,"),
    "gbk": ("日期;收盘;开盘;高;低", "2024年3月{d}日", ",."),
    "big5": ("日期;收盤價;開盤價;最高價;最低價", "2024/3/{d}", ",."),
    "cp932": ("日付け;終値;始値;高値;安値", "2024年03月{d}日", ",."),
    "cp949": ("날짜;종가;시가;고가;저가", "2024년 03월 {d}일", ",."),
}


@pytest.mark.parametrize("name", WITH_RANGES)
def test_layouts_with_highs_and_lows(read, name):
    series = read(WITH_RANGES[name])
    assert_usual(series)
    assert series.bars.high.tolist() == [1220, 1215, 1240]
    assert series.bars.low.tolist() == [1190, 1180, 1193]


@pytest.mark.parametrize("name", CLOSES_ONLY)
def test_layouts_with_closes_only(read, name):
    series = read(CLOSES_ONLY[name])
    assert_usual(series)
    assert series.dropped == 0
    assert np.isnan(series.bars.high).all()


@pytest.mark.parametrize("legacy", LANGUAGES)
@pytest.mark.parametrize("encoding", ["legacy", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_languages_in_their_encodings(read, legacy, encoding):
    header, date, marks = LANGUAGES[legacy]
    text = table(header, date + ";{c};{o};{h};{l}", marks=marks)
    series = read(text, legacy if encoding == "legacy" else encoding)
    assert_usual(series)
    assert series.bars.high.tolist() == [1220, 1215, 1240]
    if encoding != "legacy":
        assert (series.column, series.notes) == (header.split(";")[1], ())


@pytest.mark.parametrize(
    "row",
    [
        "2024-03-13 {h}:00:00",
        "03/13/2024 {twelve}:00 {half}",
        "2024-03-13 {twelve:02}-{half}",
        "20240313 {h}0000",
        "2024/3/13 {chinese} {twelve}:00",
        "20240313{h}00",
        "13.03.2024,{h}:00",
        "20240313,{h}0000",
        "20240313,{h}00",
        "20240313{h}0000000",
        "2024-03-13T{h}:00:00.000-0400",
    ],
)
def test_times_of_day(read, row):
    halves = {11: ("AM", "上午"), 12: ("PM", "下午"), 13: ("PM", "下午")}
    rows = [
        row.format(h=h, twelve=(h - 1) % 12 + 1, half=half, chinese=chinese)
        for h, (half, chinese) in halves.items()
    ]
    header = "Date,Time,Close\n" if "," in row else "Date,Close\n"
    series = read(header + "".join(f"{row},5\n" for row in rows))
    assert series.iso(series.bars.times) == [f"2024-03-13T{h}:00:00" for h in (11, 12, 13)]
    assert series.unit == "hour"


def test_a_workbook_is_read_from_the_sheet_with_prices(read):
    rows = [[None, datetime(2024, 3, day), time(0), close] for day, *_, close in BARS]
    prices = [[], [None, "My prices"], [None, "Date", "Time", "Close"], *rows]
    series = read(workbook(About=[["Made on", datetime(2024, 4, 1)]], Daily=prices))
    assert_usual(series)
    assert series.notes == ("Read the sheet 'Daily'.",)


def test_dates_that_a_spreadsheet_half_converted_are_swapped_back(read):
    days = np.arange("2023-01-01", "2024-01-01", dtype="datetime64[D]").tolist()
    cells = [datetime(2023, d.day, d.month) if d.day <= 12 else f"{d:%m/%d/%Y}" for d in days]
    series = read(workbook(S=[["Date", "Close"], *([cell, i + 1] for i, cell in enumerate(cells))]))
    assert series.bars.close.tolist() == list(range(1, 366))


def test_standard_input(monkeypatch):
    content = CLOSES_ONLY["sep line"].encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    series = load(Source("-"))
    assert_usual(series)
    assert series.name == "standard input"
