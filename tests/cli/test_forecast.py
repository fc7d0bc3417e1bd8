import numpy as np
import pandas as pd
import pytest

from btcwolf.engine.bars import Bars
from btcwolf.prices import clock
from btcwolf.store import forecasts
from tests.support import SMALL_FLAGS, cycles, random_walk, write_csv
from tests.yahoo_replay import NEW_YORK, OFFLINE, chart, ending_yesterday, replay

BARS = random_walk(260)


def test_a_bare_forecast_is_for_bitcoin_today(cli, monkeypatch):
    yahoo = replay(monkeypatch, {"BTC-USD": chart(ending_yesterday(BARS))})
    made = cli.json("forecast", *SMALL_FLAGS)
    assert set(yahoo.requests) == {"BTC-USD"}
    assert made["date"] == str(clock.now().astype("datetime64[D]"))
    assert (made["last_close"], made["late"]) == (pytest.approx(BARS.close[-1]), False)
    lows, highs = zip(
        *(made["intervals"][level] for level in ("50", "80", "90", "95")), strict=True
    )
    ladder = [*lows[::-1], made["forecast"], *highs]
    assert ladder == sorted(set(ladder))


@pytest.mark.parametrize("reply", [chart(ending_yesterday(BARS)[:-1]), OFFLINE])
def test_without_the_latest_bar_there_is_no_forecast(cli, monkeypatch, reply):
    replay(monkeypatch, {"BTC-USD": reply})
    assert not cli("forecast", *SMALL_FLAGS, code=3).stdout
    assert not forecasts.everything()


@pytest.mark.parametrize("protocol", ["whole", "same-day"])
def test_look_ahead_cannot_forecast(cli, study, protocol):
    assert "future" in cli("forecast", *study, "--protocol", protocol, code=2).stderr


def test_a_stock_skips_the_weekend(cli, tmp_path):
    days = pd.bdate_range(end="2024-03-08", periods=260).to_numpy()
    file = write_csv(tmp_path / "stock.csv", Bars.of_closes(days, BARS.close))
    assert cli.json("forecast", "--data", file, *SMALL_FLAGS)["date"] == "2024-03-11"


def test_hourly_prices_speak_of_the_next_hour(cli, tmp_path):
    hours = pd.date_range(end="2024-03-08 23:00", periods=260, freq="h", name="Date")
    pd.Series(BARS.close, hours, name="Close").to_csv(tmp_path / "h.csv")
    text = cli("forecast", "--data", tmp_path / "h.csv", *SMALL_FLAGS).stdout
    assert "Next hour, 2024-03-09T00:00:00" in text


def test_chances_agree_with_the_intervals(cli, study):
    high = cli.json("forecast", *study)["intervals"]["90"][1]
    made = cli.json("forecast", *study, "--price", high)
    assert (made["chance_above"], made["chance_below"]) == pytest.approx((0.05, 0.95))
    assert "over 99.9%" in cli("forecast", *study, "--above", 1).stdout


def test_every_price_is_answered(cli, study):
    low, high = cli.json("forecast", *study)["intervals"]["80"]
    args = "forecast", *study, "--below", low, "--above", high
    assert [p["chance_above"] for p in cli.json(*args)["prices"]] == pytest.approx([0.9, 0.1])
    assert cli(*args).stdout.count("Chance of closing") == 2
    assert len(cli(*args, "--format", "csv").stdout.splitlines()) == 3


@pytest.mark.parametrize("price", ["-5", "0", "nan"])
def test_a_price_that_the_series_cannot_have_is_refused(cli, study, price):
    assert "--price" in cli("forecast", *study, "--price", price, code=2).stderr
    assert not forecasts.everything()


def test_a_system_without_a_record_does_not_move_the_forecast(cli, morning_after):
    args = *morning_after(260), *SMALL_FLAGS, "--model", "knn"
    assert cli.json("run", *args)["systems"][0]["direction"] is not None
    made = cli.json("forecast", *args)
    assert (made["forecast"], made["systems"][0]["weight"]) == (made["last_close"], 0)
    assert np.prod(made["intervals"]["90"]) == pytest.approx(made["last_close"] ** 2)


