"""Forecasts that were made elsewhere."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import root_mean_squared_error

import btcwolf
from tests.support import cycles, random_walk, write_csv


def closes(bars):
    return pd.Series(bars.close, pd.DatetimeIndex(bars.times, name="Date"), name="Close")


WALK = closes(random_walk(700))
NOISE = np.exp(np.random.default_rng(1).normal(0, 0.005, 700))
MINE = pd.DataFrame({"LSTM": WALK.rolling(3).mean().shift(), "hybrid": WALK * NOISE}).tail(150)


@pytest.fixture
def scored(cli, tmp_path):
    def score(frame, *flags, code=0, source=True, **written):
        frame.to_csv(tmp_path / "mine.csv", **written)
        data = ["--data", write_csv(tmp_path / "walk.csv", random_walk(700))] * source
        args = "score", "--forecasts", tmp_path / "mine.csv", *data, *flags
        return cli(*args, code=code).stderr if code else cli.json(*args)

    return score


def by_name(result):
    return {each["name"]: each for each in result["forecasters"]}


def cross_validation(horizon, step, windows=40):
    """As statsforecast lays it out."""
    cutoffs = np.repeat(len(WALK) - 1 - horizon - step * np.arange(windows), horizon)
    bars = cutoffs + np.tile(np.arange(1, horizon + 1), windows)
    last = WALK.to_numpy()[cutoffs]
    columns = {"unique_id": "BTC", "ds": WALK.index[bars], "cutoff": WALK.index[cutoffs]}
    columns |= {"y": WALK.to_numpy()[bars], "Drifting": last * 1.001, "Naive": last}
    for level, width in ((80, 0.03), (90, 0.05)):
        columns |= {
            f"Naive-lo-{level}": last * (1 - width),
            f"Naive-hi-{level}": last * (1 + width),
        }
    return pd.DataFrame(columns)


def test_errors_are_scikit_learns_and_both_illusions_are_named(cli, scored):
    result = scored(MINE)
    found, actual = by_name(result), WALK.tail(150)
    assert found["LSTM"]["rmse"] == pytest.approx(root_mean_squared_error(actual, MINE.LSTM))
    assert result["naive"]["mae"] == pytest.approx(WALK.diff().tail(150).abs().mean())
    assert [each["findings"] for each in found.values()] == [["lagged-copy"], ["too-good"]]
    assert [each["name"] for each in result["baselines"]] == ["drift", "ar"]
    shown = cli("runs", "show", result["id"], "--compare", "--plot").stdout
    assert "knows nothing of its changes" in shown
    assert "too good to be true" in shown
    for kind in ("html", "latex", "markdown", "csv"):
        assert "lagged-copy" in cli("runs", "export", result["id"], "--format", kind).stdout
    assert btcwolf.score(MINE, WALK).to_dict()["forecasters"] == result["forecasters"]


@pytest.mark.parametrize("aim", [(), ("--horizon", 5), ("--target", "volatility", "--horizon", 3)])
def test_our_own_predictions_get_the_scores_of_their_run(cli, study, prices, tmp_path, aim):
    file = tmp_path / "p.csv"
    run = cli.json("run", *study, *aim, "--model", "knn,linear", "--predictions", file)
    again = cli.json("score", "--forecasts", file, "--data", prices)
    assert list(by_name(again)) == ["VMD + kNN", "VMD + Linear"]
    assert (again["test"], again["baselines"]) == (run["test"], run["baselines"])
    for ours, theirs in zip(run["systems"], again["forecasters"], strict=True):
        shared = ours.keys() & theirs.keys()
        assert {"rmse", "holm_p", "mcs_p", "coverage90", "strategy_return"} <= shared
        assert {key: theirs[key] for key in shared} == {key: ours[key] for key in shared}


@pytest.mark.parametrize(
    "written",
    [
        {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y"},
        {"sep": "\t", "encoding": "utf-16", "date_format": "%b %d, %Y"},
        {"index_label": "", "date_format": "%Y-%m-%d 00:00:00-05:00"},
    ],
)
def test_a_file_as_people_save_it_gives_the_same_scores(scored, written):
    assert scored(MINE[::-1], **written)["forecasters"] == scored(MINE)["forecasters"]


def test_row_numbers_and_other_prices_are_no_forecasters(scored):
    frame = MINE.assign(Close=WALK, High=WALK * 1.01, Volume=5).reset_index()
    assert scored(frame)["forecasters"] == scored(MINE)["forecasters"]


def test_the_files_own_actual_values_serve_without_a_source(scored):
    alone = scored(MINE.assign(actual=WALK), source=False)
    assert (alone["test"]["rows"], alone["baselines"]) == (149, [])
    assert by_name(alone)["LSTM"]["rmse"] == by_name(scored(MINE[1:]))["LSTM"]["rmse"]
    assert [each["findings"] for each in alone["forecasters"]] == [["lagged-copy"], ["too-good"]]
    assert "no actual prices" in scored(MINE, source=False, code=2)


@pytest.mark.parametrize("step", [1, 3, 5])
def test_cross_validation_is_scored_by_horizon_with_its_intervals(cli, scored, step):
    table = cross_validation(3, step)
    result = scored(table, index=False)
    assert [each["horizon"] for each in result["horizons"]] == [1, 2, 3]
    for each in result["horizons"]:
        rows, naive = table[each["horizon"] - 1 :: 3], by_name(each)["Naive"]
        assert (each["test"]["rows"], naive["rmse_ratio"]) == (40, 1)
        assert naive["rmse"] == pytest.approx(root_mean_squared_error(rows.y, rows.Naive))
        held = rows.y.between(rows["Naive-lo-80"], rows["Naive-hi-80"])
        assert naive["coverage"] == {
            "80": pytest.approx(100 * held.mean()),
            "90": naive["coverage90"],
        }
    assert cli.json("runs", "show", result["id"])["forecasters"] == result["forecasters"]
    assert by_name(scored(table, "--horizon", 3))["Naive"]["rmse"] == naive["rmse"]


def test_one_series_among_several_must_be_picked(scored):
    one = cross_validation(1, 1)
    both = pd.concat([one, one.assign(unique_id="ETH", y=1.0)])
    assert "BTC, ETH" in scored(both, code=2)
    assert scored(both, "--series", "BTC")["forecasters"] == scored(one)["forecasters"]


def test_forecasters_meet_on_the_dates_that_they_share():
    holed = MINE.assign(LSTM=MINE.LSTM.where(np.arange(150) % 10 > 0))
    result = btcwolf.score(holed, WALK[:-5])
    assert result.predictions.groupby("model").size().tolist() == [130, 130]
    assert "5 dates after the last price" in result.notes[-2]
    assert "15 dates that not every forecaster has" in result.notes[-1]


def test_times_in_another_zone_are_the_same_moments():
    hourly = WALK.set_axis(pd.date_range("2020-01-01", periods=700, freq="h", tz="UTC"))
    mine = hourly.shift().tail(100).tz_convert("Asia/Tokyo")
    assert btcwolf.score(mine, hourly).scores.rmse_ratio[1] == 1


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (MINE.shift(5000, "D"), "hardly match"),
        (np.log(MINE), "another scale"),
        (MINE * 100, "another scale"),
        (MINE * 0.5, "another scale"),
        ((MINE - MINE.min()) / (MINE.max() - MINE.min()), "another scale"),
        (MINE.pct_change(), "another scale"),
        (MINE.assign(actual=WALK.shift(-1)), "shifted in time"),
        (pd.concat([MINE, MINE]), "two forecasts"),
        (MINE.assign(origin=MINE.index), "on or after their own date"),
        (WALK.to_frame(), "no column of forecasts"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(scored, frame, words):
    assert words in scored(frame, code=2)


@pytest.mark.parametrize("horizon", [1, 5])
@pytest.mark.parametrize("periods", [(7.3, 19.0), (18, 24), (45, 200)])
def test_one_who_knows_the_true_cycles_gets_no_finding_of_too_good(periods, horizon):
    close = closes(cycles(900, 0, periods))
    waves = close / closes(random_walk(900, 0, 0.005))
    oracle = ((close / waves).shift(horizon) * waves).tail(200)
    for given in (close, close.tail(200 + horizon)):
        assert btcwolf.score(oracle, given, horizon=horizon).scores.findings[1] == ""
    assert btcwolf.score(close.tail(200), close, horizon=horizon).scores.findings[1] == "too-good"


def test_on_random_walks_copies_are_always_named_and_never_too_good():
    for seed in range(20):
        walk = closes(random_walk(400, seed))
        copies = pd.DataFrame({n: walk.ewm(span=n).mean().shift() for n in (1, 3)}).add_prefix("m")
        assert (
            btcwolf.score(copies.tail(150), walk).scores.findings[1:3].tolist()
            == ["lagged-copy"] * 2
        )
