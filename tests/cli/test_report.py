"""`batch --report`."""

import hashlib
import json
import re
import shlex
import sys

import numpy as np
import pandas as pd
import pytest

from btcwolf.errors import InputError
from btcwolf.jobs import report_folder
from btcwolf.jobs.report_folder import CHECKSUMS, ReportFolder
from tests.support import SMALL_FLAGS, cycles, write_csv
from tests.typesetting import faults_in, needs_latex
from tests.yahoo_replay import chart, ending_yesterday, replay

NAME = r"=[a] \input{x} 5% & $\frac{$ 'q' 比特币.csv"
QUICK = *SMALL_FLAGS, "--decomp", "none", "--model", "linear", "--modes", 2


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def blank_figures(monkeypatch):
    monkeypatch.setattr("btcwolf.views.report.drawing.Picture.pdf", lambda picture: b"%PDF-")


@needs_latex
def test_every_table_and_figure_compiles_whatever_the_names(cli, tmp_path):
    cli("batch", "--data", write_csv(tmp_path / NAME, cycles(300)), *QUICK, "--report", tmp_path)
    document = (tmp_path / "report.tex").read_text()
    included = re.findall(r"\{(figures/.*?|tables/.*?)(?:\.pdf)?\}", document)
    made = [*tmp_path.glob("figures/*"), *tmp_path.glob("tables/*")]
    assert sorted(included) == sorted(f"{file.parent.name}/{file.stem}" for file in made)
    assert len(made) == 6 + 3
    assert faults_in(tmp_path / "report.tex") == []


def test_the_recorded_command_repeats_the_report(cli, tmp_path, monkeypatch, blank_figures):
    monkeypatch.chdir(tmp_path)
    data = write_csv(tmp_path / NAME, cycles(300))
    monkeypatch.setenv("BTCWOLF_SEED", "7")
    sources = "--data", NAME, "--data", "absent.csv"
    cli("batch", *sources, *QUICK, "--windows", 3, "--seeds", 2, "--report", "a b", code=2)
    first = (tmp_path / "a b").rename(tmp_path / "first")
    record = json.loads((first / "provenance.json").read_text())
    assert record["data"][0]["file_sha256"] == hashlib.sha256(data.read_bytes()).hexdigest()
    assert record["versions"]["numpy"] == np.__version__
    assert record["errors"][0]["source"] == "absent.csv"

    monkeypatch.setenv("BTCWOLF_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("BTCWOLF_SEED", "1")
    monkeypatch.setenv("BTCWOLF_TEST_SIZE", "20")
    monkeypatch.setenv("BTCWOLF_PER_MODE", "true")
    cli(*shlex.split(record["command"])[1:])
    before, after = contents(first), contents(tmp_path / "a b")
    assert before.keys() == after.keys()
    different = {name for name in before if before[name] != after[name]}
    # They hold the seconds taken, and the file that was left out.
    assert different <= {"scores.csv", "summary.md", "provenance.json", CHECKSUMS}


def test_a_tickers_last_day_is_recorded(cli, tmp_path, monkeypatch, blank_figures):
    bars = ending_yesterday(cycles(300))
    replay(monkeypatch, {"X": chart(bars)})
    cli("batch", "--ticker", "X", *QUICK, "--report", tmp_path / "r")
    command = json.loads((tmp_path / "r" / "provenance.json").read_text())["command"]
    assert f"--end {bars.times[-1].astype('datetime64[D]')} " in command


def test_the_forecasts_give_the_scores(cli, tmp_path, blank_figures):
    (tmp_path / "b").mkdir()
    files = [write_csv(tmp_path / n, cycles(300, i)) for i, n in enumerate(("p.csv", "b/p.csv"))]
    sources = "--data", files[0], "--data", files[1]
    cli("batch", *sources, *QUICK, "--windows", 2, "--horizon", 2, "--report", tmp_path / "r")
    forecasts = pd.concat(map(pd.read_csv, (tmp_path / "r" / "forecasts").iterdir()))
    squares = (forecasts["forecast"] - forecasts["actual"]) ** 2
    keys = ["name", "period", "model"]
    rmse = squares.groupby([forecasts[key] for key in keys]).mean() ** 0.5
    scores = pd.read_csv(tmp_path / "r" / "scores.csv", index_col=keys)
    assert rmse.to_dict() == pytest.approx(scores["rmse"].to_dict())
    assert set(forecasts["name"]) == set(map(str, files))


def test_a_report_is_written_though_every_system_fails(cli, study, tmp_path, monkeypatch):
    monkeypatch.setattr("btcwolf.engine.backtest.study.Study.run", lambda *_: 1 / 0)
    cli("batch", *study, "--report", tmp_path / "r", code=1)
    assert "1 backtest failed" in (tmp_path / "r" / "summary.md").read_text()


def test_a_plug_in_is_recorded_and_may_refuse_the_whole_series(cli, study, tmp_path):
    code = tmp_path / "my.py"
    code.write_text("def split(values, modes):\n    return values.reshape(1, 64) / 2\n")
    cli("batch", *study, "--decomp", f"{code}:split", "--report", tmp_path / "r")
    assert "Left out the figure 1-prices-modes" in (tmp_path / "r" / "summary.md").read_text()
    assert "modes" not in (tmp_path / "r" / "report.tex").read_text()
    record = json.loads((tmp_path / "r" / "provenance.json").read_text())
    assert list(record["plugins"]) == [f"{code}:split"]


@pytest.mark.parametrize("mine", ["r", "r/summary.md", "r/tables", "r/figures/ranks.pdf"])
def test_a_file_in_the_way_is_found_before_the_work(cli, study, tmp_path, mine):
    (tmp_path / mine).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / mine).write_text("mine")
    assert mine in cli("batch", *study, "--report", tmp_path / "r", code=2).stderr
    assert (tmp_path / mine).read_text() == "mine"
    assert cli.json("runs", "list")["runs"] == []


