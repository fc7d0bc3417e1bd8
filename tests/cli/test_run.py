import io

import numpy as np
import pandas as pd
import pytest

from btcwolf.engine.models import knn
from tests.support import SMALL_FLAGS, cycles, daily, random_walk, write_csv


def table(text):
    return pd.read_csv(io.StringIO(text))


def test_json_keeps_the_contract(cli, study):
    run = cli.json("run", *study, "--decomp", "VMD, emd", "--model", "knn", "--compare")
    assert run["data"].keys() >= {"name", "first_close", "last_close", "column", "dropped"}
    assert (run["protocol"], run["look_ahead"]) == ("causal", False)
    assert run["test"] == {"first": "2019-08-29", "last": "2019-10-27", "rows": 60}
    steps = np.diff(cycles(300).close)[-60:]
    assert run["naive"]["rmse"] == pytest.approx(np.sqrt(np.mean(steps**2)))
    assert [system["decomp"] for system in run["systems"]] == ["vmd", "emd"]
    contract = {"model", "params", "rmse", "mae", "mape", "rmse_ratio", "dm_p", "seconds"}
    assert run["systems"][0].keys() >= contract
    assert run["systems"][0]["beats_naive"] is True
    assert [pair["rival"] for pair in run["pairs"]] == [["emd", "knn"]]


def test_predictions_are_dated_by_the_bar_forecast(cli, study, prices, tmp_path):
    run = cli.json("run", *study, "--predictions", tmp_path / "p.csv")
    rows, closes = table((tmp_path / "p.csv").read_text()), table(prices.read_text())
    assert (
        ",".join(rows)
        == "date,decomp,model,protocol,actual,forecast,lo90,hi90,origin,horizon,target"
    )
    assert rows[["date", "actual"]].values.tolist() == closes.tail(60).values.tolist()
    assert (rows.forecast - rows.actual).abs().mean() == pytest.approx(run["systems"][0]["mae"])
    assert ((rows.lo90 < rows.forecast) & (rows.forecast < rows.hi90)).all()


def test_a_piped_table_is_plain_and_names_source_naive_parameters_and_verdict(cli):
    result = cli("run", *SMALL_FLAGS, "--start", "2024-01-01", "--plot")
    for words in ("bundled", "2024-01-01 to", "Naive", "length=", "naive forecast", "Convergence"):
        assert words in result.stdout
    assert "\x1b" not in result.output
    assert "ticker BTC-USD" in result.stderr


def test_charts_stay_out_of_json(cli, study):
    assert cli.json("run", *study, "--plot")["systems"]


@pytest.mark.parametrize("protocol", ["whole", "same-day"])
def test_look_ahead_is_labelled_in_every_format(cli, study, protocol, tmp_path):
    args = "run", *study, "--protocol", protocol
    assert "LOOK-AHEAD" in cli(*args).stdout
    run = cli.json(*args, "--predictions", tmp_path / "p.csv")
    assert (run["look_ahead"], run["systems"][0]["coverage90"]) == (True, None)
    rows = table(cli(*args, "--format", "csv").stdout)
    assert rows.model[rows.look_ahead].tolist() == ["rgp"]
    assert set(table((tmp_path / "p.csv").read_text()).protocol) == {protocol}


def test_the_controls_run(cli, study):
    args = "run", *study, "--decomp", "none"
    wolves, chance = (cli.json(*args, "--search", s)["systems"][0] for s in ("gwo", "random"))
    assert wolves["params"] != chance["params"]
    assert wolves["rmse_ratio"] < 0.7


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--model", "lstm"], "rgp, svr, knn, rt, ffnn"),
        (["--decomp", ""], "--decomp takes"),
        (["--protocol", "peek"], "--protocol takes"),
        (["--wolves", "2"], "from 3 to 200"),
        (["--wolves", "many"], "--wolves"),
        (["--jobs", "0"], "--jobs"),
        (["--fee", "nan"], "--fee"),
        (["--test-size", "1.5"], "--test-size"),
        (["--test-size", "inf"], "--test-size"),
        (["--test-size", "1e300"], "--test-size"),
        (["--test-size", "9", "--test-start", "2019-09-01"], "not both"),
        (["--test-start", "soon"], "--test-start"),
        (["--test-start", "2030-01-01"], "after the last price"),
        (["--test-start", "2019-02-01"], "needs 124"),
        (["--window", "256"], "needs 395"),
        (["--data", "absent.csv"], "absent.csv"),
        (["--predictions", "no/such/folder.csv"], "Cannot write"),
    ],
)
def test_bad_input_gets_one_message_and_exit_code_2(cli, study, args, words):
    result = cli("run", *study, *args, code=2)
    assert words in result.stderr
    assert not result.stdout


def test_a_short_series_is_told_a_window_that_works(cli, prices):
    words = cli("run", "--data", prices, code=2).stderr.split()
    assert cli.json("run", "--data", prices, *SMALL_FLAGS, *words[-4:-2])["systems"]


