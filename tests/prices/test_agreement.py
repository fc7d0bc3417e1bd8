"""Names are a hint: the numbers must bear them out, and no row may vanish unsaid."""

import numpy as np
import pandas as pd
import pytest

from btcwolf.errors import InputError
from tests.prices.candles import FRAME, assert_holds, candles

RNG = np.random.default_rng(0)
LINES = FRAME.to_csv().splitlines()


def with_line(place, line, lines=LINES):
    return "\n".join([*lines[:place], line, *lines[place:]]) + "\n"


@pytest.mark.parametrize(
    "names",
    [
        "Open High Close Low Volume",
        "Open High Low Volume Close",
        "High Low Close Volume Trades",
        "Close High Low Open Volume",
        "Avaus Price Alin Päätös Vaihto",
        "Price Ylin Alin Päätös Vaihto",
    ],
)
def test_slipped_names_are_refused_until_a_column_is_chosen(read, names):
    text = FRAME.to_csv(header=names.split())
    with pytest.raises(InputError, match="names that do not fit") as caught:
        read(text)
    assert caught.value.field == "column"
    assert_holds(read(text, column="5"), columns=["Close"])


@pytest.mark.parametrize("factor", [0.5, 0.98])
def test_a_close_adjusted_without_its_range_is_still_the_close(read, factor):
    frame = FRAME.assign(Close=(FRAME.Close * factor).round(2))
    assert_holds(read(frame.to_csv()), frame, ["Close"])


NOT_PRICES = {
    "a flag": 3,
    "a factor": np.repeat([1.0, 1.5], 20),
    "noise": RNG.uniform(1, 1.001, 40),
}


@pytest.mark.parametrize("name", NOT_PRICES)
@pytest.mark.parametrize("close", ["Close", "Price"])
def test_an_adjusted_close_moves_with_the_close(read, name, close):
    frame = FRAME[["Close"]].mul(np.repeat([1, 0.8], 20), axis=0).round(2)
    series = read(frame.assign(adjusted=NOT_PRICES[name]).to_csv(header=[close, "adjusted"]))
    assert_holds(series, frame, ["Close"])
    assert "adjusted does not move with it" in series.notes[0]


@pytest.mark.parametrize("row", [0, 17, 39])
def test_one_wrong_close_is_no_split(read, row):
    frame = FRAME.assign(**{"Adj Close": FRAME.Close * 0.9})
    frame.iloc[row, 3] *= 3
    assert read(frame.to_csv()).column == "Close"


def test_a_split_after_the_end_does_not_choose_the_column(read):
    frame = FRAME[["Close"]].mul(np.repeat([4, 1], 20), axis=0).assign(Adjusted=FRAME.Close)
    assert read(frame.to_csv()).column == "Adjusted"
    assert read(frame.to_csv(), end="2023-03-20").column == "Close"


def test_counts_are_no_dates(read):
    frame = FRAME.assign(times=RNG.integers(10_000, 70_000, 40))
    with pytest.raises(InputError, match="do not step like a calendar"):
        read(frame.drop(columns="Volume").to_csv(index=False))


def test_an_average_is_not_taken_for_an_unnamed_close(read):
    average = ((FRAME.High + FRAME.Low + FRAME.Close) / 3).round(2)
    frame = FRAME[["Open", "High", "Low"]].assign(Average=average, Close=FRAME.Close)
    assert_holds(read(frame.to_csv(header=list("pqrsu"))), columns=["Open", "Close"])


def test_candles_are_found_among_rows_of_zeros(read):
    frame = FRAME.copy()
    frame.iloc[:8], frame.iloc[20:26, 3] = 0, 0
    assert "Took column 5 as the close" in read(frame.to_csv(header=False)).notes[0]


def test_volumes_with_multipliers_and_faults(read):
    rows = zip(["1.5K", "2.25M", "1B", "-", "x9", "7"], ["5", "?1", *"5555"], strict=True)
    lines = (f"2024-01-{day:02},{o},5.5,{v}\n" for day, (v, o) in enumerate(rows, 8))
    bars = read("Date,Open,Close,Vol.\n" + "".join(lines)).bars
    np.testing.assert_array_equal(bars.volume, [1500, 2.25e6, 1e9, np.nan, np.nan, 7])
    assert len(bars.open) == 6


@pytest.mark.parametrize("delimiter", ";\t| ")
def test_a_pasted_row_with_another_delimiter_counts(read, delimiter):
    assert_holds(read(with_line(40, LINES[40].replace(",", delimiter), LINES[:40])))


