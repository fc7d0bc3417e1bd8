"""`batch --windows`, and the summary across runs."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.settings import Settings
from btcwolf.errors import InputError, flag
from btcwolf.jobs.periods import periods
from btcwolf.prices.series import PriceSeries
from btcwolf.runs import Run
from tests.support import SMALL_FLAGS, random_walk, write_csv

WALK = random_walk(1827)


def planned(rows, count, **options):
    parts = periods(PriceSeries("walk", WALK[:rows]), Settings(**options), count)
    return [Run.plan(series, (), settings) for series, settings in parts]


@pytest.mark.parametrize("rows", [1258, 1827])
@pytest.mark.parametrize("horizon", [1, 30])
def test_the_default_length_fits_five_years(rows, horizon):
    for count in range(1, 21):
        runs = planned(rows, count, horizon=horizon)
        assert rows - runs[0].test == pytest.approx(min(0.2 * count, 0.5) * rows, abs=count + 1)


@pytest.mark.parametrize(
    ("options", "length"),
    [({"test_size": 100}, 100), ({"test_size": 0.07}, 70), ({"test_start": "2020-11-30"}, 100)],
)
def test_a_given_size_or_start_is_honoured(options, length):
    assert [run.test for run in planned(1000, 3, **options)] == [
        1000 - later * length for later in (3, 2, 1)
    ]


@given(
    st.integers(400, 1827), st.integers(2, 40), st.none() | st.integers(1, 500), st.integers(1, 30)
)
def test_periods_tile_the_end_of_a_series_or_the_remedies_work(rows, count, size, horizon):
    try:
        runs = planned(rows, count, test_size=size, horizon=horizon)
    except InputError as error:
        remedies = error.worded(flag).partition("would work")[2]
        for remedy in filter(None, remedies.split(";")):
            words = {k.replace("-", "_"): int(v) for k, v in re.findall(r"--(\S+) (\d+)", remedy)}
            assert planned(rows, words.pop("windows"), horizon=horizon, **words)
        assert remedies or horizon > 1
    else:
        tested = [range(run.test, len(run.series.bars)) for run in runs]
        assert [bar for test in tested for bar in test] == [*range(runs[0].test, rows)]
        assert (len(tested), len({len(test) for test in tested})) == (count, 1)


def test_a_refusal_names_what_would_work(cli, study):
    refusal = cli("batch", *study, "--windows", 4, "--test-size", 60, code=2).stderr
    assert "--windows 4 --test-size 44 (the longest that fits)" in refusal  # 300 - 4 x 44 = 64 + 60
    assert "--windows 2 --test-size 60" in refusal
    assert "--windows takes 1 to" in cli("batch", *study, "--windows", 0, code=2).stderr


@pytest.mark.parametrize(
    "more", [(), ("--horizon", 3), ("--target", "volatility"), ("--protocol", "whole")]
)
def test_a_period_equals_a_run_on_a_file_that_ends_with_it(cli, tmp_path, more):
    flags = *SMALL_FLAGS, "--decomp", "modwt", "--model", "linear", "--test-size", 40, *more
    whole = write_csv(tmp_path / "whole.csv", WALK[:300])
    first = cli.json("batch", "--data", whole, *flags, "--windows", 3)["runs"][0]
    part = write_csv(tmp_path / "part.csv", WALK[:220])
    alone = cli.json("run", "--data", part, *flags, "--fresh")
    assert first["test"] == alone["test"]
    (ours,), (theirs,) = first["systems"], alone["systems"]
    assert (ours["rmse"], ours["interval_score"]) == (theirs["rmse"], theirs["interval_score"])
    assert ours["holm_p"] == pytest.approx(min(3 * theirs["dm_p"], 1))


def test_the_summary_is_what_pandas_makes_of_the_csv(cli, study, tmp_path):
    walk = write_csv(tmp_path / "walk.csv", WALK[:300])
    args = "batch", *study, "--data", walk, "--model", "linear,knn", "--windows", 2, "--seeds", 2
    batch, again = cli.json(*args), cli(*args, "--format", "csv")
    assert "Reused 16 saved results" in again.stderr
    rows = pd.read_csv(io.StringIO(again.stdout))
    tests = rows.drop_duplicates("id")[["id", "period", "test_first", "test_last"]]
    assert tests.to_numpy().tolist() == [
        [run["id"], run["period"], run["test"]["first"], run["test"]["last"]]
        for run in batch["runs"]
    ]
    for key, field in {"standings": rows, "summary": rows.dropna(subset="decomp")}.items():
        field = field.assign(rank=field["rmse_ratio"].round(9).groupby(field["id"]).rank())
        assert {row["model"] for row in batch[key]} == set(field["model"])
        for row in batch[key]:
            own = field[field["model"] == row["model"]]
            spread = own.groupby(["name", "period"])["rmse_ratio"].std().mean()
            assert (row["mean_rank"], row["seed_spread"]) == pytest.approx(
                (own["rank"].mean(), spread)
            )
            assert row["win_rate"] == pytest.approx(100 * own["beats_naive"].eq(True).mean())
            assert row["ahead_rate"] == pytest.approx(100 * np.mean(own["rmse_ratio"] < 1 - 1e-9))
    assert {"naive", "drift", "ar"} < set(rows["model"])


def test_no_column_of_a_single_run_moves(cli, study):
    def header(command):
        return next(csv.reader(io.StringIO(cli(command, *study, "--format", "csv").stdout)))

    assert header("batch") == [*header("run"), "id", "period", "test_first", "test_last"]