def test_the_missing_extra_is_named_before_the_work(cli, study, tmp_path, monkeypatch):
    for module in ("manuscript", "drawing"):
        monkeypatch.delitem(sys.modules, f"btcwolf.views.report.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "`report` extra" in cli("batch", *study, "--report", tmp_path / "r", code=2).stderr
    assert not (tmp_path / "r").exists()
    assert cli.json("runs", "list")["runs"] == []


def test_only_unedited_files_of_an_earlier_report_are_replaced_or_removed(tmp_path):
    folder = ReportFolder(tmp_path)
    folder.write({"a.md": b"1", "t/stale.tex": b"1", "t/edited.tex": b"1"})
    (tmp_path / "t/edited.tex").write_text("mine")
    (tmp_path / "notes.md").write_text("mine")
    with pytest.raises(InputError, match="edited"):
        folder.write({"a.md": b"2", "t/edited.tex": b"2"})
    with pytest.raises(InputError, match="btcwolf reads"):
        ReportFolder(tmp_path, [str(tmp_path / "t/stale.tex")]).write({"a.md": b"2"})
    assert (tmp_path / "a.md").read_text() == "1"
    folder.write({"a.md": b"2"})
    listing = f"{hashlib.sha256(b'2').hexdigest()}  a.md\n".encode()
    kept = {"t/edited.tex": b"mine", "notes.md": b"mine"}
    assert contents(tmp_path) == {"a.md": b"2", CHECKSUMS: listing, **kept}


def test_an_interrupted_report_can_be_written_again(tmp_path, monkeypatch):
    folder, write = ReportFolder(tmp_path), report_folder.write_output
    folder.write({"a.md": b"1", "b.md": b"1"})

    def until_b(path, content):
        if path.name == "b.md":
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(report_folder, "write_output", until_b)
        folder.write({"a.md": b"2", "b.md": b"2"})
    folder.write({"a.md": b"3", "b.md": b"3"})
    assert (tmp_path / "a.md").read_text() == (tmp_path / "b.md").read_text() == "3"
