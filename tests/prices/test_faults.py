"""Faults planted in known walks, and sound series that only look faulty."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.load import from_pandas, load
from btcwolf.prices.source import Source
from btcwolf.prices.span import Span
from btcwolf.prices.splits import choose_close
from tests.support import SHARED, needs_shared

seeds = st.integers(0, 10_000)


def stamps(rows, freq="B", start="2021-01-04"):
    return pd.date_range(start, periods=rows, freq=freq).to_numpy("datetime64[s]")


def traded(rows=300, seed=0, freq="B", step=0.015):
    """Bars cut from one continuous path, so that each range is the true one."""
    path = 50 * np.exp(np.random.default_rng(seed).normal(0, step / 5, rows * 25 + 1).cumsum())
    paths = np.column_stack([path[:-1].reshape(rows, 25), path[25::25]])
    return Bars(stamps(rows, freq), paths[:, -1], paths.max(1), paths.min(1), paths[:, 0])


def closes(close, freq="B"):
    return Bars.of_closes(stamps(len(close), freq), np.asarray(close, float))


def scaled(bars, rows, factor):
    close = bars.close.copy()
    close[rows] *= factor
    return Bars(bars.times, close)


def cleaned(bars, start=None, end=None):
    return clean(Rows("X", bars), Span.parse(start, end))


def assert_only_lacks(series, bars, rows, why):
    np.testing.assert_array_equal(series.bars.times, np.delete(bars.times, rows))
    np.testing.assert_array_equal(series.bars.close, np.delete(bars.close, rows))
    assert series.dropped == len(bars) - len(series.bars)
    assert why in series.notes[0]


@given(seeds, st.sampled_from(["B", "D", "h", "W-MON", "MS"]))
def test_a_sound_series_is_left_as_it_is(seed, freq):
    bars = traded(seed=seed, freq=freq)
    series = cleaned(bars)
    assert (series.notes, series.cut, series.coarse, series.stale) == ((), False, False, None)
    for name, column in vars(bars).items():
        np.testing.assert_array_equal(getattr(series.bars, name), column)


@given(seeds)
def test_heavy_tails_are_no_fault(seed):
    steps = 0.03 * np.random.default_rng(seed).standard_t(2.5, 1_000)
    assert cleaned(closes(np.exp(steps.cumsum()))).dropped == 0


@given(seeds, st.integers(0, 295), st.integers(1, 5), st.sampled_from([100, 1e3, 0.01, 1e-3]))
def test_a_spike_in_another_unit_is_left_out(seed, first, length, factor):
    bars, rows = traded(seed=seed), slice(first, first + length)
    assert_only_lacks(cleaned(scaled(bars, rows, factor)), bars, rows, "another unit")


@pytest.mark.parametrize(
    ("rows", "factor", "why"),
    [
        (slice(100, 160), 0.01, "another unit"),
        (slice(3, 300, 3), 100, "another unit"),
        (slice(50, 52), 10, "another unit"),
        (0, -1, "wrong sign"),
        (77, -1, "wrong sign"),
    ],
)
def test_other_shapes_of_spike(rows, factor, why):
    bars = traded()
    assert_only_lacks(cleaned(scaled(bars, rows, factor)), bars, rows, why)


@pytest.mark.parametrize("factor", [100, 0.01, -1])
def test_a_faulty_last_bar_is_left_out_and_is_no_secret(factor):
    bars = traded()
    series = cleaned(scaled(bars, -1, factor))
    assert (series.bars.close[-1], series.cut) == (bars.close[-2], True)


@pytest.mark.parametrize(("rows", "factor"), [(-1, 0.1), (slice(200, None), 0.01), (9, 4), (9, -2)])
def test_crashes_and_leaps_stay(rows, factor):
    assert cleaned(scaled(traded(), rows, factor)).dropped == 0


def test_a_spike_by_no_power_of_ten_stays_with_a_note():
    series = cleaned(scaled(traded(), 5, 30))
    assert series.dropped == 0 and "and back on 2021-01-11" in series.notes[0]


def test_a_minus_that_the_range_bears_out_stays():
    bars = traded()
    bars.close[50] *= -1
    bars.low[50] = bars.close[50] - 1
    assert cleaned(bars).dropped == 0


def test_the_dips_of_a_power_price_stay():
    close = traded().close
    close[[40, 90, 91, 150, 151, 200]] = close[39] / 100, -3, -8, -1, -2, close[199] / 10
    assert cleaned(closes(close, "h")).dropped == 0


def frame_of(bars):
    columns = {name.title(): column for name, column in vars(bars).items() if name != "times"}
    return pd.DataFrame(columns, bars.times)


@pytest.mark.parametrize("fill", ["ffill", "bfill", "interpolate"])
@pytest.mark.parametrize("rows", [30, 300])
def test_filled_weekends_go(fill, rows):
    bars = traded(rows)
    filled = getattr(frame_of(bars).Close.asfreq("D"), fill)()
    series = from_pandas(filled.round(4))
    np.testing.assert_array_equal(series.bars.times, bars.times)
    assert series.dropped == len(filled) - rows


@pytest.mark.parametrize("open_days", ["Mon Tue Wed Thu Fri", "Sun Mon Tue Wed Thu"])
def test_a_filled_holiday_goes_with_the_weekends(open_days):
    frame = frame_of(traded(freq=pd.offsets.CustomBusinessDay(weekmask=open_days)))
    frame = frame.drop(frame.index[102])
    series = from_pandas(frame.asfreq("D").ffill())
    np.testing.assert_array_equal(series.bars.times, frame.index)


def test_weekends_that_begin_to_trade_stay():
    bars = traded(280, freq="D")
    shut = np.flatnonzero(np.arange(140) % 7 >= 5)
    close = pd.Series(bars.close).drop(shut).reindex(range(280)).ffill()
    assert_only_lacks(cleaned(Bars(bars.times, close.to_numpy())), bars, shut, "weekend")


def test_filled_weekends_of_hourly_bars_go():
    hours = frame_of(traded(1_000, freq="h")).Close
    hours = hours[hours.index.day_of_week < 5]
    np.testing.assert_array_equal(from_pandas(hours.asfreq("h").ffill()).bars.times, hours.index)


@pytest.mark.parametrize(
    ("days", "end", "cut"), [(70, None, False), (70, "2021-03-12", False), (71, "2021-03-12", True)]
)
def test_filler_does_not_give_the_next_bar_away(days, end, cut):
    filled = frame_of(traded()).Close.asfreq("D").ffill().to_numpy()
    series = cleaned(closes(filled[:days], "D"), end=end)
    assert (series.next_time(), series.cut) == (np.datetime64("2021-03-15"), cut)


def test_a_next_bar_at_the_same_price_is_no_secret():
    assert cleaned(closes([5.0] * 30, "D"), end="2021-01-20").cut


def policy_rate(levels, freq="B"):
    return closes(np.repeat(levels, 60), freq)


@given(seeds, st.integers(8, 200))
def test_a_frozen_feed_is_stale(seed, length):
    close = traded(seed=seed).close.round(4)
    series = cleaned(closes(np.append(close, np.full(length, close[-1]))))
    assert f"for {length} bars since 2022-02-25" in series.stale


@pytest.mark.parametrize(
    "bars",
    [
        policy_rate([5, 5.25, 5.5, 5.25, 5, 4.75, 4.5]),
        policy_rate([0.1, 1, 0.1, -0.1, 0.1, 0.25, 0.5], "D"),
        closes([*np.random.default_rng(0).normal(1, 5e-4, 200).round(5), *[1] * 12], "D"),
        closes([1.0] * 200, "D"),
    ],
)
def test_a_steady_series_is_not_faulty(bars):
    series = cleaned(bars)
    assert (series.dropped, series.stale, series.coarse) == (0, None, False)
    assert not any("split" in note for note in series.notes)


@pytest.mark.parametrize(("ticks", "coarse"), [(0.1, False), (1.5, True), (4, True), (10, True)])
def test_rounding_is_coarse_once_the_tick_passes_the_usual_move(ticks, coarse):
    walk = 1_000 + np.random.default_rng(1).normal(0, 1, 1_500).cumsum()
    series = cleaned(closes((walk / ticks).round() * ticks))
    assert (series.coarse, series.stale, bool(series.notes)) == (coarse, None, coarse)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("W-MON", "D"), ("W-FRI", "B"), ("MS", "W-MON"), ("B", "W-MON"), ("D", "h"), ("h", "D")],
)
def test_only_the_latest_length_of_bar_is_used(earlier, later):
    first = stamps(400, earlier, "1980-01-07")
    second = stamps(100, later, str(first[-1].astype("datetime64[D]") + 1))
    series = cleaned(Bars(np.append(first, second), traded(500).close))
    np.testing.assert_array_equal(series.bars.times[-100:], second)
    assert series.dropped in (399, 400) and "length of a bar" in series.notes[0]


@given(seeds, st.sampled_from(["B", "min"]), st.floats(0.3, 0.9))
def test_thin_trading_is_no_change_of_length(seed, freq, share):
    bars = traded(1_000, freq=freq)
    assert cleaned(bars[np.random.default_rng(seed).random(1_000) < share]).dropped == 0


@pytest.mark.parametrize(
    ("freq", "last", "second", "date"),
    [
        ("W-MON", "2024-03-11", "2024-03-15", "2024-03-11"),
        ("W-SUN", "2024-03-10", "2024-03-13", "2024-03-10"),
        ("MS", "2024-03-01", "2024-03-28", "2024-03-01"),
        ("QS", "2024-01-01", "2024-03-28", "2024-01-01"),
        ("BME", "2024-03-29", "2024-03-31", "2024-03-31"),
    ],
)
def test_a_second_row_inside_the_last_bar_is_that_bar(freq, last, second, date):
    times = pd.DatetimeIndex([*pd.date_range(end=last, periods=39, freq=freq), second])
    bars = replace(traded(40), times=times.to_numpy("datetime64[s]"))
    series = cleaned(bars)
    assert (len(series.bars), series.dropped, series.cut) == (39, 1, False)
    assert (series.describe()["last"], series.bars.close[-1]) == (date, bars.close[-1])
    assert (series.bars.high[-1], series.bars.open[-1]) == (bars.high[-2:].max(), bars.open[-2])


def test_a_week_that_a_holiday_ends_early_is_a_bar_of_its_own():
    times = np.append(stamps(30, "W-FRI"), np.datetime64("2021-08-05"))
    assert cleaned(Bars(times, traded(31).close)).dropped == 0


@given(seeds, st.booleans(), st.sampled_from([slice(None), slice(150), slice(120, 220)]))
def test_ranges_that_span_the_next_move_go(seed, with_open, faulty):
    bars = traded(seed=seed, step=0.005)
    close = bars.close.copy()
    close[faulty] = (bars.open + np.random.default_rng(seed).normal(0, 0.005, 300))[faulty]
    series = cleaned(Bars(bars.times, close, bars.high, bars.low, bars.open[: 300 * with_open]))
    for column in (series.bars.high, series.bars.low, series.bars.open):
        assert np.isnan(column[faulty]).all()
    assert "span the next move" in series.notes[0]
    if faulty == slice(150):
        assert np.isfinite(series.bars.high[-60:]).all()


def test_opens_and_volumes_count_only_where_they_are_sound():
    bars = replace(traded(), volume=np.append([-1, np.inf, 0], np.ones(297)))
    bars.open[:2] = bars.high[0] + 1, 0
    bars.open[2] = bars.high[2] = bars.low[2] = bars.close[2]
    kept = from_pandas(frame_of(bars)).bars
    np.testing.assert_array_equal(kept.open, np.append([np.nan] * 3, bars.open[3:]))
    np.testing.assert_array_equal(kept.volume, np.append([np.nan] * 2, bars.volume[2:]))
    assert np.isnan(cleaned(replace(bars, open=bars.close)).bars.open).all()


def rainfall(rng):
    return rng.exponential(3, 200).round(1) * (rng.random(200) < 0.5)


def rate_through_zero(rng):
    return (np.linspace(0.4, -0.4, 200) + rng.normal(0, 0.01, 200)).round(2)


def sunshine(rng):
    return np.maximum(np.sin(np.arange(200) * np.pi / 12) * rng.uniform(80, 100, 200), 0).round()


def rate_at_zero(rng):
    return np.repeat(rng.permutation([0, 0.25, 0.5, 0.75]), 50)


@given(seeds, st.sampled_from([rainfall, rate_through_zero, sunshine, rate_at_zero]))
def test_zeros_that_are_values_stay(seed, make):
    values = make(np.random.default_rng(seed))
    np.testing.assert_array_equal(cleaned(closes(values)).bars.close, values)


@given(seeds, st.floats(0.01, 0.6), st.sampled_from([0.005, 0.06]))
def test_zeros_in_a_price_are_holes(seed, share, step):
    bars = traded(seed=seed, freq="D", step=step)
    rows = np.flatnonzero(np.random.default_rng(seed).random(300) < share)
    series = cleaned(scaled(bars, rows, 0))
    np.testing.assert_array_equal(series.bars.close, np.delete(bars.close, rows))


def test_a_rate_may_have_both_a_hole_and_true_zeros():
    rate = np.linspace(3, -1, 401).round(2)
    holed = scaled(closes(rate), 20, 0)
    np.testing.assert_array_equal(cleaned(holed).bars.close, np.delete(rate, 20))


@pytest.mark.parametrize(("step", "column"), [(0.0005, "Adj"), (0.002, "Adj"), (0.015, "Close")])
def test_payouts_count_where_they_are_large_for_the_usual_move(step, column):
    total = traded(1_000, step=step)
    paying = Bars(total.times, (total.close * 0.996 ** (np.arange(1_000) // 21)).round(2))
    assert choose_close(paying, total.close.round(2), ("Close", "Adj"))[1] == column


def test_a_split_after_the_end_does_not_choose_the_column():
    bars, names = traded(), ("Close", "Adj")
    split = scaled(bars, slice(200), 2)
    assert choose_close(split, bars.close, names)[1] == "Adj"
    assert choose_close(split, bars.close, names, Span(end=bars.times[150]))[1] == "Close"


@pytest.mark.parametrize(
    ("factor", "freq", "noted"),
    [(2 / 3, "B", True), (0.5, "B", True), (10, "B", True), (0.78, "B", False), (4, "D", False)],
)
def test_likely_splits_are_noted(factor, freq, noted):
    series = cleaned(scaled(traded(freq=freq), slice(100, None), factor))
    assert ["split" in note for note in series.notes] == [True] * noted


def test_long_gaps_and_old_prices_are_noted(set_clock):
    set_clock("2022-06-05")
    series = from_pandas(frame_of(traded()[np.r_[:5, 45:300]]))
    assert series.notes == (
        "There are no prices between 2021-01-08 and 2021-03-08.",
        "The last price, of 2022-02-25, is 100 days old.",
    )


FAULTS = st.lists(st.tuples(st.integers(0, 119), st.sampled_from([0, np.nan, -1, 100, 0.1, 30])))


@given(seeds, FAULTS, st.integers(1, 120), st.sampled_from(["B", "h", "W-MON"]))
def test_an_end_gives_what_a_file_cut_there_does(seed, faults, rows, freq):
    bars = traded(120, seed, freq)
    for row, factor in faults:
        bars.close[row] *= factor
    try:
        cut = cleaned(bars[:rows])
    except InputError:
        with pytest.raises(InputError):
            cleaned(bars, end=str(bars.times[rows - 1]))
        return
    ended = cleaned(bars, end=str(bars.times[rows - 1]))
    for name, column in vars(cut.bars).items():
        np.testing.assert_array_equal(getattr(ended.bars, name), column)
    assert (ended.notes, ended.dropped) == (cut.notes, rows - len(cut.bars))
    assert np.isin(cut.bars.close, bars.close).all()


@needs_shared
@pytest.mark.parametrize(
    ("name", "rows", "following", "note"),
    [
        ("unit-spike", 699, "2022-12-05", "another unit"),
        ("filled-weekends", 700, "2023-09-11", "weekend"),
        ("frozen-feed", 700, "2022-12-05", "frozen"),
        ("close-is-open", 700, "2023-09-11", "next move"),
        ("weekly-then-daily", 300, "2022-07-03", "length of a bar"),
        ("one-sign-slip", 1499, "2023-02-15", "wrong sign"),
        ("coarse-rounding", 1500, "2024-10-07", "rounded"),
        ("monthly-payouts", 1500, "2024-10-07", "payouts"),
        ("policy-rate", 1500, "2024-10-07", "days old"),
        ("true-zeros", 60, "2021-03-29", "true zeros"),
    ],
)
def test_the_made_up_cases(name, rows, following, note):
    series = load(Source(str(SHARED / "cases" / f"{name}.csv")))
    assert (len(series.bars), series.next_time()) == (rows, np.datetime64(following))
    assert any(note in written for written in series.notes)
    assert (series.coarse, bool(series.stale)) == (note == "rounded", note == "frozen")


@needs_shared
@pytest.mark.parametrize("name", ["doge-usd", "sp500-gspc", "wti-cl-f"])
def test_real_leaps_and_crashes_raise_no_alarm(name):
    series = load(Source(str(SHARED / "series" / f"{name}.csv")))
    assert series.dropped == 0
    assert not any(word in " ".join(series.notes) for word in ("leaps", "next move", "between"))
