"""Users' own decompositions and models."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import btcwolf
from btcwolf.jobs.methods import choose_systems
from btcwolf.views.report.page import html
from tests.support import cycles

SMALL = {"window": 64, "wolves": 4, "iterations": 2}
BARS = cycles(300)
CLOSE = pd.Series(BARS.close, pd.DatetimeIndex(BARS.times))
MINE = """
import os
from pathlib import Path

import numpy as np
from sizes import SHRINK

Path("imported").touch()


class Mean:
    def __init__(self, scale=1):
        self.scale = scale

    def fit(self, x, y):
        self.slope = x[:, -3] @ y / len(y)

    def predict(self, x):
        return x[:, -3] * self.slope * self.scale * SHRINK


class Chatty(Mean):
    def fit(self, x, y):
        print("fitting")
        os.write(1, b"fitting in C")
        super().fit(x, y)


def split(values, modes):
    return [np.convolve(values, np.ones(5) / 5, "same")]


def broken():
    return {}["no such key"]


def leaving():
    raise SystemExit(3)


def answering(answer):
    return lambda: type("Model", (Mean,), {"predict": staticmethod(answer)})()


missing = answering(lambda x: np.full(len(x), np.nan))
wide = answering(lambda x: x)
peeking = answering(lambda x: np.roll(x[:, -3], -1))
holes = lambda values, modes: [values * np.nan]
upright = lambda values, modes: np.tile(values, (modes, 1)).T
"""


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("my.py").write_text(f"# {tmp_path}{MINE}")
    Path("sizes.py").write_text("SHRINK = 1.0")
    yield
    sys.modules.pop("sizes", None)


def test_scikit_learns_ridge_gives_the_numbers_of_our_own(cli, study):
    models = "linear,sklearn.linear_model:Ridge"
    space = "--space", "alpha=1e-6:1e7"
    ours, theirs = cli.json("run", *study, "--model", models, *space)["systems"]
    assert theirs["model"] == "sklearn.linear_model:Ridge"
    assert theirs["params"] == ours["params"]
    assert theirs["rmse"] == pytest.approx(ours["rmse"])
    for model in (Ridge, Ridge(), lambda alpha: Ridge(alpha)):
        result = btcwolf.run(CLOSE, model=model, space={"alpha": (1e-6, 1e7)}, **SMALL)
        assert result.scores.rmse[1] == pytest.approx(ours["rmse"])


@pytest.mark.parametrize(
    ("text", "ends_and_middle"),
    [
        ("a=0.001:1000", [0.001, 1.0, 1000]),
        ("a=1:100", [1, 10, 100]),
        ("a=2:6", [2, 4, 6]),
        ("a=0:1.0", [0.0, 0.5, 1.0]),
        ("a=-1:2.0", [-1.0, 0.5, 2.0]),
        ("a=0.9990:0.9999", [0.999, 0.99945, 0.9999]),
        ("a=rbf,2,0.5", ["rbf", 2, 0.5]),
        ("a=None,(3, 4),True", ["None", "(3,4)", "True"]),
    ],
)
def test_a_range_is_logarithmic_if_wide_and_whole_if_written_so(text, ends_and_middle):
    ((_, model),) = choose_systems("vmd", "my.py:Mean", [text])
    found = [model.space[0].at(place) for place in (0, 0.5, 1)]
    assert found == ends_and_middle
    assert type(found[1]) is type(ends_and_middle[1])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--model absent.py:make", "no file absent.py"),
        ("--model absent.models:make", "no module absent"),
        ("--model my.py:absent", "no function named absent"),
        ("--decomp my.py", "FILE.py:NAME"),
        ("--space alpha=1:2", "for plug-in models"),
        ("--model my.py:Mean --space Other.scale=1:2", "belongs to none"),
        ("--model my.py:Mean --space scale=2:1", "lower number to a higher"),
        ("--model my.py:Mean --space scale=a:b", "two numbers"),
        ("--model my.py:Mean --space scale", "alpha=0.001:1000"),
    ],
)
def test_mistakes_are_refused_before_any_work(cli, study, flags, words):
    assert words in cli("run", *study, *flags.split(), code=2).stderr


def test_a_file_that_cannot_be_imported_shows_its_line(cli, study):
    Path("sizes.py").write_text("SHRINK = 1 / 0")
    assert "SHRINK = 1 / 0" in cli("run", *study, "--model", "my.py:Mean", code=2).stderr


@pytest.mark.parametrize(
    ("option", "name", "words"),
    [
        ("--model", "broken", 'return {}["no such key"]'),
        ("--model", "leaving", "SystemExit"),
        ("--model", "missing", "NaN"),
        ("--model", "wide", "not one value for each"),
        ("--model", "peeking", "looks ahead"),
        ("--decomp", "holes", "NaN"),
        ("--decomp", "upright", "shape (64, 5)"),
    ],
)
def test_a_failing_plugin_is_reported_and_the_others_finish(cli, study, option, name, words):
    other = {"--model": "linear", "--decomp": "vmd"}[option]
    result = cli("run", *study, option, f"my.py:{name},{other}", "--format", "json", code=1)
    run = json.loads(result.stdout)
    assert (len(run["systems"]), len(run["failed"])) == (1, 1)
    assert words in result.stderr
    assert "btcwolf/engine" not in result.stderr


def test_results_are_reused_until_the_code_or_the_space_changes(cli, study):
    def run(*space):
        done = cli("run", *study, "--model", "my.py:Mean,linear", *space, "--format", "json")
        return json.loads(done.stdout)["systems"][0]["rmse"], done.stderr

    first, _ = run()
    assert "Reused 2" in run()[1]
    assert "Reused 1" in run("--space", "scale=0.1:1")[1]
    Path("sizes.py").write_text("SHRINK = 0.5")
    edited, said = run()
    assert "Reused 1" in said
    assert edited != first
    assert cli.json("runs", "show", 1)["systems"][0]["rmse"] == first


def test_what_it_prints_is_no_result_and_a_saved_run_never_imports_it(study):
    def printed(*args):
        command = [sys.executable, "-m", "btcwolf", *map(str, args)]
        return subprocess.run(command, capture_output=True, check=True).stdout

    mine = "--decomp", "my.py:split", "--model", "my.py:Chatty"
    run = json.loads(printed("run", *study, *mine, "--format", "json"))
    Path("imported").unlink()
    assert json.loads(printed("runs", "show", 1, "--format", "json")) == run
    assert b"my.split + my.Chatty" in printed("runs", "export", 1, "--format", "html")
    assert not Path("imported").exists()


def test_a_decomposition_that_takes_only_windows_costs_the_page_one_figure():
    def windows_only(values, modes):
        return [values.reshape(SMALL["window"]) / 2]

    def any_length(values, modes):
        return [values / 2]

    short, whole = (
        html(btcwolf.run(CLOSE, decomp, "linear", **SMALL)._runs[0])
        for decomp in (windows_only, any_length)
    )
    assert "Left out a figure" in short
    assert "Left out a figure" not in whole
    assert short.count("<img") == whole.count("<img") - 1


def test_a_centred_filter_is_made_causal_and_the_audit_shows_what_that_costs(cli, study):
    mine = "--decomp", "my.py:split,my.py:holes", "--model", "linear"
    audit = cli.json("audit", *study, *mine, code=1)
    assert [probe["leaks"] for probe in audit["probes"]] == [False, True, True]
    causal, whole, _ = (row["random_walk_ratio"] for row in audit["systems"])
    assert whole < 0.9 < causal


def test_unseeded_randomness_takes_the_studys_seed():
    model = make_pipeline(StandardScaler(), ExtraTreesRegressor(3))
    errors = [btcwolf.run(CLOSE, model=model, seed=s, **SMALL).scores.rmse[1] for s in (0, 0, 1)]
    assert errors[0] == errors[1] != errors[2]
    assert not hasattr(model[-1], "estimators_")


def test_choices_reach_the_model_as_the_objects_that_they_were():
    seen = []

    def make(**params):
        seen.append(params)
        return Ridge()

    btcwolf.run(
        CLOSE, model=make, space={"layers": [(3, 4)], "bias": False, "f": [np.sin]}, **SMALL
    )
    assert seen[0] == {"layers": (3, 4), "bias": False, "f": np.sin}


def test_a_clusters_workers_need_none_of_the_users_files(tmp_path):
    (system,) = choose_systems("my.py:split", "my.py:Mean", "scale=0.1:1")
    sent = pickle.dumps(system)
    for file in ("my.py", "sizes.py"):
        Path(file).unlink()
    worker = """
import pickle, sys, numpy as np
decomp, model = pickle.load(sys.stdin.buffer)
x = decomp.code().split(np.arange(12.0).reshape(2, 6), 3)[0]
print(model.code().prepare(x, np.ones(3), x, 0)({"scale": 1}).shape)
"""
    assert subprocess.check_output([sys.executable, "-c", worker], input=sent).strip() == b"(3,)"
