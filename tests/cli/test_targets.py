"""`--horizon` and `--target`, through every command."""

import io

import numpy as np
import pandas as pd
import pytest

import btcwolf
from tests.support import SMALL_FLAGS, daily, random_walk, stormy, write_csv

VOLATILITY = "--target", "volatility", "--horizon", 5


@pytest.fixture
def storms(tmp_path):
    bars = stormy(500)
    columns = {name.title(): getattr(bars, name) for name in ("open", "high", "low", "close")}
    pd.DataFrame(columns, pd.Index(bars.times, name="Date")).to_csv(tmp_path / "storms.csv")
    return "--data", tmp_path / "storms.csv", *SMALL_FLAGS


def test_each_forecast_names_its_origin_and_the_bar_that_it_is_of(cli, study, prices, tmp_path):
    run = cli.json("run", *study, "--horizon", 5, "--predictions", tmp_path / "p.csv")
    rows = pd.read_csv(tmp_path / "p.csv", parse_dates=["date", "origin"])
    close = pd.read_csv(prices, index_col=0, parse_dates=True).Close
    assert set(rows.date - rows.origin) == {pd.Timedelta(days=5)}
    assert rows.actual.tolist() == pytest.approx(close[rows.date].tolist())
    naive = np.abs(close[rows.origin].to_numpy() - rows.actual).mean()
    assert (run["horizon"], run["naive"]["mae"]) == (5, pytest.approx(naive))


def test_a_horizon_beyond_a_tenth_of_the_series_is_refused(cli, study):
    assert "at most a tenth" in cli("run", *study, "--horizon", 31, code=2).stderr


def test_volatility_is_scored_by_qlike_beside_its_baselines(cli, storms, tmp_path):
    run = cli.json("run", *storms, *VOLATILITY, "--predictions", tmp_path / "p.csv")
    rows, (system,) = pd.read_csv(tmp_path / "p.csv"), run["systems"]
    ratio = (rows.actual / rows.forecast) ** 2
    assert system["qlike"] == pytest.approx(np.mean(ratio - np.log(ratio) - 1))
    named = {baseline["name"]: baseline for baseline in run["baselines"]}
    assert list(named) == ["ewma", "garch", "har"]
    assert system["qlike_ratio"] == pytest.approx(system["qlike"] / named["har"]["qlike"])
    assert system["strategy_return"] is None
    table = cli("run", *storms, *VOLATILITY, "--compare", "--plot").stdout
    assert "log-HAR" in table
    assert "Return" not in table


def test_batch_audit_reports_and_the_api_agree_with_run(cli, storms):
    run = cli.json("run", *storms, *VOLATILITY)
    ratio = run["systems"][0]["qlike_ratio"]
    assert cli.json("batch", *storms, *VOLATILITY)["summary"][0]["mean_ratio"] == ratio
    audit = cli.json("audit", *storms, *VOLATILITY)
    assert audit["systems"][0]["qlike_ratio"] == ratio
    assert [probe["leaks"] for probe in audit["probes"]] == [False, True, True]
    for kind in ("markdown", "latex", "html"):
        assert f"{ratio:.4f}" in cli("runs", "export", run["id"], "--format", kind).stdout
    options = {"window": 64, "wolves": 4, "iterations": 2, "target": "volatility", "horizon": 5}
    result = btcwolf.run(btcwolf.load_prices(storms[1]), **options)
    assert result.scores.qlike_ratio[1] == ratio


def test_nobody_trades_a_series_that_crosses_zero(cli, tmp_path):
    file = write_csv(tmp_path / "spread.csv", daily(random_walk(300).close - 100))
    args = "run", "--data", file, *SMALL_FLAGS
    assert "Return" not in cli(*args, "--compare").stdout
    assert (
        pd.read_csv(io.StringIO(cli(*args, "--format", "csv").stdout)).strategy_return.isna().all()
    )
