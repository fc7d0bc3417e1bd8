"""Several horizons, stops and positions, from the command to the track record."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

import btcwolf
from btcwolf.cli.appending import appendable_csv
from btcwolf.engine.bars import Bars
from btcwolf.engine.search.tuner import Tuner
from btcwolf.store import forecasts
from tests.support import SMALL_FLAGS, cycles, daily, random_walk, write_csv

BARS = random_walk(360)
TRADE = "--stop", "-5%", "--take-profit", "+8%", "--capital", "100k", "--risk", "2%"


@pytest.fixture
def walk(morning_after):
    return *morning_after(300, BARS), *SMALL_FLAGS


def test_the_old_keys_describe_the_first_horizon(cli, walk):
    made = cli.json("forecast", *walk, "--horizon", "7,1,7", *TRADE)
    week, day = made["horizons"]
    assert (week["date"], day["date"]) == ("2019-11-03", "2019-10-28")
    assert all(made[key] == week[key] for key in ("date", "forecast", "intervals", "backtest"))
    assert day["intervals"] == cli.json("forecast", *walk)["intervals"]
    assert week["var"]["95"] == pytest.approx(-week["intervals_percent"]["90"][0])
    assert week["stop"]["touch"] > week["stop"]["close"] > day["stop"]["close"]
    assert (week["backtest"]["rows"], week["backtest"]["independent"]) == (54, 8)


def test_the_api_gives_what_the_command_prints(cli, walk, tmp_path):
    trade = {"stop": "-5%", "take_profit": "+8%", "capital": 1e5, "risk": "2%"}
    options = {"window": 64, "wolves": 4, "iterations": 2, "predictions": tmp_path / "api.csv"}
    made = btcwolf.forecast(btcwolf.load_prices(walk[1]), horizon=[1, 7], **trade, **options)
    printed = cli.json("forecast", *walk, "--horizon", "1,7", *TRADE)
    assert made["horizons"] == printed["horizons"]
    assert len(pd.read_csv(tmp_path / "api.csv")) == 60 + 54


def test_predictions_are_the_record_and_have_the_intervals_of_run(cli, walk, tmp_path):
    file = tmp_path / "record.csv"
    for _ in range(2):  # it may replace its own file
        made = cli.json("forecast", *walk, "--horizon", 7, "--stop", "+3%", "--predictions", file)
    rows, past = pd.read_csv(file), made["backtest"]
    assert ",".join(rows) == "origin,date,horizon,actual,forecast,lo90,hi90,var95,var99,stop_touch"
    closes, ahead = BARS.close[239:293], pd.Series(BARS.close).rolling(7).max()[246:300]
    assert rows.actual.to_numpy() == pytest.approx(BARS.close[246:300])
    assert past["below"]["90"] == pytest.approx(100 * np.mean(rows.actual < rows.lo90))
    assert rows.var95.to_numpy() == pytest.approx(100 * (rows.hi90 / closes - 1))
    assert past["stop"]["touch"]["expected"] == pytest.approx(100 * rows.stop_touch.mean())
    assert past["stop"]["touch"]["actual"] == pytest.approx(100 * np.mean(ahead >= 1.03 * closes))
    combined = cli.json("run", *walk, "--horizon", 7, "--model", "rgp,linear")["combined"]
    assert combined["coverage90"] == past["coverage"]["90"]
    assert "destroy" in cli("forecast", *walk, "--predictions", walk[1], code=2).stderr


def test_cycles_are_followed_at_every_horizon_on_one_search(cli, tmp_path, monkeypatch):
    searches, search = [], Tuner.search
    monkeypatch.setattr(Tuner, "search", lambda *args: searches.append(1) or search(*args))
    file = write_csv(tmp_path / "cycles.csv", cycles(900))
    made = cli.json("forecast", "--data", file, *SMALL_FLAGS, "--horizon", "1,4,10")
    assert len(searches) == 1
    assert all(each["backtest"]["rmse_ratio"] < 0.6 for each in made["horizons"])


def test_a_longer_horizon_that_shares_a_search_sees_no_later_bar(cli, tmp_path):
    shaken = cycles(700).close * np.where(np.arange(700) < 560, 1, random_walk(700).close / 60)
    found, file = [], tmp_path / "record.csv"
    for bars in (cycles(700), daily(shaken)):
        source = "--data", write_csv(tmp_path / "p.csv", bars), "--test-size", 200
        cli("forecast", *source, *SMALL_FLAGS, "--horizon", "1,4", "--predictions", file)
        found.append(pd.read_csv(file).query("horizon == 4")[["forecast", "lo90", "var99"]])
    real, changed = found
    assert real[:61].equals(changed[:61]) and not real[:62].equals(changed[:62])


def test_the_table_fits_eighty_columns_with_every_figure(cli, walk, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = cli("forecast", *walk, "--horizon", "1,30", *TRADE).stdout
    assert max(map(len, text.splitlines())) <= 80
    for part in ("In percent", "Below  Above", "Shortfall, 99%", "Touch take-profit", "Long "):
        assert text.count(part) == 2
    assert "2 independent outcomes" in text and "no lows or highs" in text


@pytest.mark.parametrize("flags", [("--horizon", "1,x"), ("--horizon", "1,31"), ("--stop", "5%")])
def test_a_refused_question_names_its_option_and_saves_nothing(cli, walk, flags):
    assert flags[0] in cli("forecast", *walk, *flags, code=2).stderr
    assert not forecasts.everything()


def test_each_horizon_is_scored_when_its_date_comes(cli, walk, morning_after):
    cli("forecast", *walk, "--horizon", "1,7,30")
    morning_after(306, BARS[np.delete(np.arange(360), 303)])  # a gap on the way changes nothing
    records = cli.json("track")["records"]
    found = [
        (r["horizon"], r["scored"], r["pending"], r["forecasts"][0]["actual"]) for r in records
    ]
    assert found == [(1, 1, 0, BARS.close[300]), (7, 1, 0, BARS.close[306]), (30, 0, 1, None)]
    morning_after(359, BARS[np.delete(np.arange(360), 329)])
    assert cli.json("track")["records"][2]["void"] == 1
    assert "30 bars ahead" in cli("track").stdout


def test_a_holiday_may_move_a_distant_week(cli, morning_after):
    weeks = Bars.of_closes(np.datetime64("2015-01-02") + 7 * np.arange(360), BARS.close)
    cli("forecast", *morning_after(300, weeks), *SMALL_FLAGS, "--horizon", 4)
    weeks.times[303] -= np.timedelta64(1, "D")
    morning_after(310, weeks)
    assert cli.json("track")["records"][0]["forecasts"][0]["actual"] == BARS.close[303]


def test_json_is_one_line(cli, walk):
    (line,) = cli("forecast", *walk, "--horizon", "1,7", "--format", "json").stdout.splitlines()
    assert len(json.loads(line)["horizons"]) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only there can the output be read back")
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "a,b,c,d,e,f,new\n1,,,,,,2\n1,,,,,,2\n"),
        ("a note\n", "a note\na,b,c,d,e,f,new\n1,,,,,,2\n1,,,,,,2\n"),
        ("a,b,c,d,e,f\n", "a,b,c,d,e,f\n1,,,,,\n1,,,,,\n"),
    ],
)
def test_appended_csv_has_one_header_and_keeps_to_it(tmp_path, monkeypatch, before, after):
    file = tmp_path / "log.csv"
    file.write_text(before)
    for _ in range(2):
        with file.open("a") as log, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", log)
            log.write(appendable_csv([{"a": 1, "new": 2}], [*"abcdef", "new"]))
    assert file.read_text() == after
