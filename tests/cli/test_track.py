"""The track record holds only what happened."""

import numpy as np
import pandas as pd
import pytest

from btcwolf.engine.bars import Bars
from btcwolf.prices import clock
from tests.support import SMALL_FLAGS, daily, random_walk, write_csv

BARS = random_walk(360)
STOCK = Bars.of_closes(pd.bdate_range("2019-01-02", periods=360).to_numpy(), BARS.close)
OTHER = random_walk(360, seed=5)


def changed(bars, row, factor):
    close = bars.close.copy()
    close[row] *= factor
    return Bars.of_closes(bars.times, close)


def without(bars, rows):
    return bars[np.delete(np.arange(len(bars)), rows)]


@pytest.fixture
def outcome(cli, morning_after):
    """The first forecast's entry, once the file holds `bars`."""

    def after(bars):
        morning_after(len(bars), bars)
        return cli.json("track")["records"][0]["forecasts"][0]

    return after


def test_another_asset_with_the_same_last_close_is_another_asset(cli, morning_after):
    twin = daily(OTHER.close * BARS.close[249] / OTHER.close[249])
    twin.close[249] = BARS.close[249]
    cli("forecast", *morning_after(250), *SMALL_FLAGS)
    cli("forecast", *morning_after(250, twin, "twin.csv"), *SMALL_FLAGS)
    (record,) = cli.json("track", *morning_after(251, twin, "twin.csv"))["records"]
    assert [entry["actual"] for entry in record["forecasts"]] == [twin.close[250]]
    assert [(r["scored"], r["pending"]) for r in cli.json("track")["records"]] == [(0, 1), (1, 0)]


def test_a_file_overwritten_by_another_asset_starts_another_record(cli, morning_after, outcome):
    cli("forecast", *morning_after(250), *SMALL_FLAGS)
    cli("forecast", *morning_after(250, OTHER), *SMALL_FLAGS)
    assert outcome(OTHER[:251])["status"] == "pending"
    assert outcome(BARS[:251])["actual"] == BARS.close[250]
    actuals = [r["forecasts"][0]["actual"] for r in cli.json("track")["records"]]
    assert actuals == [BARS.close[250], OTHER.close[250]]


def test_a_renamed_file_carries_on_its_record(cli, morning_after):
    cli("forecast", *morning_after(250), *SMALL_FLAGS)
    cli("forecast", *morning_after(251, name="renamed.csv"), *SMALL_FLAGS)
    (record,) = cli.json("track")["records"]
    assert (record["name"], record["scored"], record["pending"]) == ("renamed.csv", 1, 1)


def test_a_corrected_last_close_is_no_split(cli, morning_after, outcome):
    cli("forecast", *morning_after(250, changed(BARS, 249, 1.05)), *SMALL_FLAGS)
    assert outcome(BARS[:251])["actual"] == BARS.close[250]


@pytest.mark.parametrize("ratio", [4, 1.5, 1.02, 0.1])
def test_a_split_is_not_scored_as_a_crash(cli, morning_after, outcome, ratio):
    cli("forecast", *morning_after(250, daily(BARS.close.round(2))), *SMALL_FLAGS)
    restated = daily((changed(BARS, 249, 1.05).close.round(2) / ratio).round(2))
    assert outcome(restated[:251])["actual"] == pytest.approx(BARS.close[250], rel=1e-3)


def test_outcomes_follow_corrections_but_not_an_older_copy(cli, morning_after, outcome):
    cli("forecast", *morning_after(250), *SMALL_FLAGS)
    unfinished = changed(BARS, 250, 0.98)[:251]
    first, second = outcome(unfinished), outcome(BARS[:252])
    assert (first["actual"], second["actual"]) == (unfinished.close[250], BARS.close[250])
    assert first | {"actual": None} == second | {"actual": None}
    assert outcome(unfinished) == second


@pytest.mark.parametrize("missing", [1, 92])
def test_a_missing_bar_voids_the_forecast_until_it_comes(cli, morning_after, outcome, missing):
    cli("forecast", *morning_after(250), *SMALL_FLAGS)
    entry = outcome(without(BARS, range(250, 250 + missing)))
    assert (entry["status"], entry["actual"]) == ("void", None)
    assert outcome(BARS)["actual"] == BARS.close[250]


@pytest.mark.parametrize(("closed", "actual"), [(1, STOCK.close[251]), (5, None)])
def test_an_unforeseen_holiday_passes_to_the_next_session(
    cli, morning_after, outcome, closed, actual
):
    cli("forecast", *morning_after(250, STOCK), *SMALL_FLAGS)
    assert outcome(without(STOCK, range(250, 250 + closed)))["actual"] == actual


@pytest.mark.parametrize(
    ("last", "every", "zone", "now", "late"),
    [
        ("2024-02-26", "W-MON", None, "2024-03-06T12:00", False),
        ("2024-02-26", "W-MON", None, "2024-03-11T00:30", True),
        ("2024-03-01", "W-FRI", None, "2024-03-07T12:00", False),
        ("2024-02-01", "MS", None, "2024-03-20T12:00", False),
        ("2024-02-01", "MS", None, "2024-04-01T12:00", True),
        ("2024-02-20 10:00", "h", "America/New_York", "2024-02-20T16:10", False),
        ("2024-02-20 10:00", "h", "America/New_York", "2024-02-20T17:10", True),
        ("2024-02-20 10:00", "h", "Asia/Tokyo", "2024-02-20T02:10", False),
        ("2024-02-20 10:00", "h", "Asia/Tokyo", "2024-02-20T03:10", True),
    ],
)
def test_a_forecast_is_late_once_its_own_bar_is_over(
    cli, tmp_path, monkeypatch, last, every, zone, now, late
):
    times = pd.date_range(end=last, periods=360, freq=every, tz=zone, name="Date")
    pd.Series(BARS.close, times, name="Close").to_csv(tmp_path / "p.csv")
    monkeypatch.setattr(clock, "now", lambda: np.datetime64(now, "s"))
    made = cli.json("forecast", "--data", tmp_path / "p.csv", *SMALL_FLAGS)
    assert (made["data"]["rows"], made["late"]) == (360, late)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("flags", [(), ("--end", "2019-09-07")])
def test_a_bar_that_was_in_the_input_never_counts(cli, morning_after, tmp_path, piped, flags):
    morning_after(250)
    file = write_csv(tmp_path / "today.csv", BARS[:251])
    source = "--data", "-" if piped else file
    made = cli.json("forecast", *source, *SMALL_FLAGS, *flags, input=file.read_text())
    assert (made["date"], made["late"]) == ("2019-09-08", True)


def test_a_saved_forecast_records_its_settings(cli, morning_after, outcome):
    cli("forecast", *morning_after(250), *SMALL_FLAGS, "--seed", 7, "--model", "knn,rt")
    settings = outcome(BARS)["settings"]
    assert (settings["seed"], settings["window"], settings["systems"]) == (7, 64, "vmd+knn,vmd+rt")
    assert "seed=7" in cli("track", "--format", "csv").stdout
