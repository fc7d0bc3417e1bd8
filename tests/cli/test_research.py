"""`paper`, `audit` and `batch`."""

import re

import pytest

from tests.support import SMALL_FLAGS, random_walk, write_csv

FEATURES = """
import numpy as np, pandas as pd, btcwolf
print("loading")

def honest(p):
    return pd.DataFrame({"mean": p.rolling(20).mean(), "step": p.diff()})

def leaky(p):
    modes = btcwolf.decompose(p)
    return honest(p).assign(**{"[/mid]": p.rolling(7, center=True).mean(), "vmd": modes[1]})

def unseeded(p):
    return p + np.random.rand(len(p))

def broken(p):
    raise KeyError("Volume")
"""


@pytest.fixture
def code(tmp_path):
    (tmp_path / "my.py").write_text(FEATURES)
    return tmp_path / "my.py"


def test_paper_puts_published_beside_ours_within_80_columns(cli):
    args = "paper", *SMALL_FLAGS, "--train-rows", 100, "--test-size", 40
    text = cli(*args).stdout
    for words in ("not Yahoo's", "Table 1", "Table 4", "by model", "by decomposition", "0.198"):
        assert words in text
    (vmd_rgp, *_) = (line.split() for line in text.splitlines() if line.startswith("VMD + RGP"))
    assert max(len(line) for line in text.splitlines() if "  " in line) <= 80
    runs = cli.json(*args)
    assert [(name, len(run["systems"])) for name, run in runs.items()] == [
        ("same-day", 20),
        ("causal", 20),
        ("whole", 20),
    ]
    ours = (runs[protocol]["systems"][15] for protocol in ("same-day", "whole", "causal"))
    shown = [float(cell.replace(",", "")) for cell in vmd_rgp[-3:]]
    assert shown == pytest.approx([system["rmse"] for system in ours], rel=0.01)
    assert shown[0] < 0.01 * shown[2]  # adding up a day's own modes is all but exact
    latex = cli(*args, "--format", "latex").stdout
    assert re.findall(r"label\{tab:paper-(.*?)\}", latex) == [
        *("rmse", "mae", "mape", "dm", "models", "decompositions")
    ]
    assert r"VMD + RGP & \textbf{0.0003} & " in latex
    assert (runs["causal"]["data"]["rows"], runs["same-day"]["look_ahead"]) == (1827, True)


def test_audit_sizes_and_proves_look_ahead(cli, tmp_path):
    args = "audit", "--data", write_csv(tmp_path / "w.csv", random_walk(500, 3)), *SMALL_FLAGS
    causal, whole, same_day = cli.json(*args, "--decomp", "modwt")["systems"]
    assert (causal["features_moved"], causal["reach"]) == (0, 0)
    assert causal["random_walk_ratio"] > 0.95
    for leaky in (whole, same_day):
        assert leaky["reach"] > 10
        assert leaky["look_ahead_share"] > 0.9
        assert leaky["random_walk_ratio"] < 0.7
    assert "of its apparent gain is look-ahead" in cli(*args, "--decomp", "modwt").stdout


def test_users_leaks_are_named_with_their_reach(cli, code, prices):
    args = "audit", "--data", prices, "--features"
    report = cli.json(*args, f"{code}:leaky", code=4)
    reach = {column["name"]: column["reach"] for column in report["columns"]}
    assert (reach["mean"], reach["step"], reach["[/mid]"]) == (0, 0, 3)
    assert reach["vmd"] > 20
    assert "[/mid]" in cli(*args, f"{code}:leaky", code=4).stdout
    assert "No look-ahead" in cli(*args, f"{code}:honest").stdout
    assert "not deterministic" in cli(*args, f"{code}:unseeded", code=2).stdout


@pytest.mark.parametrize(
    ("suffix", "words"),
    [
        ("", "FILE.py:NAME"),
        (":absent", "no function"),
        ("x:honest", "no file"),
        (":broken", "Volume"),
    ],
)
def test_unusable_feature_code_gets_a_clear_message(cli, code, suffix, words):
    assert words in cli("audit", "--features", f"{code}{suffix}", code=2).stderr


def test_a_batch_equals_single_runs_and_survives_a_bad_series(cli, study, tmp_path):
    walk = write_csv(tmp_path / "walk.csv", random_walk(250))
    args = (
        "batch",
        *study,
        "--data",
        walk,
        "--data",
        "absent.csv",
        "--model",
        "rgp,rt",
        "--seeds",
        2,
    )
    batch = cli.json(*args, code=2)
    assert [(run["data"]["name"], run["settings"]["seed"]) for run in batch["runs"]] == [
        (name, seed) for name in ("prices.csv", "walk.csv") for seed in (0, 1)
    ]
    assert batch["errors"][0]["source"] == "absent.csv"
    (single,) = cli.json("run", *study, "--seed", 1, "--fresh")["systems"]
    batched = batch["runs"][1]["systems"][0]
    assert batched["rmse"] == single["rmse"]
    assert 7 <= round(batched["holm_p"] / single["dm_p"]) <= 8  # eight were tried
    rgp = next(row for row in batch["summary"] if row["model"] == "rgp")
    ratios = [run["systems"][0]["rmse_ratio"] for run in batch["runs"]]
    assert (rgp["mean_ratio"], rgp["wins"]) == (pytest.approx(sum(ratios) / 4), 2)
    assert "Seed spread" in cli(*args, code=2).stdout
