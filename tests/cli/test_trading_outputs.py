"""The trading figures reach every output, beside buy and hold."""

import io

import pandas as pd
import pytest

KEYS = ["max_drawdown", "sharpe", "trades", "exposure", "break_even_fee", "luck_p"]
HELD = ["buy_and_hold", "buy_and_hold_max_drawdown", "buy_and_hold_sharpe"]


def test_every_format_has_the_same_figures(cli, study):
    record = cli.json("run", *study)
    (system,) = record["systems"]
    table = pd.read_csv(io.StringIO(cli("run", *study, "--format", "csv").stdout))
    assert list(table.columns[-9:]) == KEYS + HELD
    assert table.loc[1, KEYS + HELD].tolist() == pytest.approx(
        [(record | system)[key] for key in KEYS + HELD]
    )
    printed = cli("run", *study, "--compare").stdout
    for text in (printed, cli("runs", "export", record["id"], "--format", "markdown").stdout):
        lines = text.partition("Trading")[2].replace("|", " ").splitlines()
        held, ours = (next(n for n in lines if name in n) for name in ("Buy and hold", "VMD + RGP"))
        assert held.split()[3:5] == [f"{record[key]:.1f}%" for key in HELD[:2]]
        assert ours.split()[5:7] == [f"{system['sharpe']:.2f}", str(system["trades"])]


def test_volatility_is_not_traded(cli, study):
    text = cli("run", *study, "--target", "volatility", "--compare", "--plot").stdout
    assert "Volatility" in text
    assert "and hold" not in text
