"""What the file reader decides, and what it refuses."""

import numpy as np
import pandas as pd
import pytest

from btcwolf.errors import InputError
from btcwolf.prices.load import load
from btcwolf.prices.source import Source


def priced(*cells, delimiter=";"):
    rows = (f'2024-01-{day:02}{delimiter}"{cell}"\n' for day, cell in enumerate(cells, 1))
    return f"Date{delimiter}Close\n" + "".join(rows)


def dated(dates):
    return "Date,Close\n" + "".join(f"{date},{i + 1}\n" for i, date in enumerate(dates))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "1,24"], [1.234, 1.24]),
        (["1,234", "1,240.5"], [1234, 1240.5]),
        (["987", "1.012"], [987, 1012]),
        (["1", "1,012"], [1, 1.012]),
        (["0,998", "1,012"], [0.998, 1.012]),
        (["12,34,567.5", "1.2E+6"], [1234567.5, 1.2e6]),
        (["(5.5)", "−5.25", "-$5", "$-4", "3-", "+2"], [-5.5, -5.25, -5, -4, -3, 2]),
        (["US$ 5.5", "6 EUR", "7,-", "8円", "9 zł", "１０．５"], [5.5, 6, 7, 8, 9, 10.5]),
        (["5", "#DIV/0!", "null", ".", "-", "inf", "0", "6"], [5, 6]),
    ],
)
def test_numbers(read, cells, values):
    assert read(priced(*cells)).bars.close.tolist() == values


@pytest.mark.parametrize("sign", "€£¥₹₺₩₽")
def test_a_currency_sign_on_every_row_is_still_utf_8(read, sign):
    assert read(priced(*(f"{sign}{n},5" for n in range(28)))).bars.close[-1] == 27.5


def test_pounds_saved_by_excel(read):
    days = pd.date_range("2020-01-01", periods=900).strftime("%d.%m.%Y")
    text = "Date;Close\n" + "".join(f"{day};£{n},5\n" for n, day in enumerate(days))
    assert read(text, "cp1252").bars.close[-1] == 899.5


def test_three_decimals_are_settled_by_the_rest_of_the_file(read):
    assert read("Date,Close\n2024-01-01,3.075\n").bars.close[0] == 3.075
    assert read('Date,Price,Change\n2024-01-01,"3.075","1,5%"\n').bars.close[0] == 3075
    assert read('Date,Price,Change\n2024-01-01,"3,075","1.5%"\n').bars.close[0] == 3075


@pytest.mark.parametrize(
    "style", ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%y-%m-%d", "%b %Y", "%Y-%m", "%b-%y", "%b %y"]
)
def test_month_starts_are_not_read_as_days_of_january(read, style):
    months = pd.date_range("2019-01-01", periods=30, freq="MS")
    series = read(dated(months.strftime(style)))
    assert (series.bars.times == months).all()
    assert series.unit == "month"


def test_hours_of_a_few_days_are_not_read_as_months_apart(read):
    hours = pd.date_range("2022-02-02", periods=60, freq="h")
    assert (read(dated(hours.strftime("%d/%m/%Y %H:%M"))).bars.times == hours).all()


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("start", ["1965-01-01", "2020-01-01"])
def test_epochs(read, unit, start):
    days = pd.date_range(start, periods=600, freq="7D")
    assert (read(dated(days.as_unit(unit).asi8)).bars.times == days).all()


def test_epochs_of_local_midnights_keep_their_weekdays(read):
    days = pd.bdate_range("2024-03-04", periods=40)
    assert (
        read(dated(days.tz_localize("Asia/Shanghai").as_unit("s").asi8)).bars.times == days
    ).all()


def test_the_hour_that_clocks_repeat_is_not_lost(read):
    hours = pd.date_range("2023-11-04", periods=48, freq="h", tz="UTC")
    series = read(dated(hours.tz_convert("America/New_York")))
    assert (series.bars.times == hours.tz_localize(None)).all()


def test_a_last_line_that_breaks_off_gives_no_price(read):
    series = read("Date,Close,Volume\n2024-01-01,4200.5,7\n2024-01-02,42")
    assert (series.bars.close.tolist(), series.dropped) == ([4200.5], 1)


@pytest.mark.parametrize(
    ("written", "first"),
    [
        (["99/12/30", "99/12/31", "100/01/03"], "2010-12-30"),
        (["1130102", "1130103", "1130104"], "2024-01-02"),
        (["113年01月02日", "113年01月03日"], "2024-01-02"),
        (["H31.4.26", "R1.5.7"], "2019-04-26"),
        (["30/01/2567", "31/01/2567"], "2024-01-30"),
    ],
)
def test_years_of_other_eras(read, written, first):
    series = read(dated(written))
    assert (series.describe()["first"], len(series.bars)) == (first, len(written))


def test_a_total_is_no_bar(read):
    series = read(priced("5", "7") + "Average;6\n")
    assert series.bars.close.tolist() == [5, 7]
    assert series.notes == ("Left out 1 row without a date.",)


SPLIT = """Date,Open,High,Low,Close,Adj Close
2024-01-01,390,408,380,400,100
2024-01-02,400,412,396,404,101
2024-01-03,101,104,99,102,102
"""


@pytest.mark.parametrize("column", [None, "adj close"])
def test_a_split_is_not_read_as_a_crash(read, column):
    series = read(SPLIT, column=column)
    assert (series.column, series.bars.close.tolist()) == ("Adj Close", [100, 101, 102])
    assert series.bars.high.tolist() == [102, 103, 104]
    assert column or "jumps on 2024-01-03" in series.notes[0]