BAD_LINES = {
    "not in the columns of the other rows": "2023-03-14;1500.5,,,,,",
    "not in the columns": "2023-03-14;1500.5",
    "another number of cells": "2023-03-14,1500,1510,1505,7000000",
    "far from the dates around it": "2013-03-14,1500,1510,1490,1505,7",
    "another header": "Date,Close,High,Low,Open,Volume",
    "printout that skips rows": "...,...,...,...,...,...",
}


@pytest.mark.parametrize("cause", BAD_LINES)
def test_a_line_that_would_mislead_is_named(read, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(with_line(10, BAD_LINES[cause]))
    assert "line 11" in str(caught.value)


@pytest.mark.parametrize("line", [LINES[0], "# Close prices, checked on 2023-03-14", ",,,,,"])
@pytest.mark.parametrize("place", [0, 1, 2, 10, 41])
def test_a_harmless_line_changes_nothing(read, line, place):
    series = read(with_line(place, line))
    assert_holds(series)
    assert series.dropped == 0


def test_a_quote_in_a_printout_swallows_no_rows(read):
    with pytest.raises(InputError, match="quotation mark on line 11"):
        read(with_line(10, '"oops', FRAME.to_string().splitlines()))


def test_a_row_above_the_header_is_counted(read):
    series = read(with_line(0, LINES[40], LINES[:40]))
    assert (len(series.bars), series.dropped) == (39, 1)


@pytest.mark.parametrize("style", ["%.2f", "%.4f", "%.6e"])
def test_a_download_cut_anywhere_in_its_last_line_gives_no_price(read, style):
    text = FRAME.Close.to_csv(float_format=style).rstrip()
    assert len(read(text).bars) == 40
    for cut in range(1, len(text.splitlines()[-1])):
        series = read(text[:-cut])
        assert (len(series.bars), series.dropped) == (39, 1), text[-30:-cut]


def test_a_download_cut_inside_a_last_date_gives_no_price(read):
    series = read(FRAME.reset_index()[["Close", "Date"]].to_csv(index=False)[:-2])
    assert_holds(series, FRAME[:-1], ["Close"])
    assert series.dropped == 1


@pytest.mark.parametrize("rows", [2, 7, 40])
def test_a_whole_file_needs_no_last_line_break(read, rows):
    for seed in range(15):
        closes = candles(rows, seed, level=[0.5, 100, 40_000][seed % 3], places=3).Close
        assert len(read(closes.to_csv().rstrip()).bars) == rows


def renamed(frame):
    return frame.assign(Symbol=np.repeat(["FB", "META"], 20)).to_csv()


def test_a_renamed_symbol_is_one_asset(read):
    series = read(renamed(FRAME))
    assert_holds(series)
    assert "Read 'FB' and, from 2023-03-29, 'META' as one asset." in series.notes
    assert_holds(read(renamed(FRAME), symbol="META"), FRAME[20:])


@pytest.mark.parametrize(
    "frame",
    [
        FRAME.mul(np.repeat([1, 2], 20), axis=0),
        FRAME.set_axis(FRAME.index + pd.to_timedelta(np.repeat([0, 700], 20), "D")),
        FRAME.set_axis(FRAME.index[:20].append(FRAME.index[19:39])),
    ],
    ids=["leap", "pause", "overlap"],
)
def test_another_asset_is_not_a_new_name(read, frame):
    with pytest.raises(InputError, match="with symbol: FB, META"):
        read(renamed(frame))


@pytest.mark.parametrize("pace", [0.2, 2, 60])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("time,price,side\n", "{ms},{price},{side}\n"),
        ("", "{number},{price},0.5,{ms},True\n"),
    ],
)
def test_trades_are_called_so(read, pace, header, row):
    moments = 1_700_000_000_000 + (RNG.exponential(pace, 40).cumsum() * 1000).astype(int)
    rows = (
        row.format(ms=ms, price=price, side=["buy", "sell"][n % 2], number=3 * 10**9 + n)
        for n, (ms, price) in enumerate(zip(moments, FRAME.Close, strict=True))
    )
    with pytest.raises(InputError, match="trades or ticks"):
        read(header + "".join(rows))


@pytest.mark.parametrize(
    "seconds",
    [
        np.arange(40),
        np.arange(40) * 300 + RNG.integers(0, 20, 40),
        np.sort(RNG.choice(400, 40, replace=False)) * 60 + 59,
    ],
    ids=["seconds", "polled", "thin trade"],
)
def test_closes_at_short_steps_are_no_trades(read, seconds):
    closes = FRAME.Close.set_axis(FRAME.index[0] + pd.to_timedelta(seconds, "s"))
    assert len(read(closes.to_csv()).bars) == 40