def test_run_shows_the_combination_that_forecast_issues(cli, study):
    args = *study, "--model", "rgp,knn"
    made, combined = cli.json("forecast", *args), cli.json("run", *args)["combined"]
    assert combined["rmse_ratio"] == made["backtest"]["rmse_ratio"] < 0.6
    assert combined["coverage90"] == made["backtest"]["coverage"]["90"]
    rgp, knn = (system["weight"] for system in made["systems"])
    assert 0 < knn < rgp < 1 - knn
    assert "Combined" in cli("run", *args).stdout
    assert cli.json("run", *study)["combined"] is None


def test_the_record_scores_each_day_once_as_prices_arrive(cli, morning_after):
    made = []
    for rows in range(250, 255):
        made.append(cli.json("forecast", *morning_after(rows), *SMALL_FLAGS))
        cli("forecast", *morning_after(rows), *SMALL_FLAGS)
    cli("forecast", *morning_after(254), *SMALL_FLAGS, "--model", "knn")
    (record,) = cli.json("track")["records"]
    assert [record[status] for status in ("scored", "pending", "repeat")] == [4, 1, 1]
    morning_after(260)
    (record,) = cli.json("track")["records"]
    actual, forecast = BARS.close[250:255], np.array([m["forecast"] for m in made])
    naive_error = np.linalg.norm(BARS.close[249:254] - actual)
    assert record["rmse_ratio"] == pytest.approx(np.linalg.norm(forecast - actual) / naive_error)
    low, high = np.transpose([m["intervals"]["50"] for m in made])
    assert record["coverage"]["50"] == pytest.approx(
        100 * np.mean((low < actual) & (actual < high))
    )
    assert "repeat" in cli("track").stdout


def test_a_forecast_of_the_past_is_marked_and_left_out(cli, study):
    assert "already known" in cli("forecast", *study, "--end", "2019-10-01").stderr
    (record,) = cli.json("track")["records"]
    assert (record["late"], record["scored"], record["rmse_ratio"]) == (1, 0, None)


def test_hiding_a_session_that_has_closed_is_late_too(cli, monkeypatch):
    days = pd.bdate_range(end="2024-03-06", periods=260).to_numpy()
    yahoo = replay(monkeypatch, {"SPY": chart(Bars.of_closes(days, BARS.close), NEW_YORK)})
    yahoo.set_clock("2024-03-06T23:30")
    made = cli.json("forecast", "--ticker", "SPY", "--end", "2024-03-05", *SMALL_FLAGS)
    assert (made["date"], made["late"]) == ("2024-03-06", True)


def test_piped_prices_are_scored_only_by_the_same_asset(cli, morning_after):
    _, file = morning_after(250)
    cli("forecast", "--data", "-", *SMALL_FLAGS, input=file.read_text())
    _, other = morning_after(251, random_walk(260, seed=5), "other.csv")
    assert cli.json("track", "--data", "-", input=other.read_text())["records"] == []
    (record,) = cli.json("track", *morning_after(251))["records"]
    assert record["forecasts"][0]["actual"] == BARS.close[250]


def test_a_moved_file_or_an_unreachable_ticker_still_shows_the_record(
    cli, morning_after, monkeypatch
):
    _, file = morning_after(250)
    cli("forecast", "--data", file, *SMALL_FLAGS)
    file.unlink()
    assert "Not brought up to date" in cli("track").stderr
    yahoo = replay(monkeypatch, {"BTC-USD": chart(ending_yesterday(cycles(260)))})
    cli("forecast", *SMALL_FLAGS)
    yahoo.replies["BTC-USD"] = OFFLINE
    yahoo.set_clock("2019-09-20T09:00")
    assert "BTC-USD" in cli("track", code=3).stdout


def test_a_forecast_that_cannot_be_saved_is_shown_and_is_a_failure(cli, study, home):
    home.mkdir()
    (home / "store.sqlite").write_text("nonsense" * 99)
    result = cli("forecast", *study, code=2)
    assert "Next day" in result.stdout
    assert result.stderr.count("is damaged") == 1