@pytest.mark.parametrize(
    "start", ["2024-03-08T15:00Z", "2024-03-09T00:00+09:00", "2024-03-08T10:00"]
)
def test_the_test_starts_at_the_moment_given(cli, tmp_path, start):
    hours = pd.date_range(end="2024-03-12", periods=400, freq="h", tz="America/New_York")
    pd.Series(cycles(400).close, hours.rename("Date"), name="Close").to_csv(tmp_path / "h.csv")
    run = cli.json("run", "--data", tmp_path / "h.csv", *SMALL_FLAGS, "--test-start", start)
    assert run["test"]["first"] == "2024-03-08T10:00:00"


def test_constant_prices_are_refused(cli, tmp_path):
    flat = write_csv(tmp_path / "flat.csv", daily([7.0] * 500))
    for command in ("run", "decompose", "forecast"):
        assert "constant" in cli(command, "--data", flat, code=2).stderr


def test_predictions_never_overwrite_the_prices(cli, study, prices):
    before = prices.read_bytes()
    cli("run", *study, "--predictions", prices, code=2)
    assert prices.read_bytes() == before


def test_a_failed_system_shows_in_the_output_and_the_exit_code(cli, study, monkeypatch):
    monkeypatch.setattr(knn, "prepare", lambda *_: 1 / 0)
    result = cli("run", *study, "--model", "rt,knn", code=1)
    assert "splits=" in result.stdout
    assert "VMD + kNN failed" in result.stderr
    assert "lambda *_: 1 / 0" in cli.json("runs", "show", 1)["failed"][0]["traceback"]


def test_a_file_name_stays_text(cli, tmp_path):
    odd = write_csv(tmp_path / "=[bold]\x1b[2J.csv", random_walk(200))
    assert "=[bold]?[2J.csv" in cli("run", "--data", odd, *SMALL_FLAGS).stdout
    rows = table(cli("run", "--data", odd, *SMALL_FLAGS, "--format", "csv").stdout)
    assert rows["name"][0] == "'=[bold]?[2J.csv"


def test_a_flag_outranks_the_environment_which_outranks_the_file(cli, study, home, monkeypatch):
    home.mkdir()
    (home / "config.toml").write_text('seed = 1\ntest-size = 30\nmodel = ["knn", "rt"]\n')
    run = cli.json("run", *study)
    assert (run["settings"]["seed"], run["test"]["rows"], len(run["systems"])) == (1, 30, 2)
    monkeypatch.setenv("BTCWOLF_SEED", "2")
    assert cli.json("run", *study)["settings"]["seed"] == 2
    run = cli.json("run", *study, "--seed", 3, "--test-start", "2019-10-18")
    assert (run["settings"]["seed"], run["test"]["rows"]) == (3, 10)


@pytest.mark.parametrize("text", ["wolfs = 3", "seed = ", "seed = 'x'"])
def test_a_bad_settings_file_is_refused(cli, prices, home, text):
    home.mkdir()
    (home / "config.toml").write_text(text)
    assert cli("run", "--data", prices, code=2).stderr


def test_data_prints_a_series_that_reads_back_the_same(cli, prices):
    clean = cli("data", "--data", prices, "--format", "csv").stdout
    written = pd.read_csv(io.StringIO(clean), converters={"close": float})
    assert written.close.tolist() == cycles(300).close.tolist()
    assert cli("data", "--data", "-", "--format", "csv", input=clean).stdout == clean
    assert "one every day" in cli("data", "--data", prices).stdout
    assert cli.json("data", "--data", prices)["rows"] == 300


@pytest.mark.parametrize(("flags", "rows"), [([], 300), (["--causal", "--window", "64"], 237)])
def test_decomposed_rows_sum_to_the_price(cli, prices, flags, rows):
    modes = table(cli("decompose", "--data", prices, "--format", "csv", *flags).stdout)
    assert len(modes) == rows
    np.testing.assert_allclose(modes.iloc[:, 2:].sum(axis=1), cycles(300).close[-rows:])


def test_decompose_finds_a_cycles_period(cli, prices):
    modes = cli.json("decompose", "--data", prices, "--decomp", "emd")["modes"]
    assert sum(mode["energy"] for mode in modes) == pytest.approx(1)
    assert modes[4]["period"] == pytest.approx(7.3, rel=0.1)
    assert "remainder" in cli("decompose", "--data", prices).stdout


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ("run --fee 10bp", "--fee takes a number, not '10bp'."),
        ("run --jobs many", "--jobs takes a whole number, not 'many'."),
        ("runs list --format xml", "--format takes table, json or csv, not 'xml'."),
    ],
)
def test_usage_errors_are_plain_sentences(cli, words, sentence):
    assert cli(*words.split(), code=2).stderr == f"Error: {sentence}\n"


@pytest.mark.parametrize("command", ["", "run", "audit", "runs", "runs compare"])
def test_help_shows_no_python_types(cli, command):
    assert "<" not in cli(*command.split(), "--help").stdout