def test_dividends_and_true_crashes_leave_close_in_use(read):
    series = read("Date,Close,Adj Close\n2024-01-01,100,95\n2024-01-02,98,96\n2024-01-03,49,48\n")
    assert (series.column, series.bars.close.tolist()) == ("Close", [100, 98, 49])


def test_column_is_a_name_or_a_number(read):
    assert read(SPLIT, column="CLOSE").bars.close.tolist() == [400, 404, 102]
    assert read(SPLIT, column="2").column == "Open"


def test_ranges_that_do_not_bracket_the_chosen_column_are_left_out(read):
    series = read("Date,High,Low,Close,Volume\n2024-01-01,6,4,5,900\n", column="Volume")
    assert np.isnan([series.bars.high, series.bars.low]).all()


STACKED = "{},Date,Close\nBTC,2024-01-01,9\nETH,2024-01-01,2\nBTC,2024-01-02,8\nETH,2024-01-02,3\n"
BESIDE = "{}\n{}\nDate,,,,\n2024-01-01,9,2,10,4\n2024-01-02,8,3,10,4\n"
KINDS, TICKERS = "Price,Close,Close,High,High", "Ticker,BTC,ETH,BTC,ETH"


@pytest.mark.parametrize(
    "text",
    [
        STACKED.format("Symbol"),
        STACKED.format("Valuutta"),
        BESIDE.format(KINDS, TICKERS),
        BESIDE.format(TICKERS, KINDS),
    ],
)
def test_several_assets_need_a_symbol(read, text):
    for symbol in (None, "XRP"):
        with pytest.raises(InputError, match="with symbol: BTC, ETH") as caught:
            read(text, symbol=symbol)
        assert caught.value.field == "symbol"
    series = read(text, symbol="eth")
    assert (series.name, series.bars.close.tolist()) == ("prices.csv (ETH)", [2, 3])


WIDE = "Date,A,B,C,D\n" + "".join(
    f"2024-01-{d:02},{90 + d},{10 + d},{50 - d},{40 + d / 7}\n" for d in range(1, 29)
)
REFUSED = [
    (b"", "is empty"),
    ("\n \n", "is empty"),
    ("Date,Close\n", "no rows of prices"),
    (bytes(range(256)) * 9, "not text"),
    (b"%PDF-1.7\n2024-01-01,5\n", "not text"),
    (b"PK\x03\x04 and no more", "damaged"),
    ("<!DOCTYPE html><html>2024-01-01,5</html>", "web page"),
    ('{"chart": {"error": 404}}', "JSON"),
    ("Close\n41000\n42000\n", "no column of dates"),
    ("Date,Volume\n2024-01-01,5\n", "no column of prices"),
    (priced("null", "0"), "no prices in Close"),
    (dated(["01/02/2024", "01/03/2024", "01/04/2024"]), "may be 2024-02-01 or 2024-01-02"),
    (dated(["13/01/2024", "14/01/2024", "01/15/2024"]), "'01/15/2024' in Date on line 4"),
    (dated(["2024-02-28", "2024-02-29", "2024-02-30"]), "'2024-02-30' in Date on line 4"),
    (dated(f"Jan {day}" for day in range(10, 30)), "not a date"),
    ("Tarih;Fiyat\n13.042020;6.7722\n12.042020;6.7259\n", "spreadsheet"),
    (dated(["1.61E+12", "1.61E+12", "1.62E+12"]), "spreadsheet"),
    (dated(["2024-01-01"] * 24 + ["2024-01-02"] * 24), "lacks its times of day"),
    (priced("1.234", "1.240"), "thousands or decimals"),
    (priced("1,234", "1,240", delimiter=","), "thousands or decimals"),
    (priced("1.5", "1,6"), "mixes decimal points and commas"),
    (priced("950", "1.2K"), "'1.2K' in Close on line 3"),
    (priced("1.1K", "1.2K"), "'1.1K' in Close on line 2"),
    (priced("9.5", "9.5.1"), "'9.5.1' in Close on line 3"),
    ("Date,Close\n2024-01-01,950.5\n2024-01-02,1,010.5\n", "3 cells on line 3"),
    ("Date,Close\n2024-01-01,950,5\n2024-01-02,951,5\n", "3 cells on line 2"),
    ('Date,Close,Note\n2024-01-01,5,"oops\n2024-01-02,6,\n', "quotation mark on line 2"),
    ("Date,COIN,AAPL\n2024-01-01,5.5,6.5\n", "with column: COIN, AAPL"),
    (WIDE, "with column: A, B, C, D"),
    ("Date,Open,High\n2024-01-01,5,6\n", "with column: Open, High"),
    ("Date,Bid Close,Ask Close\n2024-01-01,5,6\n", "with column: Bid Close, Ask Close"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_refusals_name_their_cause(read, content, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(content)
    assert caught.value.field == ("column" if "with column" in cause else "data")


@pytest.mark.parametrize("option", ["column", "symbol"])
def test_an_option_that_the_file_cannot_meet(read, option):
    with pytest.raises(InputError) as caught:
        read(priced("5"), **{option: "nothing"})
    assert caught.value.field == option


def test_missing_files_and_folders(tmp_path):
    for path, cause in ((tmp_path / "none.csv", "does not exist"), (tmp_path, "is a folder")):
        with pytest.raises(InputError, match=cause):
            load(Source(str(path)))


def test_control_characters_in_a_file_do_not_reach_the_terminal(read):
    assert read("Date,Close\x1b]\x07\n" + "2024-01-01,5\n" * 30).column == "Close ] "
